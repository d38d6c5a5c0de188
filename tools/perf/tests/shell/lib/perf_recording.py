# SPDX-License-Identifier: GPL-2.0
"""Write a perf.data file for a machine that is not at hand, aarch64 by default.

    perf_recording.py [--pipe] [--compress] [--arch ARCH] OUTPUT < SCRIPT

Each line of SCRIPT, quoted as in a shell, calls the method of Recording of that name:

    event NAME [leader=NAME] [exact=0]       default: one event, "cycles"
    thread TID [comm=NAME] [pid=N]           owns the programs and samples that follow
    fork TID                                 the same, for a child of the current process
    exec NAME                                the current process starts another program
    memory START size=N [name=PATH] [inode=N]   a mapping of data; with an inode, a shared one
    cache_line SIZE
    cpuid TEXT
    version TEXT                             as perf record notes its own
    program ELF [bias=N] [OPTIONS]           a program or a library
    kernel VMLINUX [slide=N] [OPTIONS]       give perf "-k VMLINUX"
    module KO [start=N] [OPTIONS]
    sample PLACE [count=N] [period=N] [event=NAME] [callers=PLACE,...] [lr=PLACE]
                 [data_src=N] [weight=N] [addr=PLACE] [intr_lr=PLACE] [cpu=N] [time=N]
                 [stack=PLACE,...]           with lr: the words from sp up, as for DWARF unwinding
                 [regs=NAME:PLACE,...] [intr_regs=NAME:PLACE,...]
    sample_each SYMBOL [as for sample]       every 4-byte instruction of a function

OPTIONS are name=PATH, to record another path than the file's, and build_id=yes or
build_id=HEX. A PLACE is [FILE:]SYMBOL[+OFFSET], FILE:ADDRESS with an address as in the ELF
file, or an address at run time. FILE is a base name. Callers are return addresses, innermost
first.

An event is precise, and its samples exact, unless it has exact=0 or its name starts with
"cpu-clock", which is a timer. Registers have the names that perf record --user-regs takes. All
samples get each register that any names, as 0 where they do not.
"""
import argparse
import os
import shlex
import struct
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Dict, List, Optional, Sequence, Tuple, Union

from elf_file import ET_DYN, ElfFile

RECORD_MMAP, RECORD_COMM, RECORD_SAMPLE, RECORD_AUX = 1, 3, 9, 11
RECORD_FORK, RECORD_MMAP2, RECORD_HEADER_ATTR, RECORD_HEADER_BUILD_ID = 7, 10, 64, 67
RECORD_AUXTRACE_INFO, RECORD_AUXTRACE, RECORD_TIME_CONV, RECORD_HEADER_FEATURE = 70, 71, 79, 80
RECORD_COMPRESSED2, FEATURE_VERSION, FEATURE_CPUID, FEATURE_COMPRESSED = 83, 5, 9, 27
MISC_KERNEL, MISC_USER, MISC_EXACT_IP, MISC_BUILD_ID_SIZE = 1, 2, 1 << 14, 1 << 15
MISC_MMAP_DATA = MISC_COMM_EXEC = 1 << 13
SAMPLE_IP, SAMPLE_TID, SAMPLE_TIME, SAMPLE_ADDR = 1, 2, 4, 8
SAMPLE_CALLCHAIN, SAMPLE_CPU, SAMPLE_PERIOD, SAMPLE_REGS_USER = 1 << 5, 1 << 7, 1 << 8, 1 << 12
SAMPLE_WEIGHT, SAMPLE_DATA_SRC, SAMPLE_IDENTIFIER = 1 << 14, 1 << 15, 1 << 16
SAMPLE_STACK_USER, SAMPLE_REGS_INTR = 1 << 13, 1 << 18
ATTR_EXCLUDE_KERNEL, ATTR_NO_SKID, ATTR_SAMPLE_ID_ALL = 1 << 5, 3 << 15, 1 << 18
FEATURE_BUILD_ID, FEATURE_ARCH, FEATURE_NRCPUS, FEATURE_EVENT_DESC = 2, 6, 7, 12
FEATURE_GROUP_DESC, FEATURE_AUXTRACE, FEATURE_CACHE, FEATURE_CLN_SIZE = 17, 18, 20, 34
FEATURE_NUMA_TOPOLOGY, PROT_READ_WRITE, MAP_SHARED, MAP_PRIVATE = 14, 3, 1, 2
CONTEXT_KERNEL, CONTEXT_USER = 2**64 - 128, 2**64 - 512
REGS_ABI_64, STACK_POINTER, TYPE_SOFTWARE = 2, 0xfffff0000000, 1
HEADER_SIZE, ATTR_SIZE, AUXTRACE_SIZE, PAGE_SIZE = 104, 128, 48, 4096
LIBRARY_BASE, MODULE_BASE, MAPPING_STRIDE = 0xaaaa00000000, 0xffff700000000000, 1 << 28
DEFAULT_TID = 1000
ARM64_REGISTERS = [f"x{number}" for number in range(30)] + ["lr", "sp", "pc"]
X86_REGISTERS = ("ax bx cx dx si di bp sp ip flags cs ss ds es fs gs".split() +
                 [f"r{number}" for number in range(8, 16)])

