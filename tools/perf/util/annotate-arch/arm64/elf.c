// SPDX-License-Identifier: GPL-2.0
/* The facts of "ELF for the Arm 64-bit Architecture" that it takes to read a file. */
#include <elf.h>
#include "elf.h"

static bool is_tls_reloc(u32 type)
{
	return type >= R_AARCH64_TLS_DTPMOD && type <= R_AARCH64_TLSDESC;
}

static int absolute_size(u32 type)
{
	return type == R_AARCH64_ABS64 ? 8 : type == R_AARCH64_ABS32 ? 4 : 0;
}

/* $x and $d, perhaps with a suffix after a dot. */
static enum objfile_mapping mapping_symbol(const char *name)
{
	if (name[0] != '$' || (name[1] != 'x' && name[1] != 'd') || (name[2] && name[2] != '.'))
		return OBJFILE_NOT_MAPPING;
	return name[1] == 'x' ? OBJFILE_MAPPING_CODE : OBJFILE_MAPPING_DATA;
}

const struct objfile_arch arm64_objfile = {
	.name		= "arm64",
	.e_machine	= EM_AARCH64,
	.is_tls_reloc	= is_tls_reloc,
	.absolute_size	= absolute_size,
	.mapping_symbol	= mapping_symbol,
};
