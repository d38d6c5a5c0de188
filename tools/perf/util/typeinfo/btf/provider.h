/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_BTF_PROVIDER_H
#define __PERF_TYPEINFO_BTF_PROVIDER_H

#include <linux/kernel.h>
#include "../../hashmap.h"
#include "../../binary/name-index.h"
#include "../typeinfo.h"

struct btf;

/**
 * struct btf_provider - types from BTF, whose ids are the handles
 * @base: for a module, the kernel's, whose ids come before its own
 * @names: of its own functions, variables and structs, numbered from @first_id.  A typedef of
 *	a struct is under the struct's tag.
 * @typedefs: from the id of an unnamed type to that of its first typedef
 */
struct btf_provider {
	struct typeinfo		info;
	struct btf		*btf;
	struct btf_provider	*base;
	u32			first_id;
	struct name_index	names;
	struct hashmap		typedefs;
	bool			is_from_clang;
};

static inline struct btf_provider *btf_provider(struct typeinfo *info)
{
	return container_of(info, struct btf_provider, info);
}

/* Takes over @btf, also if it fails.  @base must outlive the result's use. */
struct typeinfo *typeinfo__from_btf(struct btf *btf, struct typeinfo *base, struct objfile *binary);

int btf_type__read(struct typeinfo *info, struct dtype *type);
int btf_type__read_members(struct typeinfo *info, struct dtype *type);
uintptr_t btf_type__skip_qualifiers(struct typeinfo *info, uintptr_t ref);

#endif /* __PERF_TYPEINFO_BTF_PROVIDER_H */
