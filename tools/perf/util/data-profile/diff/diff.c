// SPDX-License-Identifier: GPL-2.0
/* perf diff --data-type: from two files to the events that they have in common. */
#include <stdlib.h>
#include <string.h>

#include "util/cut-short.h"
#include "util/debug.h"
#include "util/path.h"
#include "../fields/names.h"
#include "../views/json/json.h"
#include "../views/json/json-in.h"
#include "diff.h"
#include "snapshot.h"

/* @has_name: by the index of a named type, whether any event has it on that side */
struct side {
	const char	*path;
	char		*json;
	bool		has_name[DATA_DIFF_MAX_NAMES];
};

static int load(const struct data_diff *diff, struct side *side, const char *time)
{
	double version;

	/* What has been read of a pipe cannot be read again, so only a file may be either. */
	if (!is_regular_file(side->path) || json_in__load(side->path, &side->json)) {
		int err = data_diff__profile(diff, side->path, time, &side->json);

		if (err)
			return err;
	}

	version = json_in__number(side->json, "version");
	if (version < 1 || !json_in__get(side->json, "types"))
		pr_err("%s is JSON, but not that of --type-json.\n", side->path);
	else if (version > DATA_JSON_VERSION)
		pr_err("%s has version %g of --type-json, and this perf reads up to %d.\n",
		       side->path, version, DATA_JSON_VERSION);
	else if (!json_in__first(json_in__get(side->json, "events")))
		pr_err("%s has no samples that pass the filters.\n", side->path);
	else
		return 0;
	return -EINVAL;
}

/* The index in @side of the event that is like @event, or -1. */
static int find_event(const struct side *side, const char *event)
{
	char *wanted = json_in__string(event, "name");
	int index = 0, found = -1;

	json_in__for_each(other, side->json, "events") {
		char *name = json_in__string(other, "name");

		if (found < 0 && name && wanted && !strcmp(name, wanted))
			found = index;
		index++;
		free(name);
	}
	free(wanted);
	return found;
}

static void note_names(const struct data_diff *diff, struct side *side,
		       const struct snapshot *snapshot)
{
	for (int i = 0; i < diff->nr_names; i++) {
		vector__for_each(&snapshot->types, type)
			side->has_name[i] |= snapshot_type__is_named(type, diff->names[i]);
	}
}

/* Returns how many things got worse, if there is a threshold. */
static int compare_event(const struct data_diff *diff, double threshold, struct side *sides,
			 int old_event, int new_event)
{
	struct snapshot old = { .path = sides[0].path }, new = { .path = sides[1].path };
	int ret = snapshot__read(&old, sides[0].json, old_event) ?:
		  snapshot__read(&new, sides[1].json, new_event);

	if (!ret) {
		note_names(diff, &sides[0], &old);
		note_names(diff, &sides[1], &new);
		snapshot__pair(&old, &new);
		ret = data_diff__print(diff, &old, &new);
	}
	if (ret)
		pr_err("Not enough memory to compare the profiles.\n");
	else if (diff->threshold)
		ret = data_diff__check(diff, threshold, &old, &new);

	snapshot__exit(&old);
	snapshot__exit(&new);
	return ret;
}

static bool has_one_event(const struct side *side)
{
	return !json_in__next(json_in__first(json_in__get(side->json, "events")));
}

static int compare_events(const struct data_diff *diff, double threshold, struct side *sides)
{
	int index = 0, nr_pairs = 0, worse = 0;

	json_in__for_each(event, sides[0].json, "events") {
		int other = find_event(&sides[1], event), ret = 0;

		/* "cycles" on one machine may be "cycles:u" on another.  The heading names both. */
		if (has_one_event(&sides[0]) && has_one_event(&sides[1]))
			other = 0;

		if (other >= 0)
			ret = compare_event(diff, threshold, sides, index, other);
		if (ret < 0)
			return ret;

		nr_pairs += other >= 0;
		worse += ret;
		index++;
	}

	if (nr_pairs)
		return worse;
	pr_err("%s and %s have no event in common.\n", sides[0].path, sides[1].path);
	return -EINVAL;
}

/* A gate needs a named type on both sides: one that is renamed must not pass unseen. */
static int count_missing(const struct data_diff *diff, const struct side *sides)
{
	int nr = 0;

	for (int i = 0; i < diff->nr_names; i++) {
		bool in_old = sides[0].has_name[i], in_new = sides[1].has_name[i];

		if (diff->threshold ? in_old && in_new : in_old || in_new)
			continue;

		fprintf(diff->threshold ? stdout : stderr,
			"%sNo type named '%s' has samples in %s.\n",
			diff->threshold ? "FAIL: " : "", diff->names[i],
			in_old ? sides[1].path : in_new ? sides[0].path : "either file");
		nr++;
	}
	return nr;
}

int data_diff__parse_name(const struct option *opt, const char *list, int unset)
{
	struct data_diff *diff = opt->value;

	diff->enabled = !unset;
	while (list) {
		if (diff->nr_names == DATA_DIFF_MAX_NAMES) {
			pr_err("At most %d types can be named.\n", DATA_DIFF_MAX_NAMES);
			return -1;
		}
		diff->names[diff->nr_names] = type_name__next(&list);
		if (!diff->names[diff->nr_names++])
			return -1;
	}
	return 0;
}

static int parse_threshold(const char *text, double *threshold)
{
	char *end;

	*threshold = strtod(text, &end);
	if (end != text && !strcmp(end + (*end == '%'), "") && *threshold >= 0 && *threshold <= 100)
		return 0;

	pr_err("--type-threshold takes a percentage from 0 to 100, not '%s'.\n", text);
	return -EINVAL;
}

int data_diff__run(const struct data_diff *diff, int argc, const char **argv)
{
	struct side sides[2] = {
		{ .path = argc > 1 ? argv[0] : "perf.data.old" },
		{ .path = argc ? argv[argc - 1] : "perf.data" },
	};
	char *spans, *new_span;
	double threshold = 0;
	int ret;

	if (argc > 2) {
		pr_err("--data-type compares two files.  To name a type, write --data-type=TYPE.\n");
		return -EINVAL;
	}
	if (diff->threshold && parse_threshold(diff->threshold, &threshold))
		return -EINVAL;

	new_span = strdup(diff->time ?: "");
	if (!new_span)
		return -ENOMEM;
	spans = strsep(&new_span, ":");

	ret = load(diff, &sides[0], spans) ?: load(diff, &sides[1], new_span ?: spans) ?:
	      compare_events(diff, threshold, sides);
	if (ret >= 0)
		ret += count_missing(diff, sides);
	if (!ret && diff->threshold && !cut_short__happened())
		printf("PASS: nothing got worse from %g%% on.\n", threshold);

	for (int i = 0; i < diff->nr_names; i++)
		free(diff->names[i]);
	free(spans);
	free(sides[0].json);
	free(sides[1].json);
	return ret < 0 ? ret : ret || cut_short__happened();
}
