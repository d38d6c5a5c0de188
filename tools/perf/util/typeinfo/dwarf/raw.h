/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_DWARF_RAW_H
#define __PERF_TYPEINFO_DWARF_RAW_H

/*
 * Walks over DWARF that libdw cannot do for us.  It takes five times as long to
 * step over a DIE, lets no two threads share a file, gives up a location list at
 * the first operation that it does not know, and before elfutils 0.191 cannot tie
 * a skeleton to a unit in a package.  Types themselves are read through libdw.
 */
#include <dwarf.h>
#include "../../binary/debug-file.h"
#include "../../binary/vector.h"

/* Blocks, inlined calls, namespaces and imported units may nest this deep. */
#define DWARF_MAX_NESTING	512

/**
 * struct raw_unit - the header of a unit, and what its root DIE says of its tables
 * @id: the signature of a type unit, or what ties a skeleton to its split unit
 * @split: of a skeleton, once @has_split; both are guarded by the file's lock
 * @type: a DW_UT_ value, also before DWARF 5
 */
struct raw_unit {
	const struct dwarf_part	*part;
	const u8		*start, *root, *end;
	struct raw_unit		*split;
	u64			id, type_offset, abbrev_offset;
	u64			base_address, addr_base, str_offsets_base;
	u64			ranges_base, loclists_base;
	u16			language;
	u8			version, type, offset_size, address_size;
	bool			has_split;
};

/**
 * struct dwarf_part - sections that refer to each other
 * @sections: those of @file, or the slices of them that a package gives one unit
 * @skeleton: of the split unit in them, if there is one
 * @units: by DEBUG_INFO and DEBUG_TYPES
 */
struct dwarf_part {
	struct byte_range	sections[NR_DEBUG_SECTIONS];
	struct debug_file	*file;
	const struct dwarf_part	*alt;
	const struct raw_unit	*skeleton;
	DECLARE_VECTOR(units[DEBUG_TYPES + 1], struct raw_unit);
};

/* What the abbreviation of a DIE tells, with no need to look at the DIE. */
enum raw_flag {
	RAW_CHILDREN	= 1 << 0,
	RAW_CODE	= 1 << 1,	/* DW_AT_low_pc or DW_AT_ranges */
	RAW_LOCATION	= 1 << 2,
	RAW_DECLARATION	= 1 << 3,
	RAW_INLINE	= 1 << 4,
	RAW_TYPE	= 1 << 5,
	RAW_PROTOTYPED	= 1 << 6,
};

struct raw_abbrev {
	u64		code;
	const u8	*specs;
	u32		first_step;
	u16		tag;
	u16		flags;
};

/* Skip @size bytes, then a value of @form.  The last step of a DIE has no form. */
struct raw_step {
	u16		size;
	u16		form : 15, is_sibling : 1;
};

/* For one thread to walk one unit.  @failed says that damage ended a walk. */
struct raw_reader {
	const struct raw_unit	*unit;
	DECLARE_VECTOR(abbrevs, struct raw_abbrev);
	DECLARE_VECTOR(steps, struct raw_step);
	bool			failed;
};

/* @end is where its children start.  @sibling is NULL until it is known. */
struct raw_die {
	const u8	*at, *attributes, *end, *sibling;
	const u8	*specs;
	u16		tag;
	u16		flags;
};

/* @bytes is set for a block, which has @number bytes, and for a string in the DIE. */
struct raw_value {
	u64		number;
	const u8	*bytes;
	u16		form;
};

/* raw.c */
/* Fill in part->units.  Returns 0, -ENOMEM, or -EINVAL if some cannot be read. */
int dwarf_part__read_units(struct dwarf_part *part);
void dwarf_part__exit(struct dwarf_part *part);
struct raw_unit *dwarf_part__unit_of(const struct dwarf_part *part, const void *die);
/* Enough of it for its attributes, not for its children. */
bool raw_unit__root(const struct raw_unit *unit, struct raw_die *root);

/* @reader is zeroed, or has served another unit. */
int raw_reader__start(struct raw_reader *reader, const struct raw_unit *unit);
void raw_reader__exit(struct raw_reader *reader);
bool raw_reader__die(struct raw_reader *reader, const void *at, struct raw_die *die);
bool raw_reader__first_child(struct raw_reader *reader, struct raw_die *parent,
			     struct raw_die *child);
bool raw_reader__next_child(struct raw_reader *reader, struct raw_die *parent,
			    struct raw_die *child);

#define raw_for_each_child(reader, parent, child)				\
	for (bool __more = raw_reader__first_child(reader, parent, child); __more;	\
	     __more = raw_reader__next_child(reader, parent, child))

/* form.c */
/* In bytes, or -1 if it varies. */
int raw_form__size(const struct raw_unit *unit, u16 form);
void raw_value__read(const struct raw_unit *unit, struct cursor *cursor, u16 form,
		     struct raw_value *value);
const char *raw_value__string(const struct raw_unit *unit, const struct raw_value *value);
bool raw_die__value(const struct raw_unit *unit, const struct raw_die *die, u16 name,
		    struct raw_value *value);
/* These three return 0 or NULL if it has no such attribute.  A signature is no reference. */
u64 raw_die__number(const struct raw_unit *unit, const struct raw_die *die, u16 name);
const char *raw_die__string(const struct raw_unit *unit, const struct raw_die *die, u16 name);
void *raw_die__reference(const struct raw_unit *unit, const struct raw_die *die, u16 name);
bool raw_die__address(const struct raw_unit *unit, const struct raw_die *die, u16 name,
		      u64 *address);
/* An entry of .debug_addr. */
bool raw_unit__address(const struct raw_unit *unit, u64 index, u64 *address);

/**
 * struct raw_list - a walk over address ranges, or over a location list
 * @start: of the current entry
 * @expression: of the current entry of a location list
 * @cursor: has failed if the list is damaged
 * @is_single: what is left is the one range of a DIE with no list
 * @is_discarded: the linker has zeroed the base address
 */
struct raw_list {
	u64			start, end;
	struct byte_range	expression;
	struct cursor		cursor;
	const struct raw_unit	*unit;
	u64			base;
	bool			has_expressions, is_single, is_discarded;
};

/* list.c */
struct raw_list raw_list__of_code(const struct raw_unit *unit, const struct raw_die *die);
struct raw_list raw_list__of_locations(const struct raw_unit *unit, const struct raw_value *value);
bool raw_list__next(struct raw_list *list);

static inline bool is_aggregate_tag(int tag)
{
	return tag == DW_TAG_structure_type || tag == DW_TAG_union_type ||
	       tag == DW_TAG_class_type;
}

/* C has no scopes for types, and no rule that a name has one definition. */
static inline bool raw_unit__is_c(const struct raw_unit *unit)
{
	return unit->language == DW_LANG_C89 || unit->language == DW_LANG_C ||
	       unit->language == DW_LANG_C99 || unit->language == DW_LANG_C11 ||
	       unit->language == 0x2c /* DW_LANG_C17, which older headers lack */;
}

#endif /* __PERF_TYPEINFO_DWARF_RAW_H */
