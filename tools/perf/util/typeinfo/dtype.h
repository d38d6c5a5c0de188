/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_DTYPE_H
#define __PERF_TYPEINFO_DTYPE_H

#include <stdbool.h>
#include <stdint.h>
#include <linux/types.h>

struct dtype;
struct typeinfo;

/* Structs, arrays and typedefs may nest this deep.  It also ends cycles. */
#define DTYPE_MAX_DEPTH	1024

/* NULL stands for void.  Providers drop const, volatile and the like. */
enum dtype_kind {
	DTYPE_INTEGER,	/* also an enum */
	DTYPE_FLOAT,	/* also a short vector */
	DTYPE_POINTER,	/* also a reference */
	DTYPE_ARRAY,
	DTYPE_STRUCT,	/* also a class */
	DTYPE_UNION,	/* also an enum with variants */
	DTYPE_FUNCTION,
	DTYPE_TYPEDEF,
};

enum dtype_language {
	DTYPE_LANG_C,	/* also all of BTF */
#define LANGUAGE(ID, name) DTYPE_LANG_##ID,
#include "language-table.h"
#undef LANGUAGE
	DTYPE_LANG_OTHER,
	DTYPE_NR_LANGUAGES,
};

/**
 * struct dtype_member - a member of a struct or union, or a function's parameter
 * @name: NULL if it is anonymous or a base class
 * @ref: the provider's handle of its type; use dtype__member_type()
 * @type: cached by that
 * @offset: in bytes; for a bitfield, of the byte that holds its first bit
 * @alignment: what an attribute asks for, or 0.  Some compilers state it always.
 *	From BTF it is inferred, once dtype__alignment() was asked of the struct.
 * @bit_size: 0 unless it is a bitfield
 * @first_bit: of a bitfield, in that byte
 * @is_base: a C++ base class
 * @is_virtual: a virtual one, at its place in a complete object
 * @is_result: one of a function's results, in a language that lists them as parameters
 * @is_variant: one of the variants of an enum that has data
 * @is_wrapped: all that its struct holds, so that its name adds nothing to a path
 * @is_default: a template argument that the source may leave out
 */
struct dtype_member {
	const char	*name;
	uintptr_t	ref;
	struct dtype	*type;
	u64		offset;
	u32		alignment;
	u16		bit_size;
	u8		first_bit;
	bool		is_base:1;
	bool		is_virtual:1;
	bool		is_result:1;
	bool		is_variant:1;
	bool		is_wrapped:1;
	bool		is_default:1;
};

/* What else a class lists, each in the form of members. */
enum dtype_list {
	DTYPE_ARGUMENTS,	/* of its template; a value has no type */
	DTYPE_BASES,		/* in the order of their declarations */
	DTYPE_VIRTUAL_METHODS,	/* the offset is the slot's number, or DTYPE_NO_SLOT */
	DTYPE_INLINE_SCOPES,	/* the inline namespaces of its unit, by qualified name */
};

#define DTYPE_NO_SLOT	UINT64_MAX

typedef struct dtype *(*dtype_finder_t)(struct dtype *pointer);

/**
 * struct dtype - a type, converted only as far as somebody has asked
 * @info: the provider, which owns it
 * @ref: the provider's handle
 * @target_ref: its handle of the pointee, element, result or aliased type
 * @tag: the name in the source without "struct ", or NULL
 * @size: in bytes; 0 for a flexible array and a declaration
 * @stated_alignment: like a member's @alignment; use dtype__alignment()
 * @language: enum dtype_language, of the unit that describes it
 * @convention: of a function, see passing.h
 * @is_pair: a scalar that is aligned as its halves are, such as a complex number
 * @omits_alignment: its debug format cannot state one
 * @is_declaration: a struct that was not defined here
 * @is_class: an aggregate of another language than C, which may not be passed as C would
 * @is_by_reference: a class that is said to be passed by reference
 * @has_methods: set with its members, unless it is said to be passed by value
 * @is_variadic: a function with more parameters than its members
 * @is_opaque: a stand-in for the type of a symbol of which only the size is known
 * @is_keyword_class: it was declared with "class"
 * @is_lambda: the closure of a C++ lambda; set with its members
 * @has_virtual_bases: set with its members
 * @has_variants: an enum whose variants have data
 * @has_niche: one of those variants has no tag of its own; set with its members
 *
 * Providers fill in the members above.  A language's quirks (lang/quirk.h) set these:
 *
 * @is_synthetic: no programmer laid it out, as with a vtable
 * @is_to_elements: a pointer to the first of an array
 * @is_sealed: a library's type whose members mean little to its users
 * @is_dynamic: it has a vtable
 * @payload: of a library's node, the name of the member that is the user's element
 * @original: the type of which it is a changed copy, and whose name and signature it has
 * @find_target: gives a pointer its @target, and may set @target_offset
 * @subject: for @find_target
 * @target_offset: how far into its target a pointer points
 *
 * The rest is cached by the accessors below.  @described is the members before any quirk.
 * Each compile unit has its own copy of a type: compare with dtype__same().
 */
