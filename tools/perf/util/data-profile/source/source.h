/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SOURCE_H
#define __PERF_DATA_PROFILE_SOURCE_H

/*
 * A new layout for a struct, as edits to the user's own source that keep the
 * program's meaning.  All input is plain data, so no binary need be at hand.
 */

#include "../advice/plan.h"

struct source_edits;
struct source_tree;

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
 * @rule: that another plan has to follow, if the refusal comes down to one
 * @declaration: if changed: the new text.  It may hold any byte but NUL.
 * @nr_other_edits: places outside the declaration that must change with it.  If there
 *	are any, @declaration alone does not keep the meaning.
 */
struct source_change {
	enum source_outcome	outcome;
	char			*file;
	unsigned int		line;
	char			*reason;
	struct source_rule	rule;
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
/* A malloc()ed unified diff for "patch -p1", of all that was accepted or of one.  0 or -ENOMEM. */
int source_tree__diff(struct source_tree *tree, char **diff);
int source_change__diff(struct source_change *change, char **diff);

#endif /* __PERF_DATA_PROFILE_SOURCE_H */