Place = Union[int, str]


def u64s(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}Q", *values)


def padded(text: str) -> bytes:
    raw = os.fsencode(text)
    return raw.ljust(len(raw) + 8 & ~7, b"\0")


def counted(text: str) -> bytes:
    return struct.pack("<I", len(padded(text))) + padded(text)


def record(kind: int, misc: int, body: bytes) -> bytes:
    body += bytes(-len(body) % 8)
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def is_kernel(address: int) -> bool:
    return address >= 1 << 63


@dataclass
class Event:
    name: str
    leader: Optional[str]
    pmu_type: int
    config: int
    exact: bool
    period: int = 1


@dataclass
class Record:
    """Kept unpacked, since its layout depends on the fields that any sample uses."""
    kind: int
    misc: int
    body: bytes
    tid: int
    cpu: int = 0
    time: int = 0


@dataclass
class Sample:
    ip: int
    tid: int
    event_id: int
    count: int
    period: int
    callers: List[int]
    regs: Dict[str, int]
    data_src: int
    weight: int
    addr: int
    intr_regs: Dict[str, int]
    stack: List[int]
    cpu: int
    time: int

    def callchain(self) -> List[int]:
        chain: List[int] = []
        for frame in [self.ip] + self.callers:
            context = CONTEXT_KERNEL if is_kernel(frame) else CONTEXT_USER
            chain += [frame] if context in chain else [context, frame]
        return chain


