// SPDX-License-Identifier: GPL-2.0
/* Calls that are more than they seem: stubs, the compiler's own routines and TLS descriptors. */
#include <stdio.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "flow.h"

#define STUB_REG	16
#define MAX_STUB_INSNS	6
#define MAX_GETTER_INSNS 16
#define TLS_CALL_WINDOW	4

/* A PLT entry or a veneer builds an address in x16 or x17 and jumps there. */
u64 a64_follow_stubs(struct objfile *binary, u64 address)
{
	u64 at = address, target = 0;
	struct a64_insn insn;

	for (int i = 0; i < MAX_STUB_INSNS && a64_read_insn(binary, at, &insn); i++) {
		at += A64_INSN_SIZE;
		if (insn.op == A64_OTHER && !insn.writes && !i)
			continue;
		if (insn.op == A64_ADRP && insn.rd == STUB_REG && !target)
			target = insn.target;
		else if (!target || insn.rn != STUB_REG)
			break;
		else if (insn.op == A64_ADD && insn.rm == A64_NO_REG)
			target += insn.imm;
		else if (insn.op == A64_MEMORY)
			return typeflow_arch__read_pointer(&arm64_typeflow, binary,
							   target + insn.imm, &target) ?
			       target : address;
		else
			return insn.op == A64_BR ? target : address;
	}
	return address;
}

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
	char operation[8];
	unsigned int size;

	/* The outline atomics, such as __aarch64_ldadd4_acq_rel(value, pointer). */
	if (strstarts(symbol->name, "__aarch64_") &&
	    sscanf(symbol->name, "__aarch64_%7[a-z]%u_", operation, &size) == 2 &&
	    size <= sizeof(u64))
		return (union a64_builtin) {
			{ A64_BUILTIN_ATOMIC, size, strcmp(operation, "cas") ? 1 : 2 }
		}.word;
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

/* The function behind a TLS descriptor keeps all but x0. */
void a64_find_tls_calls(const struct typeflow_input *input)
{
	vector__for_each(&input->insns, insn) {
		if (insn->control == TYPEFLOW_CALL_INDIRECT && is_tls_call(input, insn)) {
			insn->keeps_registers = true;
			insn->writes |= TYPEFLOW_REG(0);
		}
	}
}
