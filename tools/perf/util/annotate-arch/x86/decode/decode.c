// SPDX-License-Identifier: GPL-2.0
/* Sort the operands that LLVM finds into a result, two sources and an address. */
#include <string.h>
#include <linux/bitops.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "decode.h"

#define LEGACY_PREFIXES	"\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3"
#define PREFIX_LOCK	0xf0
#define PREFIX_REPNE	0xf2
#define PREFIX_REP	0xf3
#define ALL_BUT_RSP	(((1U << X86_NR_REGS) - 1) & ~X86_BIT(RSP))

/* The operands of an address, in LLVM's order. */
enum { BASE, SCALE, INDEX, DISP, SEGMENT, NR_ADDRESS_PARTS };

static u32 bit_of(u8 reg)
{
	return reg < X86_NR_REGS ? 1U << reg : 0;
}

static void add_source(struct x86_insn *insn, struct x86_operand operand)
{
	if (!insn->src[1].kind)
		insn->src[!!insn->src[0].kind] = operand;
}

static void add_result(struct x86_insn *insn, struct x86_operand operand)
{
	if (!insn->dst.kind)
		insn->dst = operand;
	insn->writes |= bit_of(operand.reg);
	if (operand.size < sizeof(u32))
		insn->reads |= bit_of(operand.reg);
}

/* With only half of its register, an address is nothing that can be followed. */
static u8 address_reg(const struct x86_insn *insn, struct x86_operand operand)
{
	return operand.size == sizeof(u32) && insn->op != X86_LEA ? X86_OTHER_REG : operand.reg;
}

/* Beside the full form there are "disp, segment", and for strings "rdi" and "rsi, segment". */
static void read_address(struct x86_insn *insn, const struct x86_mc_operand *parts, unsigned int nr)
{
	if (nr == NR_ADDRESS_PARTS) {
		insn->base = address_reg(insn, parts[BASE].as);
		insn->index = address_reg(insn, parts[INDEX].as);
		insn->scale = parts[SCALE].value;
		insn->disp = parts[DISP].value;
		insn->segment = parts[SEGMENT].as.reg;
		insn->reads |= bit_of(parts[BASE].as.reg) | bit_of(parts[INDEX].as.reg);
		/* A gather or a scatter touches single elements. */
		if (insn->index == X86_OTHER_REG && !parts[INDEX].as.size)
			insn->width = 0;
		return;
	}

	if (parts->as.kind == X86_IMMEDIATE) {
		insn->disp = parts->value;
	} else {
		insn->op = X86_STRING;
		insn->base = address_reg(insn, parts->as);
	}
	if (nr == 2)
		insn->segment = parts[1].as.reg;
}

static void add_memory(struct x86_insn *insn, const struct x86_form *form)
{
	struct x86_operand memory = { X86_MEMORY, X86_NO_REG, insn->width, false };

	switch (insn->op) {
	case X86_NOP:
	case X86_LEA:
	case X86_UD:
		return;
	case X86_STRING:
		insn->stores = strstarts(form->name, "movs") || strstarts(form->name, "stos") ||
			       strstarts(form->name, "ins");
		break;
	case X86_STORE_STATE:
		insn->stores = true;
		break;
	case X86_PREFETCH:
	case X86_LOAD_STATE:
	case X86_PUSH:
	case X86_JMP:
	case X86_CALL:
		break;
	default:
		insn->stores = form->may_store;
	}
	insn->loads = !insn->stores ||
		      (form->may_load && insn->op != X86_POP && insn->op != X86_STRING);
	if (insn->loads)
		add_source(insn, memory);
	if (insn->stores && !insn->dst.kind)
		insn->dst = memory;
}

static void read_operands(struct x86_insn *insn, const struct x86_mc_insn *mc)
{
	const struct x86_form *form = mc->form;
	bool has_imm = false;

	for (unsigned int i = 0, nr; i < mc->nr_operands; i += nr ?: 1) {
		const struct x86_mc_operand *operand = &mc->operands[i];

		for (nr = 0; i + nr < mc->nr_operands && operand[nr].in_address; nr++)
			;
		if (insn->op == X86_LEA && i == 1)
			nr = mc->nr_operands - 1;

		if (nr) {
			read_address(insn, operand, nr);
			add_memory(insn, form);
		} else if (i < form->nr_results) {
			add_result(insn, operand->as);
		} else if (operand->as.kind == X86_IMMEDIATE && has_imm) {
			insn->cond = operand->value;
		} else {
			has_imm |= operand->as.kind == X86_IMMEDIATE;
			insn->imm |= operand->value;
			insn->reads |= bit_of(operand->as.reg);
			add_source(insn, operand->as);
		}
	}
}

