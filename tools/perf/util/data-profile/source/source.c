// SPDX-License-Identifier: GPL-2.0
/* Try a plan on the source, and gather the changes into one patch. */
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "lang/languages.h"

static const struct source_language * const languages[] = {
	&source_c,	/* lang/c/c.c */
	&source_cxx,	/* lang/c/c.c */
	&source_rust,	/* lang/rust.c */
	&source_go,	/* lang/go.c */
};

struct source_tree {
	struct source_files	files;
	struct source_edits	patch;
};

struct source_tree *source_tree__new(const char *prefix, const char *prefix_strip)
{
	struct source_tree *tree = zalloc(sizeof(*tree));

	if (tree && source_files__init(&tree->files, prefix, prefix_strip))
		zfree(&tree);
	return tree;
}

void source_tree__delete(struct source_tree *tree)
{
	if (!tree)
		return;

	source_edits__exit(&tree->patch);
	source_files__exit(&tree->files);
	free(tree);
}

static void finish(struct rewrite *rw)
{
	const char *start = rw->head->text, *end = token__end(rw->tail - 1);
	struct source_change *change = rw->change;
	const struct source_edit *overlap;

	/* Two changes to one declaration, such as those of a template's instances, overlap here. */
	rewrite__replace(rw, rw->keyword->text, rw->keyword->text + 1, "%c", *rw->keyword->text);
	overlap = source_edits__find_overlap(&rw->edits);
	if (overlap) {
		struct token at = { .text = overlap->start };

		at.line = source_file__line(overlap->file, at.text);
		rewrite__refuse(rw, &at, "two of the edits that it takes overlap here");
		return;
	}

	vector__for_each(&rw->edits, edit)
		change->nr_other_edits += !source_edit__is_within(edit, rw->file, start, end);
	change->declaration = rewrite__check(rw, source_edits__apply(&rw->edits, rw->file, start,
								     end));
	change->file = rewrite__format(rw, "%s", rw->file->name);
	change->line = rw->keyword->line;
	change->edits = rewrite__check(rw, malloc(sizeof(*change->edits)));
	if (change->edits) {
		*change->edits = rw->edits;
		rw->edits = (struct source_edits) {};
	}
}

static void mend(struct rewrite *rw)
{
	rw->language->mend(rw);
}

int source_tree__try(struct source_tree *tree, const struct source_struct *type,
		     const struct source_plan *plan, struct source_change *change)
{
	static void (* const steps[])(struct rewrite *rw) = {
		rewrite__locate, rewrite__arrange, mend, rewrite__heed_comments, rewrite__move,
		finish,
	};
	struct rewrite rw = {
		.type = type, .plan = plan, .change = change, .sources = &tree->files,
	};

	*change = (struct source_change) {};
	for (size_t i = 0; i < ARRAY_SIZE(languages); i++) {
		if (type->language && !strcmp(type->language, languages[i]->name))
			rw.language = languages[i];
	}
	if (!rw.language)
		rewrite__stop(&rw, SOURCE_NOT_AT_HAND, NULL, "perf cannot read its language");

	for (size_t i = 0; i < ARRAY_SIZE(steps) && !rewrite__has_stopped(&rw); i++)
		steps[i](&rw);

	source_edits__exit(&rw.edits);
	free(rw.program.at);
	free(rw.files.at);
	free(rw.users.at);
	free(rw.items.at);
	free(rw.fields.at);
	free(rw.positions);
	free(rw.gaps);
	free(rw.pieces.at);
	free(rw.order.at);
	free(rw.names.at);
	free(rw.values.at);
	free(rw.rivals.at);
	free(rw.macros.at);
	if (rw.is_short_of_memory)
		source_change__exit(change);
	return rw.is_short_of_memory ? -ENOMEM : 0;
}

static int refuse(struct source_change *change, const struct source_edit *edit, const char *reason)
{
	const struct source_file *file = edit->file;
	u32 line = source_file__line(file, edit->start);

	source_change__exit(change);
	change->outcome = SOURCE_REFUSED;
	change->file = strdup(file->name);
	change->reason = strdup(reason);
	change->line = line;
	return change->file && change->reason ? 0 : -ENOMEM;
}

static bool edits__overlap(const struct source_edit *a, const struct source_edit *b)
{
	return a->file == b->file && a->start < b->end && b->start < a->end;
}

int source_tree__accept(struct source_tree *tree, struct source_change *change)
{
	int err = 0;

	if (change->outcome != SOURCE_CHANGED)
		return 0;

	vector__for_each(change->edits, edit) {
		if (!source_file__is_below_top(edit->file))
			return refuse(change, edit,
				      "this file is not below the current folder, where the patch applies");
		vector__for_each(&tree->patch, earlier) {
			if (edits__overlap(edit, earlier))
				return refuse(change, edit,
					      "the patch already changes this text, for another struct");
		}
	}

	vector__for_each(change->edits, edit)
		err = err ?: source_edits__add(&tree->patch, edit->file, edit->start, edit->end,
					       strdup(edit->text));
	return err;
}

int source_tree__diff(struct source_tree *tree, char **diff)
{
	return source_edits__diff(&tree->patch, diff);
}

int source_change__diff(struct source_change *change, char **diff)
{
	return source_edits__diff(change->edits, diff);
}
