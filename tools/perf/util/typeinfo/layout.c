// SPDX-License-Identifier: GPL-2.0
/* From an offset in a type to the parts that hold it. */
#include <linux/kernel.h>
#include "binary.h"
#include "layout.h"
#include "typeinfo.h"

/* Unions of unions multiply the paths to one byte. */
#define MAX_PARTS	(16 * TYPE_MAX_DEPTH)

enum step { STEP_INTO, STEP_OVER, STEP_STOP };

struct walk {
	/* @type keeps its typedefs.  @member is NULL for the root and an element. */
	enum step	(*visit)(struct walk *walk, struct type *type, struct type *plain,
				 const struct type_member *member, u64 offset);
	u32		nr_parts;
	u32		depth;
};

static bool is_open_ended(struct type *plain)
{
	for (int depth = 0; depth < TYPE_MAX_DEPTH && type__is_aggregate(plain); depth++) {
		const struct type_member *members;
		u32 nr = type__members(plain, &members);

		if (!nr)
			return false;
		if (type__member_is_flexible(plain, &members[nr - 1]))
			return true;
		plain = type__plain(type__member_type(plain, &members[nr - 1]));
	}
	return false;
}

static bool member_holds(struct type *plain, const struct type_member *member, u64 offset)
{
	if (offset - member->offset < type__member_size(plain, member))
		return true;
	if (plain->kind == TYPE_STRUCT && member != &plain->members[plain->nr_members - 1])
		return false;
	return type__member_is_flexible(plain, member) ||
	       is_open_ended(type__plain(type__member_type(plain, member)));
}

/* The members that may hold @offset are [*first, the result). */
static u32 members_near(struct type *plain, u64 offset, u32 *first)
{
	const struct type_member *members;
	u32 low = 0, high = type__members(plain, &members);

	while (low < high) {
		u32 middle = (low + high) / 2;

		if (members[middle].offset <= offset)
			low = middle + 1;
		else
			high = middle;
	}

	*first = low;
	while (*first && members[*first - 1].offset == members[low - 1].offset)
		--*first;
	/* A base class or a variant may reach past the start of a later member. */
	if (plain->is_class && *first && !members[0].offset &&
	    !member_holds(plain, &members[low - 1], offset))
		*first = 0;
	return low;
}

static bool walk_parts(struct walk *walk, struct type *type, const struct type_member *member,
		       u64 offset)
{
	struct type *plain = type__plain(type);
	bool stop = false;
	enum step step;

	if (!plain)
		return false;
	if (walk->depth == TYPE_MAX_DEPTH)
		binary__warn(plain->info->binary,
			     "'%s' contains itself, or is nested more than %d deep",
			     type__name(plain), TYPE_MAX_DEPTH);
	if (walk->depth == TYPE_MAX_DEPTH || ++walk->nr_parts > MAX_PARTS)
		return true;

	step = walk->visit(walk, type, plain, member, offset);
	if (step != STEP_INTO)
		return step == STEP_STOP;

	walk->depth++;
	if (plain->kind == TYPE_ARRAY) {
		struct type *element = type__target(plain);
		u64 size = type__size(element);

		stop = size && walk_parts(walk, element, NULL, offset % size);
	} else if (type__is_aggregate(plain)) {
		u32 i, end = members_near(plain, offset, &i);

		for (; i < end && !stop; i++) {
			member = &plain->members[i];
			stop = member_holds(plain, member, offset) &&
			       walk_parts(walk, type__member_type(plain, member), member,
					  offset - member->offset);
		}
	}
	walk->depth--;
	return stop;
}

struct leaf_walk {
	struct walk		walk;
	struct type_leaf	*leaf;
	u64			size;
	u32			nr_pointers;
};

