// SPDX-License-Identifier: GPL-2.0
/* From an offset in a type to the parts that hold it. */
#include <string.h>
#include <linux/kernel.h>
#include "../hashmap.h"
#include "../binary/objfile.h"
#include "layout.h"
#include "typeinfo.h"

/* Unions of unions multiply the paths to one byte. */
#define MAX_PARTS	(16 * DTYPE_MAX_DEPTH)
/* Of more scalars than this in one place, no pointer is believed. */
#define MAX_OVERLAID	256

enum step { STEP_INTO, STEP_OVER, STEP_STOP };

struct walk {
	/* @type keeps its typedefs.  @member is NULL for the root and an element. */
	enum step	(*visit)(struct walk *walk, struct dtype *type, struct dtype *plain,
				 const struct dtype_member *member, u64 offset);
	u32		nr_parts;
	u32		depth;
};

static bool is_open_ended(struct dtype *plain)
{
	for (int depth = 0; depth < DTYPE_MAX_DEPTH && dtype__is_aggregate(plain); depth++) {
		const struct dtype_member *members;
		u32 nr = dtype__members(plain, &members);

		if (!nr)
			return false;
		if (dtype__member_is_flexible(plain, &members[nr - 1]))
			return true;
		plain = dtype__plain(dtype__member_type(plain, &members[nr - 1]));
	}
	return false;
}

static bool member_holds(struct dtype *plain, const struct dtype_member *member, u64 offset)
{
	if (offset - member->offset < dtype__member_size(plain, member))
		return true;
	if (plain->kind == DTYPE_STRUCT && member != &plain->members[plain->nr_members - 1])
		return false;
	return dtype__member_is_flexible(plain, member) ||
	       is_open_ended(dtype__plain(dtype__member_type(plain, member)));
}

/* The members that may hold @offset are [*first, the result). */
static u32 members_near(struct dtype *plain, u64 offset, u32 *first)
{
	const struct dtype_member *members;
	u32 low = 0, high = dtype__members(plain, &members);

	while (low < high) {
		u32 middle = (low + high) / 2;

		if (members[middle].offset <= offset)
			low = middle + 1;
		else
			high = middle;
	}

	*first = plain->kind == DTYPE_UNION ? 0 : low;
	while (*first && members[*first - 1].offset == members[low - 1].offset)
		--*first;
	/* A base class or a variant may reach past the start of a later member. */
	if (plain->is_class && *first && !members[0].offset &&
	    !member_holds(plain, &members[low - 1], offset))
		*first = 0;
	return low;
}

static bool walk_parts(struct walk *walk, struct dtype *type, const struct dtype_member *member,
		       u64 offset)
{
	struct dtype *plain = dtype__plain(type);
	bool stop = false;
	enum step step;

	if (!plain)
		return false;
	if (walk->depth == DTYPE_MAX_DEPTH)
		objfile__warn(plain->info->binary,
			      "'%s' contains itself, or is nested more than %d deep",
			      dtype__name(plain), DTYPE_MAX_DEPTH);
	if (walk->depth == DTYPE_MAX_DEPTH || ++walk->nr_parts > MAX_PARTS)
		return true;

	step = walk->visit(walk, type, plain, member, offset);
	if (step != STEP_INTO)
		return step == STEP_STOP;

	walk->depth++;
	if (plain->kind == DTYPE_ARRAY) {
		struct dtype *element = dtype__target(plain);
		u64 size = dtype__size(element);

		stop = size && walk_parts(walk, element, NULL, offset % size);
	} else if (dtype__is_aggregate(plain)) {
		u32 i, end = members_near(plain, offset, &i);

		for (; i < end && !stop; i++) {
			member = &plain->members[i];
			stop = member_holds(plain, member, offset) &&
			       walk_parts(walk, dtype__member_type(plain, member), member,
					  offset - member->offset);
		}
	}
	walk->depth--;
	return stop;
}

struct leaf_walk {
	struct walk		walk;
	struct dtype_leaf	*leaf;
	u64			size;
	u32			nr_pointers, nr_others;
};

