/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Debug info describes what a library or compiler declared, which is often less
 * than what is there: a Vec<T> points to bytes, a tree's link to a bare link.
 * A habit says the rest as members and pointers, so that the flow needs no rule
 * for it.  It never changes a type's name or signature.
 */
#ifndef __PERF_TYPEINFO_HABIT_H
#define __PERF_TYPEINFO_HABIT_H

#include <stddef.h>
#include "../typeinfo.h"

/**
 * struct habit - what is known of one of a library's types
 * @scope: what its qualified name starts with
 * @stem: its tag, without template arguments
 * @reshape: edits its members; optional
 * @payload: as in struct dtype
 * @is_sealed: as in struct dtype
 */
struct habit {
	const char	*scope;
	const char	*stem;
	void		(*reshape)(struct dtype *plain);
	const char	*payload;
	bool		is_sealed;
};

/* Apply the one of @habits that is about @plain, if any is. */
void habit__apply(struct dtype *plain, const struct habit *habits, size_t nr);
/* Whether the tag of @type is @stem, with or without template arguments. */
bool habit__has_stem(const struct dtype *type, const char *stem);

/* Members of its own for @plain, with room for @extra more; NULL if memory is short. */
struct dtype_member *habit__edit(struct dtype *plain, u32 extra);
/* Add one, in the room that habit__edit() made, after those at or below its offset. */
void habit__insert(struct dtype *plain, struct dtype_member member);
/* The same type by name and signature, to be changed. */
struct dtype *habit__copy(struct dtype *type);

/* A struct that @like's unit does not describe, with room for @nr members. */
struct dtype *habit__make_struct(struct dtype *like, const char *tag, u64 size, u32 nr);
/* Flexible if @count is 0. */
struct dtype *habit__make_array(struct dtype *element, u64 count);
struct dtype *habit__make_bytes(struct dtype *like, u64 count);
struct dtype *habit__make_scalar(struct dtype *like, const char *name, u64 size);
/* A declaration, of which dtype__plain() finds the definition. */
struct dtype *habit__declare(struct dtype *like, const char *scope, const char *tag);

static inline struct dtype *habit__make_word(struct dtype *like, const char *name)
{
	return habit__make_scalar(like, name, sizeof(u64));
}

/* A copy of @pointer that points to what @find returns for it, when it is first followed. */
struct dtype *habit__redirect(struct dtype *pointer, struct dtype *subject, dtype_finder_t find);
/* Redirect each pointer to a @stem, anywhere in @member of @plain, which is its subject. */
void habit__retarget(struct dtype *plain, u32 member, const char *stem, dtype_finder_t find);
/* The same in all members. */
void habit__retarget_all(struct dtype *plain, const char *stem, dtype_finder_t find);

/* Each gives a struct of its language the members that it really has. */
void cxx__reshape(struct dtype *plain);
void rust__reshape(struct dtype *plain);
void go__reshape(struct dtype *plain);

/* The struct of what the closure @function has captured; NULL if it is no closure. */
struct dtype *rust__captures_of(struct dtype *function);

/* A class of libstdc++'s that no unit defines; NULL if it is none that is known. */
struct dtype *cxx_extern__define(struct dtype *declaration);

/* The parts of cxx__reshape(). */
void cxx_vtable__attach(struct dtype *plain);
void cxx_library__reshape(struct dtype *plain);

/* What Go describes as a typedef, a function or a number, but holds as two words or a pointer. */
void go__adopt_interface(struct dtype *type);
void go__adopt_function(struct dtype *type);
void go__adopt_number(struct dtype *type);
/* A func value whose parameters are not known; NULL if memory is short. */
struct dtype *go__any_function(struct dtype *like);

#endif /* __PERF_TYPEINFO_HABIT_H */
