// SPDX-License-Identifier: GPL-2.0
/* Control flow that is not in the kernel's code, but in its patches. */
#include "function.h"

static void let_pass(struct access_function *function, u32 index)
{
	if (access_function__has_next(function, index))
		access_function__insn(function, index)->falls_through = true;
}

/* Where it lies, a replacement never runs. */
static void fence_off(struct access_function *function, u64 address, bool is_first)
{
	u32 index = typeflow_input__insn_at(&function->input, address);

	if (index == TYPEFLOW_NONE)
		return;

	access_function__insn(function, index)->falls_through = false;
	if (index && is_first)
		access_function__insn(function, index - 1)->falls_through = false;
}

/* The original's edges stay; those of the replacement are added. */
static void add_alternative(struct access_function *function, const struct kernel_patch *patch)
{
	struct typeflow_insn new;

	for (u32 at = 0; at < patch->size; at += new.length) {
		u32 index = typeflow_input__insn_at(&function->input, patch->address + at);
		const struct typeflow_insn *old;

		if (index == TYPEFLOW_NONE)
			break;

		old = access_function__insn(function, index);
		if (at < patch->target_size &&
		    access_solver__read_insn(function->solver, patch->target + at, &new))
			fence_off(function, new.address, !at);
		else
			new = (struct typeflow_insn) { .length = old->length };

		if ((new.control == TYPEFLOW_JUMP || new.control == TYPEFLOW_BRANCH) &&
		    new.target - patch->target > patch->size)
			access_function__add_jump(function, index, new.target);
		if (new.control != TYPEFLOW_JUMP && old->control == TYPEFLOW_JUMP)
			let_pass(function, index);
	}
}

/* The fault handler becomes an instruction of its own, between the access and its fixup. */
static void add_fixup(struct access_function *function, const struct kernel_patch *patch, u32 index)
{
	u32 handler = access_function__add_insn(function);

	if (handler == TYPEFLOW_NONE)
		return;

	access_function__insn(function, handler)->writes = patch->regs;
	access_function__add_edge(function, index, handler);
	access_function__add_jump(function, handler, patch->target);
}

static void add_patch(struct access_function *function, const struct kernel_patch *patch)
{
	u32 index = typeflow_input__insn_at(&function->input, patch->address);

	switch (patch->kind) {
	case KERNEL_PATCH_JUMP_LABEL:
		access_function__add_jump(function, index, patch->target);
		let_pass(function, index);
		break;
	case KERNEL_PATCH_ALTERNATIVE:
		add_alternative(function, patch);
		break;
	case KERNEL_PATCH_FIXUP:
		add_fixup(function, patch, index);
		break;
	default:
		/* Some warnings are calls. */
		if (access_function__insn(function, index)->is_bug)
			let_pass(function, index);
	}
}

void access_function__add_patches(struct access_function *function)
{
	const struct access_solver *solver = function->solver;

	for (u32 i = 0; i < function->described.nr_ranges; i++) {
		const struct typeinfo_range *range = &function->described.ranges[i];
		size_t n = range->start ?
			   vector__rank(&solver->patches, address, range->start - 1) : 0;

		for (; n < solver->patches.nr && solver->patches.at[n].address < range->end; n++)
			add_patch(function, &solver->patches.at[n]);
	}
}

static u64 first_access(const struct access_solver *solver, u64 start, u8 size)
{
	struct typeflow_insn insn;

	for (u64 at = start; at < start + size && access_solver__read_insn(solver, at, &insn);
	     at += insn.length) {
		if (insn.has_access && insn.access != DATA_ACCESS_PREFETCH)
			return at;
	}
	return 0;
}

/*
 * An exclusive loop in the file may be one atomic and some nops at run time, in
 * any order.  Returns the access that stands for the patch at @address, or 0.
 */
u64 access_solver__patched_access(const struct access_solver *solver, u64 address)
{
	for (size_t n = vector__rank(&solver->patches, address, address); n--;) {
		const struct kernel_patch *patch = &solver->patches.at[n];

		if (address - patch->address > UINT8_MAX)
			break;
		if (patch->kind == KERNEL_PATCH_ALTERNATIVE &&
		    address - patch->address < patch->size &&
		    first_access(solver, patch->target, patch->target_size))
			return first_access(solver, patch->address, patch->size);
	}
	return 0;
}
