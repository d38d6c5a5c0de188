# SPDX-License-Identifier: GPL-2.0
"""Traces written out step by step, each beside the samples that it must give."""
import re
import unittest

import cs_etm_recording as etm
from cs_etm_machine import (BRANCHES, CALL_STACKS, INSTRUCTIONS, TRACED, UNREADABLE, UNTRACED,
                            Machine, Variant, call_stacks, variants)
from perf_recording import DEFAULT_TID, SAMPLE_ADDR

OTHER_TID = DEFAULT_TID + 1
EXCEPTIONS = {"irq": etm.IRQ, "fiq": etm.FIQ, "svc": etm.CALL, "trap": etm.TRAP,
              "dabt": etm.DATA_ABORT, "iabt": etm.INSTRUCTION_ABORT}
machine = Machine()


def encode(variant, steps):
    """A step is a method of Trace or an exception, and a label. "return" is a whole handler."""
    trace = etm.Trace(variant.setup)
    steps = re.sub(r"return (\w+)", r"direct eret; eret \1", steps)
    for verb, *labels in map(str.split, steps.split(";")):
        places = [machine.at[label] for label in labels]
        if verb in EXCEPTIONS:
            trace.exception(EXCEPTIONS[verb], places[0], machine.at["vector"])
        elif verb == "switch":
            trace.tid = OTHER_TID if trace.tid == DEFAULT_TID else DEFAULT_TID
        else:
            getattr(trace, verb)(*places)
    return bytes(trace.data)


def split(text):
    return [part.strip() for part in text.split(";")]


class Case(unittest.TestCase):
    maxDiff = None

    def check(self, steps, options, expected, kernels, view=list, **setup):
        seen = set()
        for variant in variants(kernels, **setup):
            trace = encode(variant, steps)
            if (variant.kernel, variant.setup.ete, trace) not in seen:
                seen.add((variant.kernel, variant.setup.ete, trace))
                with self.subTest(variant=variant):
                    self.assertEqual(split(expected),
                                     view(machine.decode(variant, trace, *options)))


