// SPDX-License-Identifier: GPL-2.0
/*
 * Two profiles side by side.  Runs differ in length, so what is compared is a
 * share of all samples, a rate or a mean, never a count.
 */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util/color.h"
#include "../fields/text.h"
#include "diff.h"
#include "snapshot.h"

/* Unless types are named, a type or a field of it needs this percentage, on either side. */
#define MIN_PERCENT	1
/* A change of fewer standard errors is noise.  A table has many cells, so 2 would be too few. */
#define NOISE		3
/* Where the spread of latencies was not saved, it is taken as this multiple of their mean. */
#define USUAL_SPREAD	2
#define NAME_WIDTH	32
#define CELL_SIZE	32

enum column { OFFSET, SAMPLES, SHARE, MISSES, LATENCY, NR_COLUMNS };

static const char * const headings[NR_COLUMNS] = {
	"offset", "samples", "share", "misses/1000", "latency",
};

/* The whole type, or a field.  Each pair is of the old side and the new. */
struct row {
	const char	*name;
	u64		order;
	char		cells[NR_COLUMNS][2][CELL_SIZE];
	bool		is_noise[NR_COLUMNS];
};

struct table {
	const struct snapshot	*sides[2];
	const struct snapshot_type *types[2];
	double			min_percent;
	DECLARE_VECTOR(rows, struct row);
	bool			has_column[NR_COLUMNS];
	int			widths[NR_COLUMNS][2];
	int			name_width;
};

/* The test of two proportions: @old and @new, out of all samples on each side. */
static bool is_rate_noise(const struct table *t, u64 old, u64 new)
{
	double n0 = t->sides[0]->total.samples ?: 1, n1 = t->sides[1]->total.samples ?: 1;
	double pooled = (old + new) / (n0 + n1), change = new / n1 - old / n0;

	return change * change <= NOISE * NOISE * pooled * (1 - pooled) * (1 / n0 + 1 / n1);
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

	return change * change <= NOISE * NOISE * (variance_of_mean(old) + variance_of_mean(new));
}

static void fill_side(struct table *t, struct row *row, int side, const struct data_count *count)
{
	const struct data_count *total = &t->sides[side]->total;

	scnprintf(row->cells[SAMPLES][side], CELL_SIZE, "%" PRIu64, count->samples);
	scnprintf(row->cells[SHARE][side], CELL_SIZE, "%.1f%%", data_count__share(count, total));
	if (count->with_level)
		scnprintf(row->cells[MISSES][side], CELL_SIZE, "%.1f",
			  1000.0 * count->misses / (total->samples ?: 1));
	if (count->with_latency)
		scnprintf(row->cells[LATENCY][side], CELL_SIZE, "%.0f", mean_latency(count));
}

/* @old or @new is NULL if that side has no such thing. */
static struct row *add_row(struct table *t, const char *name, const struct data_count *old,
			   const struct data_count *new)
{
	struct row *row = vector__push(&t->rows);

	if (!row)
		return NULL;

	row->name = name;
	if (old)
		fill_side(t, row, 0, old);
	if (new)
		fill_side(t, row, 1, new);
	if (old && new) {
		row->is_noise[SHARE] = is_rate_noise(t, old->samples, new->samples);
		row->is_noise[MISSES] = old->with_level && new->with_level &&
					is_rate_noise(t, old->misses, new->misses);
		row->is_noise[LATENCY] = old->with_latency && new->with_latency &&
					 is_latency_noise(old, new);
	}
	return row;
}

static bool is_shown(const struct table *t, int side, const struct snapshot_field *field)
{
	return field && (field->count.samples || field->covered) && !field->is_wrapped &&
	       !(field->has_hot_member && field->has_own_member) &&
	       snapshot_field__has_share(field, t->types[side], t->min_percent);
}

