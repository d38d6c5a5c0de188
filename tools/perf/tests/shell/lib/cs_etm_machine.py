# SPDX-License-Identifier: GPL-2.0
"""The program and kernel that the CoreSight tests trace, and perf's view of such a trace."""
import itertools
import os
import re
import subprocess
from typing import Dict, Iterator, List, NamedTuple, Sequence, Tuple

from cs_etm_recording import CoreSightRecording, Setup

# One instruction to a line. A comment gives the target of an indirect branch.
USER = """
main:       nop
call:       bl leaf
after_call: nop
cond:       cbz x0, indirect
after_cond: nop
indirect:   blr x1          // outer
svc:        svc #0
after_svc:  nop
jump:       b main
leaf:       nop
emulated:   mrs x0, midr_el1
load:       ldr x0, [x0]
leaf_ret:   ret
outer:      cbz x0, outer_ret
recurse:    bl outer
inner_call: bl leaf
outer_svc:  svc #0
outer_ret:  ret
"""
KERNEL = """
_text:      nop
vector:     nop
kcond:      cbz x0, eret
kcall:      bl helper
eret:       eret
helper:     nop
helper_ret: ret
"""
# As data, so that no 32-bit toolchain is needed.
T32 = """
t_main:     .hword 0xbf00           // nop
t_wide:     .hword 0xf3af, 0x8000   // nop.w
t_call:     .hword 0xf000, 0xf805   // bl t_leaf
t_svc:      .hword 0xdf00           // svc #0
t_like_svc: .hword 0xf8d0, 0xdf00   // ldr.w sp, [r0, #0xf00]
t_narrow:   .hword 0xbf00           // nop
t_jump:     .hword 0xe7f5           // b t_main
t_leaf:     .hword 0xf3af, 0x8000   // nop.w
t_load:     .hword 0x6800           // ldr r0, [r0]
t_ret:      .hword 0x4770           // bx lr
"""
UNMAPPED = 0x7000000
TRACED, UNTRACED, UNREADABLE = "traced", "untraced", "unreadable"


class Variant(NamedTuple):
    kernel: str
    setup: Setup


def variants(kernels: Sequence[str] = (TRACED, UNTRACED, UNREADABLE),
             **fixed: bool) -> Iterator[Variant]:
    for kernel, ete, shared in itertools.product(kernels, (False, True), (False, True)):
        yield Variant(kernel, Setup(ete, kernel != UNTRACED, shared, **fixed))


def build(name: str, source: str, address: int) -> None:
    subprocess.run([os.environ["ARM64_GCC"], "-nostdlib", "-static", "-xassembler", "-o", name,
                    f"-Wl,-Ttext={address:#x},-e,{address:#x}", "-"],
                   input=source, text=True, check=True)


class Machine:
    """Works in the current directory."""

    def __init__(self) -> None:
        build("program", USER + T32, 0x400000)
        build("image", KERNEL, 0xffff800080000000)
        mapped = self.recording(Variant(TRACED, Setup()))
        self.at: Dict[str, int] = {"0": 0, "unmapped": UNMAPPED}
        for label in re.findall(r"^(\w+):", USER + T32 + KERNEL, re.MULTILINE):
            self.at[label] = mapped.address(label)
        self.names = {f"{address:x}": label for label, address in self.at.items()}

    @staticmethod
    def recording(variant: Variant, cpus: int = 1) -> CoreSightRecording:
        recording = CoreSightRecording(variant.setup, cpus)
        recording.program("program")
        # The build id keeps perf from reading the kernel of an arm64 host.
        recording.kernel("image", build_id="yes")
        return recording

    def script(self, variant: Variant, recording: CoreSightRecording,
               *options: str) -> Tuple[List[str], str]:
        """The lines of output, with labels for addresses, and the messages."""
        recording.write("perf.data")
        image = ["--kallsyms", os.devnull] if variant.kernel == UNREADABLE else ["-k", "image"]
        done = subprocess.run(["perf", "script", "-i", "perf.data", *image, *options],
                              capture_output=True, text=True, check=True, timeout=60)
        text = re.sub(r"\b(?:0x)?([0-9a-f]{6,})\b", lambda m: self.names.get(m[1], m[0]),
                      done.stdout)
        return [" ".join(line.split()) for line in text.splitlines()], done.stderr

    def decode(self, variant: Variant, trace: bytes, *options: str) -> List[str]:
        recording = self.recording(variant)
        recording.buffer(trace)
        return self.script(variant, recording, *options)[0]


BRANCHES = ("--itrace=b", "-F", "ip,addr,flags")
INSTRUCTIONS = ("--itrace=i1i", "-F", "ip")
CALL_STACKS = ("--itrace=g64i1i", "-F", "ip")


def call_stacks(lines: List[str]) -> List[str]:
    return [" ".join(frame.split()[0] for frame in frames)
            for filled, frames in itertools.groupby(lines, bool) if filled]
