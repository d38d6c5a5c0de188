/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEFLOW_PLACE_H
#define __PERF_TYPEFLOW_PLACE_H

#include "../typeinfo/layout.h"
#include "result.h"

/* Who says so.  Of two that disagree, the later in this list is believed. */
enum flow_source {
	SOURCE_HINT,		/* only a heuristic */
	SOURCE_STALE_VARIABLE,	/* a pointer variable holds it, or once held its register */
	SOURCE_USE,		/* it is passed, returned or stored as such */
	SOURCE_DEFINITION,	/* the parameter, member or call that it came from */
	SOURCE_VARIABLE,	/* a pointer variable holds it */
	SOURCE_OBJECT,		/* the variable itself is there: no array unless it says so */
};

/**
 * struct flow_place - an address as an offset from an object
 * @offset: may lie outside @type, as it does halfway through container_of()
 * @stride: the address is off by an unknown multiple of this
 * @step: what @stride was before the index was accounted for
 * @recency: of two from one source, the higher was said closer to the access
 * @scope: as in struct typeinfo_location, of the variable that says so; else 0
 * @guess: enum data_guess, the first heuristic on the way to it
 * @is_doubtful: a guess that counts only if nothing firmer names a struct
 * @is_outgoing: it is said of one way out of a block, and so of no later access
 * @is_single: it is a member, so nothing lies before or after it as in an array
 * @is_falling: the multiple of @stride may be negative
 * @is_handle: the pointer was to bytes, but its type has a name of its own
 * @is_element: it is known to be in an array, so more of its type follow
 */
struct flow_place {
	struct dtype	*type;
	const char	*variable;
	s64		offset;
	u32		stride, step;
	u32		recency;
	u8		source;
	u8		scope;
	u8		guess;
	bool		is_doubtful:1;
	bool		is_outgoing:1;
	bool		is_single:1;
	bool		is_falling:1;
	bool		is_handle:1;
	bool		is_element:1;
};

#define MAX_PLACES	16

/* All that is said of one address.  If it @is_incomplete, there was no room for a rival. */
struct flow_places {
	u32			nr;
	bool			is_incomplete;
	struct flow_place	at[MAX_PLACES];
};

static inline void flow_places__init(struct flow_places *set)
{
	set->nr = 0;
	set->is_incomplete = false;
}

/* The stride of the sum of two unknown multiples. */
u32 stride_of_sum(u64 a, u64 b);

static inline u64 magnitude(s64 value)
{
	return value < 0 ? -(u64)value : (u64)value;
}

static inline bool flow_place__is_aggregate(const struct flow_place *place)
{
	return dtype__is_aggregate(dtype__plain(place->type));
}

/* Doubt is never lost: what follows from a guess is one too. */
static inline void flow_place__rest_on(struct flow_place *place, enum data_guess guess)
{
	place->guess = place->guess ?: guess;
}

/* Where a value of type @pointer points.  Its type is NULL if that is not known. */
struct flow_place flow_place__behind(struct dtype *pointer, enum flow_source source);
bool flow_place__same(const struct flow_place *a, const struct flow_place *b);
/* Whether the object of @inner is that of @outer, or a part of it. */
bool flow_place__contains(const struct flow_place *outer, const struct flow_place *inner);
/* Whether @node is a member of @owner that was cast to a class derived from it. */
bool flow_place__is_cast_head(const struct flow_place *owner, const struct flow_place *node);

static inline bool flow_place__owns(const struct flow_place *outer, const struct flow_place *inner)
{
	return flow_place__contains(outer, inner) || flow_place__is_cast_head(outer, inner);
}

/* From any element of an array of objects of @size to the first. */
void flow_place__wrap(struct flow_place *place, u64 size);
/* Account for the index, if @ahead of @place is an array that it walks. */
bool flow_place__index(struct flow_place *place, s64 ahead);
/* Turn it into the one member that an access of @width touches, or say why not. */
enum data_access_result flow_place__settle(struct flow_place *place, u32 width);
/* Above 0 if @a is the better answer, below if @b is, 0 if they are in conflict. */
int flow_place__compare(const struct flow_place *a, const struct flow_place *b, u32 width);
/* What holds of an address that is @a or @b.  @is_step: @b is @a, a loop's turn later. */
bool flow_place__meet(struct flow_place *a, const struct flow_place *b, bool is_step);

/* False if @place would lose to one that is certain, as most do. */
bool flow_places__may_gain(const struct flow_places *set, const struct flow_place *place);
void flow_places__add(struct flow_places *set, const struct flow_place *place);
/* Say whether @best, which was picked from @set, is proven. */
void flow_places__weigh(const struct flow_places *set, struct flow_place *best);
/* Keep the places that an access of @width fits, settled, and pick the best. */
enum data_access_result flow_places__choose(struct flow_places *set, u32 width,
					    struct flow_place *best);

#endif /* __PERF_TYPEFLOW_PLACE_H */
