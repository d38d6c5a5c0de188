// SPDX-License-Identifier: GPL-2.0
/* Hold the advice against the source. */
#include <linux/kernel.h>

#include "../advice/advice.h"
#include "choose.h"
#include "source.h"

/* "src/conn.h:12: it is packed" */
static int explain(const struct source_change *change, char **text)
{
	char line[16] = "";

	free(*text);
	if (change->line)
		scnprintf(line, sizeof(line), ":%u", change->line);
	if (asprintf(text, "%s%s%s%s", change->file ?: "", change->file ? line : "",
		     change->file ? ": " : "", change->reason) >= 0)
		return 0;
	*text = NULL;
	return -ENOMEM;
}

static int take(struct source_tree *tree, struct advice *advice, u32 index,
		struct source_change *change)
{
	struct advice_patch *patch = &advice->patch;
	struct advice_plan best = advice->plans[0];

	advice->plans[0] = advice->plans[index];
	advice->plans[index] = best;
	patch->passed_over = patch->refusal;
	patch->refusal = NULL;
	patch->declaration = change->declaration;
	patch->nr_other_edits = change->nr_other_edits;
	change->declaration = NULL;

	return source_tree__accept(tree, change) ?:
	       change->outcome == SOURCE_CHANGED ? source_change__diff(change, &patch->diff) :
						   explain(change, &patch->refusal);
}

/* After a refusal, advice looks for the best plans that do not break the same rule. */
static int choose(struct source_tree *tree, struct advice *advice)
{
	enum source_outcome outcome = SOURCE_PLAN_REFUSED;
	int err = 0;

	for (u32 i = 0; i < advice->nr_plans && outcome == SOURCE_PLAN_REFUSED && err >= 0;
	     i = err ? 0 : i + 1) {
		struct source_change change;

		err = source_tree__try(tree, &advice->source, &advice->plans[i].source, &change);
		outcome = change.outcome;
		if (!err && outcome == SOURCE_CHANGED) {
			err = take(tree, advice, i, &change);
		} else if (!err) {
			/* What is said is about the first plan, which views show. */
			if (!i || outcome != SOURCE_PLAN_REFUSED)
				err = explain(&change, &advice->patch.refusal);
			err = err ?: advice__obey(advice, &change.rule);
		}
		source_change__exit(&change);
	}
	advice->patch.is_refused = outcome == SOURCE_PLAN_REFUSED || outcome == SOURCE_REFUSED;
	return min(err, 0);
}

int source__choose_plans(struct advice_report *report, const char *prefix, const char *prefix_strip)
{
	struct source_tree *tree = source_tree__new(prefix, prefix_strip);
	int err = tree ? 0 : -ENOMEM;

	vector__for_each(report, advice) {
		if (!err && (*advice)->nr_plans)
			err = choose(tree, *advice);
	}
	err = err ?: source_tree__diff(tree, &report->diff);
	advice_report__sort(report);
	source_tree__delete(tree);
	return err;
}
