// SPDX-License-Identifier: GPL-2.0
/* Weigh what is said of an address: which object it is in, and which name is best. */
#include <linux/kernel.h>
#include "../typeinfo/vector.h"
#include "place.h"

#define MAX_SCRATCH_SIZE	256
/* The very end of an array: its last eighth, and no more than this many elements. */
#define MAX_BIAS		16
#define END_FRACTION		8

u32 stride_of_sum(u64 a, u64 b)
{
	while (b) {
		u64 rest = a % b;

		a = b;
		b = rest;
	}
	return a > INT32_MAX ? 1 : a;
}

struct place place__behind(struct type *pointer, enum place_source source)
{
	struct place place = { .type = type__pointee(pointer), .source = source };

	place.is_handle = place.type && pointer->kind == TYPE_TYPEDEF && type__size(place.type) == 1;
	return place;
}

bool place__same(const struct place *a, const struct place *b)
{
	return a->offset == b->offset && a->stride == b->stride && type__same(a->type, b->type);
}

bool place__contains(const struct place *outer, const struct place *inner)
{
	return type__contains(outer->type, (u64)outer->offset - inner->offset, inner->type);
}

static void wrap_offset(struct place *place, u64 size)
{
	place->offset %= (s64)size;
	if (place->offset < 0)
		place->offset += size;
	place->stride = 0;
}

static bool index_member(struct place *place, s64 ahead)
{
	u64 offset = (u64)place->offset + ahead, size;

	if (!type__index(place->type, &offset, place->stride, &size))
		return false;
	/* a[i - 1] starts one element early, and only just. */
	if (ahead && (size != place->stride || offset != (u64)place->offset + ahead))
		return false;

	place->offset = offset;
	place->stride = 0;
	return true;
}

/* Counting up from the very end of an array is b[i - n] in the array after it. */
static bool starts_next_array(struct place *place)
{
	u64 first = place->offset, size;

	if (place->is_falling || !place__is_aggregate(place) ||
	    !type__index(place->type, &first, place->stride, &size))
		return false;

	for (u64 ahead = size; ahead <= MAX_BIAS * size; ahead += size) {
		if (ahead > size && ahead * END_FRACTION > place->offset - first)
			break;
		if (index_member(place, ahead))
			return true;
	}
	return false;
}

/* A table behind a small header often has entries of the header's size. */
static bool may_be_payload(const struct place *place, u64 size)
{
	return size <= sizeof(u64) && place->stride == size && place->offset >= (s64)size &&
	       place__is_aggregate(place);
}

/* Account for the unknown index: it must move along some array. */
static bool drop_stride(struct place *place, u64 size)
{
	if (!place->stride || starts_next_array(place) || index_member(place, 0))
		return true;

	if (place->source != SOURCE_OBJECT && size && place->stride % size == 0 &&
	    !type__holds(place->type, size) && !may_be_payload(place, size)) {
		wrap_offset(place, size);
		return true;
	}
	return index_member(place, place->stride);
}

/* A pointer to a scalar may well point into an array of them. */
static enum data_access_result settle_scalar(struct place *place, u64 size, u32 width)
{
	bool is_aligned = place->offset % (s64)size == 0;

	if (place->is_single && (place->stride || (u64)place->offset >= size))
		return DATA_ACCESS_OUTSIDE;
	if (place->stride % size && width != size)
		return DATA_ACCESS_NO_OFFSET;
	if ((u64)place->offset >= size && (!is_aligned || (width && width % size)))
		return DATA_ACCESS_OUTSIDE;

	wrap_offset(place, size);
	return DATA_ACCESS_TYPED;
}

/* An array of structs goes by the name of its element. */
static void enter_arrays(struct place *place)
{
	struct type *type = type__plain(place->type);
	u64 offset = place->offset;

	for (int depth = 0; type && type->kind == TYPE_ARRAY && depth < TYPE_MAX_DEPTH; depth++)
		type = type__plain(type__descend(type, &offset));

	if (type__is_aggregate(type)) {
		place->type = type;
		place->offset = offset;
	}
}

