# SPDX-License-Identifier: GPL-2.0
"""Hold what perf makes of a timer's samples against what a program really does.

    skid_steps.py aarch64|x86_64 PROGRAM [ARGUMENT...]

QEMU runs the static PROGRAM one instruction at a time, and each step becomes a sample with its
registers. objdump's text gives the true address of each access. Then:

- the access that is blamed must be the last that ran, if only steering lies between;
- an access that ran right before the sample must be blamed, or the answer be "skid";
- an access that is said always to run must do so nearby, at the address that is given.

On x86-64 each step also becomes a sample as PEBS writes it, with the next step's registers and
no flags. An address must then be that of the sampled instruction's own access.
"""
import re
import subprocess
import sys
from collections import Counter

from perf_recording import Recording
from elf_file import ElfFile
from skid_answers import GENERAL, explanations

# A call on the way to an access may take this many.
NEARBY_STEPS = 400
ACCESS = re.compile(r"(always |sometimes )?(\S+)\+(0x\w+) \w+ (.*?)(?: at (\w+)([-+]\d+))?"
                    r"(?: at a known address)?(?:,[ a-z]*)?$")


def signed(value, bits):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def arm64_address(text, regs):
    memory = re.search(r"\[(\w+)(?:, #(-?\w+)|, ([wx])(\w+)(?:, (\w+)(?: #(\d))?)?)?\]", text)
    if not memory or not re.match("ld|st|prf|cas|swp", text):
        return None
    base, offset, width, index, extend, shift = memory.groups()
    value = int(offset or "0", 0)
    if index:
        value = regs.get("lr" if index == "30" else f"x{index}", 0)
        if width == "w":
            value = signed(value, 32) if extend == "sxtw" else value % 2**32
    return (regs["lr" if base == "x30" else base] + (value << int(shift or 0))) % 2**64


def x86_name(name):
    return name if name[1].isdigit() else name[1:]


def x86_address(text, regs):
    memory = re.findall(r"(-?0x\w+)?\((?:%(\w+))?(?:,%(\w+),(\d))?\)", text)
    if not memory or re.search("^lea|nop|%fs:|rip", text):
        absolute = re.search(r"\(%rip\).*# (\w+)", text)
        return int(absolute[1], 16) if absolute and not text.startswith("lea") else None
    offset, base, index, scale = memory[-1]
    return (int(offset or "0", 0) + (regs[x86_name(base)] if base else 0) +
            (regs[x86_name(index)] * int(scale) if index else 0)) % 2**64


def run(arch, command):
    """The address of each step's instruction, and the registers before it."""
    subprocess.run([f"qemu-{arch}", "-singlestep", "-d", "nochain,cpu", "-D", "steps", *command],
                   check=True, stdout=subprocess.DEVNULL)
    with open("steps") as log:
        states = re.split(r"(?=^ PC=|^RAX=)", log.read(), flags=re.MULTILINE)[1:]
    for state in states:
        values = {name: int(value, 16)
                  for name, value in re.findall(r"\b([RX]\w+|PC|SP) ?=(\w+)", state)}
        if arch == "aarch64":
            regs = {f"x{n}": values[f"X{n:02}"] for n in range(30)}
            yield values["PC"], {**regs, "lr": values["X30"], "sp": values["SP"]}
        else:
            regs = {name: values[(name if name[1].isdigit() else "r" + name).upper()]
                    for name in GENERAL[arch]}
            yield values["RIP"], {**regs, "flags": values["RFL"]}


def disassemble(arch, program):
    listing = subprocess.check_output(
        [f"{arch}-linux-gnu-objdump", "-d", "--no-show-raw-insn", program], text=True)
    return {int(address, 16): " ".join(text.split())
            for address, text in re.findall(r"^ *(\w+):\t(.*)", listing, re.MULTILINE)}


class Judge:
    def __init__(self, arch, program, steps):
        self.steps, self.texts = steps, disassemble(arch, program)
        self.symbols = ElfFile(program).symbols
        address_of = x86_address if arch == "x86_64" else arm64_address
        self.addresses = [address_of(self.texts[ip], regs) for ip, regs in steps]
        self.counts, self.times = Counter(), {}
        for step, ((ip, _), address) in enumerate(zip(steps, self.addresses)):
            self.times.setdefault((ip, address), []).append(step)

    def parse(self, line, now):
        """How sure it is, the instruction, and the address or None."""
        found = ACCESS.match(line)
        if not found or found[2] not in self.symbols:
            return None
        sure, function, offset, _, register, distance = found.groups()
        address = register and self.steps[now][1][register.replace("x30", "lr")] + int(distance)
        return sure, self.symbols[function].address + int(offset, 0), address

    def check_blame(self, now, line):
        blamed = self.parse(line, now)
        before = [step for step in range(now - 1, max(now - 7, 0), -1)
                  if self.addresses[step] is not None]
        if before[:1] == [now - 1] and not re.match("call|jmp", self.texts[self.steps[now - 1][0]]):
            self.counts["ambiguous" if "(skid)" in line else "blamed"] += 1
            if not blamed and "(skid)" not in line:
                yield "the access before is not blamed"
        if blamed and blamed[2] and before and self.steps[before[0]][0] == blamed[1]:
            self.counts["addresses"] += 1
            if blamed[2] != self.addresses[before[0]]:
                yield "the blamed access had another address"

    def check_nearby(self, now, line):
        sure, ip, address = self.parse(line, now) or (None, None, None)
        if sure == "always " and address:
            self.counts["nearby"] += 1
            if all(abs(step - now) > NEARBY_STEPS for step in self.times.get((ip, address), [])):
                yield f"this did not run: {line}"

    def faults(self, answers, is_pebs):
        for now in range(1, len(self.steps)):
            stalled, *nearby = answers[now]
            blamed = self.parse(stalled, now)
            if is_pebs and blamed and blamed[1] != self.steps[now - 1][0]:
                yield f"{self.steps[now - 1][0]:x}: an exact sample goes to {stalled}"
            for fault in [*self.check_blame(now, stalled),
                          *(fault for line in nearby for fault in self.check_nearby(now, line))]:
                yield f"{self.steps[now][0]:x} {self.texts[self.steps[now][0]]}: {fault}"


def judge_samples(arch, program, steps, is_pebs):
    recording = Recording(arch)
    recording.event("cycles" if is_pebs else "cpu-clock")
    recording.program(program)
    if is_pebs:
        recording.cpuid("GenuineIntel,6,106,6")
    for now, (ip, regs) in enumerate(steps):
        if is_pebs:
            recording.sample(steps[now - 1][0], intr_regs={**regs, "flags": 0})
        else:
            recording.sample(ip, regs=regs)
    recording.write("steps.data")

    judge = Judge(arch, program, steps)
    faults = sorted(set(judge.faults(explanations("steps.data"), is_pebs)))
    print(program, len(steps), "steps:", dict(judge.counts))
    if faults:
        sys.exit("\n".join(faults))
    if judge.counts["addresses"] < judge.counts["blamed"] / 2 or not judge.counts["nearby"]:
        sys.exit("too few accesses have an address")


def main():
    arch, *command = sys.argv[1:]
    steps = list(run(arch, command))
    judge_samples(arch, command[0], steps, is_pebs=False)
    if arch == "x86_64":
        judge_samples(arch, command[0], steps, is_pebs=True)


if __name__ == "__main__":
    main()
