/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Debug info describes what a library or compiler declared, which is often less
 * than what is there: a Vec<T> points to bytes, a tree's link to a bare link.
 * A quirk adds what is missing as members and pointers, so that the flow needs
 * no rule for it.  It never changes a type's name or signature.
 */
#ifndef __PERF_TYPEINFO_QUIRK_H
#define __PERF_TYPEINFO_QUIRK_H

#include <stddef.h>
#include "../language.h"

/**
 * struct quirk - what is known of one of a library's types
 * @scope: what its qualified name starts with
 * @stem: its tag, without template arguments
 * @reshape: edits its members; optional
 * @payload: as in struct dtype
 * @is_sealed: as in struct dtype
 */
struct quirk {
	const char	*scope;
	const char	*stem;
	void		(*reshape)(struct dtype *plain);
	const char	*payload;
	bool		is_sealed;
};

/* Apply the one of @quirks that is about @plain, if any is. */
void quirk__apply(struct dtype *plain, const struct quirk *quirks, size_t nr);
/* Whether the tag of @type is @stem, with or without template arguments. */
bool quirk__has_stem(const struct dtype *type, const char *stem);

/* Members of its own for @plain, with room for @extra more; NULL if memory is short. */
struct dtype_member *quirk__edit(struct dtype *plain, u32 extra);
/* Add one, in the room that quirk__edit() made, after those at or below its offset. */
void quirk__insert(struct dtype *plain, struct dtype_member member);
/* The same type by name and signature, to be changed. */
struct dtype *quirk__copy(struct dtype *type);

/* A struct that @like's unit does not describe, with room for @nr members. */
struct dtype *quirk__make_struct(struct dtype *like, const char *tag, u64 size, u32 nr);
/* Flexible if @count is 0. */
struct dtype *quirk__make_array(struct dtype *element, u64 count);
struct dtype *quirk__make_bytes(struct dtype *like, u64 count);
struct dtype *quirk__make_scalar(struct dtype *like, const char *name, u64 size);
/* A declaration, of which dtype__plain() finds the definition. */
struct dtype *quirk__declare(struct dtype *like, const char *scope, const char *tag);

static inline struct dtype *quirk__make_word(struct dtype *like, const char *name)
{
	return quirk__make_scalar(like, name, sizeof(u64));
}

/* A copy of @pointer that points to what @find returns for it, when it is first followed. */
struct dtype *quirk__redirect(struct dtype *pointer, struct dtype *subject, dtype_finder_t find);
/* Redirect each pointer to a @stem, anywhere in @member of @plain, which is its subject. */
void quirk__retarget(struct dtype *plain, u32 member, const char *stem, dtype_finder_t find);
/* The same in all members. */
void quirk__retarget_all(struct dtype *plain, const char *stem, dtype_finder_t find);

#endif /* __PERF_TYPEINFO_QUIRK_H */
