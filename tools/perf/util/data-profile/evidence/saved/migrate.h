/* SPDX-License-Identifier: GPL-2.0 */
/* Releases before the key "evidence" saved only what their views showed.  Make a record of that. */
#ifndef __PERF_DATA_PROFILE_MIGRATE_H
#define __PERF_DATA_PROFILE_MIGRATE_H

#include "../evidence.h"
#include "json-in.h"

/**
 * struct old_field - a type of the file, or one of its members at any depth
 * @offset: in the whole type
 * @next: the field after its own members, which follow it
 * @covered: samples that touch it, and for which no earlier field has been widened yet
 */
struct old_field {
	const char		*json;
	u64			depth, offset, size;
	struct dtype		*type;
	struct old_field	*next;
	u64			covered;
};

/**
 * struct migration - one file on its way into the record
 * @fields: of the latest type, itself first
 * @listed: by name and size, the JSON of each type that the file lists
 * @types: by id and by name, those that have been made
 * @files: by path
 * @err: the first error.  Steps that come after it do no harm.
 */
struct migration {
	struct evidence		*evidence;
	struct json_in		*in;
	DECLARE_VECTOR(fields, struct old_field);
	struct hashmap		listed, types, files;
	int			err;
};

/* @in has been checked. */
int evidence__migrate(struct evidence *evidence, struct json_in *in);

/* migrate-types.c.  The members of @object: 0 or NULL if it has none.  A text is the record's. */
u64 old__number(const char *object, const char *key);
const char *old__text(struct migration *m, const char *object, const char *key);

void old__list_types(struct migration *m, const char *types);
/* Fill in @m->fields. */
void old__read_type(struct migration *m, const char *json);
/* That which a side of a verdict names. */
struct dtype *old__find_type(struct migration *m, const char *side);
struct dtype *old__opaque_type(struct migration *m, const char *name, u64 size);

#endif /* __PERF_DATA_PROFILE_MIGRATE_H */
