// SPDX-License-Identifier: GPL-2.0
/* The x86-64 kernel's patch tables, per-CPU data and memory map. */
#include <string.h>
#include <linux/kernel.h>
#include <linux/unaligned.h>
#include "flow.h"

#define EX_TYPE_WRMSR_SAFE	10
#define EX_TYPE_RDMSR_SAFE	11
#define EX_TYPE_IMM_REG		17

/* Where the array of struct page is unless the kernel moves it.  Any address would do. */
#define VMEMMAP_START		((s64)0xffffea0000000000ULL)
#define VMEMMAP_SLACK		(1 << 20)
/* Before Linux 6.15 they are linked at 0, and the first page has only the canary. */
#define PER_CPU_LOWEST		4096
#define PER_CPU_HIGHEST		(1 << 24)

/* The two lengths come last, after two bytes of features or, since Linux 6.3, four. */
static void parse_alternative(const u8 *entry, u8 size, struct kernel_patch *patch)
{
	patch->size = entry[size - 2];
	patch->target_size = entry[size - 1];
}

static void parse_fixup(const u8 *entry, u8 size __maybe_unused, struct kernel_patch *patch)
{
	static const u8 encoded[] = {
		X86_RAX, X86_RCX, X86_RDX, X86_RBX, X86_RSP, X86_RBP, X86_RSI, X86_RDI,
	};
	u8 type = entry[8], reg = entry[9] & 15;

	if (type == EX_TYPE_WRMSR_SAFE || type == EX_TYPE_RDMSR_SAFE || type == EX_TYPE_IMM_REG)
		patch->regs = TYPEFLOW_REG(reg < ARRAY_SIZE(encoded) ? encoded[reg] : reg);
}

const struct kernel_patch_table x86_patch_tables[] = {
	{ "__jump_table", "__start___jump_table", "__stop___jump_table",
	  KERNEL_PATCH_JUMP_LABEL, 16, 16, NULL },
	{ ".altinstructions", "__alt_instructions", "__alt_instructions_end",
	  KERNEL_PATCH_ALTERNATIVE, 12, 14, parse_alternative },
	{ "__ex_table", "__start___ex_table", "__stop___ex_table",
	  KERNEL_PATCH_FIXUP, 12, 12, parse_fixup },
	{ "__bug_table", "__start___bug_table", "__stop___bug_table",
	  KERNEL_PATCH_WARNING, 6, 16, NULL },
	{},
};

bool x86_is_page_array(s64 address)
{
	return address > VMEMMAP_START - VMEMMAP_SLACK && address < VMEMMAP_START + VMEMMAP_SLACK;
}

bool x86_load_kernel_word(struct typeflow *flow, const struct x86_insn *insn,
			  struct typeflow_value address, struct typeflow_value *value)
{
	const struct objfile_symbol *symbol = NULL;

	if (typeflow__is_at(address, TYPEFLOW_IMAGE))
		symbol = objfile__symbol_at(typeflow__input(flow)->binary, address.offset);
	if (!symbol || symbol->start != (u64)address.offset)
		return false;

	if (!strcmp(symbol->name, "vmemmap_base"))
		*value = typeflow__constant(VMEMMAP_START);
	else if (insn->segment != X86_GS)
		return false;
	else if (!strcmp(symbol->name, "this_cpu_off"))
		*value = TYPEFLOW_PER_CPU_OFFSET;
	else if (x86_name_ends_in(symbol->name, "current_task") ||
		 x86_name_ends_in(symbol->name, "pcpu_hot"))
		*value = typeflow__task(flow);
	else if (x86_name_ends_in(symbol->name, "_stack_chk_guard"))
		*value = typeflow__value(TYPEFLOW_CANARY, 0);
	else
		return false;
	return true;
}

/*
 *	mov $0x35c80, %rbx			&runqueues
 *	add %gs:this_cpu_off(%rip), %rbx
 *
 * Where per-CPU variables are linked at 0, their addresses look like any small
 * number until an offset is added.  That is 0 to us, which no compiler would add.
 */
static bool is_per_cpu_variable(struct typeflow *flow, struct typeflow_value value,
				struct typeflow_value offset)
{
	struct objfile *binary = typeflow__input(flow)->binary;

	return typeflow__equal(offset, TYPEFLOW_PER_CPU_OFFSET) &&
	       value.offset >= PER_CPU_LOWEST && value.offset < PER_CPU_HIGHEST &&
	       (typeflow__is_constant(value) || typeflow__is_integer(flow, value)) &&
	       objfile__is_kernel(binary) && objfile__is_fixed(binary) &&
	       objfile__symbol_at(binary, value.offset);
}

struct typeflow_value x86_add(struct typeflow *flow, struct typeflow_value a,
			      struct typeflow_value b)
{
	if (is_per_cpu_variable(flow, a, b))
		b = typeflow__value(TYPEFLOW_IMAGE, 0);
	else if (is_per_cpu_variable(flow, b, a))
		a = typeflow__value(TYPEFLOW_IMAGE, 0);
	return typeflow__add(flow, a, b);
}