class Branches(Case):
    def expect(self, steps, traced, hidden=None, **setup):
        """The last step is a spare branch: the one that ends a buffer gives no sample."""
        self.check(steps, BRANCHES, traced, [TRACED], **setup)
        if hidden:
            self.check(steps, BRANCHES, hidden, [UNTRACED, UNREADABLE], **setup)

    def interrupt(self, steps, before, at, spare, kind="irq", flags="hw int", **setup):
        self.expect(f"{steps}; {kind} {at}; return {at}; {spare}",
                    f"{before}; {flags} {at} => vector; jcc kcond => eret; iret eret => {at}",
                    f"{before}; tr end {flags} {at} => 0; tr strt jmp 0 => {at}", **setup)

    def test_no_exception(self):
        self.expect("start after_svc; direct main; direct leaf; indirect after_call; not_taken;"
                    "indirect outer; direct outer_ret; indirect svc",
                    "tr strt jmp 0 => after_svc; jmp jump => main; call call => leaf;"
                    "return leaf_ret => after_call; call indirect => outer;"
                    "jcc outer => outer_ret")

    def test_svc(self):
        self.expect("start svc; svc after_svc; return after_svc; direct main",
                    "tr strt jmp 0 => svc; syscall svc => vector; jcc kcond => eret;"
                    "sysret eret => after_svc",
                    "tr strt jmp 0 => svc; tr end syscall svc => 0; tr strt jmp 0 => after_svc")

    def test_irq_after_non_branch(self):
        self.interrupt("start main", "tr strt jmp 0 => main", "call", "direct leaf")

    def test_irq_after_branch_not_taken(self):
        self.interrupt("start cond; not_taken", "tr strt jmp 0 => cond", "after_cond",
                       "indirect outer")

    def test_irq_after_jump(self):
        self.interrupt("start jump; direct main", "tr strt jmp 0 => jump; jmp jump => main",
                       "main", "direct leaf")

    def test_irq_after_conditional_branch(self):
        self.interrupt("start cond; direct indirect",
                       "tr strt jmp 0 => cond; jcc cond => indirect", "indirect", "indirect outer")

    def test_irq_after_call(self):
        self.interrupt("start main; direct leaf", "tr strt jmp 0 => main; call call => leaf",
                       "leaf", "indirect after_call")

    def test_irq_after_indirect_call(self):
        self.interrupt("start indirect; indirect outer",
                       "tr strt jmp 0 => indirect; call indirect => outer", "outer", "not_taken")

    def test_irq_after_return(self):
        self.interrupt("start leaf; indirect after_call",
                       "tr strt jmp 0 => leaf; return leaf_ret => after_call", "after_call",
                       "not_taken")

    def test_irq_after_eret(self):
        handler = "hw int call => vector; jcc kcond => eret; iret eret => call"
        gap = "tr end hw int call => 0; tr strt jmp 0 => call"
        self.expect("start main; irq call; return call; irq call; return call; direct leaf",
                    f"tr strt jmp 0 => main; {handler}; {handler}",
                    f"tr strt jmp 0 => main; {gap}; {gap}")

    def test_irq_after_return_from_svc(self):
        self.expect("start svc; svc after_svc; return after_svc; irq after_svc; return after_svc;"
                    "direct main",
                    "tr strt jmp 0 => svc; syscall svc => vector; jcc kcond => eret;"
                    "sysret eret => after_svc; hw int after_svc => vector; jcc kcond => eret;"
                    "sysret eret => after_svc")

    def test_irq_before_first_instruction(self):
        self.interrupt("start main", "tr strt jmp 0 => main", "main", "direct leaf")

    def test_data_abort(self):
        self.interrupt("start leaf", "tr strt jmp 0 => leaf", "load", "indirect after_call",
                       "dabt", "int")

    def test_instruction_abort(self):
        self.interrupt("start main; direct leaf", "tr strt jmp 0 => main; call call => leaf",
                       "leaf", "indirect after_call", "iabt", "int")

    def test_emulated_instruction(self):
        self.expect("start leaf; trap emulated; return load; indirect after_call",
                    "tr strt jmp 0 => leaf; int emulated => vector; jcc kcond => eret;"
                    "iret eret => load",
                    "tr strt jmp 0 => leaf; tr end int emulated => 0; tr strt jmp 0 => load")

    def test_exception_at_the_vector(self):
        self.expect("start main; irq call; fiq vector; return vector; return call; direct leaf",
                    "tr strt jmp 0 => main; hw int call => vector; hw int vector => vector;"
                    "jcc kcond => eret; iret eret => vector; jcc kcond => eret; iret eret => call",
                    "tr strt jmp 0 => main; tr end hw int call => 0; tr strt jmp 0 => call")

    def test_exception_ends_the_trace(self):
        expected = "tr strt jmp 0 => main; call call => leaf"
        self.expect("start main; direct leaf; irq leaf", expected, expected)

    def test_trace_ends_after_branch_not_taken(self):
        self.expect("start cond; not_taken; start main; direct leaf",
                    "tr strt jmp 0 => cond; tr end jcc/not_taken/ cond => 0; tr strt jmp 0 => main")

    def test_eret_ends_a_buffer(self):
        for variant in variants([TRACED]):
            recording = machine.recording(variant)
            recording.buffer(encode(variant, "start eret; eret main"))
            recording.buffer(encode(variant, "start vector; not_taken"))
            self.assertEqual(split("tr strt jmp 0 => eret; tr end iret eret => 0;"
                                   "tr strt jmp 0 => vector"),
                             machine.script(variant, recording, *BRANCHES)[0], variant)

    def test_call_into_gap(self):
        expected = "tr strt jmp 0 => indirect; tr end call indirect => 0; tr strt jmp 0 => svc"
        self.expect("start indirect; indirect unmapped; start svc; direct main", expected)
        self.expect("start indirect; indirect unmapped; indirect svc; direct main", expected)

    def test_irq_in_unreadable_code(self):
        self.expect("start indirect; indirect unmapped; not_taken; irq unmapped; return unmapped;"
                    "indirect svc; direct main",
                    "tr strt jmp 0 => indirect; tr end call indirect => 0;"
                    "tr strt jmp 0 => unmapped; hw int unmapped => vector; jcc kcond => eret;"
                    "tr end iret eret => 0; tr strt jmp 0 => svc",
                    "tr strt jmp 0 => indirect; tr end call indirect => 0; tr strt jmp 0 => svc")

    def test_t32_svc(self):
        self.expect("start t_svc; svc t_like_svc; return t_like_svc; direct t_main",
                    "tr strt jmp 0 => t_svc; syscall t_svc => vector; jcc kcond => eret;"
                    "sysret eret => t_like_svc",
                    "tr strt jmp 0 => t_svc; tr end syscall t_svc => 0;"
                    "tr strt jmp 0 => t_like_svc", t32_user=True)

    def test_t32_irq(self):
        for at in "t_main", "t_wide", "t_call":
            self.interrupt("start t_main", "tr strt jmp 0 => t_main", at, "direct t_leaf",
                           t32_user=True)

    def test_t32_irq_after_call(self):
        self.interrupt("start t_main; direct t_leaf",
                       "tr strt jmp 0 => t_main; call t_call => t_leaf", "t_leaf",
                       "indirect t_svc", t32_user=True)

    def test_t32_irq_after_what_ends_like_svc(self):
        self.interrupt("start t_like_svc", "tr strt jmp 0 => t_like_svc", "t_narrow",
                       "direct t_main", t32_user=True)

    def test_sizes(self):
        def entries(lines):
            return [line for line in lines if re.search("syscall|int", line)]

        options = ("--itrace=b", "-F", "ip,flags,insnlen")
        self.check("start svc; svc after_svc; return after_svc; irq jump; return jump;"
                   "direct main; dabt main; return main", options,
                   "syscall svc ilen: 4; hw int jump ilen: 0; int main ilen: 0", [TRACED], entries)
        self.check("start t_svc; svc t_like_svc; return t_like_svc; irq t_narrow; return t_narrow",
                   options, "syscall t_svc ilen: 2; hw int t_narrow ilen: 0", [TRACED], entries,
                   t32_user=True)


