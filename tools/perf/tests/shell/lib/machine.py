# SPDX-License-Identifier: GPL-2.0
"""Run a workload on a simulated arm64 machine, and judge what perf says of it.

    machine.py record [OPTIONS] WORKLOAD...   print the path of each perf.data
    machine.py verdicts [OPTIONS] WORKLOAD... count the verdicts that are missed and invented
    machine.py score [OPTIONS] WORKLOAD...    that, and the cycles with perf's advice

A workload runs under qemu-aarch64. Its loads and stores are replayed on cores with private,
coherent caches, and about one in 256 is written as an Arm SPE record. Threads do not wait for
each other in the replay, and there is no prefetcher and no overlap of misses: the model ranks
layouts, and predicts no time on hardware.

A WORKLOAD is a C or C++ file, or the name of one in data_type_machine/workloads. Its "struct
subject" has one member a line, and its first comment holds the truth:

    sharing: KIND WRITTEN -> DISTURBED a verdict that perf must give
    also: KIND WRITTEN -> DISTURBED    one that is true but minor, and may be given
    best: MEMBERS                      a good order, "|" starting a line; else it is best as it is
    flags: OPTIONS                     for the compiler
    stay: CYCLES                       after which each thread moves to another core

Advice is applied to the source, which is run again on other input. "best" and "advised" are
cycles over those of the source as written; "over_best" is the second over the first.
"overpromised" is the estimated gain for the run, less the gain that came.
"""
import argparse
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Dict, List, NamedTuple, Set, Tuple

from perf_recording import DEFAULT_TID, Recording
from spe_recording import SpeRecording

PARTS = Path(__file__).resolve().parents[1] / "data_type_machine"
WORKLOADS = sorted((PARTS / "workloads").glob("*.c*"))
SUBJECT = re.compile(r"^struct subject \{\n(.*?)^\};", re.M | re.S)
CYCLES_PER_NS, START_NS, PERIOD = 3, 1000, 256
# In the order of enum source.
SOURCES = {"l1": "", "l2": ",l1d-miss", "peer": ",l1d-miss",
           "dram": ",l1d-miss,llc-access,llc-miss"}

Verdict = Tuple[str, ...]


class Member(NamedTuple):
    name: str
    align: int = 0
    pad_before: int = 0
    pad_after: int = 0


Order = List[Member]


class Sample(NamedTuple):
    thread: int
    cpu: int
    cycle: int
    pc: int
    is_store: int
    addr: int
    source: int
    latency: int


class Workload:
    def __init__(self, name: str) -> None:
        self.path = next((path for path in WORKLOADS if path.stem == name), Path(name))
        self.source = self.path.read_text()

    def stated(self, key: str) -> List[List[str]]:
        return [line.replace(" -> ", " ").split()
                for line in re.findall(rf"^ \* {key}: (.*)", self.source, re.M)]

    def declarations(self) -> Dict[str, str]:
        lines = "".join(SUBJECT.findall(self.source)).splitlines()
        return {re.findall(r"(\w+)(?:\[\w+\])*;", line)[0]: line for line in lines}

    def best_order(self) -> Order:
        first = [Member(word.lstrip("|"), 64 * word.startswith("|"))
                 for line in self.stated("best") for word in line]
        return first and first + [Member(name) for name in self.declarations()
                                  if name not in (member.name for member in first)]

    def reordered(self, order: Order) -> str:
        lines = self.declarations()
        if sorted(lines) != sorted(member.name for member in order):
            raise SystemExit(f"the order {order} does not hold each member once")
        body = "".join(f"\tchar before_{name}[{before}];\n" * bool(before)
                       + f"\t__attribute__((aligned({align or 1}))){lines[name]}\n"
                       + f"\tchar after_{name}[{after}];\n" * bool(after)
                       for name, align, before, after in order)
        return SUBJECT.sub(f"struct subject {{\n{body}}};", self.source)


