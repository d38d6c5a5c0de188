// SPDX-License-Identifier: GPL-2.0
/*
 * Two profiles side by side.  Runs differ in length, so what is compared is a
 * share of all samples, a rate or a mean, never a count.
 */
#include <inttypes.h>
#include <math.h>

#include "util/color.h"
#include "../../fields/text.h"
#include "diff.h"

/* Where the spread of latencies was not saved, it is taken as this multiple of their mean. */
#define USUAL_SPREAD	2
#define NAME_WIDTH	32
#define CELL_SIZE	32

enum column { OFFSET, SAMPLES, SHARE, MISSES, LATENCY, NR_COLUMNS };

static const char * const headings[NR_COLUMNS] = {
	"offset", "samples", "share", "misses/1000", "latency",
};

/* The whole type, or a field. */
struct row {
	const char	*name;
	char		cells[NR_COLUMNS][DIFF_NR_SIDES][CELL_SIZE];
	bool		is_noise[NR_COLUMNS];
};

struct table {
	const struct diff_side	*sides;
	DECLARE_VECTOR(rows, struct row);
	bool			has_column[NR_COLUMNS];
	int			widths[NR_COLUMNS][DIFF_NR_SIDES];
	int			name_width;
};

/* The test of two proportions: @old and @new, out of all samples on each side. */
static bool is_rate_noise(const struct diff_side *sides, double old, double new)
{
	double n0 = sides[DIFF_OLD].sampler->count.samples ?: 1;
	double n1 = sides[DIFF_NEW].sampler->count.samples ?: 1, pooled = (old + new) / (n0 + n1);

	return fabs(new / n1 - old / n0) <=
	       DIFF_NOISE * sqrt(pooled * (1 - pooled) * (1 / n0 + 1 / n1));
}

static double mean_latency(const struct data_count *count)
{
	return (double)count->latency / count->with_latency;
}

static double variance_of_mean(const struct data_count *count)
{
	double mean = mean_latency(count), n = count->with_latency;

	if (!count->latency_squares || n < 2)
		return USUAL_SPREAD * USUAL_SPREAD * mean * mean / n;
	return fmax(count->latency_squares / n - mean * mean, 0) / (n - 1);
}

/* Welch's test. */
static bool is_latency_noise(const struct data_count *old, const struct data_count *new)
{
	double change = mean_latency(new) - mean_latency(old);

	return fabs(change) <= DIFF_NOISE * sqrt(variance_of_mean(old) + variance_of_mean(new));
}

static void fill_side(struct row *row, int side, const struct data_count *count,
		      const struct data_count *total)
{
	scnprintf(row->cells[SAMPLES][side], CELL_SIZE, "%" PRIu64, count->samples);
	scnprintf(row->cells[SHARE][side], CELL_SIZE, "%.1f%%", data_count__share(count, total));
	if (count->with_level)
		scnprintf(row->cells[MISSES][side], CELL_SIZE, "%.1f",
			  1000.0 * count->misses / (total->samples ?: 1));
	if (count->with_latency)
		scnprintf(row->cells[LATENCY][side], CELL_SIZE, "%.0f", mean_latency(count));
}

/* The first row is the whole type, which has no offset. */
static int add_row(struct table *t, const char *name, const struct diff_place *on)
{
	const struct data_count *old = &on[DIFF_OLD].count, *new = &on[DIFF_NEW].count;
	struct row *row = vector__push(&t->rows);

	if (!row)
		return -ENOMEM;

	row->name = name;
	for_each_diff_side(side) {
		if (on[side].exists)
			fill_side(row, side, &on[side].count, &t->sides[side].sampler->count);
		if (on[side].exists && t->rows.nr > 1)
			scnprintf(row->cells[OFFSET][side], CELL_SIZE, "%#" PRIx64,
				  on[side].offset);
	}
	if (on[DIFF_OLD].exists && on[DIFF_NEW].exists) {
		row->is_noise[SHARE] = is_rate_noise(t->sides, old->samples, new->samples);
		row->is_noise[MISSES] = old->with_level && new->with_level &&
					is_rate_noise(t->sides, old->misses, new->misses);
		row->is_noise[LATENCY] = old->with_latency && new->with_latency &&
					 is_latency_noise(old, new);
	}
	return 0;
}

