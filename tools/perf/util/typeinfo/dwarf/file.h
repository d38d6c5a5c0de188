/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_DWARF_FILE_H
#define __PERF_TYPEINFO_DWARF_FILE_H

#include <errno.h>
#include <elfutils/libdw.h>
#include "../../mutex.h"
#include "../../binary/name-index.h"
#include "../../binary/objfile.h"
#include "raw.h"

/*
 * The handle of a DIE is its address in memory, which unlike its offset is
 * unique across type units, split units and an alternate file.
 */

/* Something that a DIE describes at [@start, @end); of a variable, from @offset on. */
struct dwarf_span {
	u64		start, end;
	void		*die;
	u64		offset;
};

struct dwarf_spans {
	struct dwarf_span	*at;
	size_t			nr, room;
};

struct raw_units {
	const struct raw_unit	**at;
	size_t			nr, room;
};

static inline int raw_units__add(struct raw_units *units, const struct raw_unit *unit)
{
	if (vector__reserve(units, units->nr + 1))
		return -ENOMEM;
	if (unit)
		units->at[units->nr++] = unit;
	return 0;
}

/**
 * struct dwarf_definition - a struct, union or class with a name and members
 * @group: a hash of its name, scopes, size and line
 * @hash: of its name alone
 * @is_unique: the language promises that all of its group are one type
 */
struct dwarf_definition {
	void		*die;
	u64		group;
	u32		hash;
	bool		is_unique, is_variable;
};

/* What some units define, in the order of the file. */
struct dwarf_index {
	DECLARE_VECTOR(definitions, struct dwarf_definition);
	struct name_index	by_name;
	struct dwarf_spans	variables;
};

struct split_range {
	const u8		*start;
	struct dwarf_part	*part;
};

/**
 * struct dwarf_file - the DWARF of one binary, as all threads share it
 * @code: the ranges of the units, by their root DIEs
 * @lock: guards the members from it to @index_lock
 * @splits: the parts that split DWARF adds, as they are needed
 * @split_ranges: their sections of DIEs, by address
 * @type_parts: those of the package's type units, by row
 */
struct dwarf_file {
	struct objfile		*binary;
	struct dwarf_part	main, alt;
	struct dwarf_spans	code;

	struct mutex		lock;
	DECLARE_VECTOR(splits, struct dwarf_part *);
	DECLARE_VECTOR(split_ranges, struct split_range);
	struct debug_file	*package;
	struct dwarf_part	**type_parts;
	bool			has_package;

	struct mutex		index_lock;
	struct dwarf_index	index;
	bool			has_index;
	bool			may_be_folded;
};

/* file.c */
/* NULL if it is of no use, which has then been noted. */
struct dwarf_file *dwarf_file__new(struct objfile *binary, struct debug_file *debug);
void dwarf_file__delete(struct dwarf_file *file);
const struct raw_unit *dwarf_file__unit_of(struct dwarf_file *file, const void *die);
/* The compile unit with the code at @address, which may be a skeleton. */
const struct raw_unit *dwarf_file__unit_at(struct dwarf_file *file, u64 address);
/* Whether a DIE at the top of a unit shows that the unit was built with types. */
bool raw_die__shows_types(const struct raw_die *die);

/* damage.c */
void dwarf_file__damaged(struct dwarf_file *file, const char *what);
/* @err is 0, -ENOMEM, or -EINVAL for damage.  Returns whether it is 0. */
bool dwarf_file__check(struct dwarf_file *file, int err);

/* spans.c */
int dwarf_spans__add(struct dwarf_spans *spans, const struct dwarf_span *span);
/* The ranges of @die, but for those that the linker discarded. */
void dwarf_spans__add_code(struct dwarf_spans *spans, struct dwarf_file *file,
			   const struct raw_unit *unit, const struct raw_die *die);
void dwarf_spans__sort(struct dwarf_spans *spans);
const struct dwarf_span *dwarf_spans__find(const struct dwarf_spans *spans, u64 address);

/* split.c */
/* The unit that has the DIEs: for a skeleton its split unit, or NULL if that is missing. */
const struct raw_unit *dwarf_file__full_unit(struct dwarf_file *file, const struct raw_unit *unit);
const struct raw_unit *dwarf_file__split_unit_of(struct dwarf_file *file, const void *die);
/* The type unit with this signature in the package, or NULL. */
const struct raw_unit *dwarf_file__packaged_type(struct dwarf_file *file, u64 signature);
/* Add the package's type units to @units. */
int dwarf_file__packaged_types(struct dwarf_file *file, struct raw_units *units);
void dwarf_file__close_splits(struct dwarf_file *file);

/* index.c */
/* The index of all compile units.  The first call reads them all, so it is the last resort. */
const struct dwarf_index *dwarf_file__index(struct dwarf_file *file);
/*
 * Visit the structs, unions and classes named @tag, at any depth but in a function,
 * or else the variables of that symbol that have no location, while @visit returns true.
 * Of copies that must or seem to be the same, only some.
 */
void dwarf_file__visit_definitions(struct dwarf_file *file, const char *tag, bool of_variable,
				   bool (*visit)(void *die, void *ctx), void *ctx);
void dwarf_index__exit(struct dwarf_index *index);

/* op.c */
#define DWARF_MAX_OPS	256

/*
 * Returns their number, at most DWARF_MAX_OPS.  An indexed constant is looked up, and
 * the operand of an entry value is its register.  What cannot be decoded becomes a 0.
 */
size_t dwarf_expr__decode(const struct raw_unit *unit, const struct byte_range *expression,
			  Dwarf_Op *ops);

/* expr.c */
/* Add where the variable @die is, or its pieces are, if that is a fixed address. */
int dwarf_spans__add_variable(struct dwarf_spans *spans, const struct raw_unit *unit,
			      const struct raw_die *die);

#endif /* __PERF_TYPEINFO_DWARF_FILE_H */