struct dtype {
	struct typeinfo		*info;
	uintptr_t		ref;
	uintptr_t		target_ref;
	const char		*tag;
	u64			size;
	u32			stated_alignment;
	u8			kind;
	u8			language;
	u8			convention;
	bool			is_pair:1;
	bool			omits_alignment:1;
	bool			is_enum:1;
	bool			is_declaration:1;
	bool			is_class:1;
	bool			is_by_reference:1;
	bool			has_methods:1;
	bool			is_variadic:1;
	bool			is_opaque:1;
	bool			is_keyword_class:1;
	bool			is_lambda:1;
	bool			has_virtual_bases:1;
	bool			has_variants:1;
	bool			has_niche:1;

	bool			is_synthetic:1;
	bool			is_sealed:1;
	bool			is_to_elements:1;
	const char		*payload;
	struct dtype		*original;
	dtype_finder_t		find_target;
	struct dtype		*subject;
	u32			target_offset;
	bool			is_dynamic:1;

	bool			is_read:1;
	bool			has_members:1;
	bool			has_target:1;
	bool			is_unnamed:1;
	u8			packing, passing;
	u32			alignment;
	u32			nr_members, nr_described;
	struct dtype_member	*members, *described;
	struct dtype		*target;
	struct dtype		*behind_typedefs;
	struct dtype		*pointer;
	struct dtype		*named_after;
	const char		*typedef_name;
	const char		*name, *short_name;
	u64			signature;
};

struct dtype *dtype__resolve(struct dtype *type);

/*
 * The type behind any typedefs; NULL for void or a cycle.  Of a class that is only
 * declared, it is the definition in another unit: compilers describe a class once.
 */
static inline struct dtype *dtype__plain(struct dtype *type)
{
	if (type && type->kind == DTYPE_TYPEDEF && type->behind_typedefs && !type->original)
		type = type->behind_typedefs;
	if (type && (type->kind == DTYPE_TYPEDEF || (type->is_declaration && type->is_class)))
		return dtype__resolve(type);
	return type;
}

/* The pointee, element, result or aliased type, with its typedefs. */
struct dtype *dtype__target(struct dtype *type);
/* What @type points to, with its typedefs; NULL for void or if it is no pointer. */
struct dtype *dtype__pointee(struct dtype *type);
struct dtype *dtype__pointer_to(struct dtype *type);

static inline u64 dtype__size(struct dtype *type)
{
	type = dtype__plain(type);
	return type ? type->size : 0;
}

/* Like dtype__target() and dtype__plain(), but with no quirk and no search for a definition. */
struct dtype *dtype__described_target(struct dtype *type);
struct dtype *dtype__described_plain(struct dtype *type);
/* Set @plain->described, and what a provider sets with it. */
void dtype__read_members(struct dtype *plain);

static inline bool dtype__is_aggregate(const struct dtype *plain)
{
	return plain && (plain->kind == DTYPE_STRUCT || plain->kind == DTYPE_UNION);
}

/* Of a plain type: members by rising offset, or parameters in order. */
u32 dtype__members(struct dtype *plain, const struct dtype_member **members);
struct dtype *dtype__member_type(struct dtype *plain, const struct dtype_member *member);
/*
 * The bytes that it covers; 0 for a flexible array or an empty base.  One whose
 * type nothing defines reaches to the next.
 */
u64 dtype__member_size(struct dtype *plain, const struct dtype_member *member);
/* An array that ends @plain and may run past it: [], [0] or [1]. */
bool dtype__member_is_flexible(struct dtype *plain, const struct dtype_member *member);

/* Read anew at each call, into memory that lives as long as the type. */
u32 dtype__list(struct dtype *plain, enum dtype_list which, const struct dtype_member **list);
/* The template argument with this index; NULL if it is a value or is not described. */
struct dtype *dtype__argument(struct dtype *plain, u32 index);

/* A power of two; 1 if nothing is known. */
u32 dtype__alignment(struct dtype *type);
/* As the compiler placed it: with its own attribute, and the packing of @plain. */
u32 dtype__member_alignment(struct dtype *plain, const struct dtype_member *member);
/* The N of "#pragma pack(N)": 1 if @plain is packed, 0 if its layout shows no packing. */
u32 dtype__packing(struct dtype *plain);

/* The source file that defines @type, and *@line in it; NULL if that is not recorded. */
const char *dtype__declared_at(struct dtype *type, unsigned int *line);

/* As C would write it: "struct rq", "u64", "char*", "int[]".  Never NULL. */
const char *dtype__name(struct dtype *type);
/* The same without "struct ", "union " or "enum ". */
const char *dtype__qualified_name(struct dtype *type);
/* As a programmer of its language would: "class db::Arena", "std::string", "Vec<u8>". */
const char *dtype__short_name(struct dtype *type);
/* An aggregate with neither tag nor typedef becomes "typeof(@variable)". */
struct dtype *dtype__named_after(struct dtype *plain, const char *variable);
/* A hash of name and layout, equal across units, files and providers. */
u64 dtype__signature(struct dtype *type);
bool dtype__same(struct dtype *a, struct dtype *b);

#endif /* __PERF_TYPEINFO_DTYPE_H */
