// SPDX-License-Identifier: GPL-2.0
/* Who is called at an address, and whether the call comes back. */
#include <errno.h>
#include <string.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include "../string2.h"
#include "function.h"
#include "solution.h"

/* The prototype is as @unit of @info sees it.  @holder is the symbol that the target is in. */
struct known_callee {
	struct typeflow_callee		callee;
	const struct objfile_symbol	*holder;
	struct typeinfo			*info;
	struct typeinfo_unit		*unit;
	bool				never_returns;
};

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
static bool has_no_way_out(struct access_solver *solver, const struct objfile_symbol *symbol)
{
	struct typeflow_insn insn;
	bool ends = false;

	/* Most functions end in a return, which spares reading all of them. */
	if (solver->arch->max_insn_length == solver->arch->insn_alignment &&
	    access_solver__read_insn(solver, symbol->start + symbol->size -
				     solver->arch->insn_alignment, &insn) &&
	    insn.control == TYPEFLOW_RETURN)
		return false;

	for (u64 at = 0; at < symbol->size; at += insn.length) {
		if (!access_solver__read_insn(solver, symbol->start + at, &insn))
			return false;

		switch (insn.control) {
		case TYPEFLOW_RETURN:
		case TYPEFLOW_JUMP_INDIRECT:
			return false;
		case TYPEFLOW_BRANCH:
		case TYPEFLOW_JUMP:
			if (insn.target - symbol->start >= symbol->size)
				return false;
			fallthrough;
		case TYPEFLOW_CALL:
		case TYPEFLOW_TRAP:
			ends = true;
			break;
		default:
			/* Assembly may run on into the next symbol. */
			ends &= !insn.writes && !insn.has_access && !insn.is_unknown;
		}
	}
	return ends;
}

/* The loader has replaced the address of such a function with what its code returns. */
bool access_symbol__is_ifunc(const struct objfile_symbol *symbol)
{
	while (symbol && !symbol->is_ifunc)
		symbol = symbol->alias;
	return symbol;
}

static struct known_callee *new_callee(struct access_solver *solver, u64 address)
{
	const struct typeflow_arch *arch = solver->arch;
	struct known_callee *known = zalloc(sizeof(*known));
	u64 target = arch->follow_stubs(solver->binary, address);
	const struct objfile_symbol *symbol = objfile__symbol_at(solver->binary, target);

	if (!known || hashmap__add(&solver->callees, address, known)) {
		free(known);
		return NULL;
	}
	known->holder = symbol;
	if (symbol && symbol->start == target && !access_symbol__is_ifunc(symbol)) {
		known->callee.symbol = symbol;
		known->never_returns = is_known_not_to_return(symbol->name) ||
				       has_no_way_out(solver, symbol);
		known->callee.builtin = arch->builtin_of ?
						arch->builtin_of(solver->binary, symbol) :
						0;
	}
	return known;
}

static void find_prototype(struct access_function *function, struct typeflow_callee *callee)
{
	struct objfile *kernel = objfile__kernel(function->solver->binary);
	const struct objfile_symbol *symbol = callee->symbol;
	struct typeinfo *info = function->info;

	callee->prototype = (struct typeinfo_prototype) {};
	if (!info || !symbol ||
	    info->ops->prototype(info, function->described.unit, symbol, &callee->prototype))
		return;

	if (kernel && symbol->is_undefined) {
		info = objfile__typeinfo(kernel);
		symbol = objfile__symbol_named(kernel, symbol->name);
		if (info && symbol)
			info->ops->prototype(info, NULL, symbol, &callee->prototype);
	}
}

static const struct typeflow_abi *abi_of(struct access_function *function,
					 const struct known_callee *known)
{
	const struct typeflow_routine *routine = function->input.abi->routines;

	for (; known->holder && routine && routine->names; routine++) {
		if (strglobmatch(known->holder->name, routine->names))
			return routine->abi;
	}
	return function->input.arch->abi_of(&known->callee.prototype,
					    &function->described.prototype);
}

const struct typeflow_callee *access_scope__callee_at(struct typeflow_input *input, u64 address)
{
	struct access_function *function = access_function__of(input);
	const struct typeflow_runtime *runtime = input->abi->runtime;
	struct known_callee *known;

	if (!hashmap__find(&function->solver->callees, address, &known))
		known = new_callee(function->solver, address);
	if (!known) {
		function->err = -ENOMEM;
		return NULL;
	}

	if (known->info != function->info || known->unit != function->described.unit) {
		known->info = function->info;
		known->unit = function->described.unit;
		find_prototype(function, &known->callee);
	}
	known->callee.abi = abi_of(function, known);
	known->callee.never_returns = known->never_returns ||
		(runtime && known->callee.symbol && runtime->never_returns(known->holder->name));
	return &known->callee;
}