/* The width of "OLD -> NEW" and its mark. */
static int column_width(const struct table *t, enum column column)
{
	return t->widths[column][0] + strlen(" -> ") + t->widths[column][1] +
	       (column >= SHARE ? strlen(" ~") : 0);
}

static void measure(struct table *t)
{
	vector__for_each(&t->rows, row) {
		t->name_width = max(t->name_width, min(data_text__width(row->name), NAME_WIDTH));

		for (int i = 0; i < 2 * NR_COLUMNS; i++) {
			int width = strlen(row->cells[i / 2][i % 2]);

			t->has_column[i / 2] |= width;
			t->widths[i / 2][i % 2] = max(t->widths[i / 2][i % 2], width ?: 1);
		}
	}
	for (int i = 0; i < NR_COLUMNS; i++)
		t->widths[i][0] += max((int)strlen(headings[i]) - column_width(t, i), 0);
}

static void print_row(const struct table *t, const struct row *row)
{
	char name[DATA_TEXT_FIT_SIZE(NAME_WIDTH)];
	int pad = t->name_width - data_text__fit(name, row->name, NAME_WIDTH);

	printf("  %s", name);
	for (int i = 0; i < NR_COLUMNS; i++) {
		const char *old = row->cells[i][0], *new = row->cells[i][1];

		if (!t->has_column[i])
			continue;

		pad += 2;
		if (!*old && !*new) {
			pad += column_width(t, i);
			continue;
		}

		printf("%*s -> %*s", pad + t->widths[i][0], *old ? old : "-", t->widths[i][1],
		       *new ? new : "-");
		printf(row->is_noise[i] ? " ~" : "");
		pad = i >= SHARE && !row->is_noise[i] ? strlen(" ~") : 0;
	}
	printf("\n");
}

static void print_title(const struct table *t, const struct diff_type *type)
{
	const struct selected_type *old = type->on[DIFF_OLD], *new = type->on[DIFF_NEW];
	u32 line_size = evidence__machine(t->sides[DIFF_NEW].evidence)->line_size;

	color_fprintf(stdout, PERF_COLOR_BOLD, "%s", diff_type__either(type)->name);
	if (!old || !new)
		printf(": has samples only in the %s profile", old ? "old" : "new");
	else
		printf(": %" PRIu64 " -> %" PRIu64 " bytes", dtype__size(old->type),
		       dtype__size(new->type));
	if (old && new && t->rows.nr > 1)
		printf(", hot fields in %" PRIu64 " -> %" PRIu64 " lines",
		       diff_type__hot_lines(type, DIFF_OLD, line_size),
		       diff_type__hot_lines(type, DIFF_NEW, line_size));

	printf("\n  %-*s", t->name_width, "field");
	for (int i = 0; i < NR_COLUMNS; i++) {
		if (t->has_column[i])
			printf("  %*s", column_width(t, i), headings[i]);
	}
	printf("\n");
}

static void print_party(const struct sharing_side *side, const char *within)
{
	char path[FIELD_NAME_MAX];
	const char *what = sharing_side__path(side, path, sizeof(path)) ? path : side->variable;

	if (within && what && !strcmp(dtype__name(side->type), within))
		data_text__print("%s", what);
	else
		data_text__print("%s%s%s", data_text__type_name(side->type), what ? "." : "",
				 what ?: "");
}

void diff__print_verdict(const struct sharing_verdict *verdict, const char *within)
{
	printf("%s%s sharing: ", verdict->fight->is_guess ? "candidate for " : "",
	       evidence__sharing_name(verdict->kind));
	print_party(&verdict->written, within);
	if (verdict->kind == SHARING_TRUE && verdict->written.offset == verdict->disturbed.offset)
		return;

	printf(" disturbs ");
	print_party(&verdict->disturbed, within ?: dtype__name(verdict->written.type));
}