static enum step visit_leaf(struct walk *walk, struct dtype *type, struct dtype *plain,
			    const struct dtype_member *member, u64 offset)
{
	struct leaf_walk *search = container_of(walk, struct leaf_walk, walk);
	struct dtype_leaf *leaf = search->leaf;
	bool is_bitfield = member && member->bit_size;

	if (plain->kind == DTYPE_ARRAY && dtype__size(dtype__target(plain)) == 1)
		leaf->in_bytes = true;
	/* A member whose type nothing defines may hold anything. */
	if (member && plain->is_declaration)
		leaf->is_held = leaf->in_bytes = true;
	if (plain->kind == DTYPE_ARRAY || dtype__is_aggregate(plain))
		return STEP_INTO;

	if (leaf->is_exact && ++search->nr_others > MAX_OVERLAID)
		return STEP_STOP;

	leaf->is_held = true;
	leaf->has_integer |= plain->kind != DTYPE_FLOAT;
	if (offset && !is_bitfield)
		return STEP_OVER;

	if (!leaf->is_exact) {
		leaf->type = type;
		leaf->is_exact = is_bitfield || plain->size == search->size;
	}
	if (plain->kind == DTYPE_POINTER && plain->size == search->size) {
		struct dtype *pointee = dtype__pointee(plain);

		if (!search->nr_pointers++)
			leaf->pointer = pointee ? type : NULL;
		else if (leaf->pointer && !dtype__same(dtype__pointee(leaf->pointer), pointee))
			leaf->pointer = NULL;
	}
	return STEP_OVER;
}

void dtype__leaf_at(struct dtype *type, u64 offset, u64 size, struct dtype_leaf *leaf)
{
	struct leaf_walk search = { .walk.visit = visit_leaf, .leaf = leaf, .size = size };

	*leaf = (struct dtype_leaf) {};
	if (walk_parts(&search.walk, type, NULL, offset))
		leaf->pointer = NULL;
}

bool dtype__holds(struct dtype *type, u64 offset)
{
	struct dtype *plain = dtype__plain(type);

	if (!plain || (s64)offset < 0)
		return false;
	if (offset < plain->size || plain->is_declaration)
		return true;
	return plain->kind == DTYPE_ARRAY ? !plain->size : is_open_ended(plain);
}

/* The slot for a question to @outer.  If another question has it, its @outer is NULL. */
static struct typeinfo_walk *recall(struct dtype *outer, u64 offset, struct dtype *inner)
{
	u64 key = (uintptr_t)outer + 3 * (uintptr_t)inner + 0x10001 * offset;
	struct typeinfo_walk *slot = &outer->info->walks[hash_bits(key, TYPEINFO_WALK_BITS)];

	if (slot->outer != outer || slot->inner != inner || slot->offset != offset)
		slot->outer = NULL;
	return slot;
}

static enum step visit_declared(struct walk *walk __maybe_unused, struct dtype *type __maybe_unused,
				struct dtype *plain,
				const struct dtype_member *member __maybe_unused,
				u64 offset __maybe_unused)
{
	return plain->is_declaration ? STEP_STOP : STEP_INTO;
}

bool dtype__is_defined_at(struct dtype *plain, u64 offset)
{
	struct walk walk = { .visit = visit_declared };
	struct typeinfo_walk *known;

	if (!plain->is_class)
		return !plain->is_declaration;

	known = recall(plain, offset, NULL);
	if (!known->outer) {
		bool is_defined = !walk_parts(&walk, plain, NULL, offset);

		*known = (struct typeinfo_walk) { plain, NULL, offset, is_defined };
	}
	return known->result;
}

struct part_walk {
	struct walk	walk;
	struct dtype	*inner;
	bool		found;
};

static enum step visit_part(struct walk *walk, struct dtype *type __maybe_unused,
			    struct dtype *plain, const struct dtype_member *member __maybe_unused,
			    u64 offset)
{
	struct part_walk *search = container_of(walk, struct part_walk, walk);

	search->found = !offset && dtype__same(plain, search->inner);
	return search->found ? STEP_STOP : STEP_INTO;
}

