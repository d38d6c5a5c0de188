/* SPDX-License-Identifier: GPL-2.0 */
/* What the files about Go share. */
#ifndef __PERF_TYPEINFO_GO_H
#define __PERF_TYPEINFO_GO_H

#include "quirk.h"

/* go-type.c */
void go__reshape(struct dtype *plain);
/* What Go describes as a typedef, a function or a number, but holds as two words or a pointer. */
void go__adopt_interface(struct dtype *type);
void go__adopt_function(struct dtype *type);
void go__adopt_number(struct dtype *type);
/* A func value whose parameters are not known; NULL if memory is short. */
struct dtype *go__any_function(struct dtype *like);

/* go.c */
/* The type that the runtime describes at @address, or the @element of that map or slice. */
struct dtype *go__described_at(struct typeinfo *info, u64 address, bool element);

/**
 * struct go_state - what a provider keeps for Go
 * @descriptors: the types, by the distance of their descriptors from @descriptor_base
 */
struct go_state {
	struct dtype		*any_function;
	struct dwarf_span	*descriptors;
	size_t			nr_descriptors;
	u64			descriptor_base;
	bool			has_descriptors;
};

/* NULL if memory is short. */
static inline struct go_state *go__state(struct typeinfo *info)
{
	void **state = &info->language_states[DTYPE_LANG_GO];

	*state = *state ?: typeinfo__alloc(info, sizeof(struct go_state));
	return *state;
}

#endif /* __PERF_TYPEINFO_GO_H */
