// SPDX-License-Identifier: GPL-2.0
/*
 * The live ranges of the objects in a stack frame, as far as pointers show them.
 *
 * A temporary has no variable, and may share its stack slot with other temporaries
 * and with a variable that is in scope but not yet made.  Only a pointer shows that
 * it is there: the "this" of an inlined method, or an argument of a call.  The object
 * is taken to stay until a pointer shows another object in the same bytes.
 */
#include <linux/kernel.h>
#include "../flow.h"

#define MAX_OBJECT_SIZE	(1 << 20)
/* Live ranges that are looked at on each side of an access. */
#define MAX_NEAR	24

/* The position of @insn in the order of the blocks. */
static u64 time_of(struct typeflow *flow, u32 insn)
{
	return (u64)flow__block_of(flow, insn) << 32 | insn;
}

/* The frame address plus @offset points to @place, from instruction @first to before @end. */
void flow__add_live_range(struct typeflow *flow, s64 offset, const struct flow_place *place,
			u32 first, u32 end)
{
	u64 size = dtype__size(place->type);
	struct live_range *range;

	/* A byte may be a part of anything. */
	if (place->is_doubtful || place->stride || size < 2 || size > MAX_OBJECT_SIZE)
		return;

	range = flow__push(flow, &flow->live_ranges);
	if (range)
		*range = (struct live_range) {
			.place = *place, .start = (u64)offset - place->offset, .size = size,
			.time = time_of(flow, first), .first = first, .end = end,
		};
}

static int compare_ranges(const void *a, const void *b)
{
	const struct live_range *left = a, *right = b;

	return compare_numbers(left->start, right->start) ?:
	       compare_numbers(left->time, right->time) ?:
	       compare_numbers(left->size, right->size) ?:
	       compare_numbers(dtype__signature(left->place.type),
			       dtype__signature(right->place.type)) ?:
	       compare_numbers(right->end, left->end) ?:
	       compare_numbers(right->place.source, left->place.source) ?:
	       compare_numbers(left->place.guess, right->place.guess);
}

static u32 *word_at(struct typeflow *flow, s64 offset)
{
	return &flow->word_changed[(u64)offset / sizeof(u64) % NR_FRAME_WORDS];
}

static void mark_words(struct typeflow *flow, const struct live_range *range, u32 now)
{
	u32 size = min_t(u32, range->size, (NR_FRAME_WORDS * sizeof(u64)));

	for (u32 n = 0; n < size; n += sizeof(u64))
		*word_at(flow, (u64)range->start + n) = now;
	*word_at(flow, (u64)range->start + size - 1) = now;
}

u32 flow__slot_changed_at(struct typeflow *flow, s64 offset)
{
	return *word_at(flow, offset);
}

/* Sort the new live ranges in, so that lookups find them.  True if there were any. */
bool flow__index_live_ranges(struct typeflow *flow)
{
	size_t before = flow->nr_indexed, nr = 0;
	s64 reach = INT64_MIN;

	if (flow->live_ranges.nr == before)
		return false;

	flow->clock++;
	for (size_t i = before; i < flow->live_ranges.nr; i++)
		mark_words(flow, &flow->live_ranges.at[i], flow->clock);

	vector__sort(&flow->live_ranges, compare_ranges);
	vector__for_each(&flow->live_ranges, range) {
		const struct live_range *last = nr ? &flow->live_ranges.at[nr - 1] : NULL;

		if (last && last->start == range->start && last->first == range->first &&
		    dtype__same(last->place.type, range->place.type))
			continue;
		reach = max_t(s64, reach, range->start + range->size);
		range->reach = reach;
		flow->live_ranges.at[nr++] = *range;
	}
	flow->live_ranges.nr = nr;
	flow->nr_indexed = nr;
	if (nr > before)
		flow->defs.at[TYPEFLOW_FRAME].changed = flow->clock;
	return nr > before;
}

/* The live ranges on one side of an access, nearest first. */
struct side {
	const struct live_range	*at[MAX_NEAR];
	u64			distances[MAX_NEAR];
	u32			nr;
};

/* Of two at one distance, the later in the index comes first. */
static bool is_nearer(const struct side *side, u32 i, const struct live_range *range, u64 distance)
{
	return distance != side->distances[i] ? distance < side->distances[i] :
						range > side->at[i];
}