def repeat(stamps: List[Tuple[bytearray, int]], times: int, length_ns: int) -> None:
    """'stamps' are the ends of all the records in their buffers: each ends in its time."""
    starts: Dict[int, int] = {}
    records = []
    for buffer, end in stamps:
        records.append((buffer, bytes(buffer[starts.get(id(buffer), 0):end - 8]),
                        int.from_bytes(buffer[end - 8:end], "little")))
        starts[id(buffer)] = end
    for lap in range(1, times):
        for buffer, packets, time in records:
            buffer += packets + (time + lap * length_ns).to_bytes(8, "little")


def write_bare(path: Path, program: Path, samples: List[Sample]) -> None:
    """As a precise counter of accesses would: only the instruction of each sample."""
    recording = Recording()
    recording.event("mem_access")
    recording.program(str(program))
    for sample in samples:
        recording.sample(sample.pc)
    recording.write(str(path))


class Machine:
    """Its tools and recordings are kept in 'folder'. Workloads do 1/'shorten' of their laps."""

    def __init__(self, folder: Path, shorten: int = 1, line_size: int = 64,
                 min_latency: int = 0) -> None:
        self.min_latency = min_latency
        self.folder, self.shorten, self.line_size = folder.absolute(), shorten, line_size
        self.folder.mkdir(parents=True, exist_ok=True)

    def _tool(self, name: str, *flags: str) -> Path:
        source, built = PARTS / f"{name}.c", self.folder / name
        if not built.exists() or built.stat().st_mtime < source.stat().st_mtime:
            subprocess.run(["gcc", "-O2", *flags, "-o", built, source], check=True)
        return built

    def trace(self, command: List[str], stay: int = 0) -> Tuple[int, List[Sample]]:
        """The cycles and samples of a static program's threads, all but the first."""
        with tempfile.TemporaryDirectory() as traces:
            subprocess.run(["qemu-aarch64", "-plugin", self._tool("tracer", "-shared", "-fPIC"),
                            *command], cwd=traces, check=True)
            *rows, cycles = subprocess.check_output(
                [self._tool("caches"), str(self.line_size), str(stay),
                 *sorted(Path(traces).iterdir())]).splitlines()
        return int(cycles), [Sample(*map(int, row.split())) for row in rows]

    def _run(self, workload: Workload, order: Order, folder: Path,
             seed: int) -> Tuple[int, List[Sample]]:
        name = workload.path.name
        (folder / name).write_text(workload.reordered(order) if order else workload.source)
        subprocess.run(["aarch64-linux-gnu-gcc" if name.endswith(".c") else "aarch64-linux-gnu-g++",
                        "-g", "-O2", "-march=armv8.2-a", "-static", f"-I{PARTS}/workloads",
                        *sum(workload.stated("flags"), []), f"-DSEED={seed}",
                        f"-DSHORTEN={self.shorten}", "-o", "workload", name],
                       cwd=folder, check=True)
        return self.trace([str(folder / "workload")],
                          sum(int(cycles) for cycles, in workload.stated("stay")))

    def write(self, path: Path, program: Path, samples: List[Sample], records: int = 0) -> None:
        """The run is repeated until there are so many records."""
        stamps: List[Tuple[bytearray, int]] = []
        recording = SpeRecording(cpus=1 + max(sample.cpu for sample in samples),
                                 min_latency=self.min_latency)
        samples = [sample for sample in samples if sample.latency >= self.min_latency]
        recording.events[0].name = f"arm_spe_0/min_latency={self.min_latency}/"
        recording.events[0].period = PERIOD
        recording.cache_line(self.line_size)
        recording.program(str(program))
        for thread in {sample.thread for sample in samples}:
            recording.thread(DEFAULT_TID + 1 + thread, pid=DEFAULT_TID)
        for sample in sorted(samples, key=lambda sample: sample.cycle):
            source = list(SOURCES)[sample.source]
            recording.tid = DEFAULT_TID + 1 + sample.thread
            (recording.store if sample.is_store else recording.load)(
                sample.pc, cpu=sample.cpu, time=START_NS + sample.cycle // CYCLES_PER_NS,
                addr=sample.addr, weight=sample.latency, source="" if sample.is_store else source,
                events="l1d-access,tlb-access" + SOURCES[source])
            buffer = recording.buffers[sample.cpu, DEFAULT_TID]
            stamps.append((buffer, len(buffer)))
        repeat(stamps, -(-records // len(samples)), recording.time)
        recording.write(str(path))

    def record(self, workload: Workload, bare: bool = False, order: Order = [],
               records: int = 0) -> Path:
        folder = self.folder / workload.path.stem
        folder.mkdir(exist_ok=True)
        samples = self._run(workload, order, folder, seed=1)[1]
        if bare:
            write_bare(folder / "perf.data", folder / "workload", samples)
        else:
            self.write(folder / "perf.data", folder / "workload", samples, records)
        return folder / "perf.data"

    def cycles(self, workload: Workload, order: Order) -> int:
        """On other input than was recorded."""
        with tempfile.TemporaryDirectory() as folder:
            return self._run(workload, order, Path(folder), seed=2)[0]


def report(perf: str, recording: Path) -> Any:
    return json.loads(subprocess.check_output(
        [perf, "annotate", "-i", recording, "--type-json", "-"],
        env={**os.environ, "DEBUGINFOD_URLS": ""}))


def judge_verdicts(workload: Workload, document: Any) -> Tuple[Set[Verdict], Set[Verdict]]:
    """Those that are missed, and those that are invented."""
    def name(place: Dict[str, str]) -> str:
        return (place.get("path") or place.get("variable") or "").split(".")[-1]

    said: Set[Verdict] = {(row["kind"], name(row["written"]), name(row["disturbed"]))
                          for row in document.get("sharing", [])}
    must, may = ({tuple(words) for words in workload.stated(key)} for key in ("sharing", "also"))
    return must - said, said - must - may


def judge_advice(machine: Machine, workload: Workload, document: Any) -> Dict[str, float]:
    advice = next((each.get("advice") for each in document["types"]
                   if each["name"] == "struct subject"), None)
    advised = [Member(**{key: each[key] for key in Member._fields if key in each})
               for each in (advice["members"] if advice else [])]
    before = machine.cycles(workload, [])
    after, best = (machine.cycles(workload, order) if order else before
                   for order in (advised, workload.best_order()))
    promised = advice["estimated_run_gain"] if advice else 0
    return {"best": best / before, "advised": after / before, "over_best": after / best,
            "overpromised": max(promised - (1 - after / before), 0)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("verb", choices=("record", "verdicts", "score"))
    parser.add_argument("workloads", nargs="*", help="by default, all")
    parser.add_argument("--perf", default="perf")
    parser.add_argument("--folder", type=Path, default=Path("machine"), help="for the recordings")
    parser.add_argument("--shorten", type=int, default=1, help="divide the laps by this")
    parser.add_argument("--line-size", type=int, default=64)
    parser.add_argument("--min-latency", type=int, default=0, help="drop the faster accesses")
    parser.add_argument("--bare", action="store_true", help="record no addresses or latencies")
    parser.add_argument("--best", action="store_true", help="record with the best order")
    parser.add_argument("--records", type=int, default=0, help="repeat the run to get so many")
    args = parser.parse_intermixed_args()
    machine = Machine(args.folder, args.shorten, args.line_size, args.min_latency)
    for workload in map(Workload, args.workloads or map(str, WORKLOADS)):
        recording = machine.record(workload, args.bare, workload.best_order() if args.best else [],
                                   args.records)
        if args.verb == "record":
            print(recording)
            continue
        document = report(args.perf, recording)
        missed, invented = judge_verdicts(workload, document)
        figures = judge_advice(machine, workload, document) if args.verb == "score" else {}
        print(workload.path.stem, f"missed={len(missed)} invented={len(invented)}",
              *(f"{key}={value:.2f}" for key, value in figures.items()),
              *(f"[{' '.join(verdict)}]" for verdict in sorted(missed) + sorted(invented)),
              flush=True)


if __name__ == "__main__":
    main()
