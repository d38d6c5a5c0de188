// SPDX-License-Identifier: GPL-2.0
/* Who did what to which field of a contended line, and whose fault each wait was. */
#include <math.h>

#include "../../input/sampler.h"
#include "line.h"
#include "timing.h"

/*
 * A timer also samples accesses that hit.  Each wait for a line costs the other side about as
 * much, so time is lost only up to this many times what the other side spends there.
 */
#define MAX_IMBALANCE	8

void line__exit(struct line *line)
{
	hashmap__clear(&line->roles);
	free(line->fields.at);
	free(line->uses.at);
	free(line->accesses.at);
	free(line->chances.at);
	free(line->charges.at);
}

/* The field @skip bytes into what @touch touched. */
static void find_field(struct line_field *field, const struct line *line, const struct touch *touch,
		       const struct object_ref *ref, u32 skip)
{
	const struct data_access *access = &touch->use.site->access;
	struct object_part *part = &field->part;
	s64 byte = touch->use.address % line->size + skip;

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

	if (line->fields.nr == LINE_MAX_FIELDS)
		return -E2BIG;
	field = vector__push(&line->fields);
	if (!field)
		return -ENOMEM;
	*field = *new;
	return line->fields.nr - 1;
}

static bool is_same_access(const struct touch *a, const struct touch *b)
{
	return a->use.address == b->use.address && a->use.site == b->use.site &&
	       a->use.space == b->use.space && a->use.is_write == b->use.is_write &&
	       a->use.ref.offset == b->use.ref.offset;
}

