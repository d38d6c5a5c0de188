// SPDX-License-Identifier: GPL-2.0
/* No table is empty without its cause. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <linux/ctype.h>

#include "util/data.h"
#include "util/data-profile.h"
#include "util/debug.h"
#include "util/evlist.h"
#include "util/levenshtein.h"
#include "util/session.h"
#include "util/strbuf.h"
#include "../select.h"
#include "../fields/text.h"
#include "empty.h"

#define MAX_SUGGESTIONS		3
#define SUGGESTION_WIDTH	90
#define MAX_EDITS		2

void data_empty__no_samples(struct perf_session *session, const char *function)
{
	u32 seen = evlist__stats(session->evlist)->nr_events[PERF_RECORD_SAMPLE];

	if (!seen)
		ui__error("The %s data has no samples!\n", session->data->path);
	else if (function)
		ui__error("Of %u samples, none is in a function '%s' and passes the other filters.\nTo name a type, write --data-type=%s.\n",
			  seen, function, function);
	else
		ui__error("Of %u samples, none passes the filters on files, symbols, threads, CPUs and time.\n",
			  seen);
}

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
static bool suggest(struct strbuf *sb, struct data_type **types, const char *wanted, int least,
		    int most, const char *title)
{
	char name[DATA_TEXT_FIT_SIZE(SUGGESTION_WIDTH)];
	int nr = 0;

	for (int far = least; far <= most; far++) {
		for (struct data_type **dt = types; *dt && nr < MAX_SUGGESTIONS; dt++) {
			if (distance(wanted, (*dt)->adt.self.type_name) != far)
				continue;

			data_text__fit(name, (*dt)->adt.self.type_name, SUGGESTION_WIDTH);
			strbuf_addf(sb, "%s  %s\n", nr++ ? "" : title, name);
		}
	}
	return nr;
}

void data_empty__no_such_type(struct data_profile *profile, const char *name)
{
	struct data_selection all = {};
	struct data_type **types = data_selection__types(&all, profile, NULL);
	struct strbuf sb = STRBUF_INIT;

	if (types && !suggest(&sb, types, name, 0, MAX_EDITS + 1, "These have a similar name:\n") &&
	    !suggest(&sb, types, name, MAX_EDITS + 2, MAX_EDITS + 2, "The hottest types are:\n"))
		strbuf_addstr(&sb, "Nor has any other: perf annotate --type-stat says why.\n");
	ui__error("No type named '%s' has samples.\n%s", name, sb.buf);
	strbuf_release(&sb);
	free(types);
}

void data_empty__no_types(struct data_profile *profile, float min_percent)
{
	u64 samples[DATA_ACCESS_NR_RESULTS] = {}, total = 0;
	struct data_site *site;
	int most = 0;

	list_for_each_entry(site, &profile->sites, node) {
		for (int i = 0; i < site->nr_counts; i++)
			samples[site->access.result] += site->counts[i].samples;
	}
	for (int i = 0; i < DATA_ACCESS_NR_RESULTS; i++) {
		total += samples[i];
		most = samples[i] > samples[most] ? i : most;
	}

	if (min_percent && (samples[DATA_ACCESS_TYPED] || !total))
		ui__warning("Nothing reaches --percent-limit, which is %g%%.\n", min_percent);
	else if (!total)
		ui__warning("No sample has a data type; --type-stat says why.\n");
	else
		ui__warning("No sample has a data type.  %" PRIu64 " of %" PRIu64 ": %s.\n",
			    samples[most], total,
			    data_result__meaning(most) ?: "saving registers, or the stack's canary");
}
