/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_H
#define __PERF_TYPEINFO_H

#include <stddef.h>
#include <linux/compiler.h>
#include "dtype.h"

struct objfile;
struct objfile_symbol;

/* One source of types for one binary: its DWARF or its BTF. */
struct typeinfo;
/* What a provider needs to look up names as a function sees them. */
struct typeinfo_unit;

/* A frame that holds scalable vectors is laid out as if they had this, their least, size. */
#define TYPEINFO_VECTOR_SIZE	16

/* Stand-ins for a DWARF register number in struct typeinfo_location. */
enum {
	TYPEINFO_REG_CFA	= 254,	/* the stack pointer at entry */
	TYPEINFO_REG_FRAME	= 255,	/* see typeinfo_function.frame_reg */
};

/**
 * struct typeinfo_location - where a variable, or a piece of it, is
 * @start: first address at which this holds
 * @end: the address after the last; equal to @start if it holds for an instant
 * @offset: added to @reg
 * @index_scale: if not 0, (@index_reg & @index_mask) times this is added too
 * @addend: the variable is this much more than what is in memory
 * @piece_offset: of the piece in the variable
 * @piece_size: 0 for the whole variable
 * @depth: of its scope in the function
 * @scope: equal for the variables of one scope, seldom for others, and never 0
 * @in_memory: the sum is the variable's address, not its value
 * @at_entry: @reg means the value that it had at the function's entry
 * @is_scoped: the range is that of its scope, which code may have been moved out of
 */
struct typeinfo_location {
	struct dtype	*type;
	const char	*name;
	u64		start, end;
	s64		offset, addend;
	u64		index_mask;
	s32		index_scale;
	u32		piece_offset, piece_size;
	u16		depth;
	u8		scope;
	u8		reg, index_reg;
	bool		in_memory;
	bool		at_entry;
	bool		is_scoped;
	bool		is_parameter;
};

struct typeinfo_range {
	u64		start, end;
};

/* What a register holds at a function's entry.  @is_first: the start of the first parameter. */
struct typeinfo_argument {
	struct dtype	*type;
	u8		reg;
	bool		is_first;
};

/**
 * struct typeinfo_prototype - how a function is called
 * @type: a DTYPE_FUNCTION, or NULL
 * @located: what the locations of its parameters say; a provider may spare itself
 *	that for a callee that @follows_abi
 * @closure: of a function literal, the struct of what it has captured
 * @follows_abi: parameters are where the calling convention puts them
 * @is_in_unit: it was compiled with its caller, which may know what it leaves alone
 * @no_return: calls to it do not come back
 */
struct typeinfo_prototype {
	struct dtype			*type;
	const struct typeinfo_argument	*located;
	struct dtype			*closure;
	u32				nr_located;
	bool				follows_abi;
	bool				is_in_unit;
	bool				no_return;
};

/**
 * struct typeinfo_function - all that is known of one function
 * @folded: those of other functions that share its code; one may have no type
 * @ranges: its code, a cold part included; the first starts at the entry
 * @frame_reg: what TYPEINFO_REG_FRAME means, a register or TYPEINFO_REG_CFA
 * @locations: of its variables and those of the functions inlined in it
 * @unlocated: the structs that its optimized-out pointer variables point to
 * @returns: the addresses after the calls that the compiler itself made
 *
 * The arrays are malloc()ed; typeinfo_function__exit() frees them.
 */
struct typeinfo_function {
	struct typeinfo_unit		*unit;
	struct typeinfo_prototype	prototype, *folded;
	struct typeinfo_range		*ranges;
	struct typeinfo_location	*locations;
	struct dtype			**unlocated;
	u64				*returns;
	u32				nr_ranges, nr_locations;
	u32				nr_unlocated, nr_returns, nr_folded;
	u8				frame_reg;
};

/* A global, static or TLS variable. */
struct typeinfo_variable {
	struct dtype	*type;
	const char	*name;
	u64		address;
};

/**
 * struct typeinfo_ops - what a provider implements
 * @declare: how the source spells a type
 * @read_type: fill in the public part of @type from type->ref
 * @read_members: set type->members, from typeinfo__alloc(), and nr_members
 * @skip_qualifiers: the handle of the type behind const and the like; 0 for void
 * @name_of: the typedef name of an unnamed aggregate, or the qualified name of
 *	one in a namespace; NULL to go by its tag
 * @scope_of: the namespaces and classes around a type, as in "ns::Outer::"; optional
 * @reshape: apply the quirks of its language to a type that is_class
 * @list: as dtype__list(); optional
 * @declared_at: as dtype__declared_at(); optional
 * @definition: the only definition of a declared struct, or NULL
 * @function: 0, -ENOEXEC for assembly, -ENOENT if @address is not described, -ENOTSUP
 *	if its language is refused
 * @prototype: of the function that @symbol names, as @unit sees it
 * @passing: enum dtype_passing, of a type that is_class, by its own declarations
 * @variable: the one that holds @address, which is in @symbol if that is not NULL
 * @struct_named: a struct of which the file has one definition; @tag must outlive @info
 * @for_each_struct: those that @unit defines; optional
 * @for_each_typedef: at least those that the code at @address has for the aggregate @tag, which
 *	is "" for one with none
 * @for_each_peer: the structs that the code which defines @plain can see; optional
 * @for_worker: a provider of the same types that another thread may use, or NULL; it
 *	must be deleted first
 * @delete: free what the provider added, and the provider itself
 */