static enum step visit_leaf(struct walk *walk, struct type *type, struct type *plain,
			    const struct type_member *member, u64 offset)
{
	struct leaf_walk *search = container_of(walk, struct leaf_walk, walk);
	struct type_leaf *leaf = search->leaf;
	bool is_bitfield = member && member->bit_size;

	if (plain->kind == TYPE_ARRAY && type__size(type__target(plain)) == 1)
		leaf->in_bytes = true;
	if (plain->kind == TYPE_ARRAY || type__is_aggregate(plain))
		return STEP_INTO;

	leaf->is_held = true;
	leaf->has_integer |= plain->kind != TYPE_FLOAT;
	if (offset && !is_bitfield)
		return STEP_OVER;

	if (!leaf->is_exact) {
		leaf->type = type;
		leaf->is_exact = is_bitfield || plain->size == search->size;
	}
	if (plain->kind == TYPE_POINTER && plain->size == search->size) {
		struct type *pointee = type__pointee(plain);

		if (!search->nr_pointers++)
			leaf->pointer = pointee ? type : NULL;
		else if (leaf->pointer && !type__same(type__pointee(leaf->pointer), pointee))
			leaf->pointer = NULL;
	}
	return STEP_OVER;
}

void type__leaf_at(struct type *type, u64 offset, u64 size, struct type_leaf *leaf)
{
	struct leaf_walk search = { .walk.visit = visit_leaf, .leaf = leaf, .size = size };

	*leaf = (struct type_leaf) {};
	if (walk_parts(&search.walk, type, NULL, offset))
		leaf->pointer = NULL;
}

bool type__holds(struct type *type, u64 offset)
{
	struct type *plain = type__plain(type);

	if (!plain || (s64)offset < 0)
		return false;
	if (offset < plain->size || plain->is_declaration)
		return true;
	return plain->kind == TYPE_ARRAY ? !plain->size : is_open_ended(plain);
}

struct part_walk {
	struct walk	walk;
	struct type	*inner;
	bool		found;
};

static enum step visit_part(struct walk *walk, struct type *type __maybe_unused,
			    struct type *plain, const struct type_member *member __maybe_unused,
			    u64 offset)
{
	struct part_walk *search = container_of(walk, struct part_walk, walk);

	search->found = !offset && type__same(plain, search->inner);
	return search->found ? STEP_STOP : STEP_INTO;
}

bool type__contains(struct type *outer, u64 offset, struct type *inner)
{
	struct part_walk search = { .walk.visit = visit_part, .inner = inner };

	if (type__holds(outer, offset))
		walk_parts(&search.walk, outer, NULL, offset);
	return search.found;
}

struct index_walk {
	struct walk	walk;
	u64		stride;
	u64		element_size;
	u64		skipped;
};

static enum step visit_array(struct walk *walk, struct type *type __maybe_unused,
			     struct type *plain, const struct type_member *member __maybe_unused,
			     u64 offset)
{
	struct index_walk *search = container_of(walk, struct index_walk, walk);
	u64 size = plain->kind == TYPE_ARRAY ? type__size(type__target(plain)) : 0;

	/* One step must not leave the array, unless it is flexible. */
	if (!size || search->stride % size || (plain->size > size && search->stride > plain->size))
		return STEP_INTO;

	search->element_size = size;
	search->skipped = offset - offset % size;
	return STEP_STOP;
}

bool type__index(struct type *type, u64 *offset, u64 stride, u64 *element_size)
{
	struct index_walk search = { .walk.visit = visit_array, .stride = stride };

	if (type__holds(type, *offset))
		walk_parts(&search.walk, type, NULL, *offset);
	*offset -= search.skipped;
	*element_size = search.element_size;
	return search.element_size;
}

struct type *type__descend(struct type *type, u64 *offset)
{
	struct type *plain = type__plain(type);
	u32 i, end;

	if (!type__holds(plain, *offset))
		return NULL;

	if (plain->kind == TYPE_ARRAY) {
		u64 size = type__size(type__target(plain));

		if (!size)
			return NULL;
		*offset %= size;
		return type__target(plain);
	}
	if (plain->kind != TYPE_STRUCT)
		return NULL;

	for (end = members_near(plain, *offset, &i); i < end; i++) {
		const struct type_member *member = &plain->members[i];

		if (!member->bit_size && member_holds(plain, member, *offset)) {
			*offset -= member->offset;
			return type__member_type(plain, member);
		}
	}
	return NULL;
}
