// SPDX-License-Identifier: GPL-2.0
/* Who is called at an address, and whether the call comes back. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include "function.h"

#define STUB_REG	16
#define MAX_STUB_INSNS	6
#define MAX_GETTER_INSNS 16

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
			return a64_read_pointer(binary, target + insn.imm, &target) ?
			       target : address;
		else
			return insn.op == A64_BR ? target : address;
	}
	return address;
}

/* Compilers know these without a declaration, so debug info may have none. */
static bool is_known_not_to_return(const char *name)
{
	static const char * const names[] = {
		"__assert_fail", "__chk_fail", "__cxa_bad_cast", "__cxa_bad_typeid",
		"__cxa_call_unexpected", "__cxa_rethrow", "__cxa_throw",
		"__cxa_throw_bad_array_new_length", "__fortify_fail", "__longjmp_chk",
		"__stack_chk_fail", "_exit", "_longjmp", "_Unwind_Resume", "_ZSt9terminatev",
		"abort", "exit", "longjmp", "panic", "siglongjmp",
	};
	size_t length = strcspn(name, "@");

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strncmp(names[i], name, length) && !names[i][length])
			return true;
	}
	return strstarts(name, "_ZSt") && strstr(name, "__throw_");
}

/* GCC works this out for itself too, and does not say so in the debug info. */
static bool has_no_way_out(struct objfile *binary, const struct objfile_symbol *symbol)
{
	struct a64_insn insn;
	bool ends = false;

	for (u64 at = symbol->size & -A64_INSN_SIZE; at; at -= A64_INSN_SIZE) {
		if (!a64_read_insn(binary, symbol->start + at - A64_INSN_SIZE, &insn))
			return false;

		switch (insn.op) {
		case A64_RET:
		case A64_BR:
			return false;
		case A64_B ... A64_TBNZ:
			if (insn.target - symbol->start >= symbol->size)
				return false;
			fallthrough;
		case A64_BL:
		case A64_BRK:
			ends = true;
			break;
		default:
			/* Assembly may run on into the next symbol. */
			if (!ends && (insn.op != A64_OTHER || insn.writes))
				return false;
		}
	}
	return ends;
}

/* The outline atomics, such as __aarch64_ldadd4_acq_rel(value, pointer). */
static void classify(struct a64_callee *callee, const char *name)
{
	char operation[8];
	unsigned int size;

	if (strstarts(name, "__aarch64_") &&
	    sscanf(name, "__aarch64_%7[a-z]%u_", operation, &size) == 2 && size <= sizeof(u64)) {
		callee->kind = A64_CALLEE_ATOMIC;
		callee->pointer = strcmp(operation, "cas") ? 1 : 2;
		callee->size = size;
	} else if (strstarts(name, "__tls_get_addr")) {
		callee->kind = A64_CALLEE_TLS_ADDRESS;
	}
}

static void match_system_reg(struct objfile *binary, struct a64_callee *callee)
{
	struct a64_insn insn, writer = {};

	if (callee->symbol->size > MAX_GETTER_INSNS * A64_INSN_SIZE)
		return;

	for (u64 at = 0; at < callee->symbol->size; at += A64_INSN_SIZE) {
		if (!a64_read_insn(binary, callee->symbol->start + at, &insn) || insn.op >= A64_B)
			break;
		if (insn.writes & A64_REG(0))
			writer = insn;
	}
	if (writer.op == A64_MRS && insn.op == A64_RET) {
		callee->kind = A64_CALLEE_SYSTEM_REG;
		callee->system_reg = writer.imm;
	}
}

static struct a64_callee *new_callee(struct a64_binary *owner, u64 address)
{
	struct a64_callee *callee = zalloc(sizeof(*callee));
	u64 target = a64_follow_stubs(owner->binary, address);
	const struct objfile_symbol *symbol = objfile__symbol_at(owner->binary, target);

	if (!callee || hashmap__add(&owner->callees, address, callee)) {
		free(callee);
		return NULL;
	}
	if (symbol && symbol->start == target) {
		callee->symbol = symbol;
		callee->never_returns = is_known_not_to_return(symbol->name) ||
					has_no_way_out(owner->binary, symbol);
		classify(callee, symbol->name);
		match_system_reg(owner->binary, callee);
	}
	return callee;
}

static void find_prototype(struct a64_function *function, struct a64_callee *callee)
{
	struct objfile *kernel = objfile__kernel(function->owner->binary);
	const struct objfile_symbol *symbol = callee->symbol;
	struct typeinfo *info = function->info;

	callee->unit = function->described.unit;
	callee->has_prototype = info;
	callee->prototype = (struct typeinfo_prototype) {};
	if (!info || !symbol ||
	    info->ops->prototype(info, callee->unit, symbol, &callee->prototype))
		return;

	if (kernel && symbol->is_undefined) {
		info = objfile__typeinfo(kernel);
		symbol = objfile__symbol_named(kernel, symbol->name);
		if (info && symbol)
			info->ops->prototype(info, NULL, symbol, &callee->prototype);
	}
}

const struct a64_callee *a64_callee(struct a64_function *function, u64 address)
{
	struct a64_callee *callee;

	if (!hashmap__find(&function->owner->callees, address, &callee))
		callee = new_callee(function->owner, address);

	if (!callee)
		function->err = -ENOMEM;
	else if (!callee->has_prototype || callee->unit != function->described.unit)
		find_prototype(function, callee);
	return callee;
}
