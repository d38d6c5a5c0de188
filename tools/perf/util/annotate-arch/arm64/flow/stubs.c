// SPDX-License-Identifier: GPL-2.0
/* The code that a linker puts between a call and its callee. */
#include <string.h>
#include <linux/kernel.h>
#include "flow.h"

/* A stub may use x16 and x17, and no other register. */
#define IP0		16
#define MAX_STUB_INSNS	7
/* A veneer may lead to one with a landing pad, and that to a PLT entry. */
#define MAX_STUBS	3

struct stub_regs {
	u64	values[2];
	u32	known;
};

static bool read_slot(struct objfile *binary, u64 address, u64 *value)
{
	return typeflow_arch__read_pointer(&arm64_typeflow, binary, address, value);
}

/* False unless @insn sets x16 or x17 from what is known. */
static bool run_stub_insn(struct objfile *binary, const struct a64_insn *insn,
			  struct stub_regs *regs)
{
	u8 rd = insn->op == A64_MEMORY ? insn->mem.rt : insn->rd;
	u64 value = 0;

	if ((rd & ~1) != IP0 || insn->writes != TYPEFLOW_REG(rd) || insn->reads & ~regs->known)
		return false;
	if (insn->rn < A64_NR_REGS)
		value = regs->values[insn->rn & 1] +
			(insn->rm < A64_NR_REGS ? regs->values[insn->rm & 1] : (u64)insn->imm);

	if (insn->op == A64_ADR || insn->op == A64_ADRP) {
		value = insn->target;
	} else if (insn->op == A64_MEMORY) {
		if (!read_slot(binary, insn->mem.addressing == A64_LITERAL ? insn->target : value,
			       &value))
			return false;
	} else if (insn->op != A64_ADD && insn->op != A64_RETAG) {
		return false;
	}
	regs->values[rd & 1] = value;
	regs->known |= TYPEFLOW_REG(rd);
	return true;
}

/* A function of the program's own may be a lone jump too, and has a prototype. */
static bool is_linkers(struct objfile *binary, u64 address)
{
	const struct objfile_symbol *symbol = objfile__symbol_at(binary, address);

	return !symbol || strstr(symbol->name, "_veneer") || strstr(symbol->name, "Thunk_");
}

static u64 follow_stub(struct objfile *binary, u64 address)
{
	struct stub_regs regs = {};
	struct a64_insn insn;

	for (int i = 0; i < MAX_STUB_INSNS &&
	     a64_read_insn(binary, address + i * A64_INSN_SIZE, &insn); i++) {
		if (insn.op == A64_B && !regs.known && i <= 1 && is_linkers(binary, address))
			return insn.target;
		if (insn.op == A64_BR && insn.rn < A64_NR_REGS &&
		    regs.known & TYPEFLOW_REG(insn.rn))
			return regs.values[insn.rn & 1];
		if ((insn.op != A64_OTHER || insn.writes) && !run_stub_insn(binary, &insn, &regs))
			break;
	}
	return address;
}

u64 a64_follow_stubs(struct objfile *binary, u64 address)
{
	for (int i = 0; i < MAX_STUBS; i++) {
		u64 target = follow_stub(binary, address);

		if (target == address)
			break;
		address = target;
	}
	return address;
}