class Recording:
    def __init__(self, arch: str = "aarch64", cpus: int = 2) -> None:
        self.tid = DEFAULT_TID
        self.pids: Dict[int, int] = {}
        self.time = 0
        self.sample_type = SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID | SAMPLE_PERIOD
        self.events: List[Event] = []
        self.records: List[Union[Record, Sample]] = []
        self.files: List[Tuple[ElfFile, int]] = []
        self.build_ids: List[bytes] = []
        self.register_names = X86_REGISTERS if arch == "x86_64" else ARM64_REGISTERS
        self.regs_mask = self.intr_regs_mask = 0
        self.has_kernel = False
        self.has_auxtrace_index = True
        self.features = {FEATURE_ARCH: counted(arch),
                         FEATURE_NRCPUS: struct.pack("<II", cpus, cpus),
                         FEATURE_NUMA_TOPOLOGY: struct.pack("<IIQQ", 1, 0, 1 << 24, 1 << 23) +
                         counted(f"0-{cpus - 1}")}
        self.thread(DEFAULT_TID)

    def add(self, kind: int, body: bytes, misc: int = 0, cpu: int = 0, time: int = 0) -> None:
        self.records.append(Record(kind, misc, body, self.tid, cpu, time))

    def event(self, name: str, leader: Optional[str] = None, pmu_type: int = 0,
              config: Optional[int] = None, exact: bool = True) -> None:
        """The members of a group must directly follow their leader."""
        if name.startswith("cpu-clock"):
            pmu_type, config, exact = TYPE_SOFTWARE, 0, False
        self.events.append(Event(name, leader, pmu_type,
                                 len(self.events) if config is None else config, exact))

    def thread(self, tid: int, comm: str = "workload", pid: int = 0) -> None:
        self.tid = tid
        self.pids[tid] = pid or self.pids.get(tid, tid)
        self.add(RECORD_COMM, self._ids(tid) + padded(comm))

    def _ids(self, tid: int) -> bytes:
        return struct.pack("<II", self.pids[tid], tid)

    def fork(self, tid: int) -> None:
        self.add(RECORD_FORK, struct.pack("<4IQ", tid, self.pids[self.tid], tid, self.tid,
                                          self.time), time=self.time)
        self.tid = self.pids[tid] = tid

    def exec(self, comm: str) -> None:
        self.add(RECORD_COMM, self._ids(self.tid) + padded(comm), MISC_COMM_EXEC, time=self.time)

    def memory(self, start: int, size: int, name: str = "//anon", inode: int = 0) -> None:
        self.add(RECORD_MMAP2, self._ids(self.tid) + u64s(start, size, 0, 0, inode, 0) +
                 struct.pack("<II", PROT_READ_WRITE, MAP_SHARED if inode else MAP_PRIVATE) +
                 padded(name), MISC_USER | MISC_MMAP_DATA, time=self.time)

    def cache_line(self, size: int) -> None:
        version, caches, level, sets, ways = 1, 1, 1, 256, 4
        self.features[FEATURE_CLN_SIZE] = struct.pack("<I", size)
        self.features[FEATURE_CACHE] = (
            struct.pack("<6I", version, caches, level, size, sets, ways) +
            counted("Data") + counted(f"{size * sets * ways // 1024}K") + counted("0"))

    def cpuid(self, text: str) -> None:
        self.features[FEATURE_CPUID] = counted(text)

    def version(self, text: str) -> None:
        self.features[FEATURE_VERSION] = counted(text)

    def mmap(self, name: str, start: int, size: int, pgoff: int) -> None:
        misc, owner = (MISC_KERNEL, -1) if is_kernel(start) else (MISC_USER, self.pids[self.tid])
        self.has_kernel |= is_kernel(start)
        self.add(RECORD_MMAP, struct.pack("<iiQQQ", owner, owner, start, size, pgoff) +
                 padded(name), misc)

    def _load(self, elf: ElfFile, bias: int, name: str, misc: int, build_id: str) -> None:
        self.files.append((elf, bias))
        if build_id:
            raw = elf.build_id() if build_id == "yes" else bytes.fromhex(build_id)
            self.build_ids.append(record(RECORD_HEADER_BUILD_ID, misc | MISC_BUILD_ID_SIZE,
                                         struct.pack("<i20sI", -1, raw, len(raw)) + padded(name)))

    def program(self, path: str, bias: Optional[int] = None, name: str = "",
                build_id: str = "") -> None:
        elf = ElfFile(path)
        if bias is None:
            bias = LIBRARY_BASE + len(self.files) * MAPPING_STRIDE if elf.kind == ET_DYN else 0
        for offset, address, size in elf.code:
            lead = address % PAGE_SIZE
            self.mmap(name or elf.path, bias + address - lead, size + lead, offset - lead)
        self._load(elf, bias, name or elf.path, MISC_USER, build_id)

    def kernel(self, path: str, slide: int = 0, name: str = "[kernel.kallsyms]",
               build_id: str = "") -> None:
        elf = ElfFile(path)
        anchor = "_text" if "_text" in elf.symbols else "_stext"
        start = elf.symbols[anchor].address + slide
        end = max(segment.address + segment.size for segment in elf.code) + slide
        self.mmap("[kernel.kallsyms]" + anchor, start, end - start, start)
        self._load(elf, slide, name, MISC_KERNEL, build_id)

    def module(self, path: str, start: Optional[int] = None, name: str = "",
               build_id: str = "") -> None:
        """Only symbols in the first code section, .text, can be sampled by name."""
        elf = ElfFile(path)
        if start is None:
            start = MODULE_BASE + len(self.files) * MAPPING_STRIDE
        self.mmap(name or elf.path, start, sum(part.size for part in elf.code) + PAGE_SIZE, 0)
        self._load(elf, start, name or elf.path, MISC_KERNEL, build_id)

    def _locate(self, place: str) -> Tuple[int, int]:
        file, _, name = place.rpartition(":")
        if not file and name[0].isdigit():
            return int(name, 0), 0
        for elf, bias in self.files:
            if file and file != Path(elf.path).name:
                continue
            if name[0].isdigit():
                return bias + int(name, 0), 0
            if name in elf.symbols:
                return bias + elf.symbols[name].address, elf.symbols[name].size
        raise ValueError(f"no mapped file has {place}")

    def address(self, place: Place) -> int:
        if isinstance(place, int):
            return place
        base, plus, offset = place.rpartition("+")
        return self._locate(base)[0] + int(offset, 0) if plus else self._locate(place)[0]

    def _registers(self, named: Optional[Dict[str, Place]], lr: Optional[Place]) -> Dict[str, int]:
        places = {**(named or {}), **({} if lr is None else {"lr": lr})}
        return {name: self.address(place) for name, place in places.items()}

    def _mask(self, registers: Dict[str, int]) -> int:
        return sum(1 << self.register_names.index(name) for name in registers)

    def sample(self, place: Place, count: int = 1, period: int = 1, event: str = "",
               callers: Sequence[Place] = (), lr: Optional[Place] = None, data_src: int = 0,
               weight: int = 0, addr: Place = 0, intr_lr: Optional[Place] = None,
               stack: Sequence[Place] = (), cpu: Optional[int] = None, time: int = 0,
               regs: Optional[Dict[str, Place]] = None,
               intr_regs: Optional[Dict[str, Place]] = None) -> None:
        user, interrupted = self._registers(regs, lr), self._registers(intr_regs, intr_lr)
        self.regs_mask |= self._mask(user)
        self.intr_regs_mask |= self._mask(interrupted)
        for used, bits in ((callers, SAMPLE_CALLCHAIN), (data_src, SAMPLE_DATA_SRC | SAMPLE_ADDR),
                           (lr is not None, SAMPLE_CALLCHAIN), (user, SAMPLE_REGS_USER),
                           (interrupted, SAMPLE_REGS_INTR), (stack, SAMPLE_STACK_USER),
                           (weight, SAMPLE_WEIGHT), (addr, SAMPLE_ADDR), (time, SAMPLE_TIME),
                           (cpu is not None, SAMPLE_CPU)):
            self.sample_type |= bits if used else 0
        index = [known.name for known in self.events].index(event) if event else 0
        self.records.append(Sample(
            self.address(place), self.tid, index + 1, count, period,
            [self.address(caller) for caller in callers], user, data_src, weight,
            self.address(addr), interrupted, [self.address(word) for word in stack], cpu or 0,
            time))
        self.time = max(self.time, time)

    def instructions(self, symbol: str) -> range:
        start, size = self._locate(symbol)
        return range(start, start + size, 4)

    def time_conv(self) -> None:
        """The timestamps in a trace are nanoseconds."""
        shift, multiplier, zero = 0, 1, 0
        self.add(RECORD_TIME_CONV, u64s(shift, multiplier, zero))

    def auxtrace_info(self, kind: int, values: Sequence[int]) -> None:
        self.add(RECORD_AUXTRACE_INFO, u64s(kind, *values))

    def auxtrace(self, trace: bytes, cpu: int = -1, index: int = 0, offset: int = 0,
                 flags: int = 0, time: int = 0) -> None:
        """One buffer of trace, of a CPU or, with cpu -1, of the current thread."""
        self.add(RECORD_AUX, u64s(offset, len(trace), flags), cpu=cpu, time=time)
        trace += bytes(-len(trace) % 8)
        self.add(RECORD_AUXTRACE, struct.pack("<3QIiiI", len(trace), offset, 0, index,
                                              self.tid if cpu < 0 else -1, cpu, 0) + trace)

    def _fields(self, *fields: Tuple[int, bytes]) -> bytes:
        return b"".join(value for bit, value in fields if self.sample_type & bit)

    def _unwinding_registers(self, ip: int) -> Dict[str, int]:
        if not self.sample_type & SAMPLE_STACK_USER:
            return {}
        return {"x29": STACK_POINTER, "sp": STACK_POINTER, "pc": ip}

    def _user_mask(self) -> int:
        return self.regs_mask | self._mask(self._unwinding_registers(0))

    def _dump(self, values: Dict[str, int], mask: int) -> bytes:
        if not values:
            return u64s(0)
        return u64s(REGS_ABI_64, *(values.get(name, 0) for number, name
                                   in enumerate(self.register_names) if mask >> number & 1))

    def _pack_sample(self, sample: Sample) -> bytes:
        chain, stack = sample.callchain(), u64s(*sample.stack)
        user = sample.regs and {**self._unwinding_registers(sample.ip), **sample.regs}
        body = self._fields(
            (SAMPLE_IDENTIFIER, u64s(sample.event_id)), (SAMPLE_IP, u64s(sample.ip)),
            (SAMPLE_TID, self._ids(sample.tid)), (SAMPLE_TIME, u64s(sample.time)),
            (SAMPLE_ADDR, u64s(sample.addr)), (SAMPLE_CPU, u64s(sample.cpu)),
            (SAMPLE_PERIOD, u64s(sample.period)), (SAMPLE_CALLCHAIN, u64s(len(chain), *chain)),
            (SAMPLE_REGS_USER, self._dump(user, self._user_mask())),
            (SAMPLE_STACK_USER, u64s(len(stack)) + stack + (u64s(len(stack)) if stack else b"")),
            (SAMPLE_WEIGHT, u64s(sample.weight)), (SAMPLE_DATA_SRC, u64s(sample.data_src)),
            (SAMPLE_REGS_INTR, self._dump(sample.intr_regs, self.intr_regs_mask)))
        misc = MISC_KERNEL if is_kernel(sample.ip) else MISC_USER
        misc |= MISC_EXACT_IP if self.events[sample.event_id - 1].exact else 0
        return record(RECORD_SAMPLE, misc, body) * sample.count

    def _pack(self, item: Union[Record, Sample]) -> bytes:
        if isinstance(item, Sample):
            return self._pack_sample(item)
        if item.kind == RECORD_AUXTRACE:  # its size leaves out the trace that follows
            return struct.pack("<IHH", item.kind, 0, AUXTRACE_SIZE) + item.body
        if item.kind >= RECORD_HEADER_ATTR:
            return record(item.kind, item.misc, item.body)
        return record(item.kind, item.misc, item.body + self._fields(
            (SAMPLE_TID, self._ids(item.tid)), (SAMPLE_TIME, u64s(item.time)),
            (SAMPLE_CPU, struct.pack("<iI", item.cpu, 0)), (SAMPLE_IDENTIFIER, u64s(1))))

    def _attr(self, event: Event) -> bytes:
        flags = ATTR_SAMPLE_ID_ALL | (0 if self.has_kernel else ATTR_EXCLUDE_KERNEL)
        flags |= ATTR_NO_SKID if event.exact else 0
        return struct.pack("<II5Q32xQ8xQ", event.pmu_type, ATTR_SIZE, event.config, event.period,
                           self.sample_type, 0, flags, self._user_mask(),
                           self.intr_regs_mask).ljust(ATTR_SIZE, b"\0")

    def _event_features(self) -> Dict[int, bytes]:
        names, groups = struct.pack("<II", len(self.events), ATTR_SIZE), []
        for index, event in enumerate(self.events):
            names += (self._attr(event) + struct.pack("<I", 1) + counted(event.name) +
                      u64s(index + 1))
            members = sum(other.leader == event.name for other in self.events)
            if members:
                groups.append(counted("{anon_group}") + struct.pack("<II", index, members + 1))
        features = {FEATURE_EVENT_DESC: names}
        if groups:
            features[FEATURE_GROUP_DESC] = struct.pack("<I", len(groups)) + b"".join(groups)
        return features

    def _as_pipe(self, features: Dict[int, bytes]) -> bytes:
        parts = [b"PERFILE2", u64s(16)]
        parts += [record(RECORD_HEADER_ATTR, 0, self._attr(event) + u64s(index + 1))
                  for index, event in enumerate(self.events)]
        parts += [record(RECORD_HEADER_FEATURE, 0, u64s(bit) + body)
                  for bit, body in sorted(features.items())]
        return b"".join(parts + self.build_ids + [self._pack(item) for item in self.records])

    def _as_file(self, features: Dict[int, bytes]) -> bytes:
        ids = u64s(*range(1, len(self.events) + 1))
        attrs = b"".join(self._attr(event) + u64s(HEADER_SIZE + 8 * index, 8)
                         for index, event in enumerate(self.events))
        data_at = HEADER_SIZE + len(ids) + len(attrs)
        data, buffers = bytearray(), []
        for item in self.records:
            if isinstance(item, Record) and item.kind == RECORD_AUXTRACE:
                buffers.append(u64s(data_at + len(data), AUXTRACE_SIZE))
            data += self._pack(item)
        if buffers and self.has_auxtrace_index:
            features[FEATURE_AUXTRACE] = u64s(len(buffers)) + b"".join(buffers)
        if self.build_ids:
            features[FEATURE_BUILD_ID] = b"".join(self.build_ids)

        table, bodies = b"", b""
        for _, body in sorted(features.items()):
            table += u64s(data_at + len(data) + 16 * len(features) + len(bodies), len(body))
            bodies += body
        header = b"PERFILE2" + u64s(HEADER_SIZE, ATTR_SIZE + 16, HEADER_SIZE + len(ids), len(attrs),
                                    data_at, len(data), 0, 0, sum(1 << bit for bit in features),
                                    0, 0, 0)
        return header + ids + attrs + data + table + bodies

    def compress(self, batch: int = 4) -> None:
        """As perf record -z does, with a zstd frame for each batch of records."""
        if not self.events:
            self.event("cycles")
        plain = [self._pack(item) for item in self.records]
        self.records = []
        for at in range(0, len(plain), batch):
            frame = subprocess.check_output(["zstd", "-q"], input=b"".join(plain[at:at + batch]))
            self.add(RECORD_COMPRESSED2, u64s(len(frame)) + frame)
        version, zstd, level, ratio, unpacked_size = 0, 1, 1, 1, 129 * PAGE_SIZE
        self.features[FEATURE_COMPRESSED] = struct.pack("<5I", version, zstd, level, ratio,
                                                        unpacked_size)

    def write(self, path: str, pipe: bool = False) -> None:
        if not self.events:
            self.event("cycles")
        features = {**self.features, **self._event_features()}
        Path(path).write_bytes(self._as_pipe(features) if pipe else self._as_file(features))


