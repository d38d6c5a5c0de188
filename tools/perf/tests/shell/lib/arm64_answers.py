# SPDX-License-Identifier: GPL-2.0
"""Compare perf's answers with those that are written beside the source, after "=>".

    arm64_answers.py expand SOURCE > FILE_TO_COMPILE
    arm64_answers.py check [--kernel VMLINUX] BINARY SOURCE...

SOURCE is a file in ../arm64_types, or an absolute path.

An answer is TYPE.FIELD, TYPE+OFFSET, "TYPE." for any field, a scalar type, "unknown", or one of
perf's own in parentheses. The FIELD of a scalar is its variable. "A | B" accepts either.
"A by HEURISTIC" must be that guess, and "A proven" none.

A .cases file is C, in which a prototype may be followed by indented instructions. There and in
a .S file, the answer is for the last instruction of its line.

In any other source, a statement lists the answers for its accesses, with ", " between them. Line
tables are too loose to tell which statement an instruction is of, so they are checked by function:
each must come, unless it starts with "?", and no other may. Stack slots and the GOT, which are
the compiler's choice, need not be listed.
"""
import argparse
import re
import struct
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

from elf_file import ET_REL, SHF_EXECINSTR, ElfFile
from perf_recording import Recording

SOURCES = Path(__file__).parent.parent / "arm64_types"
MARK = re.compile(r"\s*(?://|/\*) => (.*?)(?: \*/)?$")
PROTOTYPE = re.compile(r"[a-z].*\)$")
FUNCTION = re.compile(r"(?=\w).*?([\w:]+)\((?!\(|noinline)")
GUESS = re.compile(r"^(\S+): .*\n(?:  .*\n)*?  guess: (\w+)", re.MULTILINE)
SCALAR = re.compile(r"[]*]$|\b(char|short|int|long)$")
FRAME_POINTER, STACK_POINTER = 29, 31

Row = namedtuple("Row", "place answer guess")
Case = namedtuple("Case", "name wanted rows incidental")


class Arm64:
    """All that depends on the machine."""
    name = "aarch64"
    sources = SOURCES
    parameter_registers = [f"x{n}" for n in range(9)]

    def marked(self, instructions, number):
        return f"{instructions}; 999: .pushsection .marks; .quad 999b - 4, {number}; .popsection"

    def accesses(self, elf):
        """The word of each load and store, by address."""
        parts = [section(elf, ".text")] if elf.kind == ET_REL else elf.sections
        return {part.address + 4 * index: word
                for part in parts if part.flags & SHF_EXECINSTR
                for index, (word,) in enumerate(unpack(elf, part, "<I"))
                if word & 0x0a000000 == 0x08000000}

    def is_incidental(self, word, row):
        return word >> 5 & 31 in (FRAME_POINTER, STACK_POINTER) or accepts("(GOT)", row)


def with_mark(machine, line, number):
    mark = MARK.search(line)
    return machine.marked(line[:mark.start()], number) if mark else line


def expand_cases(machine, lines):
    # Without this the compiler would say that the parameters stay in their registers.
    forget = 'asm volatile("" ::: "%s");' % '", "'.join(machine.parameter_registers)
    in_body = False
    for number, line in enumerate(lines + [""], 1):
        if in_body and re.match(r"\t|\d+:", line):
            yield '"%s\\n"' % with_mark(machine, line, number).replace('"', '\\"')
            continue
        end = "); } " if in_body else ""
        in_body = bool(PROTOTYPE.match(line))
        if in_body:
            line = f"__attribute__((noipa)) {line} {{ {forget} asm("
        yield end + line


def expand(machine, source):
    lines = source.read_text().splitlines()
    if source.suffix == ".cases":
        return expand_cases(machine, lines)
    return (with_mark(machine, line, number) for number, line in enumerate(lines, 1))


def section(elf, name):
    names = elf.sections[struct.unpack_from("<H", elf.data, 62)[0]].offset
    return next(each for each in elf.sections
                if elf.data.startswith(name.encode() + b"\0", names + each.name))


def unpack(elf, part, layout):
    return struct.iter_unpack(layout, elf.data[part.offset:part.offset + part.size])


def marked_instructions(elf):
    """The line of each address."""
    marks = list(unpack(elf, section(elf, ".marks"), "<QQ"))
    if elf.kind != ET_REL:
        return dict(marks)
    addends = unpack(elf, section(elf, ".rela.marks"), "<16xq")
    return {address: line for (address,), (_, line) in zip(addends, marks)}


