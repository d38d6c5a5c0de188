// SPDX-License-Identifier: GPL-2.0
/* --type-threshold: what makes a new build worse than the old. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../fields/names.h"
#include "diff.h"
#include "snapshot.h"

/* A field is hot with this percentage of its type's samples or latency, and this many samples. */
#define HOT_PERCENT	5
#define HOT_SAMPLES	5
/* Contention that was there before counts as new only if its cost has grown so many times. */
#define GROWTH		2

bool snapshot_type__is_named(const struct snapshot_type *type, const char *wanted)
{
	return type_name__matches(wanted, type->name) ||
	       type_name__matches(wanted, type->short_name);
}

bool data_diff__names(const struct data_diff *diff, const struct snapshot_type *type)
{
	for (int i = 0; i < diff->nr_names; i++) {
		if (snapshot_type__is_named(type, diff->names[i]))
			return true;
	}
	return false;
}

static bool names_side(const struct data_diff *diff, const struct snapshot *snapshot,
		       const struct snapshot_verdict *verdict)
{
	vector__for_each(&snapshot->types, type) {
		if (snapshot_verdict__is_about(verdict, type) && data_diff__names(diff, type))
			return true;
	}
	return false;
}

bool snapshot_field__has_share(const struct snapshot_field *field, const struct snapshot_type *type,
			       double percent)
{
	return 100.0 * (field->count.samples + field->covered) >= percent * type->count.samples ||
	       100.0 * field->count.latency > percent * type->count.latency;
}

static bool is_hot(const struct snapshot_field *field, const struct snapshot_type *type)
{
	return !field->has_hot_member && field->count.samples + field->covered >= HOT_SAMPLES &&
	       snapshot_field__has_share(field, type, HOT_PERCENT);
}

static int u64_cmp(const void *a, const void *b)
{
	return compare_numbers(*(const u64 *)a, *(const u64 *)b);
}

/*
 * A field that is hot on one side counts on both, so that noise around the limit
 * cannot change the outcome: only a move, or a new field, can.
 */
u64 snapshot_type__hot_lines(const struct snapshot_type *type, u32 line_size)
{
	DECLARE_VECTOR(lines, u64) = {};
	u64 nr = 0;

	vector__for_each(&type->fields, field) {
		/* Which elements of a long array are hot is not known. */
		u64 size = field->size && field->size <= line_size ? field->size : 1;

		if ((!is_hot(field, type) && !(field->pair && is_hot(field->pair, type->pair))) ||
		    vector__reserve(&lines, lines.nr + 2))
			continue;

		lines.at[lines.nr++] = field->offset / line_size;
		lines.at[lines.nr++] = (field->offset + size - 1) / line_size;
	}

	vector__sort(&lines, u64_cmp);
	for (size_t i = 0; i < lines.nr; i++)
		nr += !i || lines.at[i] != lines.at[i - 1];
	free(lines.at);
	return nr;
}

static bool is_avoidable(const struct snapshot_verdict *verdict)
{
	return strcmp(verdict->kind, "true");
}

/* Parting fields that fight takes more lines, and is the point. */
static bool has_parted_fields(const struct snapshot *old, const struct snapshot_type *type)
{
	vector__for_each(&old->verdicts, verdict) {
		if (!verdict->pair && is_avoidable(verdict) &&
		    snapshot_verdict__is_about(verdict, type))
			return true;
	}
	return false;
}

static bool has_spread(const struct snapshot *old, const struct snapshot_type *type, u32 line_size)
{
	u64 before = snapshot_type__hot_lines(type->pair, line_size);
	u64 after = snapshot_type__hot_lines(type, line_size);

	if (after <= before || has_parted_fields(old, type))
		return false;

	printf("FAIL: the hot fields of %s have spread from %" PRIu64 " to %" PRIu64 " lines.\n",
	       type->short_name, before, after);
	return true;
}

static double cost_of_writing(const struct snapshot *side, const struct snapshot_party *writer)
{
	double cost = 0;

	vector__for_each(&side->verdicts, verdict) {
		if (is_avoidable(verdict) && snapshot_party__equal(&verdict->written, writer))
			cost += verdict->cost;
	}
	return cost;
}

/*
 * A write's cost is divided among the fields that it disturbs.  When one of them
 * moves away the others get more of it, though nothing has become slower.
 */
static bool is_new(const struct snapshot *old, const struct snapshot *new,
		   const struct snapshot_verdict *verdict, double threshold)
{
	const struct snapshot_verdict *before = verdict->pair;

	if (verdict->is_candidate || !is_avoidable(verdict) || verdict->share < threshold)
		return false;
	return !before || (!before->is_candidate && before->share < threshold &&
			   GROWTH * before->cost < verdict->cost &&
			   cost_of_writing(old, &verdict->written) <
			   cost_of_writing(new, &verdict->written));
}

int data_diff__check(const struct data_diff *diff, double threshold, const struct snapshot *old,
		     const struct snapshot *new)
{
	int nr = 0;

	vector__for_each(&new->verdicts, verdict) {
		if (!is_new(old, new, verdict, threshold) ||
		    (diff->nr_names && !names_side(diff, new, verdict)))
			continue;

		printf("FAIL: new ");
		snapshot_verdict__print(verdict, NULL);
		printf(", %.1f%%.\n", verdict->share);
		nr++;
	}
	if (!new->knows_sharing)
		printf("Not checked: false sharing, which %s does not record.\n", new->path);

	vector__for_each(&new->types, type) {
		if (type->pair &&
		    (diff->nr_names ? data_diff__names(diff, type) :
				      data_count__share(&type->count, &new->total) >= threshold))
			nr += has_spread(old, type, new->line_size);
	}
	return nr;
}