/* The short forms of these name neither the accumulator nor its part in the result. */
static bool may_imply_accumulator(u8 op)
{
	return (op >= X86_MOV && op <= X86_MOVSX) || op == X86_CMP || op == X86_TEST;
}

/* What LLVM leaves to its code generator, or to the operating system. */
static void add_implied(struct x86_insn *insn, const struct x86_form *form)
{
	u32 changes = 0;

	switch (insn->op) {
	case X86_SHL ... X86_SAR:
		if (insn->src[1].kind)
			break;
		insn->src[1] = form->implied_source;
		if (!insn->src[1].kind) {
			insn->src[1] = (struct x86_operand) { X86_IMMEDIATE, X86_NO_REG, 0, false };
			insn->imm = 1;
		}
		break;
	case X86_IMUL:
		if (!form->nr_results)
			insn->op = X86_OTHER;
		break;
	case X86_XCHG:
		insn->is_locked = insn->stores;
		add_source(insn, form->implied_source);
		break;
	case X86_STRING:
		changes = insn->is_repeated ? X86_BIT(RCX) : 0;
		break;
	case X86_LOOP:
		changes = X86_BIT(RCX);
		break;
	case X86_JCC:
		changes = form->name[0] == 'x' ? X86_BIT(RAX) : 0;
		break;
	case X86_ENTER_KERNEL:
		changes = X86_BIT(RAX) | X86_BIT(RCX) | X86_BIT(R11);
		break;
	case X86_PUSH:
	case X86_POP:
		if (insn->src[0].size == sizeof(u16) || insn->dst.size == sizeof(u16))
			insn->width = sizeof(u16);
		else
			insn->width = strchr(form->name, '2') ? 2 * sizeof(u64) : sizeof(u64);
		changes = X86_BIT(RSP);
		break;
	case X86_LEAVE:
		changes = X86_BIT(RSP) | X86_BIT(RBP);
		fallthrough;
	case X86_CALL:
	case X86_RET:
		insn->width = sizeof(u64);
		break;
	default:
		break;
	}
	insn->reads |= changes;
	insn->writes |= changes;
}

static const char *name_of(const struct x86_form *form)
{
	if (form->op == X86_CMOV)
		return "cmovcc";
	if (form->op == X86_SET)
		return "setcc";
	return strcmp(form->name, "j") ? form->name : "jcc";
}

static void describe(struct x86_insn *insn, const struct x86_mc_insn *mc, u64 next)
{
	const struct x86_form *form = mc->form;

	insn->name = name_of(form);
	insn->op = form->op;
	insn->width = form->width;
	insn->reads = form->reads;
	insn->writes = form->writes;
	insn->sets_flags = form->sets_flags;
	if (form->implied_result.size < sizeof(u32))
		insn->reads |= form->writes;

	if (may_imply_accumulator(insn->op) && form->implied_source.kind)
		add_source(insn, form->implied_source);
	read_operands(insn, mc);
	if (may_imply_accumulator(insn->op) && !insn->dst.kind)
		insn->dst = form->implied_result;
	add_implied(insn, form);

	if (insn->base == X86_RIP) {
		insn->base = X86_NO_REG;
		insn->disp += next;
		insn->disp_in_image = true;
	}
	if (x86_is_direct(insn))
		insn->imm += next;
	else if (insn->dst.size && insn->dst.size <= sizeof(u32))
		insn->imm = sign_extend64(insn->imm, 8 * insn->dst.size - 1);
}

void x86_decode(const u8 *bytes, size_t size, u64 address, struct x86_insn *insn)
{
	struct x86_mc_insn mc;
	size_t length = 0, step;

	*insn = (struct x86_insn) {
		.segment = X86_NO_REG, .base = X86_NO_REG, .index = X86_NO_REG,
	};
	size = min_t(size_t, size, X86_MAX_INSN_LENGTH);

	/* To LLVM, a few prefixes are instructions of their own. */
	do {
		step = length < size ? x86_mc_decode(bytes + length, size - length, &mc) : 0;
		length += step;
	} while (step && mc.form->op == X86_PREFIX);

	if (!step) {
		insn->op = X86_UNKNOWN;
		insn->name = "(bad)";
		insn->length = 1;
		insn->writes = ALL_BUT_RSP;
		return;
	}

	for (size_t i = 0; i < length && bytes[i] && strchr(LEGACY_PREFIXES, bytes[i]); i++) {
		insn->is_locked |= bytes[i] == PREFIX_LOCK;
		insn->is_repeated |= bytes[i] == PREFIX_REP || bytes[i] == PREFIX_REPNE;
	}
	insn->length = length;
	describe(insn, &mc, address + length);
}
