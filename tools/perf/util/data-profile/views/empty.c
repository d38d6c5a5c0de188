// SPDX-License-Identifier: GPL-2.0
/* No table is empty without its cause. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <linux/ctype.h>

#include "util/debug.h"
#include "util/levenshtein.h"
#include "util/strbuf.h"
#include "../evidence/select.h"
#include "../fields/text.h"
#include "empty.h"

#define MAX_SUGGESTIONS		3
#define SUGGESTION_WIDTH	90
#define MAX_EDITS		2

/* "Arena" of "class db::Arena<int>", in lower case. */
static void find_stem(char *stem, size_t size, const char *name)
{
	const char *end = name + strcspn(name, "<"), *start = end;

	while (start > name && !strchr(" :.", start[-1]))
		start--;
	scnprintf(stem, size, "%.*s", (int)(end - start), start);
	for (; *stem; stem++)
		*stem = tolower(*stem);
}

/* Of the names in themselves, without scope and arguments; else of a part of @name. */
static int distance(const char *wanted, const char *name)
{
	char a[SUGGESTION_WIDTH], b[SUGGESTION_WIDTH];
	int edits;

	find_stem(a, sizeof(a), wanted);
	find_stem(b, sizeof(b), name);
	edits = levenshtein(a, b, 1, 1, 1, 1);
	if (edits <= MAX_EDITS && 2 * edits < (int)strlen(a))
		return edits;
	return strcasestr(name, wanted) ? MAX_EDITS + 1 : MAX_EDITS + 2;
}

/* Those from @least to @most far from @wanted, nearest and then hottest first. */
static bool suggest(struct strbuf *sb, const struct selected_types *types, const char *wanted,
		    int least, int most, const char *title)
{
	char name[DATA_TEXT_FIT_SIZE(SUGGESTION_WIDTH)];
	int nr = 0;

	for (int far = least; far <= most; far++) {
		vector__for_each(types, type) {
			if (nr == MAX_SUGGESTIONS || distance(wanted, type->name) != far)
				continue;

			data_text__fit(name, type->name, SUGGESTION_WIDTH);
			strbuf_addf(sb, "%s  %s\n", nr++ ? "" : title, name);
		}
	}
	return nr;
}

void data_empty__no_such_type(const struct evidence *evidence, const char *name)
{
	struct data_selection all = {};
	struct selected_types types;
	struct strbuf sb = STRBUF_INIT;

	if (!evidence__select(evidence, &all, NULL, &types) &&
	    !suggest(&sb, &types, name, 0, MAX_EDITS + 1, "These have a similar name:\n") &&
	    !suggest(&sb, &types, name, MAX_EDITS + 2, MAX_EDITS + 2, "The hottest types are:\n"))
		strbuf_addstr(&sb, "Nor has any other: perf annotate --type-stat says why.\n");
	ui__error("No type named '%s' has samples.\n%s", name, sb.buf);
	strbuf_release(&sb);
	selected_types__exit(&types);
}

void data_empty__no_types(const struct evidence *evidence, float min_percent)
{
	u64 samples[DATA_ACCESS_NR_RESULTS] = {}, total = 0;
	const struct evidence_count *row;
	int most = 0;

	evidence__for_each(evidence, EVIDENCE_COUNTS, row)
		samples[row->site->access.result] += row->count.samples;
	for (int i = 0; i < DATA_ACCESS_NR_RESULTS; i++) {
		total += samples[i];
		most = samples[i] > samples[most] ? i : most;
	}

	if (min_percent && samples[DATA_ACCESS_TYPED])
		ui__warning("Nothing reaches --percent-limit, which is %g%%.\n", min_percent);
	else if (total)
		ui__warning("No sample has a data type.  %" PRIu64 " of %" PRIu64 ": %s.\n",
			    samples[most], total,
			    data_result__meaning(most) ?: "saving registers, or the stack's canary");
}
