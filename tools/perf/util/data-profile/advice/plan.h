/* SPDX-License-Identifier: GPL-2.0 */
/* A struct and its new layout as plain data, from which source/ makes a patch. */
#ifndef __PERF_DATA_PROFILE_ADVICE_PLAN_H
#define __PERF_DATA_PROFILE_ADVICE_PLAN_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

/**
 * struct source_member - a member, as the binary has it
 * @name: NULL if it is anonymous
 * @line: of its declaration, or 0
 * @is_implicit: no member declaration stands for it: a base class, the vtable pointer
 * @is_aggregate: an array, struct or union
 * @owns_memory: destroying it frees memory
 * @has_destructor: making or destroying it may do more than get and free memory
 */
struct source_member {
	const char	*name;
	unsigned int	line;
	bool		is_implicit;
	bool		is_aggregate;
	bool		owns_memory;
	bool		has_destructor;
};

/**
 * struct source_struct - a struct, as the binary has it
 * @name: with its scopes and template arguments, and no keyword: "db::Table<int>", "main.Pool"
 * @language: "C", "C++", "Rust" or "Go"
 * @file: that declares it, at @line; NULL if the debug information does not say
 * @build_dir: what a relative @file starts from, or NULL
 * @md5: of @file, as 32 hexadecimal digits, or NULL
 * @program_files: the source files of its binary
 * @members: by rising offset; a plan names them by their index here
 */
struct source_struct {
	const char			*name;
	const char			*language;
	const char			*file;
	unsigned int			line;
	const char			*build_dir;
	const char			*md5;
	const char * const		*program_files;
	size_t				nr_program_files;
	const struct source_member	*members;
	u32				nr_members;
};

/**
 * struct source_step - the next member of the new layout
 * @align: the alignment that it is given, or 0
 * @pad_before: bytes of padding that come before it; @pad_after likewise
 * @end: the offset at which it ends in the new layout, before that padding
 */
struct source_step {
	u32	member;
	u32	align;
	u32	pad_before, pad_after;
	u64	end;
};

/**
 * struct source_plan - the layout that is wanted
 * @steps: one for each member, first to last
 * @align: the alignment that the struct itself is given, or 0
 * @is_never_allocated: all objects that were seen are static or automatic.  Without
 *	this, alignment is refused unless the language's allocator honours it.
 */
struct source_plan {
	const struct source_step	*steps;
	u32				align;
	bool				is_never_allocated;
};

/**
 * struct source_rule - what a plan has broken, about the members @first and @last
 * @kind: they keep their order; or no member passes them, or any between them
 */
struct source_rule {
	enum { SOURCE_NO_RULE, SOURCE_KEEP_ORDER, SOURCE_KEEP_PLACE }	kind;
	u32								first, last;
};

#endif /* __PERF_DATA_PROFILE_ADVICE_PLAN_H */
