# SPDX-License-Identifier: GPL-2.0
"""Write a minimal perf.data: one mapping, one precise event, and samples with only an address."""
import struct
from dataclasses import dataclass
from pathlib import Path

RECORD_MMAP, RECORD_COMM, RECORD_SAMPLE = 1, 3, 9
MODE_KERNEL, MODE_USER, EXACT_IP = 1, 2, 1 << 14
SAMPLE_IP_TID_PERIOD = 1 << 0 | 1 << 1 | 1 << 8
EXCLUDE_KERNEL, NO_SKID = 1 << 5, 3 << 15
HEADER_ARCH, HEADER_NRCPUS = 6, 7
HEADER_SIZE, ATTR_SIZE = 104, 128
PID = 1000


@dataclass
class Mapping:
    name: str
    start: int
    size: int
    pgoff: int
    kernel: bool


def _padded(text: str) -> bytes:
    return text.encode().ljust((len(text.encode()) + 8) & ~7, b"\0")


def _record(kind: int, misc: int, body: bytes) -> bytes:
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def write(path: Path, machine: str, mapping: Mapping, ips: list[int]) -> None:
    mode, owner = (MODE_KERNEL, -1) if mapping.kernel else (MODE_USER, PID)
    where = struct.pack("<iiQQQ", owner, owner, mapping.start, mapping.size, mapping.pgoff)
    data = b"".join([
        _record(RECORD_COMM, 0, struct.pack("<II", PID, PID) + _padded("workload")),
        _record(RECORD_MMAP, mode, where + _padded(mapping.name)),
        *(_record(RECORD_SAMPLE, mode | EXACT_IP, struct.pack("<QIIQ", ip, PID, PID, 1))
          for ip in ips),
    ])
    flags = NO_SKID | (0 if mapping.kernel else EXCLUDE_KERNEL)
    attr = struct.pack("<II5Q", 0, ATTR_SIZE, 0, 1, SAMPLE_IP_TID_PERIOD, 0, flags)
    attr = attr.ljust(ATTR_SIZE + 16, b"\0")
    features = [struct.pack("<I", len(_padded(machine))) + _padded(machine),
                struct.pack("<II", 2, 2)]

    data_at = HEADER_SIZE + len(attr)
    table, at = b"", data_at + len(data) + 16 * len(features)
    for feature in features:
        table += struct.pack("<QQ", at, len(feature))
        at += len(feature)
    header = struct.pack("<8s12Q", b"PERFILE2", HEADER_SIZE, len(attr), HEADER_SIZE, len(attr),
                         data_at, len(data), 0, 0, 1 << HEADER_ARCH | 1 << HEADER_NRCPUS, 0, 0, 0)
    path.write_bytes(header + attr + data + table + b"".join(features))
