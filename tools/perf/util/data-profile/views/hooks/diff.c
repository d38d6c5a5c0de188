// SPDX-License-Identifier: GPL-2.0
/* perf diff --data-type: from two files to the comparisons, and to the gate's exit status. */
#include <math.h>

#include "util/cut-short.h"
#include "util/debug.h"
#include "../../evidence/builder.h"
#include "../../fields/names.h"
#include "../text/diff.h"
#include "diff.h"

int data_diff__parse_name(const struct option *opt, const char *list, int unset)
{
	struct data_diff *diff = opt->value;
	char *before = diff->names;

	diff->enabled = !unset;
	if (!list)
		return 0;
	if (asprintf(&diff->names, "%s%s%s", before ?: "", before ? "," : "", list) < 0)
		return -1;

	free(before);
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

/* A saved file cannot be filtered, but it may have been saved with the same options. */
static int read_side(struct data_inputs *inputs, const char *path, const char *time,
		     struct evidence *evidence)
{
	const char *filters;
	int err;

	inputs->time = time && *time ? time : NULL;
	data_inputs__describe_filters(inputs);
	err = data_inputs__read(inputs, path, evidence);
	if (err)
		return err;

	evidence__sort(evidence);
	filters = evidence__machine(evidence)->filters;
	if (inputs->filters[0] && strcmp(inputs->filters, filters ?: ""))
		pr_err("The filter %s cannot be applied to %s, which was not saved with it.\n",
		       inputs->filters, path);
	else if (!evidence__leading_sampler(evidence))
		pr_err("%s has no samples that pass the filters.\n", path);
	else
		return 0;
	return -EINVAL;
}

/* The first name that @diff has no type for, to be freed. */
static char *find_missing(const struct comparison *diff)
{
	const char *list = diff->names;
	char *name;

	while ((name = type_name__next(&list))) {
		size_t i = 0;

		while (i < diff->types.nr && !diff_type__is_named(&diff->types.at[i], diff, name))
			i++;
		if (i == diff->types.nr)
			break;
		free(name);
	}
	return name;
}

/* The sampler that says most about costs is the one that is judged, unless @threshold is < 0. */
static int compare(struct comparison diff, double threshold)
{
	const struct diff_side *new = &diff.sides[DIFF_NEW];
	struct gate gate = { .diff = &diff, .threshold = threshold };
	int ret = comparison__init(&diff) ?: comparison__print(&diff);
	char *missing = NULL;

	if (!ret && new->sampler == evidence__leading_sampler(new->evidence)) {
		if (threshold >= 0)
			ret = gate__judge(&gate);
		else
			missing = find_missing(&diff);
		if (threshold >= 0 && ret >= 0)
			gate__print(&gate);
	}
	if (ret < 0)
		pr_err("Not enough memory for the two profiles.\n");
	if (missing) {
		fprintf(stderr, "No type named '%s' has samples in either file.\n", missing);
		ret = 1;
	}
	free(missing);
	gate__exit(&gate);
	comparison__exit(&diff);
	return ret;
}

static int compare_all(struct comparison *diff, double threshold)
{
	struct diff_side *old = &diff->sides[DIFF_OLD], *new = &diff->sides[DIFF_NEW];
	const struct evidence_sampler *leading = evidence__leading_sampler(new->evidence);
	int err = 0;

	evidence__for_each(new->evidence, EVIDENCE_SAMPLERS, new->sampler) {
		old->sampler = diff__find_sampler(old->evidence, new->sampler);
		if (!err && new->sampler != leading && old->sampler)
			err = compare(*diff, threshold);
	}

	/* Unlike ones are shown too.  The heading names both, and the gate cannot tell. */
	new->sampler = leading;
	old->sampler = diff__find_sampler(old->evidence, leading) ?:
		       evidence__leading_sampler(old->evidence);
	return err ?: compare(*diff, threshold);
}

int data_diff__run(struct data_diff *options, int argc, const char **argv)
{
	struct evidence *old = evidence__new(), *new = evidence__new();
	struct comparison diff = {
		.names		 = options->names,
		.sides[DIFF_OLD] = { .path = argc > 1 ? argv[0] : "perf.data.old", old },
		.sides[DIFF_NEW] = { .path = argc ? argv[argc - 1] : "perf.data", new },
	};
	char *new_span = strdup(options->inputs.time ?: ""), *old_span = strsep(&new_span, ":");
	double threshold = -1;
	int ret = old && new && old_span ? 0 : -ENOMEM;

	if (argc > 2) {
		pr_err("--data-type compares two files.  To name a type, write --data-type=TYPE.\n");
		ret = -EINVAL;
	}
	if (options->threshold)
		ret = ret ?: parse_threshold(options->threshold, &threshold);

	diff.min_percent = threshold < 0 ? DIFF_MIN_PERCENT : fmin(threshold, DIFF_MIN_PERCENT);
	options->inputs.needs = EVIDENCE_SHARING | (diff.names ? EVIDENCE_TYPEDEFS : 0);
	ret = ret ?: read_side(&options->inputs, diff.sides[DIFF_OLD].path, old_span, old) ?:
	      read_side(&options->inputs, diff.sides[DIFF_NEW].path, new_span ?: old_span, new) ?:
	      compare_all(&diff, cut_short__happened() ? -1 : threshold);

	ret = ret ?: cut_short__happened();
	if (options->threshold && (ret < 0 || cut_short__happened())) {
		printf("CANNOT TELL: the two profiles could not be %s.\n",
		       ret < 0 ? "compared" : "read to their ends");
		ret = GATE_CANNOT_TELL;
	}

	evidence__delete(old);
	evidence__delete(new);
	free(options->names);
	free(old_span);
	return ret;
}