/* A side that has only candidates cannot show that a verdict came or went. */
static void print_verdicts(const struct comparison *diff, int side, const struct diff_type *type)
{
	static const char * const labels[2][2] = { { "in old", "went" }, { "in new", "came" } };
	const struct diff_side *own = &diff->sides[side], *other = &diff->sides[!side];
	bool is_sure = !own->sharing.lacks == !other->sharing.lacks;

	diff_side__for_each_verdict(own, verdict) {
		const struct sharing_verdict *pair = comparison__pair(diff, side, verdict);
		u64 samples[DIFF_NR_SIDES];

		if (!diff_type__has_verdict(type, own, verdict) || (pair && side == DIFF_OLD))
			continue;

		printf("  %s: ", pair ? "stays" : labels[side][is_sure]);
		diff__print_verdict(verdict, dtype__name(diff_type__either(type)->type));
		if (!verdict->fight->is_guess && (!pair || !pair->fight->is_guess)) {
			samples[side] = verdict->samples;
			samples[!side] = pair ? pair->samples : 0;
			printf(", %.1f%%", verdict->share);
			if (pair)
				printf(", at %.1f times the old cost",
				       diff_side__rate(own, verdict->fight->cost) /
				       diff_side__rate(other, pair->fight->cost));
			if (is_sure && is_rate_noise(diff->sides, samples[0], samples[1]))
				printf(" ~");
		}
		printf("\n");
	}
}

static int print_type(const struct comparison *diff, const struct diff_type *type)
{
	struct table t = { .sides = diff->sides, .name_width = strlen("field") };
	struct diff_place whole[DIFF_NR_SIDES];
	int err;

	for_each_diff_side(side)
		whole[side] = (struct diff_place){ !!type->on[side], .count = type->count[side] };
	err = add_row(&t, "(all)", whole);
	vector__for_each(&type->fields, field) {
		if (diff_type__has_share(type, field, diff->names ? 0 : DIFF_MIN_PERCENT, 1))
			err = err ?: add_row(&t, field->path, field->on);
	}
	if (!err) {
		measure(&t);
		print_title(&t, type);
		vector__for_each(&t.rows, row)
			print_row(&t, row);
		for_each_diff_side(side)
			print_verdicts(diff, side, type);
		printf("\n");
	}
	free(t.rows.at);
	return err;
}

static void print_heading(const char *label, const struct diff_side *side)
{
	const char *filters = evidence__machine(side->evidence)->filters, *before = "of";
	const struct data_count *total = &side->sampler->count;
	const struct evidence_event *event;

	data_text__print("# %s: %s, %" PRIu64 " samples", label, side->path, total->samples);
	evidence__for_each(side->evidence, EVIDENCE_EVENTS, event) {
		if (event->sampler == side->sampler) {
			data_text__print(" %s %s", before, event->name);
			before = "and";
		}
	}
	if (filters)
		data_text__print(" with %s", filters);
	if (total->with_latency)
		printf(", mean latency %.1f", mean_latency(total));
	printf("\n");
}

int comparison__print(const struct comparison *diff)
{
	int err = 0;

	print_heading("old", &diff->sides[DIFF_OLD]);
	print_heading("new", &diff->sides[DIFF_NEW]);
	printf("# Shares and misses are of all samples.  ~: the change is within noise.\n\n");

	vector__for_each(&diff->types, type)
		err = err ?: diff_type__is_wanted(type, diff) ? print_type(diff, type) : 0;

	if (!diff->names && !diff->types.nr)
		printf("No sample has a data type; perf annotate --type-stat says why.\n");
	else if (!diff->names)
		printf("# Types and fields under %g%% are left out.  --data-type=TYPE shows all of one.\n",
		       diff->min_percent);
	return err;
}
