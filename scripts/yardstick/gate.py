# SPDX-License-Identifier: GPL-2.0
"""How often perf diff --type-threshold is wrong, on real recordings of this host."""
import os
import shutil
import socket
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cases import CACHE
from debian_archive import Archive

FOLDER = CACHE / "gate"
BUILDS = "same", "planted"
PAIRS = 50
# Five times the default, so that half a second has the samples of a short CI job.
RATE = 4000


def quietly(*command: object) -> None:
    subprocess.run([*map(str, command)], check=True, stdout=subprocess.DEVNULL)


def away_from_source(perf: str) -> list[str]:
    """Advice looks through the current folder for the users of a struct."""
    (FOLDER / "empty").mkdir(parents=True, exist_ok=True)
    return ["env", "-C", str(FOLDER / "empty"), os.path.abspath(perf)]


def build_threads(folder: Path, build: str) -> None:
    quietly("gcc", "-O2", "-g", "-pthread", f"-D{build.upper()}", Path(__file__).with_suffix(".c"),
            "-o", folder / "program")


def build_redis(folder: Path, build: str) -> None:
    """The planted member puts an entry's key and its value in different lines."""
    source = folder / "source"
    source.mkdir()
    Archive(CACHE / "apt", "bookworm", "amd64").upstream_source("redis", source)
    if build == "planted":
        header = source / "src/dict.h"
        before, key, after = header.read_text().partition("    void *key;\n")
        header.write_text(before + key + "    char planted[64];\n" + after)
    quietly("make", "-C", source / "src", "-s", f"-j{os.cpu_count()}", "MALLOC=libc",
            "USE_SYSTEMD=no", "redis-server", "redis-benchmark")
    shutil.copy(source / "src/redis-server", folder / "program")


def record_threads(record: list[object], folder: Path) -> None:
    quietly(*record, folder / "program")


def record_redis(record: list[object], folder: Path) -> None:
    """Only the server is recorded.  It listens on a socket in its own folder."""
    path = folder / "socket"
    path.unlink(missing_ok=True)
    server = [folder / "program", "--port", 0, "--unixsocket", path, "--save", "", "--dir", folder]
    with subprocess.Popen([*map(str, record + server)], stdout=subprocess.DEVNULL) as perf:
        while not path.exists():
            if perf.poll() is not None:
                raise SystemExit("Redis did not start")
            time.sleep(0.02)
        try:
            quietly(folder / "source/src/redis-benchmark", "-s", path, "-t", "set,get",
                    "-r", 1_000_000, "-n", 200_000, "-P", 64, "-c", 4, "-q")
        finally:
            with socket.socket(socket.AF_UNIX) as client:
                client.connect(str(path))
                client.sendall(b"SHUTDOWN NOSAVE\r\n")
                client.recv(1)


WORKLOADS = {"threads": (build_threads, record_threads), "redis": (build_redis, record_redis)}


def built(name: str, build: str) -> Path:
    folder = FOLDER / name / build
    if not (folder / "program").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        WORKLOADS[name][0](folder, build)
    return folder


def saved(name: str, build: str, number: int) -> Path:
    return FOLDER / name / build / f"{number}.data.json"


def all_saved(name: str) -> list[Path]:
    return [saved(name, build, number) for number in range(PAIRS + 1) for build in BUILDS]


def record(perf: str, name: str, number: int) -> None:
    """One of each build, so that both meet the same conditions."""
    for build in BUILDS:
        WORKLOADS[name][1]([perf, "record", "--data-type", "--all-user", "-F", RATE, "-q", "-N",
                            "-o", saved(name, build, number).with_suffix("")], built(name, build))


def judge(perf: str, name: str) -> list[Counter[int]]:
    """For each build, the statuses of the gate.  The baseline is the good build's run before."""
    def save(path: Path) -> None:
        quietly(*away_from_source(perf), "annotate", "-q", "-i", path.with_suffix(""),
                "--type-json", path)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(save, all_saved(name)))
    return [Counter(subprocess.run([perf, "diff", "--type-threshold", "5",
                                    saved(name, "same", number), saved(name, build, number + 1)],
                                   stdout=subprocess.DEVNULL).returncode
                    for number in range(PAIRS)) for build in BUILDS]


def measure(perf: str, name: str) -> list[Counter[int]]:
    for number in range(PAIRS + 1):
        record(perf, name, number)
    return judge(perf, name)
