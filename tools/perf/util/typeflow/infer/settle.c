// SPDX-License-Identifier: GPL-2.0
/* Whether an access fits a place, and which member it then touches. */
#include "../idiom.h"

/* Indexing from just after a struct is p[i + 1], or else a table behind a header. */
static bool may_be_payload(const struct flow_place *place, u64 size)
{
	return flow_place__is_aggregate(place) && (u64)place->offset - size < place->stride;
}

/* Account for the unknown index: it must move along some array. */
static bool drop_stride(struct flow_place *place, u64 size)
{
	enum which_array which = place->stride ? idioms__any(index, place) : NEXT_ARRAY;

	if (which != THIS_ARRAY)
		return which == NEXT_ARRAY;
	if (flow_place__index(place, 0))
		return true;

	/* Counting down starts one past the end. */
	if (place->is_falling && dtype__plain(place->type)->kind == DTYPE_ARRAY && size &&
	    (u64)place->offset - size < place->stride) {
		place->offset -= place->stride;
		return flow_place__index(place, 0);
	}
	if (place->source != SOURCE_OBJECT && !place->is_single && size &&
	    place->stride % size == 0 && !dtype__holds(place->type, size) &&
	    !may_be_payload(place, size)) {
		/* Only p[i] and p[i - 1] are plain. */
		if ((u64)place->offset + size >= 2 * size && !idioms__any(far_element, place))
			return false;
		flow_place__wrap(place, size);
		return true;
	}
	return idioms__any(stray_index, place);
}

/* A pointer to a scalar may well point into an array of them. */
static enum data_access_result settle_scalar(struct flow_place *place, u64 size, u32 width)
{
	bool is_aligned = place->offset % (s64)size == 0;

	if (place->is_single && (place->stride || (u64)place->offset >= size))
		return DATA_ACCESS_OUTSIDE;
	if (place->stride % size && width != size)
		return DATA_ACCESS_NO_OFFSET;
	if ((u64)place->offset >= size && (!is_aligned || (width && width % size)))
		return DATA_ACCESS_OUTSIDE;

	flow_place__wrap(place, size);
	return DATA_ACCESS_TYPED;
}

/* An array of structs goes by the name of its element. */
static void enter_arrays(struct flow_place *place)
{
	struct dtype *type = dtype__plain(place->type);
	u64 offset = place->offset;

	for (int depth = 0; type && type->kind == DTYPE_ARRAY && depth < DTYPE_MAX_DEPTH; depth++)
		type = dtype__plain(dtype__descend(type, &offset));

	if (dtype__is_aggregate(type)) {
		place->type = type;
		place->offset = offset;
	}
}

/* Code touches the padding of a struct only if that is the prefix of another. */
static bool is_in_padding(const struct flow_place *place, u32 width)
{
	struct dtype *plain = dtype__plain(place->type);
	struct dtype_leaf leaf;

	if (!width || width >= sizeof(u64) || place->source == SOURCE_OBJECT ||
	    !dtype__is_aggregate(plain) || plain->is_declaration)
		return false;

	dtype__leaf_at(plain, place->offset + width - 1, 1, &leaf);
	if (!leaf.is_held)
		dtype__leaf_at(plain, place->offset, 1, &leaf);
	return !leaf.is_held;
}

/* An array of words that is indexed and read in parts is only storage for something else. */
static bool splits_element(const struct flow_place *place, u32 width)
{
	struct dtype *type = place->type, *part;
	u64 offset = place->offset;
	bool in_array = false;

	if (!width || width >= sizeof(u32) || !flow_place__is_aggregate(place))
		return false;

	for (int depth = 0; depth < DTYPE_MAX_DEPTH && (part = dtype__descend(type, &offset));
	     depth++) {
		in_array = dtype__plain(type)->kind == DTYPE_ARRAY;
		type = part;
	}
	return in_array && !dtype__is_aggregate(dtype__plain(type)) && dtype__size(type) > width;
}

enum data_access_result flow_place__settle(struct flow_place *place, u32 width)
{
	struct dtype *plain = dtype__plain(place->type);
	bool is_indexed;

	if (!plain || plain->kind == DTYPE_FUNCTION || (s64)plain->size < 0)
		return DATA_ACCESS_NO_TYPE;

	if (place->source != SOURCE_OBJECT && plain->size && plain->kind != DTYPE_ARRAY &&
	    !dtype__is_aggregate(plain))
		return settle_scalar(place, plain->size, width);

	if (place->is_element && plain->size && place->offset > 0)
		flow_place__wrap(place, plain->size);
	if (plain->is_opaque)
		place->stride = 0;
	is_indexed = place->stride;
	if (!drop_stride(place, plain->size))
		return DATA_ACCESS_NO_OFFSET;
	if (!dtype__holds(plain, place->offset))
		return DATA_ACCESS_OUTSIDE;

	enter_arrays(place);
	if (is_indexed && splits_element(place, width))
		return DATA_ACCESS_NO_OFFSET;
	if (idioms[place->guess]->is_refuted && idioms[place->guess]->is_refuted(place, width))
		return DATA_ACCESS_OUTSIDE;
	return is_in_padding(place, width) ? DATA_ACCESS_OUTSIDE : DATA_ACCESS_TYPED;
}