bool dtype__contains(struct dtype *outer, u64 offset, struct dtype *inner)
{
	struct part_walk search = { .walk.visit = visit_part, .inner = inner };
	struct typeinfo_walk *known;

	if (!inner || !dtype__holds(outer, offset))
		return false;

	known = recall(outer, offset, inner);
	if (!known->outer) {
		walk_parts(&search.walk, outer, NULL, offset);
		*known = (struct typeinfo_walk) { outer, inner, offset, search.found };
	}
	return known->result;
}

struct index_walk {
	struct walk	walk;
	u64		stride;
	u64		element_size;
	u64		skipped;
};

static enum step visit_array(struct walk *walk, struct dtype *type __maybe_unused,
			     struct dtype *plain, const struct dtype_member *member __maybe_unused,
			     u64 offset)
{
	struct index_walk *search = container_of(walk, struct index_walk, walk);
	u64 size = plain->kind == DTYPE_ARRAY ? dtype__size(dtype__target(plain)) : 0;

	/* One step must not leave the array, unless it is flexible. */
	if (!size || search->stride % size || (plain->size > size && search->stride > plain->size))
		return STEP_INTO;

	search->element_size = size;
	search->skipped = offset - offset % size;
	return STEP_STOP;
}

bool dtype__index(struct dtype *type, u64 *offset, u64 stride, u64 *element_size)
{
	struct index_walk search = { .walk.visit = visit_array, .stride = stride };

	if (dtype__holds(type, *offset))
		walk_parts(&search.walk, type, NULL, *offset);
	*offset -= search.skipped;
	*element_size = search.element_size;
	return search.element_size;
}

struct dtype *dtype__descend(struct dtype *type, u64 *offset)
{
	struct dtype *plain = dtype__plain(type);
	u32 i, end;

	if (!dtype__holds(plain, *offset))
		return NULL;

	if (plain->kind == DTYPE_ARRAY) {
		u64 size = dtype__size(dtype__target(plain));

		if (!size)
			return NULL;
		*offset %= size;
		return dtype__target(plain);
	}
	if (plain->kind != DTYPE_STRUCT)
		return NULL;

	for (end = members_near(plain, *offset, &i); i < end; i++) {
		const struct dtype_member *member = &plain->members[i];

		if (!member->bit_size && member_holds(plain, member, *offset)) {
			*offset -= member->offset;
			return dtype__member_type(plain, member);
		}
	}
	return NULL;
}

/* Through bases and anonymous members.  Its offset is added to *@offset. */
static struct dtype *member_named(struct dtype *plain, const char *name, u64 *offset, int *budget)
{
	const struct dtype_member *member;

	for (u32 nr = dtype__members(plain, &member); nr-- && --*budget > 0; member++) {
		struct dtype *type = dtype__plain(dtype__member_type(plain, member));

		if (!member->name && dtype__is_aggregate(type))
			type = member_named(type, name, offset, budget);
		else if (!member->name || strcmp(member->name, name))
			continue;

		if (type) {
			*offset += member->offset;
			return type;
		}
	}
	return NULL;
}

/* What lies at *@offset of a payload, which may be an array or storage for the element. */
static struct dtype *unwrap(struct dtype *plain, u64 *offset)
{
	const struct dtype_member *members;

	if (plain && plain->kind == DTYPE_ARRAY)
		return dtype__plain(dtype__descend(plain, offset));
	if (dtype__is_aggregate(plain) && dtype__members(plain, &members) == 1 && !members->name &&
	    !members->is_base && !members->ref)
		return dtype__plain(members->type);
	return plain;
}

struct dtype *dtype__users_part(struct dtype *plain, u64 *offset)
{
	const struct dtype_member *members;
	int budget = DTYPE_MAX_DEPTH;

	while (dtype__is_aggregate(plain) && dtype__members(plain, &members) && plain->payload) {
		u64 start = 0, within;
		struct dtype *part = member_named(plain, plain->payload, &start, &budget);

		within = *offset - start;
		part = dtype__holds(part, within) ? unwrap(part, &within) : NULL;
		if (!dtype__is_aggregate(part))
			break;
		plain = part;
		*offset = within;
	}
	return plain;
}