/* Code touches the padding of a struct only if that is the prefix of another. */
static bool is_in_padding(const struct place *place, u32 width)
{
	struct type *plain = type__plain(place->type);
	struct type_leaf leaf;

	if (!width || width >= sizeof(u64) || place->source == SOURCE_OBJECT ||
	    !type__is_aggregate(plain) || plain->is_declaration)
		return false;

	type__leaf_at(plain, place->offset + width - 1, 1, &leaf);
	if (!leaf.is_held)
		type__leaf_at(plain, place->offset, 1, &leaf);
	return !leaf.is_held;
}

/* An array of words that is indexed and read in parts is only storage for something else. */
static bool splits_element(const struct place *place, u32 width)
{
	struct type *type = place->type, *part;
	u64 offset = place->offset;
	bool in_array = false;

	if (!width || width >= sizeof(u32) || !place__is_aggregate(place))
		return false;

	for (int depth = 0; depth < TYPE_MAX_DEPTH && (part = type__descend(type, &offset)); depth++) {
		in_array = type__plain(type)->kind == TYPE_ARRAY;
		type = part;
	}
	return in_array && !type__is_aggregate(type__plain(type)) && type__size(type) > width;
}

enum data_access_result place__settle(struct place *place, u32 width)
{
	struct type *plain = type__plain(place->type);
	bool is_indexed;

	if (!plain || plain->kind == TYPE_FUNCTION || (s64)plain->size < 0)
		return DATA_ACCESS_NO_TYPE;

	if (place->source != SOURCE_OBJECT && plain->size && plain->kind != TYPE_ARRAY &&
	    !type__is_aggregate(plain))
		return settle_scalar(place, plain->size, width);

	if (plain->is_opaque)
		place->stride = 0;
	is_indexed = place->stride;
	if (!drop_stride(place, plain->size))
		return DATA_ACCESS_NO_OFFSET;
	if (!type__holds(plain, place->offset))
		return DATA_ACCESS_OUTSIDE;

	enter_arrays(place);
	if (is_indexed && splits_element(place, width))
		return DATA_ACCESS_NO_OFFSET;
	return is_in_padding(place, width) ? DATA_ACCESS_OUTSIDE : DATA_ACCESS_TYPED;
}

/* How much a name tells. */
static int worth(const struct place *place)
{
	struct type *plain = type__plain(place->type);

	if (type__is_aggregate(plain))
		return plain->is_declaration ? 2 : 3;
	return place->source == SOURCE_OBJECT;
}

static bool fits(const struct place *place, u32 width)
{
	struct type_leaf leaf;

	type__leaf_at(place->type, place->offset, width, &leaf);
	return leaf.type && type__size(leaf.type) <= width;
}

/* A struct laid over a small array that another keeps for it, such as sk_buff.cb. */
static bool is_in_scratch_area(const struct place *outer, const struct place *inner)
{
	u64 first = outer->offset - inner->offset, size = type__size(inner->type), element;
	u64 last = first + size - 1;

	if (!place__is_aggregate(outer) || !place__is_aggregate(inner) || size > MAX_SCRATCH_SIZE ||
	    inner->source == SOURCE_OBJECT ||
	    first >= type__size(outer->type) || last >= type__size(outer->type) ||
	    !type__index(outer->type, &first, sizeof(u64), &element) ||
	    !type__index(outer->type, &last, sizeof(u64), &element))
		return false;
	return last - first < element && size > element;
}

/* The outer object wins, but for a union, where the inner one says which member. */
static int compare_nested(const struct place *outer, const struct place *inner)
{
	/* A C++ container keeps its element in bytes too, and that is the one to name. */
	if (!place__contains(outer, inner))
		return is_in_scratch_area(outer, inner) * (type__plain(outer->type)->is_class ? -1 : 1);
	return type__plain(outer->type)->kind == TYPE_UNION &&
	       type__plain(inner->type)->kind == TYPE_STRUCT ? -1 : 1;
}

