// SPDX-License-Identifier: GPL-2.0
/* Who did what to which field of a contended line, and whose fault each wait was. */
#include "../profile.h"
#include "line.h"

/* A line with more fields than this holds bytes of a buffer; the rest are left out. */
#define MAX_FIELDS	128

void line__exit(struct line *line)
{
	free(line->fields.at);
	free(line->uses.at);
	free(line->accesses.at);
	free(line->charges.at);
}

/* The field @skip bytes into what @touch touched. */
static void find_field(struct line_field *field, const struct line *line, const struct touch *touch,
		       const struct object_ref *ref, u32 skip)
{
	const struct data_access *access = &touch->site->access;
	struct object_part *part = &field->part;
	s64 byte = touch->address % line->size + skip;

	*field = (struct line_field){ .byte = byte, .first_touch = touch };
	if (ref->type && ref->offset == OFFSET_UNKNOWN)
		object_part__find(part, access->type, access->offset + skip);
	else if (ref->type)
		object_part__find(part, ref->type, ref->offset + skip);

	field->start = byte - part->lead;
	field->end = part->size ? field->start + (s64)part->size :
				  byte + (access->width > skip ? access->width - skip : 1);
	field->lowest = byte - part->offset;
	field->highest = field->lowest;
	if (ref->offset == OFFSET_UNKNOWN && part->array_end) {
		field->lowest = byte - (part->array_end - 1);
		field->highest = byte - part->array_start;
	}

	field->variable = ref->variable;
	if (ref->type && !dtype__is_aggregate(dtype__plain(ref->type)))
		field->variable = ref->variable ?: access->variable;
}

static bool is_same_field(const struct line_field *a, const struct line_field *b)
{
	return a->start == b->start && a->end == b->end && a->lowest <= b->highest &&
	       b->lowest <= a->highest &&
	       (a->part.type == b->part.type ||
		(a->part.type && b->part.type && dtype__same(a->part.type, b->part.type)));
}

/* Its index, or a negative errno. */
static int findnew_field(struct line *line, const struct line_field *new)
{
	struct line_field *field;

	vector__for_each(&line->fields, known) {
		if (is_same_field(known, new)) {
			known->lowest = max(known->lowest, new->lowest);
			known->highest = min(known->highest, new->highest);
			return known - line->fields.at;
		}
	}

	if (line->fields.nr == MAX_FIELDS)
		return -E2BIG;
	field = vector__push(&line->fields);
	if (!field)
		return -ENOMEM;
	*field = *new;
	return line->fields.nr - 1;
}

static bool is_same_access(const struct touch *a, const struct touch *b)
{
	return a->address == b->address && a->site == b->site && a->space == b->space &&
	       a->is_write == b->is_write && a->ref.offset == b->ref.offset;
}

/* The index of the first of its entries, which there may be none of; or a negative errno. */
static int findnew_access(struct line *line, const struct touch *touch)
{
	const struct data_access *answer = &touch->site->access;
	u32 place = touch->address % line->size, first = line->accesses.nr;
	u32 width = min_t(u32, answer->width ?: 1, line->size - place);
	struct object_ref ref = touch->ref;
	struct line_field field;

	vector__for_each(&line->accesses, known) {
		if (is_same_access(known->touch, touch))
			return known - line->accesses.at;
	}

	objects__look_back(touch->space, touch->address, touch->time, answer, &ref);
	for (u32 skip = 0; skip < width; skip = field.end - place) {
		struct line_access *access;
		int index;

		/* Past the first field, a wide access may meet padding or leave the object. */
		find_field(&field, line, touch, &ref, skip);
		if (skip && !field.part.size) {
			field.end = field.byte + 1;
			continue;
		}

		index = findnew_field(line, &field);
		if (index == -E2BIG)
			break;
		access = index < 0 ? NULL : vector__push(&line->accesses);
		if (!access)
			return -ENOMEM;
		*access = (struct line_access){ .touch = touch, .field = index };
	}
	if (first < line->accesses.nr)
		line->accesses.at[first].nr_fields = line->accesses.nr - first;
	return first;
}

static struct line_use *findnew_use(struct line *line, const struct touch *touch, u32 field)
{
	struct line_use *use;

	vector__for_each(&line->uses, known) {
		if (known->field == field && known->by->cpu == touch->cpu &&
		    known->by->tid == touch->tid)
			return known;
	}

	use = vector__push(&line->uses);
	if (use)
		*use = (struct line_use){ .by = touch, .field = field };
	return use;
}

