# SPDX-License-Identifier: GPL-2.0
"""arm64_random_calls.py, for the System V AMD64 psABI."""
import re
import sys

from arm64_answers import ask_perf
from arm64_random_calls import (CLASSES, COMMON, FIRST_WORD, MAX_PARAMETERS, alias, prototypes,
                                struct, write_source)
from elf_file import ElfFile
from x86_answers import X86

NR_REGISTERS = 6
# The callee lies beside a temporary whose address is taken, and so its prototype may be lost.
SPILLED = -1
OWN = [
    alias("__float128 T", 0), alias("long double _Complex T", None),
    alias("double T __attribute__((vector_size(8)))", None),
    struct("long double a;", 0), struct("union { long double a; long b; } u;", None),
    struct("union { long double a; double b; } u;", None), struct("double a; char b;", 1),
    struct("float a; int b;", 1), struct("float a[3]; short b: 2;", 1),
    struct("char a; short b;", 0, "__attribute__((packed))"),
    struct("long a; int b;", 2, "__attribute__((packed))"), struct("long a; int: 8;", None),
]
# These are clear on arm64.
UNCLEAR = re.compile(r"\[0\]")


def most_registers(kind):
    return NR_REGISTERS if kind.registers is None or UNCLEAR.search(kind.text) else 2


def answers(binary):
    """By the number of the function and of the parameter, or SPILLED."""
    elf, loads, found = ElfFile(binary), {}, {}
    for address, text in X86().accesses(elf).items():
        offset = re.search(r"\s0x(\w+)\(%r(?!sp|ip)", text)
        if offset and 0 <= int(offset[1], 16) // 8 - FIRST_WORD < MAX_PARAMETERS:
            loads[address] = int(offset[1], 16) // 8 - FIRST_WORD
        elif re.match(r"call.*\(%rsp\)", text):
            loads[address] = SPILLED
    for address, row in ask_perf(X86(), elf, None, sorted(loads)).items():
        function = re.match(r"call(\d+)\+", row.place)
        if function:
            found[int(function[1]), loads[address]] = row.answer
    return found


def faults(kinds, seed, binary):
    said = answers(binary)
    for number, (result, parameters) in enumerate(prototypes(kinds, seed)):
        used = 1 if most_registers(kinds[result]) < NR_REGISTERS else NR_REGISTERS
        used += NR_REGISTERS * ((number, SPILLED) in said)
        for n, kind in enumerate(parameters):
            used += 1 if kind is None else most_registers(kinds[kind])
            if kind is not None or f"at{n} +" in said[number, n]:
                continue
            if said[number, n] != "(unknown)" or used <= NR_REGISTERS:
                before = " | ".join("*" if k is None else kinds[k].text
                                    for k in [result, *parameters[:n]])
                yield f"{binary}: call{number}: {said[number, n]} for at{n}, after {before}"


def main():
    command, language, seed, *binary = sys.argv[1:]
    kinds = COMMON + OWN + CLASSES * (language == "c++")
    if language == "c++":
        # DWARF shows this as an empty class, which takes no register.
        kinds.remove(struct("int: 8;", None))
    if command == "source":
        print("#define __fp16 _Float16")
        write_source(kinds, int(seed), language == "c++")
    else:
        sys.exit("\n".join(list(faults(kinds, int(seed), *binary))[:20]) or None)


if __name__ == "__main__":
    main()