int place__compare(const struct place *a, const struct place *b, u32 width)
{
	int order = compare_numbers(worth(a), worth(b));

	if (order)
		return order;
	if (place__same(a, b))
		return a->source < b->source ? -1 : 1;

	order = compare_nested(a, b) ?: -compare_nested(b, a);
	/* Of two variables that share a stack slot, the one in the inner scope is there. */
	if (!order && a->source == SOURCE_OBJECT && b->source == SOURCE_OBJECT && !a->is_doubtful)
		order = compare_numbers(a->recency, b->recency);
	if (!order && width)
		order = compare_numbers(fits(a, width), fits(b, width));
	if (order || (a->is_doubtful && b->is_doubtful))
		return order;

	order = compare_numbers(a->source, b->source) ?: compare_numbers(a->recency, b->recency);
	/* Two names for a scalar are no conflict. */
	return order ?: !place__is_aggregate(a);
}

static bool meet_same_type(struct place *a, const struct place *b, bool is_step)
{
	u64 distance = magnitude((u64)a->offset - b->offset);
	struct place both = *a, other = *b;

	both.is_falling |= b->is_falling || b->offset < a->offset;
	both.is_single |= b->is_single;
	both.is_handle = !distance && (a->is_handle || b->is_handle);
	both.stride = stride_of_sum(stride_of_sum(a->stride, b->stride), distance);
	if (distance && !is_step && !a->stride && !b->stride) {
		/* Two members are no array; two elements are. */
		struct place one = both;

		other.stride = both.stride;
		if (place__settle(&one, 0) || place__settle(&other, 0) || one.offset != other.offset)
			return false;
	}
	*a = both;
	return true;
}

/* The part of @outer that @inner is too. */
static bool meet_nested(struct place outer, const struct place *inner, struct place *both)
{
	u64 offset, size;

	if (outer.stride && place__settle(&outer, 0))
		return false;
	if (!place__contains(&outer, inner))
		return false;

	offset = (u64)outer.offset - inner->offset;
	*both = *inner;
	both->is_single |= !type__index(outer.type, &offset, type__size(inner->type), &size);
	return true;
}

bool place__meet(struct place *a, const struct place *b, bool is_step)
{
	struct place part = *a;

	if (part.variable != b->variable)
		part.variable = NULL;
	if (type__same(part.type, b->type)) {
		/* A declaration says the same, but less. */
		if (type__plain(part.type)->is_declaration)
			part.type = b->type;
		if (meet_same_type(&part, b, is_step)) {
			*a = part;
			return true;
		}
	} else if (meet_nested(part, b, a)) {
		a->variable = NULL;
		return true;
	}

	if (part.stride && place__settle(&part, 0))
		return false;
	for (int depth = 0; part.type && depth < TYPE_MAX_DEPTH; depth++) {
		u64 offset = part.offset;

		if (meet_nested(*b, &part, a))
			return true;
		part.type = type__descend(part.type, &offset);
		part.offset = offset;
	}
	return false;
}

static struct place *find_same(const struct place_set *set, const struct place *place)
{
	for (u32 i = 0; i < set->nr; i++) {
		if (place__same(&set->at[i], place))
			return (struct place *)&set->at[i];
	}
	return NULL;
}

bool place_set__may_gain(const struct place_set *set, const struct place *place)
{
	u64 size = place__is_aggregate(place) ? type__size(place->type) : 0;

	for (u32 i = 0; i < set->nr; i++) {
		const struct place *known = &set->at[i];

		if (known->is_doubtful)
			continue;
		if (place__same(known, place))
			return false;
		if (place__is_aggregate(known) && !known->stride &&
		    (u64)known->offset < type__size(known->type) && size < type__size(known->type))
			return false;
	}
	return true;
}

static bool is_firmer(const struct place *a, const struct place *b)
{
	if (type__plain(a->type)->is_declaration != type__plain(b->type)->is_declaration)
		return type__plain(b->type)->is_declaration;
	if (a->is_doubtful != b->is_doubtful)
		return b->is_doubtful;
	return a->source != b->source ? a->source > b->source : a->recency > b->recency;
}

