# SPDX-License-Identifier: GPL-2.0
"""Run the test program at random, with exceptions anywhere, and compare perf's account."""
import random
import re
import unittest

import cs_etm_recording as etm
from cs_etm_machine import (BRANCHES, CALL_STACKS, KERNEL, TRACED, USER, Machine, call_stacks,
                            variants)

LINES = re.findall(r"^(\w+): +(\S+).*?(\w*)$", USER + KERNEL, re.MULTILINE)
CODE = {label: (mnemonic, target) for label, mnemonic, target in LINES}
NEXT = dict(zip(CODE, list(CODE)[1:]))
AFTER_SVC = {NEXT[label] for label, (mnemonic, _) in CODE.items() if mnemonic == "svc"}
MAX_DEPTH = 12
machine = Machine()


class Run:
    def __init__(self, variant, seed, steps):
        self.random = random.Random(seed)
        self.sees_kernel = variant.kernel == TRACED
        self.trace = etm.Trace(variant.setup)
        self.pc, self.stack, self.handlers = "main", [], []
        self.branches, self.call_stacks = ["tr strt jmp 0 => main"], []
        self.trace.start(machine.at["main"])
        while steps > 0 or self.pc != "jump":
            self.step()
            steps -= 1
        self.complete()
        self.trace.direct(machine.at["main"])
        self.trace.stop()

    def visible(self, label):
        return self.sees_kernel or not etm.is_kernel(machine.at[label])

    def complete(self):
        if self.visible(self.pc):
            self.call_stacks.append(" ".join([self.pc] + self.stack[::-1]))

    def go(self, flags, target):
        if self.visible(self.pc) and self.visible(target):
            self.branches.append(f"{flags} {self.pc} => {target}")
        elif self.visible(self.pc):
            self.branches.append(f"tr end {flags} {self.pc} => 0")
        elif self.visible(target):
            self.branches.append(f"tr strt jmp 0 => {target}")
        self.pc = target

    def enter(self, kind, flags, preferred, resume):
        self.trace.exception(kind, machine.at[preferred], machine.at["vector"])
        self.handlers.append((resume, len(self.stack)))
        self.stack.append(preferred)
        self.go(flags, "vector")

    def step(self):
        mnemonic, _ = CODE[self.pc]
        luck = self.random.random()
        if luck < 0.15 and len(self.handlers) < 3:
            kind, flags = (etm.IRQ, "hw int") if luck < 0.1 else (etm.INSTRUCTION_ABORT, "int")
            self.enter(kind, flags, self.pc, self.pc)
        elif mnemonic == "mrs":
            self.enter(etm.TRAP, "int", self.pc, NEXT[self.pc])
        else:
            self.complete()
            self.execute(*CODE[self.pc])

    def execute(self, mnemonic, target):
        if mnemonic == "svc":
            self.enter(etm.CALL, "syscall", NEXT[self.pc], NEXT[self.pc])
        elif mnemonic == "eret":
            target, depth = self.handlers.pop()
            del self.stack[depth:]
            self.trace.eret(machine.at[target])
            self.go("sysret" if target in AFTER_SVC else "iret", target)
        elif mnemonic in ("blr", "ret"):
            self.branch(self.trace.indirect, mnemonic, target if mnemonic == "blr" else None)
        elif mnemonic == "cbz" and self.random.random() < 0.5 and len(self.stack) < MAX_DEPTH:
            self.trace.not_taken()
            self.pc = NEXT[self.pc]
        elif mnemonic in ("b", "bl", "cbz"):
            self.branch(self.trace.direct, mnemonic, target)
        else:
            self.pc = NEXT[self.pc]

    def branch(self, encode, mnemonic, target):
        flags = {"b": "jmp", "cbz": "jcc", "ret": "return"}.get(mnemonic, "call")
        target = target or self.stack.pop()
        if flags == "call":
            self.stack.append(NEXT[self.pc])
        encode(machine.at[target])
        self.go(flags, target)


class RandomRuns(unittest.TestCase):
    def same(self, expected, got):
        for index, (want, have) in enumerate(zip(expected + ["the end"], got + ["the end"])):
            self.assertEqual(want, have, f"sample {index}, after {got[max(index - 5, 0):index]}")

    def check(self, cpus, framed=False, **setup):
        for seed, variant in enumerate(variants(**setup)):
            with self.subTest(variant=variant, seed=seed):
                # Enough to fill perf's queue of 1024 packets several times
                runs = [Run(variant, f"{seed} {cpu}", 3000) for cpu in cpus]
                recording = machine.recording(variant, len(cpus))
                for cpu, run in zip(cpus, runs):
                    data = bytes(run.trace.data)
                    if framed:
                        data = etm.in_frames(data, etm.TRACE_ID + 2 * cpu)
                    recording.buffer(data, cpu, framed)
                lines, messages = machine.script(variant, recording, *BRANCHES)
                self.assertNotIn("corrupt", messages)
                self.same([line for run in runs for line in run.branches], lines)
                lines, _ = machine.script(variant, recording, *CALL_STACKS)
                self.same([line for run in runs for line in run.call_stacks], call_stacks(lines))

    def test_per_thread(self):
        self.check([-1])

    def test_per_cpu_in_frames(self):
        self.check([0, 1], framed=True)

    def test_per_cpu_with_timestamps(self):
        self.check([0], timestamps=True)


if __name__ == "__main__":
    unittest.main()