static int add_field(struct table *t, const struct snapshot_field *old,
		     const struct snapshot_field *new)
{
	const struct snapshot_field *either = new ?: old;
	struct row *row;

	if (!is_shown(t, 0, old) && !is_shown(t, 1, new))
		return 0;

	row = add_row(t, either->path, old ? &old->count : NULL, new ? &new->count : NULL);
	if (!row)
		return -ENOMEM;

	row->order = 1 + either->offset;
	if (old)
		scnprintf(row->cells[OFFSET][0], CELL_SIZE, "%#" PRIx64, old->offset);
	if (new)
		scnprintf(row->cells[OFFSET][1], CELL_SIZE, "%#" PRIx64, new->offset);
	return 0;
}

static int row_cmp(const void *a, const void *b)
{
	const struct row *x = a, *y = b;

	return compare_numbers(x->order, y->order) ?: strcmp(x->name, y->name);
}

static int fill_table(struct table *t, const struct snapshot_type *old,
		      const struct snapshot_type *new)
{
	int err = add_row(t, "(all)", old ? &old->count : NULL, new ? &new->count : NULL) ?
		  0 : -ENOMEM;

	for (size_t i = 0; new && i < new->fields.nr && !err; i++)
		err = add_field(t, new->fields.at[i].pair, &new->fields.at[i]);
	for (size_t i = 0; old && i < old->fields.nr && !err; i++)
		err = old->fields.at[i].pair ? 0 : add_field(t, &old->fields.at[i], NULL);

	vector__sort(&t->rows, row_cmp);
	return err;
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

static void print_title(const struct table *t, const struct snapshot_type *old,
			const struct snapshot_type *new)
{
	u32 line_size = t->sides[1]->line_size;

	color_fprintf(stdout, PERF_COLOR_BOLD, "%s", (new ?: old)->short_name);
	if (!old || !new)
		printf(": has samples only in the %s profile\n", old ? "old" : "new");
	else if (t->rows.nr == 1)
		printf(": %" PRIu64 " -> %" PRIu64 " bytes\n", old->size, new->size);
	else
		printf(": %" PRIu64 " -> %" PRIu64 " bytes, hot fields in %" PRIu64 " -> %" PRIu64
		       " lines\n", old->size, new->size, snapshot_type__hot_lines(old, line_size),
		       snapshot_type__hot_lines(new, line_size));

	printf("  %-*s", t->name_width, "field");
	for (int i = 0; i < NR_COLUMNS; i++) {
		if (t->has_column[i])
			printf("  %*s", column_width(t, i), headings[i]);
	}
	printf("\n");
}

static void print_party(const struct snapshot_party *party, const char *within)
{
	if (within && party->what[0] && !strcmp(party->type, within))
		printf("%s", party->what);
	else
		printf("%s%s%s", party->type, party->what[0] ? "." : "", party->what);
}

void snapshot_verdict__print(const struct snapshot_verdict *verdict, const char *within)
{
	printf("%s%s sharing: ", verdict->is_candidate ? "candidate for " : "", verdict->kind);
	print_party(&verdict->written, within);
	if (!strcmp(verdict->kind, "true") &&
	    snapshot_party__equal(&verdict->written, &verdict->disturbed))
		return;

	printf(" disturbs ");
	print_party(&verdict->disturbed, within ?: verdict->written.type);
}

static bool is_verdict_noise(const struct table *t, int side,
			     const struct snapshot_verdict *verdict)
{
	u64 other = verdict->pair ? verdict->pair->samples : 0;

	return side ? is_rate_noise(t, other, verdict->samples) :
		      is_rate_noise(t, verdict->samples, other);
}

/* A side that has only candidates cannot show that a verdict came or went. */
static void print_verdicts(const struct table *t, int side, const struct snapshot_type *type)
{
	static const char * const labels[2][2] = { { "in old", "went" }, { "in new", "came" } };

	vector__for_each(&t->sides[side]->verdicts, verdict) {
		const struct snapshot_verdict *pair = verdict->pair;
		bool is_sure = t->sides[!side]->knows_sharing == t->sides[side]->knows_sharing;

		if (!snapshot_verdict__is_about(verdict, type) || (pair && !side))
			continue;

		printf("  %s: ", pair ? "stays" : labels[side][is_sure]);
		snapshot_verdict__print(verdict, type->name);
		if (!verdict->is_candidate)
			printf(", %.1f%%", verdict->share);
		if (pair && pair->cost && verdict->cost)
			printf(", at %.1f times the old cost", verdict->cost / pair->cost);
		if (verdict->samples && (pair ? pair->samples : is_sure) &&
		    is_verdict_noise(t, side, verdict))
			printf(" ~");
		printf("\n");
	}
}

/* A type on both sides, or on one. */
struct couple {
	const struct snapshot_type	*old, *new;
	double				share;
};

static int print_couple(const struct snapshot *old, const struct snapshot *new,
			const struct couple *c, double min_percent)
{
	struct table t = {
		.sides		= { old, new },
		.types		= { c->old, c->new },
		.min_percent	= min_percent,
		.name_width	= strlen("field"),
	};
	int err = fill_table(&t, c->old, c->new);

	if (!err) {
		measure(&t);
		print_title(&t, c->old, c->new);
		vector__for_each(&t.rows, row)
			print_row(&t, row);
		print_verdicts(&t, 0, c->new ?: c->old);
		print_verdicts(&t, 1, c->new ?: c->old);
		printf("\n");
	}
	free(t.rows.at);
	return err;
}

/* Its percentage of the samples or of the latency, whichever is more. */
static double weight_of(const struct snapshot_type *type, const struct snapshot *side)
{
	return type ? fmax(data_count__share(&type->count, &side->total),
			   data_count__heat(&type->count, &side->total)) : 0;
}

static int couple_cmp(const void *a, const void *b)
{
	const struct couple *x = a, *y = b;

	return compare_numbers(y->share, x->share) ?:
	       strcmp((x->new ?: x->old)->name, (y->new ?: y->old)->name);
}

static bool has_verdict(const struct snapshot *side, const struct snapshot_type *type)
{
	vector__for_each(&side->verdicts, verdict) {
		if (!verdict->is_candidate && snapshot_verdict__is_about(verdict, type))
			return true;
	}
	return false;
}

static void print_heading(const char *label, const struct snapshot *side)
{
	char *path = data_text__printable(side->path);

	printf("# %s: %s, %" PRIu64 " samples of %s", label, path ?: "?", side->total.samples,
	       side->event);
	if (side->total.with_latency)
		printf(", mean latency %.1f", mean_latency(&side->total));
	printf("\n");
	free(path);
}

int data_diff__print(const struct data_diff *diff, const struct snapshot *old,
		     const struct snapshot *new)
{
	DECLARE_VECTOR(couples, struct couple) = {};
	int err = vector__reserve(&couples, old->types.nr + new->types.nr);

	if (err)
		return err;

	vector__for_each(&new->types, type)
		couples.at[couples.nr++] = (struct couple){ .old = type->pair, .new = type };
	vector__for_each(&old->types, type) {
		if (!type->pair)
			couples.at[couples.nr++] = (struct couple){ .old = type };
	}
	vector__for_each(&couples, c)
		c->share = fmax(weight_of(c->old, old), weight_of(c->new, new));
	vector__sort(&couples, couple_cmp);

	print_heading("old", old);
	print_heading("new", new);
	printf("# Shares and misses are of all samples.  ~: the change is within noise.\n\n");

	vector__for_each(&couples, c) {
		const struct snapshot_type *type = c->new ?: c->old;

		if (diff->nr_names ? data_diff__names(diff, type) :
		    c->share >= MIN_PERCENT || has_verdict(old, type) || has_verdict(new, type))
			err = err ?: print_couple(old, new, c, diff->nr_names ? 0 : MIN_PERCENT);
	}

	if (!diff->nr_names && !couples.nr)
		printf("No sample has a data type; perf annotate --type-stat says why.\n");
	else if (!diff->nr_names)
		printf("# Types and fields under %d%% are left out.  --data-type=TYPE shows all of one.\n",
		       MIN_PERCENT);
	free(couples.at);
	return err;
}
