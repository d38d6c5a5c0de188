/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SOURCE_H
#define __PERF_DATA_PROFILE_SOURCE_H

/*
 * A new layout for a struct, as edits to the user's own source that keep the
 * program's meaning.  All input is plain data, so no binary need be at hand.
 */

#include <stdbool.h>
#include <stdio.h>
#include <linux/types.h>

struct source_edits;
struct source_tree;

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

enum source_outcome {
	SOURCE_CHANGED,
	SOURCE_PLAN_REFUSED,	/* another plan may do */
	SOURCE_REFUSED,		/* no plan will: a packed struct, a system header */
	SOURCE_NOT_AT_HAND,	/* no source was found, or it is not the source of this build */
};

/**
 * struct source_change - what a plan comes to
 * @file: where the declaration is or, if refused, the obstacle, at @line; may be NULL and 0
 * @reason: unless changed: a clause such as "it is packed"
 * @declaration: if changed: the new text.  It may hold any byte but NUL.
 * @nr_other_edits: places outside the declaration that must change with it.  If there
 *	are any, @declaration alone does not keep the meaning.
 */
struct source_change {
	enum source_outcome	outcome;
	char			*file;
	unsigned int		line;
	char			*reason;
	char			*declaration;
	u32			nr_other_edits;
	struct source_edits	*edits;
};

/* The files that were read so far.  The arguments are --prefix and --prefix-strip, or NULL. */
struct source_tree *source_tree__new(const char *prefix, const char *prefix_strip);
/* After all its changes. */
void source_tree__delete(struct source_tree *tree);

/* Fill in @change; no file is written.  Returns 0, also for a refusal, or -ENOMEM. */
int source_tree__try(struct source_tree *tree, const struct source_struct *type,
		     const struct source_plan *plan, struct source_change *change);
void source_change__exit(struct source_change *change);

/*
 * Make @change a part of the tree's patch.  It becomes a refusal if it edits a
 * file outside the current folder, or the same text as an earlier change.
 * Returns 0 or -ENOMEM.
 */
int source_tree__accept(struct source_tree *tree, struct source_change *change);
/* One unified diff of all that was accepted, for "patch -p1".  Returns 0 or -ENOMEM. */
int source_tree__write_patch(struct source_tree *tree, FILE *out);

#endif /* __PERF_DATA_PROFILE_SOURCE_H */