static inline void add_to_side(struct side *side, const struct live_range *range, u64 distance)
{
	u32 i = min_t(u32, side->nr, MAX_NEAR - 1);

	if (side->nr == MAX_NEAR && !is_nearer(side, i, range, distance))
		return;

	side->nr = i + 1;
	for (; i && is_nearer(side, i - 1, range, distance); i--) {
		side->at[i] = side->at[i - 1];
		side->distances[i] = side->distances[i - 1];
	}
	side->at[i] = range;
	side->distances[i] = distance;
}

static struct flow_place place_of(const struct live_range *range, s64 offset, u32 stride)
{
	struct flow_place place = range->place;

	place.offset = offset - range->start;
	place.stride = stride;
	if (place.source != SOURCE_OBJECT)
		place.is_single = true;
	return place;
}

static bool are_on_one_path(struct typeflow *flow, u32 insn, u32 other)
{
	u32 from = min(flow__block_of(flow, insn), flow__block_of(flow, other));
	u32 to = max(flow__block_of(flow, insn), flow__block_of(flow, other));

	return flow__dominates(flow, from, to) || flow__leads_to(flow, from, to) != PATH_NEVER;
}

/* The outermost struct that the ranges on @side show, up to the first of another object. */
static void follow_side(struct typeflow *flow, const struct side *side, s64 offset, u32 stride,
			u32 insn, struct flow_place *object)
{
	struct flow_place scalar = {};

	*object = scalar;
	for (u32 i = 0; i < side->nr; i++) {
		struct flow_place place = place_of(side->at[i], offset, stride);

		if (object->type && flow_place__owns(object, &place))
			continue;
		if (!are_on_one_path(flow, insn, side->at[i]->first))
			continue;

		if (!flow_place__is_aggregate(&place))
			scalar = scalar.type ? scalar : place;
		else if (!object->type || flow_place__owns(&place, object))
			*object = place;
		else
			break;
	}
	if (!object->type)
		*object = scalar;
}

/* Whether @to follows @from with no branch or call between them. */
static bool is_straight(struct typeflow *flow, u32 from, u32 to)
{
	while (from < to && flow__insn(flow, from)->control == TYPEFLOW_NEXT)
		from++;
	return from == to;
}

static bool holds_at(const struct live_range *range, u32 insn)
{
	return insn >= range->first && insn < range->end;
}

/* Whether flow__find_live_objects() would find one @during @insn.  This is far cheaper. */
bool flow__has_live_object(struct typeflow *flow, s64 offset, u32 insn)
{
	DECLARE_VECTOR(indexed, struct live_range) = { flow->live_ranges.at, flow->nr_indexed, 0 };

	for (size_t n = vector__rank(&indexed, start, offset);
	     n && indexed.at[n - 1].reach > offset; n--) {
		const struct live_range *range = &indexed.at[n - 1];

		if (holds_at(range, insn) && offset - range->start < range->size &&
		    are_on_one_path(flow, insn, range->first))
			return true;
	}
	return false;
}

void flow__find_live_objects(struct typeflow *flow, s64 offset, u32 stride, u32 insn,
			struct live_objects *live)
{
	DECLARE_VECTOR(indexed, struct live_range) = { flow->live_ranges.at, flow->nr_indexed, 0 };
	size_t end = vector__rank(&indexed, start, offset), n;
	u64 now = time_of(flow, insn);
	struct side before, after, during;

	/* Walk each side nearest first, so that add_to_side() seldom has to shift. */
	before.nr = after.nr = during.nr = 0;
	for (n = end; n && indexed.at[n - 1].reach > offset; n--) {
		const struct live_range *range = &indexed.at[n - 1];

		if (offset - range->start >= range->size)
			continue;
		if (holds_at(range, insn))
			add_to_side(&during, range, insn - range->first);
		else if (range->time <= now)
			add_to_side(&before, range, now - range->time);
	}
	for (; n < end; n++) {
		const struct live_range *range = &indexed.at[n];

		if (range->time > now && offset - range->start < range->size &&
		    !holds_at(range, insn))
			add_to_side(&after, range, range->time - now);
	}
	follow_side(flow, &before, offset, stride, insn, &live->before);
	follow_side(flow, &during, offset, stride, insn, &live->during);
	follow_side(flow, &after, offset, stride, insn, &live->after);
	live->is_imminent = after.nr && is_straight(flow, insn, after.at[0]->first);
}
