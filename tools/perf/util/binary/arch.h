/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BINARY_ARCH_H
#define __PERF_BINARY_ARCH_H

#include <stdbool.h>
#include <linux/types.h>

enum objfile_mapping {
	OBJFILE_NOT_MAPPING,
	OBJFILE_MAPPING_CODE,
	OBJFILE_MAPPING_DATA,
};

/**
 * struct objfile_arch - what an architecture's ELF supplement says
 * @name: for messages
 * @e_machine: of its files, which are 64-bit and little-endian
 * @is_tls_reloc: whether a relocation of this type that has no symbol has an
 *	offset in the file's own TLS segment for its addend
 * @absolute_size: how many bytes a relocation of this type fills with a symbol's
 *	address plus the addend, as in a module's DWARF; 0 if it does anything else
 * @mapping_symbol: whether a symbol of this name only marks where code or data
 *	starts; NULL if the architecture has none such
 */
struct objfile_arch {
	const char	*name;
	u16		e_machine;
	bool		(*is_tls_reloc)(u32 type);
	int		(*absolute_size)(u32 type);
	enum objfile_mapping (*mapping_symbol)(const char *name);
};

#endif /* __PERF_BINARY_ARCH_H */
