# SPDX-License-Identifier: GPL-2.0
"""Compare what perf makes of a timer's samples with what is written beside the instructions.

    skid_answers.py aarch64|x86_64 expand SOURCE > FILE_TO_COMPILE
    skid_answers.py aarch64|x86_64 check SOURCE BINARY

SOURCE is a .cases file, as arm64_answers.py describes. Each "// =>" is a sample of the last
instruction so far, in the words of "perf --debug type-profile" less places and "struct":

    // => load S+8                               with no registers
    // => with x1=0 from=caller: load S+8 at x0+8    with all, and a return address
    //    always store T+0 at x1+0               every nearby access, in order

A register that is not named points to an object of its own. A value is a number, a symbol, or
another register plus a number.
"""
import re
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

import arm64_answers
from elf_file import ElfFile
from perf_recording import ARM64_REGISTERS, X86_REGISTERS, Recording
from x86_answers import X86

Sample = namedtuple("Sample", "line instruction settings answers")
COMMENT = re.compile(r"\s*//( =>|   ) (.*)$")
GENERAL = {"aarch64": ARM64_REGISTERS[:-1], "x86_64": X86_REGISTERS[:8] + X86_REGISTERS[16:]}
# Far enough apart that an address is near only one.
OBJECTS, OBJECT_DISTANCE = 0x7f0000000000, 1 << 20
# perf looks further around an instruction once that has had this many samples.
REPEATS = 8


def parse(source):
    """The lines, with one mark for each sampled instruction, and the samples."""
    lines, samples, instruction = [], [], 0
    for number, line in enumerate(source.read_text().splitlines(), 1):
        comment = COMMENT.search(line)
        lines.append(line[:comment.start()] or "\t" if comment else line)
        instruction = number if lines[-1].strip() else instruction
        if comment and comment[1] == " =>":
            settings, answer = re.fullmatch(r"(?:with (.*?): )?(.*)", comment[2]).groups()
            samples.append(Sample(number, instruction, settings, [answer]))
        elif comment:
            samples[-1].answers.append(comment[2])
    for number in {sample.instruction for sample in samples}:
        lines[number - 1] += " // => mark"
    return lines, samples


def explanations(path, *options):
    """For each sample, perf's lines."""
    said = subprocess.run(["perf", "--debug", "type-profile", "annotate", "-i", path,
                           "--type-json", path + ".json", *options],
                          text=True, capture_output=True, check=True).stderr
    found = []
    for line in said.splitlines():
        if ": sampled after " in line:
            found.append([line.split(": sampled after ")[1]])
        elif re.match("  (always|sometimes) with ", line):
            found[-1].append(line.strip().replace(" with ", " ", 1))
    return found


def shortened(line):
    line = re.sub(r"\S+\+0x\w+ |struct |, which may(?= hold)| it up", "", line)
    return line.replace(" +", "+").replace(" hold", ", holds").replace(", and after a", " after")


def options_of(arch, settings, recording):
    registers = {name: OBJECTS + number * OBJECT_DISTANCE
                 for number, name in enumerate(GENERAL[arch])}
    defaults, callers = dict(registers), []
    for name, value in re.findall(r"(\w+)=(\S+)", settings):
        base, offset = re.fullmatch(r"(-?\w+)([-+]\w+)?", value).groups()
        number = defaults[base] if base in defaults else (
            int(base, 0) if re.match(r"-?\d", base) else recording.address(base))
        number = (number + int(offset or "0", 0)) % 2**64
        if name == "from":
            callers.append(number)
        else:
            registers[name] = number
    return {"regs": registers, "callers": callers}


def check(arch, source, binary):
    samples = parse(source)[1]
    marks = arm64_answers.marked_instructions(ElfFile(binary))
    addresses = {line: address for address, line in marks.items()}
    kinds = {}
    for sample in samples:
        kinds.setdefault((sample.settings is None, "flags=" in (sample.settings or "")),
                         []).append(sample)

    faults = []
    for group in kinds.values():
        recording = Recording(arch)
        recording.event("cpu-clock")
        recording.program(binary)
        for sample in group:
            recording.sample(f"{binary}:{addresses[sample.instruction]}", count=REPEATS,
                             **options_of(arch, sample.settings, recording)
                             if sample.settings else {})
        recording.write(binary + ".data")
        last_ones = explanations(binary + ".data")[REPEATS - 1::REPEATS]
        for sample, lines in zip(group, last_ones, strict=True):
            got = [shortened(line) for line in lines]
            if got != sample.answers:
                faults.append(f"{source.name}:{sample.line}: expected {sample.answers}, got {got}")
    if faults or not samples:
        sys.exit("\n".join(faults) or "the source has no samples")


def main():
    arch, command, source, *binary = sys.argv[1:]
    if command == "expand":
        machine = X86() if arch == "x86_64" else arm64_answers.Arm64()
        print("\n".join(arm64_answers.expand_cases(machine, parse(Path(source))[0])))
    else:
        check(arch, Path(source), *binary)


if __name__ == "__main__":
    main()