void place_set__add(struct place_set *set, const struct place *place)
{
	struct place *slot;

	if (!type__plain(place->type))
		return;

	slot = find_same(set, place);
	if (slot) {
		bool is_handle = slot->is_handle || place->is_handle;

		if (is_firmer(place, slot))
			*slot = *place;
		slot->is_handle = is_handle;
	} else if (set->nr < MAX_PLACES) {
		set->at[set->nr++] = *place;
	} else if (type__holds(place->type, place->offset)) {
		for (u32 i = 0; i < set->nr && !slot; i++) {
			if (!type__holds(set->at[i].type, set->at[i].offset))
				slot = &set->at[i];
		}
		if (slot)
			*slot = *place;
	}
}

/* The best of those that are doubtful, or of those that are not. */
static enum data_access_result best_of(const struct place_set *set, bool doubtful, u32 width,
				       struct place *result)
{
	const struct place *best = NULL;

	for (u32 i = 0; i < set->nr; i++) {
		if (set->at[i].is_doubtful == doubtful &&
		    (!best || place__compare(&set->at[i], best, width) > 0))
			best = &set->at[i];
	}
	if (!best)
		return DATA_ACCESS_NO_TYPE;

	/* A cast was passed over on the way, but an owner of the winner may have been too. */
	for (u32 i = 0; i < set->nr; i++) {
		int order;

		if (set->at[i].is_doubtful != doubtful || &set->at[i] == best)
			continue;
		order = place__compare(&set->at[i], best, width);
		if (!order)
			return DATA_ACCESS_CONFLICT;
		if (order > 0 && place__contains(&set->at[i], best))
			best = &set->at[i];
	}
	*result = *best;
	return DATA_ACCESS_TYPED;
}

/* Such as the atomic64_t that bit operations make of an unsigned long. */
static bool is_cast_of(const struct place *wrapper, const struct place *word)
{
	u64 size = type__size(wrapper->type);
	struct type_leaf leaf;

	if (place__is_aggregate(word))
		return type__size(word->type) > size && !place__contains(word, wrapper);

	type__leaf_at(wrapper->type, 0, size, &leaf);
	return word->recency < wrapper->recency && word->source >= SOURCE_DEFINITION &&
	       type__size(word->type) == size && leaf.is_exact && !type__same(leaf.type, word->type);
}

static void drop_casts(struct place_set *set)
{
	for (u32 i = 0; i < set->nr; i++) {
		const struct place *wrapper = &set->at[i];

		if (type__size(wrapper->type) > sizeof(u64) || !place__is_aggregate(wrapper) ||
		    wrapper->source == SOURCE_OBJECT)
			continue;

		for (u32 n = 0; n < set->nr; n++) {
			const struct place *word = &set->at[n];
			struct type_leaf leaf;

			if (n == i || word->is_doubtful || !is_cast_of(wrapper, word))
				continue;
			type__leaf_at(word->type, word->offset - wrapper->offset,
				      type__size(wrapper->type), &leaf);
			if (leaf.is_exact && !leaf.in_bytes) {
				set->at[i--] = set->at[--set->nr];
				break;
			}
		}
	}
}

enum data_access_result place_set__choose(struct place_set *set, u32 width, struct place *best)
{
	enum data_access_result result, why = DATA_ACCESS_NO_TYPE;
	struct place doubtful;
	u32 nr = 0;

	for (u32 i = 0; i < set->nr; i++) {
		struct place place = set->at[i];

		result = place__settle(&place, width);
		if (result == DATA_ACCESS_TYPED)
			set->at[nr++] = place;
		else if (why == DATA_ACCESS_NO_TYPE)
			why = result;
	}
	set->nr = nr;
	if (!nr)
		return why;

	drop_casts(set);
	result = best_of(set, false, width, best);
	if (result == DATA_ACCESS_NO_TYPE)
		return best_of(set, true, width, best);

	if (result == DATA_ACCESS_TYPED && worth(best) < 3 && best->source != SOURCE_OBJECT &&
	    best_of(set, true, width, &doubtful) == DATA_ACCESS_TYPED && worth(&doubtful) == 3)
		*best = doubtful;
	return result;
}
