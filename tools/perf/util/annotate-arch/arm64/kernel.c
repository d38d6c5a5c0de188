// SPDX-License-Identifier: GPL-2.0
/* The kernel's own ways to an address: current, per-CPU data and the memory map. */
#include <string.h>
#include <linux/bitops.h>
#include "function.h"

#define SP_EL0		A64_SYSREG(3, 0, 4, 1, 0)
#define TPIDR_EL1	A64_SYSREG(3, 0, 13, 0, 4)
#define TPIDR_EL2	A64_SYSREG(3, 4, 13, 0, 2)

/*
 * Whatever the page size and address width, the array of struct page starts at
 * a round address in the top 64 TiB, and below the fixmap and PCI windows.
 */
#define VMEMMAP_LOWEST		(-(1LL << 46))
#define VMEMMAP_HIGHEST		(-(1LL << 27))
#define VMEMMAP_ALIGN_BITS	21
/* How far into the array a constant may reach, as in page[1].flags. */
#define VMEMMAP_NEAR		4096

static struct dtype *struct_named(struct a64_function *function, const char *tag)
{
	struct typeinfo *info = function->info;
	struct objfile *kernel;
	struct dtype *type;

	if (!info)
		return NULL;

	type = info->ops->struct_named(info, function->described.unit, tag);
	kernel = type ? NULL : objfile__kernel(function->owner->binary);
	info = kernel ? objfile__typeinfo(kernel) : NULL;
	return info ? info->ops->struct_named(info, NULL, tag) : type;
}

void a64_kernel__prepare(struct a64_function *function)
{
	const struct dtype_member *members;
	struct dtype *task = NULL;
	u32 nr;

	vector__for_each(&function->code, code) {
		if (code->insn.op == A64_MRS && code->insn.imm == SP_EL0) {
			task = struct_named(function, "task_struct");
			break;
		}
	}

	function->input.task = task;
	function->canary_offset = -1;
	nr = task ? dtype__members(task, &members) : 0;
	for (u32 i = 0; i < nr; i++) {
		if (members[i].name && !strcmp(members[i].name, "stack_canary"))
			function->canary_offset = members[i].offset;
	}
}

/*
 * Each CPU's copy of a variable has the type of the original, so a per-CPU
 * offset may as well be 0.  Adding, indexing, spilling and merging then work
 * as they do for any constant.
 */
#define PER_CPU_OFFSET	typeflow__constant(0)

bool a64_kernel__system_register(u32 reg, struct typeflow_value *value)
{
	*value = reg == SP_EL0 ? typeflow__value(TYPEFLOW_TASK, 0) : PER_CPU_OFFSET;
	return reg == SP_EL0 || reg == TPIDR_EL1 || reg == TPIDR_EL2;
}

bool a64_kernel__load(struct a64_function *function, struct typeflow *flow,
		      struct typeflow_value address, struct typeflow_value *value)
{
	if (typeflow__equal(address, typeflow__value(TYPEFLOW_TASK, function->canary_offset))) {
		*value = typeflow__value(TYPEFLOW_CANARY, 0);
		return true;
	}
	*value = PER_CPU_OFFSET;
	return a64_is_in_symbol(function, flow, address, "__per_cpu_offset");
}

struct dtype *a64_kernel__array_at(s64 *address, u32 stride, void *ctx)
{
	s64 offset = sign_extend64(*address, VMEMMAP_ALIGN_BITS - 1);
	struct a64_function *function = ctx;

	if (*address < VMEMMAP_LOWEST || *address > VMEMMAP_HIGHEST ||
	    llabs(offset) > VMEMMAP_NEAR || !stride || !objfile__is_kernel(function->owner->binary))
		return NULL;

	if (!function->has_page) {
		function->has_page = true;
		function->page = struct_named(function, "page");
	}
	if (stride != dtype__size(function->page))
		return NULL;

	*address = offset;
	return function->page;
}
