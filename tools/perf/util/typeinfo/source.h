/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_SOURCE_H
#define __PERF_TYPEINFO_SOURCE_H

#include "../binary/objfile.h"

enum type_source {
	TYPE_SOURCE_ANY,
	TYPE_SOURCE_DWARF,
	TYPE_SOURCE_BTF,
};

/* What --type-source asks for. */
extern enum type_source type_source;

/**
 * struct objfile_types - the providers of one binary
 * @chosen: whichever of the two answers for it, once @has_chosen
 * @btf: a kernel may have this beside DWARF, as a module's BTF builds on it
 * @btf_cause: why the BTF in @btf_path is of no use
 */
struct objfile_types {
	struct typeinfo	*chosen;
	struct typeinfo	*dwarf;
	struct typeinfo	*btf;
	char		*btf_path;
	int		btf_cause;
	bool		has_chosen;
	bool		has_btf;
};

/* NULL if memory is short. */
struct objfile_types *objfile__findnew_types(struct objfile *binary);

/* NULL if it has no BTF, or with btf_cause set if that is of no use. */
#ifdef HAVE_LIBBPF_SUPPORT
struct typeinfo *objfile__btf_types(struct objfile *binary, struct objfile_types *types);
#else
static inline struct typeinfo *objfile__btf_types(struct objfile *binary,
						  struct objfile_types *types)
{
	if (objfile__is_kernel(binary))
		types->btf_cause = OBJFILE_NO_LIBBPF;
	return NULL;
}
#endif

#endif /* __PERF_TYPEINFO_SOURCE_H */