NUMBER_OPTIONS = ("bias", "slide", "start", "count", "period", "data_src", "weight", "cpu",
                  "time", "pid", "size", "inode", "physical", "exact")


def parse_option(word: str) -> Tuple[str, object]:
    key, value = word.split("=", 1)
    if key in ("callers", "stack"):
        return key, value.split(",")
    if key in ("regs", "intr_regs"):
        return key, dict(pair.split(":", 1) for pair in value.split(","))
    return key, int(value, 0) if key in NUMBER_OPTIONS else value


def run_line(recording: Recording, command: str, subject: str, *words: str) -> None:
    subjects: Sequence[Place] = [subject]
    if command == "sample_each":
        command, subjects = "sample", recording.instructions(subject)
    elif command in ("thread", "cache_line", "fork", "memory"):
        subjects = [int(subject, 0)]
    for each in subjects:
        getattr(recording, command)(each, **dict(map(parse_option, words)))


def run_script(recording: Recording) -> None:
    for line in sys.stdin:
        words = shlex.split(line, comments=True)
        if words:
            run_line(recording, *words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pipe", action="store_true", help="the format of perf record -o -")
    parser.add_argument("--compress", action="store_true", help="as perf record -z; needs zstd")
    parser.add_argument("--arch", default="aarch64")
    parser.add_argument("output")
    args = parser.parse_args()
    recording = Recording(args.arch)
    run_script(recording)
    if args.compress:
        recording.compress()
    recording.write(args.output, args.pipe)


if __name__ == "__main__":
    main()
