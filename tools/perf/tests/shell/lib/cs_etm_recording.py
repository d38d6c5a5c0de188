# SPDX-License-Identifier: GPL-2.0
"""Encode a flow of execution as an ETMv4 or ETE trace, and put it in a recording."""
import struct
from dataclasses import dataclass
from typing import Dict, List, Optional

from perf_recording import DEFAULT_TID, SAMPLE_CPU, SAMPLE_TIME, Recording, is_kernel

CALL, TRAP, INSTRUCTION_ABORT, DATA_ABORT, IRQ, FIQ = 2, 3, 11, 12, 14, 15
SYNC, TRACE_INFO, TRACE_ON = bytes(11) + b"\x80", b"\x01\x00", b"\x04"
TIMESTAMP, EXCEPTION, EXCEPTION_RETURN = b"\x02", b"\x06", b"\x07"
TAKEN, NOT_TAKEN = b"\xf7", b"\xf6"
AUXTRACE_CS_ETM, PMU_TYPE, AUX_FLAG_RAW, TRACE_ID = 3, 8, 0x100, 0x10
CONFIG_CONTEXT_ID, CONFIG_TIMESTAMP = 0x41, 0x800
ETMV4_MAGIC, ETE_MAGIC = 0x4040404040404040, 0x5050505050505050
# TRCIDR0, TRCIDR1, TRCIDR2, TRCIDR8, TRCAUTHSTATUS and, for ETE, TRCDEVARCH
ETMV4_IDS = [0x28000ea1, 0x4100f403, 0x488, 0, 0xcc]
ETE_IDS = [0x28000aa1, 0x4100fff0, 0x40001088, 0, 0xcc, 0x47705a13]


@dataclass(frozen=True)
class Setup:
    """What a trace unit is free to choose, or is told, for the same flow."""
    ete: bool = False
    kernel_traced: bool = True
    # An exception at the target of a branch gives that address once, not twice.
    shared_address: bool = False
    timestamps: bool = False
    t32_user: bool = False


class Trace:
    def __init__(self, setup: Setup, tid: int = DEFAULT_TID) -> None:
        self.setup = setup
        self.tid = tid
        self.data = bytearray(SYNC + TRACE_INFO)
        self.in_kernel = False
        self._target: Optional[int] = None
        self._target_packet = b""

    def _address(self, address: int, context: bool = False) -> bytes:
        kernel = is_kernel(address)
        t32 = self.setup.t32_user and not kernel
        low = [address >> 1 & 0x7f, address >> 8 & 0xff] if t32 else \
              [address >> 2 & 0x7f, address >> 9 & 0x7f]
        packet = bytes([(0x85 if context else 0x9d) + t32, *low]) + struct.pack("<Q", address)[2:]
        if context:
            packet += struct.pack("<BI", 0xa0 | (not t32) << 4 | kernel, self.tid)
        return packet

    def _emit(self, packets: bytes) -> None:
        if self.setup.kernel_traced or not self.in_kernel:
            self.data += self._target_packet + packets
        self._target, self._target_packet = None, b""

    def _arrive(self, target: int, context: bool) -> None:
        self.in_kernel = is_kernel(target)
        self._target, self._target_packet = target, self._address(target, context)

    def _timestamp(self) -> bytes:
        time = 1000 * (len(self.data) + 1)
        digits = [0x80 | time >> shift & 0x7f for shift in range(0, 56, 7)]
        return TIMESTAMP + bytes(digits + [0]) if self.setup.timestamps else b""

    def start(self, address: int) -> None:
        """In the middle of a trace, this makes a gap."""
        self._emit(b"")
        self.in_kernel = is_kernel(address)
        self._emit(TRACE_ON + self._address(address, context=True) + self._timestamp())

    def stop(self) -> None:
        self._emit(self._timestamp())

    def not_taken(self) -> None:
        self._emit(NOT_TAKEN)

    def direct(self, target: int) -> None:
        self._emit(TAKEN)
        self._target = target

    def indirect(self, target: int) -> None:
        self._emit(TAKEN)
        self._arrive(target, context=False)

    def exception(self, kind: int, return_address: int, vector: int) -> None:
        form, address = 1, self._address(return_address)
        if self.setup.shared_address and self._target == return_address:
            form, address, self._target_packet = 0x40, self._target_packet or address, b""
        self._emit(EXCEPTION + bytes([kind << 1 | form]) + address + self._timestamp())
        self._arrive(vector, context=True)

    def eret(self, target: int) -> None:
        marker = b"" if self.setup.ete else EXCEPTION_RETURN
        self._emit(TAKEN + marker)
        if self.setup.kernel_traced or is_kernel(target):
            self._arrive(target, context=True)
        else:
            self.data += marker  # ETMv4 may report the return, if nothing else of the handler
            self.start(target)


def in_frames(data: bytes, trace_id: int) -> bytes:
    """The 16-byte frames of a CoreSight formatter: an id, 14 bytes and their spare bits."""
    frames = bytearray()
    data = NOT_TAKEN * (-len(data) % 14) + data  # the decoder skips what precedes the sync packet
    for at in range(0, len(data), 14):
        frame = bytearray([trace_id << 1 | 1]) + data[at:at + 14]
        spare = sum((frame[i] & 1) << i // 2 for i in range(2, 15, 2))
        frame[2::2] = bytes(byte & 0xfe for byte in frame[2::2])
        frames += frame + bytes([spare])
    return bytes(frames)


class CoreSightRecording(Recording):
    def __init__(self, setup: Setup, cpus: int = 1) -> None:
        super().__init__(cpus=cpus)
        self.event("cs_etm//", pmu_type=PMU_TYPE, exact=False)
        self.sample_type |= SAMPLE_CPU | (SAMPLE_TIME if setup.timestamps else 0)
        self._offsets: Dict[int, int] = {}
        config = CONFIG_CONTEXT_ID | (CONFIG_TIMESTAMP if setup.timestamps else 0)
        if setup.ete:
            magic, ids = ETE_MAGIC, ETE_IDS
        else:
            magic, ids = ETMV4_MAGIC, ETMV4_IDS
        version, snapshot, virtual_time = 1, 0, 1
        values: List[int] = [version, PMU_TYPE << 32 | cpus, snapshot]
        for cpu in range(cpus):
            values += [magic, cpu, len(ids) + 3, config, TRACE_ID + 2 * cpu, *ids, virtual_time]
        self.time_conv()
        self.auxtrace_info(AUXTRACE_CS_ETM, values)

    def buffer(self, data: bytes, cpu: int = -1, framed: bool = False) -> None:
        offset = self._offsets.get(cpu, 0)
        self._offsets[cpu] = offset + len(data) + -len(data) % 8
        self.auxtrace(data, cpu, max(cpu, 0), offset, 0 if framed else AUX_FLAG_RAW)