def ask_perf(machine, elf, kernel, addresses):
    """The period of a sample tells which address a row is for."""
    recording = Recording(machine.name)
    if kernel:
        recording.kernel(kernel, slide=0x200000, build_id="yes")
    if elf.kind == ET_REL:
        recording.module(elf.path)
    elif not kernel:
        recording.program(elf.path)
    for period, address in enumerate(addresses, 1):
        recording.sample(f"{Path(elf.path).name}:{address}", period=period)
    recording.write(elf.path + ".data")

    report = subprocess.run(
        ["perf", "--debug", "type-profile", "report", "--stdio", "-i", elf.path + ".data",
         "-t", "\t", "-F", "period,symoff,typeoff", "-s", "symoff,typeoff",
         "-w", "20,300,300"] +
        (["-k", kernel] if kernel else []), text=True, capture_output=True, check=True)
    rows = [[cell.strip() for cell in row.split("\t")]
            for row in report.stdout.splitlines() if row and row[0] != "#"]
    guesses = dict(GUESS.findall(report.stderr.replace("+0: ", "+0x0: ")))
    return {addresses[int(period) - 1]: Row(place[4:], answer, guesses.get(place[4:]))
            for period, place, answer in rows}


def spellings(answer):
    answer = answer.replace("long unsigned int", "unsigned long").replace("long int", "long")
    parts = re.fullmatch(r"(?:struct |union |class )?(.*) \+(\w+) \((.*)\)", answer)
    if not parts:
        return {"unknown" if answer == "(unknown)" else answer}
    name, offset, field = parts.groups()
    if field == "no field":
        return {name, f"{name}+{offset}"}
    if SCALAR.search(name):
        return {name, f"{name}.{field}"}
    return {f"{name}.{field}", f"{name}.", f"{name}+{offset}"}


def accepts(wanted, row):
    evidence = f" by {row.guess}" if row.guess else " proven"
    return any(answer.removesuffix(evidence) in spellings(row.answer)
               for answer in wanted.lstrip("?").split(" | "))


def faults_of(case):
    rows = case.rows + case.incidental
    for wanted in case.wanted:
        if wanted[0] != "?" and not any(accepts(wanted, row) for row in rows):
            yield f"expected {wanted}"
    for row in case.rows:
        if not any(accepts(wanted, row) for wanted in case.wanted):
            yield f"got {row.answer} at {row.place}, {row.guess or 'no guess'}"


def answers_in(line):
    mark = MARK.search(line)
    return re.split(r", (?![^<]*>)", mark[1]) if mark else []


def instruction_cases(machine, elf, kernel, source):
    lines = marked_instructions(elf)
    rows = ask_perf(machine, elf, kernel, sorted(lines))
    by_line = {line: rows[address] for address, line in lines.items()}
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if answers_in(line):
            yield Case(f"{source.name}:{number}", answers_in(line), [by_line[number]], [])


def function_cases(machine, elf, kernel, sources):
    cases, words = {}, machine.accesses(elf)
    for source in sources:
        for line in source.read_text().splitlines():
            name = FUNCTION.match(line)
            if name:
                function = name[1]
            for wanted in answers_in(line):
                case = cases.setdefault(function, Case(f"{source.name}: {function}()", [], [], []))
                case.wanted.append(wanted)

    for address, row in ask_perf(machine, elf, kernel, sorted(words)).items():
        case = cases.get(re.match(r"[\w:]*", row.place)[0])
        if case and (machine.is_incidental(words[address], row) or
                     accepts("(stack operation) | (stack canary)", row)):
            case.incidental.append(row)
        elif case:
            case.rows.append(row)
    return cases.values()


def check(machine, elf, kernel, sources):
    if sources[0].suffix in (".cases", ".S"):
        cases = list(instruction_cases(machine, elf, kernel, *sources))
    else:
        cases = list(function_cases(machine, elf, kernel, sources))
    faults = [f"{Path(elf.path).name}: {case.name}: {fault}"
              for case in cases for fault in faults_of(case)]
    if faults or not cases:
        sys.exit("\n".join(faults) or "the source has no answers")


def main(machine):
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=("expand", "check"))
    parser.add_argument("--kernel")
    parser.add_argument("files", nargs="+", type=Path)
    args = parser.parse_intermixed_args()
    if args.command == "expand":
        print("\n".join(expand(machine, machine.sources / args.files[0])))
    else:
        check(machine, ElfFile(args.files[0]), args.kernel,
              [machine.sources / name for name in args.files[1:]])


if __name__ == "__main__":
    main(Arm64())