/* The index of the first of its entries, which there may be none of; or a negative errno. */
static int findnew_access(struct line *line, const struct touch *touch)
{
	const struct data_access *answer = &touch->use.site->access;
	u32 place = touch->use.address % line->size, first = line->accesses.nr;
	u32 width = min_t(u32, answer->width ?: 1, line->size - place);
	struct object_ref ref = touch->use.ref;
	struct line_field field;

	vector__for_each(&line->accesses, known) {
		if (is_same_access(known->touch, touch))
			return known - line->accesses.at;
	}

	if (touch->use.space)
		objects__look_back(touch->use.space, touch->use.address, touch->time, answer, &ref);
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

/* @touch is shared out among its @nr fields. */
static void add_wait(struct line *line, struct line_use *use, const struct touch *touch, u32 nr)
{
	double hit = evidence_sampler__hit_latency(line->history->sampler);
	double lost = touch->latency ? 1 - hit / touch->latency : 1;
	struct line_cost *paid = &use->paid[touch->use.is_write];

	paid->samples += 1.0 * touch->nr_waits / nr;
	paid->cycles += lost * touch->latency / nr;
	paid->cost += lost * touch->cost / nr;
	use->paid_weight[touch->use.is_write] += (double)touch->weight / nr;
}

/* @use runs along with the fields of the @earlier touches of its sample. */
static void link_uses(struct line *line, struct line_use *use, const unsigned long *earlier)
{
	bitmap_or(use->runs_with, use->runs_with, earlier, LINE_MAX_FIELDS);
	vector__for_each(&line->uses, other) {
		if (test_bit(other->field, earlier) && !touch__is_foreign(other->by, use->by))
			__set_bit(use->field, other->runs_with);
	}
}

int line__summarize(struct line *line, const struct line_history *history)
{
	/* The fields of this sample so far, and those of the one before if that was foreign. */
	DECLARE_BITMAP(earlier, LINE_MAX_FIELDS) = {};
	DECLARE_BITMAP(before, LINE_MAX_FIELDS) = {};

	line->history = history;
	line->fields.nr = 0;
	line->uses.nr = 0;
	line->accesses.nr = 0;

	line_history__for_each(history, touch) {
		int first = findnew_access(line, touch);
		bool is_write = touch->use.is_write;
		u32 nr, field;

		if (first < 0)
			return first;
		if (touch != history->at &&
		    (!touch->use.space || !touch__is_one_sample(touch, touch - 1))) {
			bitmap_zero(before, LINE_MAX_FIELDS);
			if (touch->use.space && touch__is_foreign(touch, touch - 1))
				bitmap_copy(before, earlier, LINE_MAX_FIELDS);
			bitmap_zero(earlier, LINE_MAX_FIELDS);
		}

		nr = (size_t)first < line->accesses.nr ? line->accesses.at[first].nr_fields : 0;
		for (u32 i = 0; i < nr; i++) {
			struct line_access *access = &line->accesses.at[first + i];
			struct line_use *use = findnew_use(line, touch, access->field);

			if (!use)
				return -ENOMEM;

			access->nr++;
			access->nr_paid += !!touch->use.wait;
			line->fields.at[access->field].nr_writes += is_write;
			use->nr[is_write]++;
			use->weight[is_write] += touch->weight;
			if (touch->use.wait)
				add_wait(line, use, touch, nr);
			if (!bitmap_empty(earlier, LINE_MAX_FIELDS))
				link_uses(line, use, earlier);
			for_each_set_bit(field, before, line->fields.nr)
				line->fields.at[access->field].follows[field]++;
		}
		for (u32 i = 0; i < nr; i++)
			__set_bit(line->accesses.at[first + i].field, earlier);
	}
	return 0;
}

/* Share out the times that one field followed another, as if the order were random. */
static int find_chances(struct line *line)
{
	size_t nr = line->fields.nr;
	double pairs = 0, seen = 0;

	if (vector__reserve(&line->chances, nr * nr + 1))
		return -ENOMEM;
	memset(line->chances.at, 0, nr * nr * sizeof(*line->chances.at));

	vector__for_each(&line->uses, a) {
		vector__for_each(&line->uses, b) {
			double n = touch__is_foreign(a->by, b->by) *
				   (a->nr[false] + a->nr[true]) * (b->nr[false] + b->nr[true]);

			line->chances.at[a->field * nr + b->field] += n;
			pairs += n;
		}
	}
	for (size_t i = 0; i < nr * nr; i++)
		seen += line->fields.at[i / nr].follows[i % nr];
	for (size_t i = 0; i < nr * nr && pairs; i++)
		line->chances.at[i] *= seen / pairs;
	return 0;
}

/*
 * A goroutine or a pool's task moves from one thread to another, and takes its fields along.
 * Both threads have then used such a field, but their samples of it meet only where it moved.
 */
static bool take_turns(const struct line *line, u32 a, u32 b)
{
	return timing__is_too_rare(line->fields.at[a].follows[b] + line->fields.at[b].follows[a],
				   2 * line->chances.at[a * line->fields.nr + b]);
}

/* Where another CPU's access lies, seen from the field that waited. */
enum distance { SAME_BYTES, SAME_LINE, IMAGINED_LINE, BLAMELESS, NR_DISTANCES };

static long role(s32 tid, struct dtype *type, u64 offset)
{
	return evidence__mix(evidence__mix(dtype__signature(type), offset), tid);
}

int line__add_role(struct line *line, const struct touch *touch)
{
	const struct object_ref *ref = &touch->use.ref;

	return hashmap__set(&line->roles, role(touch->tid, ref->type, ref->offset), 0, NULL, NULL);
}

static bool has_role(const struct line *line, const struct line_use *user,
		     const struct line_use *in)
{
	const struct object_part *part = &line->fields.at[in->field].part;

	return hashmap__find(&line->roles, role(user->by->tid, part->type, part->offset), NULL);
}

/*
 * A timer or a filter hides the hits from which blame_use() would learn that parting two fields
 * saves nothing, as with a lock and its data.  So a written field travels together with one that
 * the other thread's code uses along with it or, under a filter, if each thread uses both.
 */
static enum distance distance(const struct line *line, const struct line_use *victim,
			      const struct line_use *other)
{
	const struct line_field *a = &line->fields.at[victim->field];
	const struct line_field *b = &line->fields.at[other->field];

	if (take_turns(line, victim->field, other->field))
		return BLAMELESS;
	if (line_field__overlaps(a, b))
		return SAME_BYTES;
	if (line__is_imagined(line, a, b))
		return IMAGINED_LINE;
	if (a->lowest != b->lowest || a->part.first == b->part.first || !a->nr_writes)
		return SAME_LINE;
	if (test_bit(victim->field, other->runs_with) ||
	    (line->history->shared && has_role(line, victim, other) &&
	     has_role(line, other, victim)))
		return BLAMELESS;
	return SAME_LINE;
}

static struct line_cost scale(struct line_cost cost, double factor)
{
	return (struct line_cost){ cost.samples * factor, cost.cycles * factor,
				   cost.cost * factor };
}

static void charge(struct line *line, u32 written, u32 disturbed, struct line_cost cost)
{
	struct line_cost *sum = &line->charges.at[written * line->fields.nr + disturbed];

	sum->samples += cost.samples;
	sum->cycles += cost.cycles;
	sum->cost += cost.cost;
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
	const struct evidence_sampler *sampler = line->history->sampler;
	double n = victim->weight[is_write], waited = victim->paid_weight[is_write];
	double foreign[NR_DISTANCES] = {}, own = 0, same = 0, more, x;
	struct line_cost paid = victim->paid[is_write], costs[NR_DISTANCES] = {};

	vector__for_each(&line->uses, use) {
		if (touch__is_foreign(use->by, victim->by))
			foreign[distance(line, victim, use)] += use->weight[true] +
								is_write * use->weight[false];
		else
			own += use->weight[is_write];
	}

	x = foreign[SAME_BYTES];
	if (x && waited)
		same = fmin(fmax(x / (x + foreign[SAME_LINE]), n * x / (n + x) / waited), 1);
	if (waited && !sampler->count.with_latency && !sampler->count.with_level)
		paid = scale(paid, fmin(MAX_IMBALANCE * (x + foreign[SAME_LINE]) / waited, 1));
	costs[SAME_BYTES] = scale(paid, same);
	costs[SAME_LINE] = scale(paid, 1 - same);

	/* Nobody has paid for a line that is only imagined, so the same rule must predict it. */
	if (foreign[IMAGINED_LINE] && sampler->count.with_latency) {
		double lost = DATA_ASSUMED_MISS - evidence_sampler__hit_latency(sampler);

		more = (1 - waited / n) * foreign[IMAGINED_LINE] / (own + foreign[IMAGINED_LINE]);
		costs[IMAGINED_LINE] = scale((struct line_cost){ victim->nr[is_write],
						victim->nr[is_write] * lost, n * lost }, more);
	}

	vector__for_each(&line->uses, use) {
		enum distance d = distance(line, victim, use);

		if (!foreign[d] || !touch__is_foreign(use->by, victim->by))
			continue;

		charge(line, use->field, victim->field,
		       scale(costs[d], use->weight[true] / foreign[d]));
		charge(line, victim->field, use->field,
		       scale(costs[d], is_write * use->weight[false] / foreign[d]));
	}
}

int line__blame(struct line *line)
{
	size_t nr = line->fields.nr * line->fields.nr;
	bool predicts = line->size > line->real_size;

	if (vector__reserve(&line->charges, nr + 1) || find_chances(line))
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
