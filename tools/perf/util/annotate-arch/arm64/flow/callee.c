// SPDX-License-Identifier: GPL-2.0
/* Calls that are more than they seem: the compiler's own routines, and TLS descriptors. */
#include <stdio.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "flow.h"

#define MAX_GETTER_INSNS 16
#define TLS_CALL_WINDOW	4
#define DSB_SY		0xd5033f9f
#define ISB		0xd5033fdf
#define SB		0xd50330ff

static union a64_builtin match_system_reg(struct objfile *binary,
					  const struct objfile_symbol *symbol)
{
	struct a64_insn insn, writer = {};

	for (u64 at = 0; at < symbol->size && symbol->size <= MAX_GETTER_INSNS * A64_INSN_SIZE;
	     at += A64_INSN_SIZE) {
		if (!a64_read_insn(binary, symbol->start + at, &insn))
			break;
		if (insn.op == A64_RET && writer.op == A64_MRS)
			return (union a64_builtin) { { A64_BUILTIN_SYSTEM_REG, 0, writer.imm } };
		if (insn.op >= A64_B)
			break;
		if (insn.writes & TYPEFLOW_REG(0))
			writer = insn;
	}
	return (union a64_builtin) {};
}

u32 a64_builtin_of(struct objfile *binary, const struct objfile_symbol *symbol)
{
	union a64_builtin atomic = { .kind = A64_BUILTIN_ATOMIC };
	char operation[8];
	unsigned int size;

	/* The outline atomics, such as __aarch64_ldadd4_acq_rel(value, pointer). */
	if (strstarts(symbol->name, "__aarch64_") &&
	    sscanf(symbol->name, "__aarch64_%7[a-z]%u_", operation, &size) == 2 &&
	    size <= sizeof(u64)) {
		atomic.size = size;
		atomic.operand = strcmp(operation, "cas") ? 1 : 2;
		return atomic.word;
	}
	return match_system_reg(binary, symbol).word;
}

/* adrp x0, page; ldr xN, [x0, #slot]; add x0, x0, #slot; blr xN */
static bool is_tls_call(const struct typeflow_input *input, const struct typeflow_insn *at)
{
	const struct a64_insn *call = &a64_code(at)->insn, *add = NULL, *load = NULL;
	int window = min_t(long, (at - input->insns.at), TLS_CALL_WINDOW);

	for (int back = 1; back <= window; back++) {
		const struct a64_insn *insn = &a64_code(at - back)->insn;

		if (!add && insn->op == A64_ADD && insn->rd == 0 && insn->rm == A64_NO_REG)
			add = insn;
		else if (!load && insn->op == A64_MEMORY && insn->mem.rt == call->rn)
			load = insn;
	}
	if (!add || !load || add->rn != load->rn || add->imm != load->imm)
		return false;

	/* A method of an embedded object is called the same way, but from no page address. */
	for (int back = 1; back <= window; back++) {
		const struct a64_insn *insn = &a64_code(at - back)->insn;

		if (insn->op == A64_ADRP && insn->rd == add->rn)
			return typeflow_input__is_in_got(input, insn->target + add->imm);
	}
	return false;
}

/* -mharden-sls puts one after each return and indirect jump, where nothing runs it. */
static bool is_dead_barrier(const struct typeflow_input *input, const struct typeflow_insn *insn)
{
	u32 word = a64_code(insn)->word;

	if (insn == input->insns.at)
		return false;
	if (word == ISB)
		return insn[-1].is_padding && insn[-1].control == TYPEFLOW_TRAP;
	return (word == DSB_SY || word == SB) &&
	       (insn[-1].control == TYPEFLOW_RETURN || insn[-1].control == TYPEFLOW_JUMP_INDIRECT);
}

void a64_review(const struct typeflow_input *input)
{
	vector__for_each(&input->insns, insn) {
		/* The function behind a TLS descriptor keeps all but x0. */
		if (insn->control == TYPEFLOW_CALL_INDIRECT && is_tls_call(input, insn)) {
			insn->keeps_registers = true;
			insn->writes |= TYPEFLOW_REG(0);
		} else if (is_dead_barrier(input, insn)) {
			insn->control = TYPEFLOW_TRAP;
			insn->is_padding = true;
		} else if (insn->has_access && input->abi->fakes_frame_records) {
			insn->is_frame_op = a64_code(insn)->insn.mem.rt == A64_FP &&
					    a64_code(insn)->insn.rn == A64_SP;
		}
	}
}
