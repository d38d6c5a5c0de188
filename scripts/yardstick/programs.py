#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Record real programs on this host, apply perf's advice, and time it. Keep the host idle.

Each is built from Debian's source. The figure is the CPU time of the program for a fixed job, over
that of the original in the same turn. A second run of the original shows the noise.
"""
import argparse
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from debian_archive import Archive

CACHE = Path(os.environ.get("YARDSTICK_CACHE", Path.home() / ".cache/yardstick"))
LEVELDB_SOURCES = ("$(ls db/*.cc table/*.cc util/*.cc | grep -v '_test\\|windows\\|leveldbutil')"
                   " benchmarks/db_bench.cc")


class Program(NamedTuple):
    """Shell commands. A server runs until its load ends. {laps} scales the job."""
    build: str
    run: str
    laps: int
    load: str = ""


PROGRAMS = {
    "redis": Program(
        "make -C src -j$(nproc) MALLOC=libc USE_SYSTEMD=no redis-server redis-benchmark",
        "src/redis-server --bind 127.0.0.1 --port {port} --save '' --dir {scratch}", 200000,
        "src/redis-benchmark -p {port} -q -P 64 -r 1000000 -n {laps}"
        " -t set,get,incr,lpush,lpop,sadd,hset,zadd"),
    "memcached": Program(
        "{ [ -e configure ] || ./autogen.sh; } && ./configure && make -j$(nproc) memcached",
        "./memcached -u $(id -un) -l 127.0.0.1 -p {port} -t 4 -m 1024", 500000,
        "memcaslap -s 127.0.0.1:{port} -T 1 -c 16 -d 32 -X 64 -x {laps}"),
    "leveldb": Program(
        f"echo {LEVELDB_SOURCES} | xargs -n 1 -P $(nproc) g++ -c -g -O2 -DNDEBUG -I. -Iinclude"
        " -DLEVELDB_PLATFORM_POSIX -DLEVELDB_HAS_PORT_CONFIG_H=0"
        " && g++ -pthread -o db_bench *.o -lgmock -lgtest",
        "./db_bench --db={scratch}/db --threads=2 --num={laps} --benchmarks=fillseq,readrandom",
        100000),
}


def build(name: str, folder: Path) -> None:
    with (folder / "build.log").open("w") as log:
        if subprocess.run(PROGRAMS[name].build, shell=True, cwd=folder, stdout=log,
                          stderr=log).returncode:
            raise SystemExit(f"{name} does not build: see {log.name}")
    (folder / "is-built").touch()


def original(name: str) -> Path:
    folder = CACHE / "programs" / name
    if not (folder / "is-built").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        Archive(CACHE / "apt", "bookworm", "amd64").upstream_source(name, folder)
        build(name, folder)
    return folder


def wait_for(port: int) -> None:
    for _ in range(1000):
        with socket.socket() as client:
            if not client.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.01)
    raise SystemExit("the server did not start")


def run(name: str, folder: Path, prefix: str = "", times: int = 1) -> float:
    """Do the job once, and return the CPU seconds of the program."""
    program = PROGRAMS[name]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        values = {"port": port, "scratch": scratch, "laps": program.laps * times}
        child = subprocess.Popen(f"exec {prefix} {program.run.format(**values)}", shell=True,
                                 cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        if program.load:
            try:
                wait_for(port)
                subprocess.run(program.load.format(**values), shell=True, cwd=folder, check=True,
                               stdout=subprocess.DEVNULL)
            finally:
                os.kill(child.pid, 15)
        _, status, usage = os.wait4(child.pid, 0)
    if status and not program.load:
        raise SystemExit(f"{name} failed")
    return float(usage.ru_utime + usage.ru_stime)


def make_patch(folder: Path, perf: Path, *options: str) -> list[dict[str, Any]]:
    """Write advice.patch, and return the advice that is in it."""
    (folder / "advice.patch").unlink(missing_ok=True)
    subprocess.run([perf, "annotate", *options, "--type-json", "advice.json",
                    "--type-patch", "advice.patch"], cwd=folder, stderr=subprocess.DEVNULL)
    types = json.loads((folder / "advice.json").read_text())["types"]
    return [each["advice"] for each in types if each.get("advice") and each["advice"]["patch"]]


def advise(name: str, perf: Path) -> None:
    """Record, and build with the patch. If the summary has none, take all that it holds back."""
    folder, advised = original(name), CACHE / "programs" / f"{name}-advised"
    run(name, folder, f"{perf} record --data-type -N --", times=8)
    subprocess.run([perf, "annotate", "--type-summary"], cwd=folder, check=True)
    offered = make_patch(folder, perf)
    changes = offered or make_patch(folder, perf, "--data-type=*")

    shutil.rmtree(advised, ignore_errors=True)
    shutil.copytree(folder, advised, symlinks=True)
    if changes:
        subprocess.run(["patch", "-p1", "-i", "advice.patch"], cwd=advised, check=True)
        build(name, advised)

    gain, low, high = (100 * sum(change[key] for change in changes)
                       for key in ("estimated_run_gain", "run_gain_low", "run_gain_high"))
    (advised / "promise").write_text(
        f"{len(offered)} | {len(changes)} | {gain:.1f}% ({low:.1f} to {high:.1f})")


def race(name: str, rivals: list[Path], turns: int) -> list[str]:
    """For each rival, the median of its time over the original's, and a 95% interval of that."""
    folders = [original(name), *rivals]
    ratios: list[list[float]] = [[] for _ in folders]
    for turn in range(turns):
        # None always runs first, or after the same one.
        order = [(turn + i) % len(folders) for i in range(len(folders))]
        seconds = {i: run(name, folders[i]) for i in order}
        for i in order:
            ratios[i].append(seconds[i] / seconds[0])
    rank = max(int(turns / 2 - 0.98 * turns ** 0.5 + 0.5) - 1, 0)
    return [f"{median(each):.3f} ({each[rank]:.3f} to {each[-1 - rank]:.3f})"
            for each in (sorted(row) for row in ratios[1:])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", default=list(PROGRAMS), help="by default, all")
    parser.add_argument("--perf", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--turns", type=int, default=15)
    parser.add_argument("--again", action="store_true", help="only race the last run's builds")
    args = parser.parse_args()
    os.environ["DEBUGINFOD_URLS"] = ""
    rows = ["| program | changes offered | structs patched | promised | patched | original again |",
            "|---|---|---|---|---|---|"]
    for name in args.programs:
        advised = CACHE / "programs" / f"{name}-advised"
        if not args.again:
            advise(name, args.perf)
        promise = (advised / "promise").read_text()
        if (advised / "advice.patch").exists():
            times = race(name, [advised, original(name)], args.turns)
        else:
            times = ["no patch", *race(name, [original(name)], args.turns)]
        rows.append(f"| {name} | {promise} | {' | '.join(times)} |")
    print("", *rows, sep="\n")


if __name__ == "__main__":
    main()
