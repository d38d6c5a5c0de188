// SPDX-License-Identifier: GPL-2.0
/* Calls and jumps that are more than they seem: stubs and TLS descriptors. */
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "flow.h"

#define MAX_STUB_INSNS		3
#define TLS_CALL_WINDOW		16
#define STACK_PROBE_STEP	4096

static bool names_got_slot(const struct typeflow_input *input, const struct x86_insn *insn)
{
	return insn->disp_in_image && insn->base == X86_NO_REG && insn->index == X86_NO_REG &&
	       typeflow_input__is_in_got(input, insn->disp);
}

/* lea x@tlsdesc(%rip), %rax; call *(%rax) */
static bool is_tls_call(const struct typeflow_input *input, const struct typeflow_insn *call)
{
	int window = min_t(long, (call - input->insns.at), TLS_CALL_WINDOW);

	if (x86_insn(call)->base != X86_RAX || x86_insn(call)->disp)
		return false;

	for (int back = 1; back <= window; back++) {
		const struct x86_insn *insn = x86_insn(call - back);

		if (insn->writes & X86_BIT(RAX))
			return insn->op == X86_LEA && names_got_slot(input, insn);
	}
	return false;
}

/* With -fno-plt, a call of a known function goes through the GOT. */
static void make_direct(const struct typeflow_input *input, struct typeflow_insn *summary,
			enum typeflow_control control)
{
	const struct x86_insn *insn = x86_insn(summary);

	if (names_got_slot(input, insn) &&
	    typeflow_arch__read_pointer(input->arch, input->binary, insn->disp, &summary->target))
		summary->control = control;
}

/*
 * Beside its saves, a prologue takes the frame in one step, or a page at a time,
 * or by a push of rax.  Later steps are for the arguments of a call.
 */
static void mark_arguments(const struct typeflow_input *input)
{
	u32 unsaved = input->abi->saved;
	bool has_frame = false;

	vector__for_each(&input->insns, summary) {
		const struct x86_insn *insn = x86_insn(summary);

		if (insn->op == X86_PUSH) {
			summary->makes_room_for_call = has_frame && !(insn->reads & unsaved);
			has_frame |= insn->src[0].reg == X86_RAX && x86_is_reg(&insn->src[0]);
			unsaved &= ~insn->reads;
		} else if (insn->op == X86_SUB && insn->writes & X86_BIT(RSP)) {
			summary->makes_room_for_call = has_frame;
			has_frame |= insn->imm != STACK_PROBE_STEP;
		}
	}
}

/* See typeflow_abi.fakes_frame_records. */
static bool moves_frame_pointer(const struct x86_insn *insn)
{
	return insn->op == X86_MOV && (insn->dst.reg == X86_RBP || insn->src[0].reg == X86_RBP);
}

void x86_review_calls(const struct typeflow_input *input)
{
	bool pushes = false;

	mark_arguments(input);
	vector__for_each(&input->insns, summary) {
		pushes |= x86_insn(summary)->op == X86_PUSH;
		if (summary->control == TYPEFLOW_JUMP_INDIRECT) {
			/* This counts only where the frame is down. */
			summary->is_tail_call = pushes;
			make_direct(input, summary, TYPEFLOW_JUMP);
		} else if (summary->control == TYPEFLOW_CALL_INDIRECT) {
			summary->keeps_registers = is_tls_call(input, summary);
			summary->writes |= X86_BIT(RAX);
			make_direct(input, summary, TYPEFLOW_CALL);
		} else if (summary->has_access && input->abi->fakes_frame_records) {
			summary->is_frame_op = moves_frame_pointer(x86_insn(summary));
		}
	}
}

/* A trampoline jumps to the first function that it is given, whose prototype is that of all. */
static u64 follow_static_call(struct objfile *binary, u64 address)
{
	struct x86_insn insn;
	const char *name;

	if (!strstarts(x86_name_at(binary, address), "__SCT__") ||
	    !x86_read_insn(binary, address, &insn) || insn.op != X86_JMP || !x86_is_direct(&insn))
		return address;

	/* These stand for no function. */
	name = x86_name_at(binary, insn.imm);
	if (strstarts(name, "__static_call") || x86_name_ends_in(name, "_thunk"))
		return address;
	return insn.imm;
}

/*
 * A PLT entry reads its GOT slot, perhaps after a landing pad.  mold's puts its number
 * in r11 first, and a retpoline loads the slot into r11 where others jump through it.
 */
u64 x86_follow_stubs(struct objfile *binary, u64 address)
{
	struct x86_insn insn;
	u64 at, target;

	if (objfile__is_kernel(binary))
		return follow_static_call(binary, address);
	if (!strstarts(objfile__section_at(binary, address, &at) ?: "", ".plt"))
		return address;

	at = address;
	for (int n = 0; n < MAX_STUB_INSNS && x86_read_insn(binary, at, &insn); n++) {
		if (insn.writes & ~X86_BIT(R11))
			break;
		if (insn.loads && insn.disp_in_image &&
		    typeflow_arch__read_pointer(&x86_typeflow, binary, insn.disp, &target))
			return target;
		if (insn.op >= X86_JCC)
			break;
		at += insn.length;
	}
	return address;
}
