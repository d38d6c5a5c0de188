# SPDX-License-Identifier: GPL-2.0
"""arm64_answers.py, for x86-64 code and the sources in ../x86_types."""
import re
import subprocess
from pathlib import Path

import arm64_answers


class X86:
    name = "x86_64"
    sources = Path(__file__).parent.parent / "x86_types"
    parameter_registers = ["rdi", "rsi", "rdx", "rcx", "r8", "r9"]

    def marked(self, instructions, number):
        before, _, last = instructions.rpartition(";")
        return f"{before}; 999: {last}; .pushsection .marks; .quad 999b, {number}; .popsection"

    def accesses(self, elf):
        """The text of each instruction that names memory, by address."""
        listing = subprocess.check_output(["llvm-objdump-19", "-d", "--no-show-raw-insn", elf.path],
                                          text=True)
        listing = re.sub(r"\slock\n.*:\s(?=\s)", "", listing)
        found = re.findall(r"^ *(\w+):\s+(?!\s|lea|nop)([^#<\n]*[(:].*)", listing, re.MULTILINE)
        return {int(address, 16): text for address, text in found}

    def is_incidental(self, text, row):
        """Also the thread pointer, the GOT, and a constant that has no symbol."""
        return bool(re.search(r"\(%r[sb]p\)|%fs:0x0\b", text) or
                    re.search(r"\(%rip\)|call", text) and
                    arm64_answers.accepts("(GOT) | (constant) | unknown", row))


if __name__ == "__main__":
    arm64_answers.main(X86())
