// SPDX-License-Identifier: GPL-2.0
/* The formats of the arm64 kernel's patch tables, and its memory map. */
#include <linux/kernel.h>
#include <linux/unaligned.h>
#include "flow.h"

#define ALTERNATIVE_CALLBACK	0x8000
#define EX_TYPE_UACCESS		2
#define EX_TYPE_KACCESS		3

/*
 * Whatever the page size and address width, the array of struct page starts in
 * the top 64 TiB, and below the fixmap and PCI windows.
 */
#define VMEMMAP_LOWEST		(-(1LL << 46))
#define VMEMMAP_HIGHEST		(-(1LL << 27))

static void parse_alternative(const u8 *entry, u8 size __maybe_unused, struct kernel_patch *patch)
{
	patch->size = entry[10];
	if (!(get_unaligned_le16(entry + 8) & ALTERNATIVE_CALLBACK))
		patch->target_size = entry[11];
}

static void parse_fixup(const u8 *entry, u8 size __maybe_unused, struct kernel_patch *patch)
{
	u16 type = get_unaligned_le16(entry + 8), data = get_unaligned_le16(entry + 10);

	/* The error register and the one that is zeroed; 31 is none. */
	if (type == EX_TYPE_UACCESS || type == EX_TYPE_KACCESS)
		patch->regs = (TYPEFLOW_REG(data & 31) | TYPEFLOW_REG(data >> 5 & 31)) &
			      ~TYPEFLOW_REG(31);
}

const struct kernel_patch_table a64_patch_tables[] = {
	{ "__jump_table", "__start___jump_table", "__stop___jump_table",
	  KERNEL_PATCH_JUMP_LABEL, 16, 16, NULL },
	{ ".altinstructions", "__alt_instructions", "__alt_instructions_end",
	  KERNEL_PATCH_ALTERNATIVE, 12, 12, parse_alternative },
	{ "__ex_table", "__start___ex_table", "__stop___ex_table",
	  KERNEL_PATCH_FIXUP, 12, 12, parse_fixup },
	{ "__bug_table", "__start___bug_table", "__stop___bug_table",
	  KERNEL_PATCH_WARNING, 8, 16, NULL },
	{},
};

bool a64_is_page_array(s64 address)
{
	return address >= VMEMMAP_LOWEST && address <= VMEMMAP_HIGHEST;
}