struct typeinfo_ops {
	const char *name;
	int (*read_type)(struct typeinfo *info, struct dtype *type);
	int (*read_members)(struct typeinfo *info, struct dtype *type);
	uintptr_t (*skip_qualifiers)(struct typeinfo *info, uintptr_t ref);
	const char *(*name_of)(struct typeinfo *info, struct dtype *type);
	const char *(*scope_of)(struct typeinfo *info, struct dtype *type);
	void (*reshape)(struct typeinfo *info, struct dtype *type);
	u32 (*list)(struct typeinfo *info, struct dtype *type, enum dtype_list which,
		    const struct dtype_member **list);
	const char *(*declared_at)(struct typeinfo *info, struct dtype *type, unsigned int *line);
	struct dtype *(*definition)(struct typeinfo *info, struct dtype *declaration);
	int (*function)(struct typeinfo *info, u64 address, struct typeinfo_function *function);
	bool (*prototype)(struct typeinfo *info, struct typeinfo_unit *unit,
			  const struct objfile_symbol *symbol,
			  struct typeinfo_prototype *prototype);
	u8 (*passing)(struct typeinfo *info, struct dtype *type);
	bool (*variable)(struct typeinfo *info, struct typeinfo_unit *unit,
			 const struct objfile_symbol *symbol, u64 address,
			 struct typeinfo_variable *variable);
	struct dtype *(*struct_named)(struct typeinfo *info, struct typeinfo_unit *unit,
				      const char *tag);
	void (*for_each_struct)(struct typeinfo *info, struct typeinfo_unit *unit,
				void (*visit)(struct dtype *type, void *ctx), void *ctx);
	void (*for_each_typedef)(struct typeinfo *info, u64 address, const char *tag,
				 void (*visit)(struct dtype *type, void *ctx), void *ctx);
	void (*for_each_peer)(struct dtype *plain, void (*visit)(struct dtype *peer, void *ctx),
			      void *ctx);
	struct typeinfo *(*for_worker)(struct typeinfo *info);
	void (*delete)(struct typeinfo *info);
};

#define TYPEINFO_WALK_BITS	9

/* What a walk into a type has found.  The flow asks the same again for each rival place. */
struct typeinfo_walk {
	const struct dtype	*outer, *inner;
	u64			offset;
	bool			result;
};

struct typeinfo {
	const struct typeinfo_ops	*ops;
	struct objfile			*binary;
	/* The provider that this is a worker's copy of; else itself. */
	struct typeinfo			*original;
	struct typeinfo_slot		*slots;
	size_t				nr_types;
	int				slot_bits;
	struct typeinfo_chunk		*chunks;
	/* For each language to use as it likes, in memory from typeinfo__alloc(). */
	void				*language_states[DTYPE_NR_LANGUAGES];
	struct typeinfo_walk		walks[1 << TYPEINFO_WALK_BITS];
};

/* Read on first use.  NULL if it has no types; why is then among its problems. */
struct typeinfo *objfile__typeinfo(struct objfile *binary);
/* NULL if it has no DWARF that is of use. */
struct typeinfo *typeinfo__from_dwarf(struct objfile *binary);
void typeinfo__delete(struct typeinfo *info);
void typeinfo_function__exit(struct typeinfo_function *function);

/* For providers, which embed struct typeinfo. */
int typeinfo__init(struct typeinfo *info, const struct typeinfo_ops *ops, struct objfile *binary);
/* Zeroed memory that lives as long as @info. */
void *typeinfo__alloc(struct typeinfo *info, size_t size);
const char *typeinfo__format(struct typeinfo *info, const char *fmt, ...) __printf(2, 3);
/* A type that the debug info lacks.  A NULL @name is derived as usual. */
struct dtype *typeinfo__make_type(struct typeinfo *info, enum dtype_kind kind, u64 size,
				  const char *name);
/* For a hashmap whose keys are handles or addresses. */
size_t typeinfo__hash_number(long key, void *ctx);
bool typeinfo__equal_numbers(long a, long b, void *ctx);
/* The type with this handle, read on first use; NULL for void or a bad handle. */
struct dtype *typeinfo__type(struct typeinfo *info, uintptr_t ref);

#endif /* __PERF_TYPEINFO_H */
