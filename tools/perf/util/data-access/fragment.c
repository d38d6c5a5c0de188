// SPDX-License-Identifier: GPL-2.0
/*
 * An out-of-line fragment is straight code that a compiler or linker has moved out of a function.
 * It follows no calling convention, so the function gets a copy of it.
 *
 *	bl OUTLINED_FUNCTION_3	a run of instructions that several functions share
 *	bl thunk		an indirect call, hardened against speculation
 *	b  veneer		one instruction, moved to avoid an erratum, and a jump back
 */
#include <linux/string.h>
#include "function.h"
#include "solution.h"

#define MAX_THUNK_INSNS		3
#define MAX_VENEER_INSNS	4

static bool is_call(const struct typeflow_insn *insn)
{
	return insn->control == TYPEFLOW_CALL || insn->control == TYPEFLOW_CALL_INDIRECT;
}

/*
 * Run on from @start, through calls too, to a branch or to @end.  Returns how many
 * instructions that takes, or 0 if more than @limit.  @last is the last of them, but
 * with the registers that any reads, and an access if any has one.
 */
u32 access_solver__run_on(const struct access_solver *solver, u64 start, u64 end, u32 limit,
			  struct typeflow_insn *last)
{
	bool has_access = false;
	u32 reads = 0;

	for (u32 nr = 1; nr <= limit && access_solver__read_insn(solver, start, last); nr++) {
		reads = last->reads |= reads;
		has_access = last->has_access |= has_access;
		start += last->length;
		if (start >= end || (last->control != TYPEFLOW_NEXT && !is_call(last)))
			return nr;
	}
	return 0;
}

/* The number of instructions in the veneer that @jump leads to, or 0 if that is none. */
static u32 veneer_length(const struct access_solver *solver, const struct typeflow_insn *jump)
{
	struct typeflow_insn last;
	u32 nr = access_solver__run_on(solver, jump->target, UINT64_MAX, MAX_VENEER_INSNS, &last);

	return nr && last.control == TYPEFLOW_JUMP && last.target == jump->address + jump->length ?
	       nr : 0;
}

/* If @address is in a veneer: the jump that leads there. */
bool access_solver__veneer_site(const struct access_solver *solver, u64 address,
				struct typeflow_insn *site)
{
	struct typeflow_insn last;

	return access_solver__run_on(solver, address, UINT64_MAX, MAX_VENEER_INSNS, &last) &&
	       last.control == TYPEFLOW_JUMP &&
	       access_solver__read_insn(solver, last.target - solver->arch->call_length, site) &&
	       site->control == TYPEFLOW_JUMP && site->target <= address &&
	       veneer_length(solver, site) &&
	       last.address - site->target < MAX_VENEER_INSNS * solver->arch->max_insn_length;
}

/* The length of the fragment that @site takes, from *@start on; 0 if it takes none. */
static u32 find_fragment(const struct access_solver *solver, const struct typeflow_insn *site,
		       u64 *start)
{
	const struct objfile_symbol *symbol = site->callee->symbol;
	struct typeflow_insn last;
	u32 nr = 0;

	*start = site->target;
	if (access_symbol__is_outlined(symbol)) {
		*start = symbol->start;
		nr = access_solver__run_on(solver, *start, *start + symbol->size,
					   MAX_FRAGMENT_INSNS,
					   &last);
	} else if (site->control == TYPEFLOW_JUMP) {
		return veneer_length(solver, site);
	} else if (!site->callee->prototype.type && (!symbol || symbol->start == *start)) {
		nr = access_solver__run_on(solver, *start, UINT64_MAX, MAX_THUNK_INSNS, &last);
		if (nr && (last.control != TYPEFLOW_JUMP_INDIRECT || last.has_access))
			return 0;
	}

	/* Where a call pushes its return address, the copy would find the stack elsewhere. */
	if (!nr || (solver->arch->entry_sp && last.reads & TYPEFLOW_REG(solver->arch->sp)))
		return 0;
	return last.control == TYPEFLOW_BRANCH ? 0 : nr;
}

/* Each instruction of the copy has the address of @site, where the variables are known. */
static struct typeflow_insn *add_copy(struct access_function *function,
				      const struct typeflow_insn *site)
{
	u32 index = access_function__add_insn(function);

	if (index == TYPEFLOW_NONE)
		return NULL;

	*access_function__insn(function, index) = (struct typeflow_insn) {
		.address = site->address, .length = site->length,
		.links_fragment = true, .is_unknown = true,
	};
	return access_function__insn(function, index);
}

static void copy_fragment(struct access_function *function, const struct typeflow_insn *site,
			u64 address, u32 nr)
{
	struct typeflow_insn insn, *copy;

	for (; nr-- && access_solver__read_insn(function->solver, address, &insn);) {
		address += insn.length;

		/* What was a tail call of the fragment is a call of the function. */
		if (is_call(site) && insn.control == TYPEFLOW_RETURN)
			break;
		if (is_call(site) && insn.control == TYPEFLOW_JUMP)
			insn.control = TYPEFLOW_CALL;
		if (is_call(site) && insn.control == TYPEFLOW_JUMP_INDIRECT)
			insn.control = TYPEFLOW_CALL_INDIRECT;

		copy = add_copy(function, site);
		if (!copy)
			return;
		insn.address = site->address;
		insn.length = site->length;
		*copy = insn;
		access_function__link_insn(function, function->input.insns.nr - 1);
	}
	add_copy(function, site);
}

static void inline_fragment(struct access_function *function, u32 index)
{
	struct typeflow_insn site = *access_function__insn(function, index);
	u32 first = function->input.insns.nr, nr;
	u64 start;

	nr = find_fragment(function->solver, &site, &start);
	if (!nr)
		return;

	copy_fragment(function, &site, start, nr);
	*access_function__insn(function, index) = (struct typeflow_insn) {
		.address = site.address, .length = site.length, .target = first,
		.control = TYPEFLOW_JUMP, .links_fragment = true, .is_unknown = true,
		.writes = is_call(&site) ? function->input.arch->link_regs : 0,
	};
	access_function__add_edge(function, index, first);
	if (is_call(&site) && site.falls_through)
		access_function__add_edge(function, function->input.insns.nr - 1, index + 1);
}

void access_function__copy_fragments(struct access_function *function)
{
	for (u32 i = 0; i < function->nr_real && !function->err; i++) {
		if (access_function__insn(function, i)->callee)
			inline_fragment(function, i);
	}
}
