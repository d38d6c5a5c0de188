# SPDX-License-Identifier: GPL-2.0
"""Write a perf.data file that holds Arm SPE records.

    spe_recording.py [--per-thread] [--pipe] [--core NAME] [--cpus N] [--min-latency N]
                     OUTPUT < SCRIPT

SCRIPT is as for perf_recording.py, with these in place of "event" and "sample":

    load PLACE [count=N] [events=NAME,...] [weight=LATENCY] [addr=PLACE] [cpu=N]
               [source=l1|l2|peer|dram] [time=N] [physical=N]
    store PLACE ...
    other PLACE ...
    simd PLACE ...                           arithmetic, as is "sve"
    branch PLACE ...                         addr is the target
    junk HEX [cpu=N]                         bytes as they are

Events are l1d-access, l1d-miss, tlb-access, tlb-miss, llc-access, llc-miss and remote-access.
A load's source follows from its events, unless it is given. A record comes 10 ns after the last,
or at its time.
"""
import argparse
import struct
from functools import partialmethod
from typing import Dict, Optional, Tuple

from perf_recording import (DEFAULT_TID, SAMPLE_CPU, SAMPLE_TIME, Place, Recording, is_kernel,
                            run_script, u64s)

AUXTRACE_ARM_SPE, PMU_TYPE, CPUS = 4, 9, 2
MAGIC = 0x1010101010101010
# Neoverse cores. perf does not know the sources of the last, and goes by its events.
MIDRS = {"n1": 0x410fd0c0, "v2": 0x410fd4f0, "n3": 0x410fd8e0}
SOURCES = {"l1": 0x0, "l2": 0x8, "peer": 0x9, "dram": 0xe}
EVENT_BITS = {"l1d-access": 2, "l1d-miss": 3, "tlb-access": 4, "tlb-miss": 5,
              "llc-access": 8, "llc-miss": 9, "remote-access": 10}
RETIRED = 1 << 1
LOAD, STORE, OTHER, BRANCH = b"\x49\x00", b"\x49\x01", b"\x48\x00", b"\x4a\x00"
SIMD, SVE = b"\x48\x04", b"\x48\x08"
PC, TARGET, DATA_ADDRESS, CONTEXT = b"\xb0", b"\xb1", b"\xb2", b"\x64"
EVENTS, LATENCY, TIMESTAMP, END = b"\x52", b"\x98", b"\x71", b"\x01"
PHYSICAL_ADDRESS, SOURCE = b"\xb3", b"\x43"


def code_address(address: int) -> bytes:
    non_secure = 1 << 63
    return u64s(non_secure | is_kernel(address) << 61 | address % 2**56)


class SpeRecording(Recording):
    def __init__(self, per_thread: bool = False, cpus: int = CPUS, core: str = "n1",
                 min_latency: int = 0) -> None:
        super().__init__(cpus=cpus)
        self.per_thread = per_thread
        self.min_latency = min_latency
        self.time = 1000
        self.buffers: Dict[Tuple[int, int], bytearray] = {}
        self.event(f"arm_spe_0/min_latency={min_latency}/" if min_latency else "spe",
                   pmu_type=PMU_TYPE, exact=False)
        self.sample_type |= 0 if per_thread else SAMPLE_TIME | SAMPLE_CPU
        version, header_size, parameters, min_interval, event_filter = 2, 4, 4, 256, 0
        values = [version, header_size, PMU_TYPE, cpus]
        for cpu in range(cpus):
            values += [MAGIC, cpu, parameters, MIDRS[core], PMU_TYPE, min_interval, event_filter]
        self.time_conv()
        self.auxtrace_info(AUXTRACE_ARM_SPE, values)

    def _append(self, cpu: int, data: bytes) -> None:
        owner = (-1, self.tid) if self.per_thread else (cpu, DEFAULT_TID)
        self.buffers.setdefault(owner, bytearray()).extend(data)

    def _operation(self, kind: bytes, place: Place, count: int = 1,
                   events: str = "l1d-access,tlb-access", weight: int = 4, addr: Place = 0x10000,
                   cpu: int = 0, source: str = "", time: Optional[int] = None,
                   physical: int = 0) -> None:
        if weight < self.min_latency:
            return
        bits = RETIRED + sum(1 << EVENT_BITS[name] for name in events.split(",") if name)
        packets = PC + code_address(self.address(place))
        if not self.per_thread:
            packets += CONTEXT + struct.pack("<I", self.tid)
        packets += kind + EVENTS + struct.pack("<H", bits) + LATENCY + struct.pack("<H", weight)
        if kind == BRANCH:
            packets += TARGET + code_address(self.address(addr))
        elif kind in (LOAD, STORE):
            packets += DATA_ADDRESS + u64s(self.address(addr))
        packets += PHYSICAL_ADDRESS + u64s(physical) if physical else b""
        if kind == LOAD and not source:
            source = "dram" if "llc-miss" in events else "l2" if "l1d-miss" in events else "l1"
        packets += SOURCE + bytes([SOURCES[source]]) if source else b""
        self.time = self.time if time is None else time - 10
        for _ in range(count):
            self.time += 10
            self._append(cpu, packets + (END if self.per_thread else TIMESTAMP + u64s(self.time)))

    load = partialmethod(_operation, LOAD)
    store = partialmethod(_operation, STORE)
    other = partialmethod(_operation, OTHER, events="")
    simd = partialmethod(_operation, SIMD, events="")
    sve = partialmethod(_operation, SVE, events="")
    branch = partialmethod(_operation, BRANCH, events="")

    def junk(self, data: str, cpu: int = 0) -> None:
        self._append(cpu, bytes.fromhex(data))

    def write(self, path: str, pipe: bool = False) -> None:
        for index, ((cpu, self.tid), data) in enumerate(self.buffers.items()):
            self.auxtrace(bytes(data), cpu, index)
        super().write(path, pipe)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--per-thread", action="store_true", help="and without timestamps")
    parser.add_argument("--pipe", action="store_true", help="the format of perf record -o -")
    parser.add_argument("--core", choices=MIDRS, default="n1")
    parser.add_argument("--cpus", type=int, default=CPUS)
    parser.add_argument("--min-latency", type=int, default=0, help="drop faster operations")
    parser.add_argument("output")
    args = parser.parse_args()
    recording = SpeRecording(args.per_thread, args.cpus, args.core, args.min_latency)
    run_script(recording)
    recording.write(args.output, args.pipe)


if __name__ == "__main__":
    main()