def in_user(lines):
    return [line for line in lines if line.split()[0] not in ("vector", "kcond", "eret")]


class Instructions(Case):
    def expect(self, steps, expected, **setup):
        self.check(steps, INSTRUCTIONS, expected, [TRACED, UNTRACED, UNREADABLE], in_user, **setup)

    def test_only_completed_instructions(self):
        self.expect("start leaf; trap emulated; return load; dabt load; return load; indirect svc;"
                    "svc after_svc; return after_svc; direct main",
                    "leaf; load; leaf_ret; svc; after_svc; jump")

    def test_t32(self):
        self.expect("start t_main; irq t_call; return t_call; direct t_leaf; dabt t_load;"
                    "return t_load; indirect t_svc; svc t_like_svc; return t_like_svc;"
                    "direct t_main",
                    "t_main; t_wide; t_call; t_leaf; t_load; t_ret; t_svc; t_like_svc; t_narrow;"
                    "t_jump", t32_user=True)


class Stacks(Case):
    def expect(self, steps, expected, kernels=(TRACED, UNTRACED, UNREADABLE), **setup):
        self.check(steps, CALL_STACKS, expected, kernels,
                   lambda lines: in_user(call_stacks(lines)), **setup)

    def test_emulated_instruction(self):
        self.expect("start call; direct leaf; trap emulated; return load; indirect after_call;"
                    "not_taken",
                    "call; leaf after_call; load after_call; leaf_ret after_call; after_call; cond")

    def test_t32(self):
        self.expect("start t_call; direct t_leaf; irq t_leaf; return t_leaf; trap t_load;"
                    "return t_ret; indirect t_svc; svc t_like_svc",
                    "t_call; t_leaf t_svc; t_ret t_svc; t_svc", t32_user=True)

    def test_restarted_system_call(self):
        self.expect("start indirect; indirect outer_svc; svc outer_ret; return outer_svc;"
                    "svc outer_ret; return outer_ret; indirect svc",
                    "indirect; outer_svc svc; outer_svc svc; outer_ret svc")

    def test_call_back_from_unreadable_code(self):
        self.expect("start indirect; indirect unmapped; indirect leaf_ret; indirect unmapped;"
                    "svc unmapped; return unmapped; indirect svc; svc after_svc",
                    "indirect; leaf_ret svc; svc")

    def test_no_stale_frames(self):
        self.expect("start call; direct leaf; irq leaf; return svc; svc after_svc", "call; svc",
                    [UNTRACED, UNREADABLE])
        self.expect("start call; direct leaf; start jump; direct main", "call; jump", [TRACED])

    def test_two_threads_on_one_cpu(self):
        for variant in variants([UNTRACED, UNREADABLE]):
            trace = encode(variant, "start call; direct leaf; irq leaf; switch; return indirect;"
                           "indirect outer_ret; irq outer_ret; switch; return leaf; irq emulated;"
                           "switch; return outer_ret; indirect svc")
            recording = machine.recording(variant)
            recording.thread(OTHER_TID)
            recording.program("program")
            recording.buffer(trace, cpu=0)
            lines, _ = machine.script(variant, recording, *CALL_STACKS)
            self.assertEqual(split("call; indirect; leaf after_call; outer_ret svc"),
                             call_stacks(lines), variant)

    def test_branch_stack(self):
        def last(lines):
            return [" ".join(re.findall(r"(\w+/\w+)/\S*", line)) for line in lines[-2:]]

        steps = "start main; direct leaf; irq load; return load; indirect after_call; not_taken"
        options = ("--itrace=i100il", "-F", "brstack")
        self.check(steps, options, "leaf_ret/after_call eret/load kcond/eret load/vector call/leaf",
                   [TRACED], last)
        self.check(steps, options, "call/leaf; leaf_ret/after_call", [UNTRACED, UNREADABLE], last)