int line__summarize(struct line *line, const struct episode *episode)
{
	line->fields.nr = 0;
	line->uses.nr = 0;
	line->accesses.nr = 0;

	for (const struct touch *touch = episode->at; touch < episode->at + episode->nr; touch++) {
		int first = findnew_access(line, touch);
		u32 nr, lost = touch->latency - min(touch->latency, line->hit_latency);

		if (first < 0)
			return first;

		nr = (size_t)first < line->accesses.nr ? line->accesses.at[first].nr_fields : 0;
		for (u32 i = 0; i < nr; i++) {
			struct line_access *access = &line->accesses.at[first + i];
			struct line_use *use = findnew_use(line, touch, access->field);

			if (!use)
				return -ENOMEM;

			access->nr++;
			access->nr_paid += touch->is_paid;
			line->fields.at[access->field].nr_writes += touch->is_write;
			use->nr[touch->is_write]++;
			use->paid[touch->is_write].samples += (double)touch->is_paid / nr;
			use->paid[touch->is_write].cycles += (double)touch->is_paid * lost / nr;
		}
	}
	return 0;
}

/* Where another CPU's access lies, seen from the field that waited. */
enum distance { SAME_BYTES, SAME_LINE, IMAGINED_LINE, NR_DISTANCES };

static enum distance distance(const struct line *line, u32 a, u32 b)
{
	const struct line_field *fields = line->fields.at;

	if (line_field__overlaps(&fields[a], &fields[b]))
		return SAME_BYTES;
	return line__is_imagined(line, &fields[a], &fields[b]) ? IMAGINED_LINE : SAME_LINE;
}

static void charge(struct line *line, u32 written, u32 disturbed, struct sharing_cost cost,
		   double fraction)
{
	struct sharing_cost *sum = &line->charges.at[written * line->fields.nr + disturbed];

	sum->samples += cost.samples * fraction;
	sum->cycles += cost.cycles * fraction;
}

/*
 * A load waits because another CPU wrote to the line, and a store also because
 * one read it.  Each such access takes an equal part of the blame, but those to
 * the same bytes take at least what they would cost in a line of their own.
 * There, of n accesses that are mixed with x of theirs, n * x / (n + x) wait.
 * So false sharing is charged only with what moving the field would save.
 */
static void blame_use(struct line *line, const struct line_use *victim, bool is_write)
{
	struct sharing_cost paid = victim->paid[is_write], costs[NR_DISTANCES];
	double foreign[NR_DISTANCES] = {}, nr = victim->nr[is_write], own = 0, same = 0, more;

	vector__for_each(&line->uses, use) {
		if (touch__is_foreign(use->by, victim->by))
			foreign[distance(line, use->field, victim->field)] +=
				use->nr[true] + is_write * use->nr[false];
		else
			own += use->nr[is_write];
	}

	if (foreign[SAME_BYTES] && paid.samples) {
		double x = foreign[SAME_BYTES];

		same = max(x / (x + foreign[SAME_LINE]), nr * x / (nr + x) / paid.samples);
		same = min(same, 1.0);
	}
	costs[SAME_BYTES] = (struct sharing_cost){ paid.samples * same, paid.cycles * same };
	costs[SAME_LINE] = (struct sharing_cost){ paid.samples * (1 - same),
						  paid.cycles * (1 - same) };

	/* Nobody has paid for a line that is only imagined, so the same rule must predict it. */
	more = (nr - paid.samples) * foreign[IMAGINED_LINE] / (own + foreign[IMAGINED_LINE]);
	costs[IMAGINED_LINE] = (struct sharing_cost){ more, more * line->transfer };

	vector__for_each(&line->uses, use) {
		enum distance d = distance(line, use->field, victim->field);

		if (!foreign[d] || !touch__is_foreign(use->by, victim->by))
			continue;

		charge(line, use->field, victim->field, costs[d], use->nr[true] / foreign[d]);
		charge(line, victim->field, use->field, costs[d],
		       is_write * use->nr[false] / foreign[d]);
	}
}

int line__blame(struct line *line)
{
	size_t nr = line->fields.nr * line->fields.nr;
	bool predicts = line->size > line->real_size;

	if (vector__reserve(&line->charges, nr + 1))
		return -ENOMEM;
	memset(line->charges.at, 0, nr * sizeof(*line->charges.at));

	vector__for_each(&line->uses, use) {
		for (int is_write = 0; is_write < 2; is_write++) {
			if (use->paid[is_write].samples || (predicts && use->nr[is_write]))
				blame_use(line, use, is_write);
		}
	}
	return 0;
}
