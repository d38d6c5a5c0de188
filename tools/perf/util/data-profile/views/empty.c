// SPDX-License-Identifier: GPL-2.0
/* No table is empty without its cause. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "util/data.h"
#include "util/data-profile.h"
#include "util/debug.h"
#include "util/evlist.h"
#include "util/session.h"
#include "util/strbuf.h"
#include "../select.h"
#include "../text.h"
#include "empty.h"

#define MAX_SUGGESTIONS		3
#define SUGGESTION_WIDTH	90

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

/* Those whose name holds @part, hottest first.  Returns how many. */
static int suggest(struct strbuf *sb, struct data_type **types, const char *part, const char *title)
{
	char name[DATA_TEXT_FIT_SIZE(SUGGESTION_WIDTH)];
	int nr = 0;

	for (; *types && nr < MAX_SUGGESTIONS; types++) {
		if (!strcasestr((*types)->adt.self.type_name, part))
			continue;

		data_text__fit(name, (*types)->adt.self.type_name, SUGGESTION_WIDTH);
		strbuf_addf(sb, "%s  %s\n", nr++ ? "" : title, name);
	}
	return nr;
}

bool data_empty__no_such_type(struct data_profile *profile, const char *name)
{
	struct data_selection all = {};
	struct data_type **types = data_selection__types(&all, profile, NULL);
	struct strbuf sb = STRBUF_INIT;
	bool found = !types;

	for (struct data_type **dt = types; !found && *dt; dt++)
		found = data_selection__matches(name, (*dt)->adt.self.type_name);

	if (!found) {
		if (!suggest(&sb, types, name, "These have a similar name:\n") &&
		    !suggest(&sb, types, "", "The hottest types are:\n"))
			strbuf_addstr(&sb, "Nor has any other: perf annotate --type-stat says why.\n");
		ui__error("No type named '%s' has samples.\n%s", name, sb.buf);
	}
	strbuf_release(&sb);
	free(types);
	return !found;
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
