// SPDX-License-Identifier: GPL-2.0
/*
 * The objects that pointers show to be in the stack frame.
 *
 * A temporary has no variable, and may share its slot with others and with a
 * variable that is in scope but not yet made.  What does show it is a pointer:
 * the "this" of an inlined method, or an argument of a call.  Such a sighting
 * holds until one of another object in the same bytes.
 */
#include <linux/kernel.h>
#include "../idioms/idioms.h"

#define MAX_TENANT_SIZE	(1 << 20)
/* Sightings that are looked at on each side of an access. */
#define MAX_NEAR	24

/* Its position in the order of the blocks. */
static u64 time_of(struct typeflow *flow, u32 insn)
{
	return (u64)flow__block_of(flow, insn) << 32 | insn;
}

/* The frame address plus @offset points to @place, from instruction @first to before @end. */
void flow__sight_tenant(struct typeflow *flow, s64 offset, const struct flow_place *place,
			u32 first, u32 end)
{
	u64 size = dtype__size(place->type);
	struct sighting *sighting;

	/* A byte may be a part of anything. */
	if (place->is_doubtful || place->stride || size < 2 || size > MAX_TENANT_SIZE)
		return;

	sighting = flow__push(flow, &flow->sightings);
	if (sighting)
		*sighting = (struct sighting) {
			.place = *place, .start = (u64)offset - place->offset, .size = size,
			.time = time_of(flow, first), .first = first, .end = end,
		};
}

static int compare_sightings(const void *a, const void *b)
{
	const struct sighting *left = a, *right = b;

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
	return &flow->sighted[(u64)offset / sizeof(u64) % NR_FRAME_WORDS];
}

static void mark_words(struct typeflow *flow, const struct sighting *sighting, u32 now)
{
	u32 size = min_t(u32, sighting->size, (NR_FRAME_WORDS * sizeof(u64)));

	for (u32 n = 0; n < size; n += sizeof(u64))
		*word_at(flow, (u64)sighting->start + n) = now;
	*word_at(flow, (u64)sighting->start + size - 1) = now;
}

u32 flow__sighted_at(struct typeflow *flow, s64 offset)
{
	return *word_at(flow, offset);
}

/* Make the new sightings count.  True if there were any. */
bool flow__index_tenants(struct typeflow *flow)
{
	size_t before = flow->nr_indexed, nr = 0;
	s64 reach = INT64_MIN;

	if (flow->sightings.nr == before)
		return false;

	flow->clock++;
	for (size_t i = before; i < flow->sightings.nr; i++)
		mark_words(flow, &flow->sightings.at[i], flow->clock);

	vector__sort(&flow->sightings, compare_sightings);
	vector__for_each(&flow->sightings, sighting) {
		const struct sighting *last = nr ? &flow->sightings.at[nr - 1] : NULL;

		if (last && last->start == sighting->start && last->first == sighting->first &&
		    dtype__same(last->place.type, sighting->place.type))
			continue;
		reach = max_t(s64, reach, sighting->start + sighting->size);
		sighting->reach = reach;
		flow->sightings.at[nr++] = *sighting;
	}
	flow->sightings.nr = nr;
	flow->nr_indexed = nr;
	if (nr > before)
		flow->defs.at[TYPEFLOW_FRAME].changed = flow->clock;
	return nr > before;
}

/* The sightings on one side of an access, nearest first. */
struct side {
	const struct sighting	*at[MAX_NEAR];
	u64			distances[MAX_NEAR];
	u32			nr;
};

/* Of two at one distance, the later in the index comes first. */
static bool is_nearer(const struct side *side, u32 i, const struct sighting *sighting, u64 distance)
{
	return distance != side->distances[i] ? distance < side->distances[i] :
						sighting > side->at[i];
}

static inline void add_to_side(struct side *side, const struct sighting *sighting, u64 distance)
{
	u32 i = min_t(u32, side->nr, MAX_NEAR - 1);

	if (side->nr == MAX_NEAR && !is_nearer(side, i, sighting, distance))
		return;

	side->nr = i + 1;
	for (; i && is_nearer(side, i - 1, sighting, distance); i--) {
		side->at[i] = side->at[i - 1];
		side->distances[i] = side->distances[i - 1];
	}
	side->at[i] = sighting;
	side->distances[i] = distance;
}

static struct flow_place place_of(const struct sighting *sighting, s64 offset, u32 stride)
{
	struct flow_place place = sighting->place;

	place.offset = offset - sighting->start;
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

/* The outermost struct of the sightings on @side, up to one of another object. */
static void follow_side(struct typeflow *flow, const struct side *side, s64 offset, u32 stride,
			u32 insn, struct flow_place *tenant)
{
	struct flow_place scalar = {};

	*tenant = scalar;
	for (u32 i = 0; i < side->nr; i++) {
		struct flow_place place = place_of(side->at[i], offset, stride);

		if (tenant->type && flow_place__owns(tenant, &place))
			continue;
		if (!are_on_one_path(flow, insn, side->at[i]->first))
			continue;

		if (!flow_place__is_aggregate(&place))
			scalar = scalar.type ? scalar : place;
		else if (!tenant->type || flow_place__owns(&place, tenant))
			*tenant = place;
		else
			break;
	}
	if (!tenant->type)
		*tenant = scalar;
}

/* Whether @to follows @from with no branch or call between them. */
static bool is_straight(struct typeflow *flow, u32 from, u32 to)
{
	while (from < to && flow__insn(flow, from)->control == TYPEFLOW_NEXT)
		from++;
	return from == to;
}

static bool holds_at(const struct sighting *sighting, u32 insn)
{
	return insn >= sighting->first && insn < sighting->end;
}

void flow__find_tenants(struct typeflow *flow, s64 offset, u32 stride, u32 insn,
			struct flow_tenants *tenants)
{
	DECLARE_VECTOR(indexed, struct sighting) = { flow->sightings.at, flow->nr_indexed, 0 };
	size_t end = vector__rank(&indexed, start, offset), n;
	u64 now = time_of(flow, insn);
	struct side before, after, during;

	/* Each side is met nearest first, so that few have to make room. */
	before.nr = after.nr = during.nr = 0;
	for (n = end; n && indexed.at[n - 1].reach > offset; n--) {
		const struct sighting *sighting = &indexed.at[n - 1];

		if (offset - sighting->start >= sighting->size)
			continue;
		if (holds_at(sighting, insn))
			add_to_side(&during, sighting, insn - sighting->first);
		else if (sighting->time <= now)
			add_to_side(&before, sighting, now - sighting->time);
	}
	for (; n < end; n++) {
		const struct sighting *sighting = &indexed.at[n];

		if (sighting->time > now && offset - sighting->start < sighting->size &&
		    !holds_at(sighting, insn))
			add_to_side(&after, sighting, sighting->time - now);
	}
	follow_side(flow, &before, offset, stride, insn, &tenants->before);
	follow_side(flow, &during, offset, stride, insn, &tenants->during);
	follow_side(flow, &after, offset, stride, insn, &tenants->after);
	tenants->is_imminent = after.nr && is_straight(flow, insn, after.at[0]->first);
}
