/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_TYPE_H
#define __PERF_TYPEINFO_TYPE_H

#include <stdbool.h>
#include <stdint.h>
#include <linux/types.h>

struct typeinfo;

/* Structs, arrays and typedefs may nest this deep.  It also ends cycles. */
#define TYPE_MAX_DEPTH	1024

/* NULL stands for void.  Providers drop const, volatile and the like. */
enum type_kind {
	TYPE_INTEGER,	/* also an enum */
	TYPE_FLOAT,	/* also a short vector */
	TYPE_POINTER,	/* also a reference */
	TYPE_ARRAY,
	TYPE_STRUCT,	/* also a class */
	TYPE_UNION,
	TYPE_FUNCTION,
	TYPE_TYPEDEF,
};

/**
 * struct type_member - a member of a struct or union, or a function's parameter
 * @name: NULL if it is anonymous or a base class
 * @ref: the provider's handle of its type; use type__member_type()
 * @type: cached by that
 * @offset: in bytes; for a bitfield, of the byte that holds its first bit
 * @bit_size: 0 unless it is a bitfield
 * @first_bit: of a bitfield, in that byte
 * @is_base: a C++ base class
 */
struct type_member {
	const char	*name;
	uintptr_t	ref;
	struct type	*type;
	u64		offset;
	u16		bit_size;
	u8		first_bit;
	bool		is_base;
};

/**
 * struct type - a type, converted only as far as somebody has asked
 * @info: the provider, which owns it
 * @ref: the provider's handle
 * @target_ref: its handle of the pointee, element, result or aliased type
 * @tag: the name in the source without "struct ", or NULL
 * @size: in bytes; 0 for a flexible array and a declaration
 * @is_declaration: a struct that was not defined here
 * @is_class: a C++ or Rust aggregate, which may not be passed as C would
 * @is_by_reference: a class that is said to be passed by reference
 * @has_methods: set with its members, unless it is said to be passed by value
 * @is_variadic: a function with more parameters than its members
 * @is_opaque: a stand-in for the type of a symbol of which only the size is known
 *
 * Providers fill in these.  The rest is cached by the accessors below.
 * Each compile unit has its own copy of a type: compare with type__same().
 */
struct type {
	struct typeinfo		*info;
	uintptr_t		ref;
	uintptr_t		target_ref;
	const char		*tag;
	u64			size;
	u8			kind;
	bool			is_enum;
	bool			is_declaration;
	bool			is_class;
	bool			is_by_reference;
	bool			has_methods;
	bool			is_variadic;
	bool			is_opaque;

	bool			has_members;
	bool			is_unnamed;
	u32			nr_members;
	struct type_member	*members;
	struct type		*target;
	struct type		*pointer;
	struct type		*named_after;
	const char		*typedef_name;
	const char		*name;
	u64			signature;
};

struct type *type__skip_typedefs(struct type *type);

/* The type behind any typedefs; NULL for void or a cycle. */
static inline struct type *type__plain(struct type *type)
{
	return type && type->kind == TYPE_TYPEDEF ? type__skip_typedefs(type) : type;
}

/* The pointee, element, result or aliased type, with its typedefs. */
struct type *type__target(struct type *type);
/* What @type points to, with its typedefs; NULL for void or if it is no pointer. */
struct type *type__pointee(struct type *type);
struct type *type__pointer_to(struct type *type);
u64 type__size(struct type *type);

static inline bool type__is_aggregate(const struct type *plain)
{
	return plain && (plain->kind == TYPE_STRUCT || plain->kind == TYPE_UNION);
}

/* Of a plain type: members by rising offset, or parameters in order. */
u32 type__members(struct type *plain, const struct type_member **members);
struct type *type__member_type(struct type *plain, const struct type_member *member);
/* The bytes that it covers; 0 for a flexible array or an empty base. */
u64 type__member_size(struct type *plain, const struct type_member *member);
/* An array that ends @plain and may run past it: [], [0] or [1]. */
bool type__member_is_flexible(struct type *plain, const struct type_member *member);

/* As C would write it: "struct rq", "u64", "char*", "int[]".  Never NULL. */
const char *type__name(struct type *type);
/* An aggregate with neither tag nor typedef becomes "typeof(@variable)". */
struct type *type__named_after(struct type *plain, const char *variable);
/* A hash of name and layout, equal across units, files and providers. */
u64 type__signature(struct type *type);
bool type__same(struct type *a, struct type *b);

#endif /* __PERF_TYPEINFO_TYPE_H */