class Damage(Case):
    LAP = "direct leaf; indirect after_call; not_taken; irq indirect; return indirect;" \
          "indirect jump; direct main"
    MESSAGE = "corrupt or cut short"

    def decode(self, variant, *buffers, framed=False):
        recording = machine.recording(variant)
        for data in buffers:
            recording.buffer(data, framed=framed)
        return machine.script(variant, recording, *BRANCHES)

    def each_unit(self):
        for ete in False, True:
            variant = Variant(TRACED, etm.Setup(ete))
            trace = encode(variant, f"start main; {self.LAP}")
            whole, messages = self.decode(variant, trace)
            self.assertEqual(7, len(whole))
            self.assertNotIn(self.MESSAGE, messages)
            yield variant, trace, whole

    def test_padding_is_not_damage(self):
        for variant, trace, whole in self.each_unit():
            lines, messages = self.decode(variant, trace + bytes(8 - len(trace) % 8))
            self.assertEqual(whole, lines)
            self.assertNotIn(self.MESSAGE, messages)

    def test_cut_inside_a_packet(self):
        for variant, trace, whole in self.each_unit():
            for cut in range(2, 10):  # inside the last address, which ends in zeros
                lines, messages = self.decode(variant, trace[:-cut])
                self.assertEqual(whole[:-1], lines)
                self.assertIn(self.MESSAGE, messages)

    def test_cut_inside_a_frame(self):
        for variant, trace, whole in self.each_unit():
            frames = etm.in_frames(trace, etm.TRACE_ID)
            lines, messages = self.decode(variant, frames + frames[:8], framed=True)
            self.assertEqual(whole, lines)
            self.assertIn(self.MESSAGE, messages)

    def test_no_sync_point(self):
        for variant, trace, whole in self.each_unit():
            lines, messages = self.decode(variant, trace[len(etm.SYNC):], trace)
            self.assertEqual(whole, lines)
            self.assertIn(self.MESSAGE, messages)

    def test_no_index(self):
        for variant, trace, whole in self.each_unit():
            recording = machine.recording(variant)
            recording.has_auxtrace_index = False
            recording.sample_type |= SAMPLE_ADDR  # or, with no index, perf script refuses the field
            recording.buffer(trace)
            self.assertEqual(whole, machine.script(variant, recording, *BRANCHES)[0])

    def test_bad_data_between_sync_points(self):
        reserved_packet, exception_without_address = b"\x84", b"\x06\x1d\xf7\xf7"
        for variant, trace, whole in self.each_unit():
            for bad in reserved_packet, exception_without_address:
                with self.subTest(variant=variant, bad=bad):
                    lines, messages = self.decode(variant, trace + bad + trace)
                    self.assertEqual(whole, lines[:len(whole)])
                    self.assertEqual(whole, lines[-len(whole):])
                    self.assertIn(self.MESSAGE, messages)


if __name__ == "__main__":
    unittest.main()
