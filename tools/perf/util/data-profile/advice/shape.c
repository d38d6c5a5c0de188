// SPDX-License-Identifier: GPL-2.0
/* Cut a struct into the units that can move, and find what must stay where it is. */
#include <errno.h>
#include <stdlib.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>

#include "util/typeinfo/spell/declare.h"
#include "util/typeinfo/typeinfo.h"
#include "shape.h"

#define GROUP_BEGIN	"__cacheline_group_begin__"
#define GROUP_END	"__cacheline_group_end__"

static const char *name_of(const struct shape *shape, u32 member)
{
	return shape->members[member].name ?: "";
}

static struct dtype *type_of(const struct shape *shape, u32 member)
{
	return dtype__plain(dtype__member_type(shape->type, &shape->members[member]));
}

bool shape__is_field(const struct shape *shape, u32 member)
{
	return !shape->members[member].is_base && !strstarts(name_of(shape, member), "_vptr.") &&
	       !strstarts(name_of(shape, member), "_vptr$");
}

static u64 end_of(const struct shape *shape, u32 member)
{
	return DIV_ROUND_UP(dtype_member__bit(&shape->members[member]) + shape->slots[member].bits,
			    8);
}

/* Whether @plain passes @test, or its last member does, at any depth. */
static bool ends_in(struct dtype *plain, bool (*test)(struct dtype *plain))
{
	for (int depth = 0; plain && depth < DTYPE_MAX_DEPTH; depth++) {
		const struct dtype_member *members;
		u32 nr = dtype__is_aggregate(plain) ? dtype__members(plain, &members) : 0;

		if (test(plain))
			return true;
		plain = nr ? dtype__plain(dtype__member_type(plain, &members[nr - 1])) : NULL;
	}
	return false;
}

static bool is_array(struct dtype *plain)
{
	return plain->kind == DTYPE_ARRAY;
}

static bool has_tail_padding(struct dtype *plain)
{
	const struct dtype_member *last;
	u32 nr = dtype__is_aggregate(plain) ? dtype__members(plain, &last) : 0;

	if (!nr)
		return false;
	last += nr - 1;
	return last->offset + dtype__member_size(plain, last) < plain->size;
}

/*
 * The bases and the vtable pointer.  Whether a member may use the tail padding
 * of a base depends on more than debug info says, so that member stays too.
 */
static u32 nr_placed(const struct shape *shape)
{
	u32 nr = 0;

	for (u32 i = 0; i < shape->nr_members; i++) {
		if (!shape__is_field(shape, i))
			nr = i + 1;
	}
	for (u32 i = 0; i < nr && nr < shape->nr_members; i++) {
		if (shape->slots[i].bits && ends_in(type_of(shape, i), has_tail_padding))
			return nr + 1;
	}
	return nr;
}

struct header_search {
	const struct shape	*shape;
	struct dtype		*peer;
	u32			nr;
};

/*
 *	#define HEADER	struct object *next; u8 tag
 *	struct object { HEADER; };
 *	struct table { HEADER; ... };
 *
 * Code casts between structs that start alike.  One common member is chance,
 * unless it is all that the other struct has, or is named as a tag is.
 */
static void compare_header(struct dtype *peer, void *ctx)
{
	struct header_search *search = ctx;
	const struct shape *shape = search->shape;
	const struct dtype_member *members;
	u32 nr = dtype__members(peer, &members), common = 0;

	if (peer->kind != DTYPE_STRUCT)
		return;

	while (common < min(nr, shape->nr_members) && members[common].name &&
	       !strcmp(members[common].name, name_of(shape, common)) &&
	       members[common].offset == shape->members[common].offset &&
	       dtype__same(dtype__member_type(peer, &members[common]), type_of(shape, common)))
		common++;

	if (common == 1 && nr > 1 && !strcasestr(members->name, "type") &&
	    !strcasestr(members->name, "kind") && !strcasestr(members->name, "tag"))
		return;
	if (common > search->nr && !dtype__same(peer, shape->type)) {
		search->nr = common;
		search->peer = peer;
	}
}

/* How many members start the struct as a header that code may cast to, and *@why. */
static u32 nr_in_header(const struct shape *shape, const char **why)
{
	struct header_search search = { .shape = shape };
	struct typeinfo *info = shape->type->info;

	if (shape->type->language == DTYPE_LANG_RUST)
		return 0;

	info->ops->declare->visit_peers(shape->type, compare_header, &search);
	if (search.nr) {
		*why = typeinfo__format(info, "%s starts the same, and code may cast to it",
					dtype__name(search.peer));
		return search.nr;
	}

	/* C++ has bases for this. */
	*why = "code may cast to its first member";
	return dtype__is_aggregate(type_of(shape, 0)) &&
	       (shape->type->language == DTYPE_LANG_C || !shape->type->has_methods) &&
	       !strstr(dtype__name(type_of(shape, 0)), "std::");
}

/* An array of no size, also at the start of a struct_group(). */
static bool starts_with_marker(const struct shape *shape, u32 index)
{
	const struct dtype_member *member = &shape->members[index];
	struct dtype *type = type_of(shape, index);

	for (int depth = 0; !member->name && depth < DTYPE_MAX_DEPTH; depth++) {
		if (!dtype__is_aggregate(type) || !dtype__members(type, &member))
			break;
		type = dtype__plain(dtype__member_type(type, member));
	}
	return type && is_array(type) && !type->size;
}

/* The index of the last member of the unit that starts at @first. */
static u32 last_of_unit(const struct shape *shape, u32 first)
{
	u32 last = first;

	if (strstarts(name_of(shape, first), GROUP_BEGIN)) {
		for (u32 i = first; i < shape->nr_members; i++) {
			if (strstarts(name_of(shape, i), GROUP_END) &&
			    !strcmp(name_of(shape, i) + strlen(GROUP_END),
				    name_of(shape, first) + strlen(GROUP_BEGIN)))
				return i;
		}
	}
	while (shape->slots[last].is_bitfield && last + 1 < shape->nr_members &&
	       shape->slots[last + 1].is_bitfield)
		last++;
	return last;
}

static void cut_units(struct shape *shape, u32 placed, bool knows_sharing)
{
	const char *why_header = NULL;
	u32 header = placed ? 0 : nr_in_header(shape, &why_header), section = 0;
	bool is_rust = shape->type->language == DTYPE_LANG_RUST;

	for (u32 first = 0, last; first < shape->nr_members; first = last + 1) {
		struct shape_unit *unit = &shape->units[shape->nr_units++];
		bool is_fence = true;

		last = last_of_unit(shape, first);
		*unit = (struct shape_unit) {
			.first		= first,
			.nr_members	= last + 1 - first,
			.offset		= shape->members[first].offset,
			.size		= end_of(shape, last) - shape->members[first].offset,
			.is_placed	= first < placed,
			.is_header	= first < header,
			.is_group	= last > first && !shape->slots[first].is_bitfield,
		};

		if (unit->is_placed) {
			unit->stays = "its place follows from the bases and the vtable pointer";
		} else if (unit->is_header) {
			unit->stays = why_header;
		} else if (unit->is_group) {
			unit->stays = "a cache line group";
			is_fence = false;
		} else if (!is_rust && last + 1 == shape->nr_members &&
			   ends_in(type_of(shape, last), is_array)) {
			unit->stays = "a trailing array may be longer than it is declared";
		} else if (!is_rust && starts_with_marker(shape, first)) {
			unit->stays = "it marks a place among the members";
		} else if (shape->slots[first].alignment >= shape->line_size) {
			unit->stays = "it already starts a cache line";
			is_fence = !knows_sharing;
		} else {
			if (!shape->members[first].name)
				unit->stays = "an anonymous group";
			is_fence = false;
		}

		unit->section = section + is_fence;
		section += 2 * is_fence;
	}
}

static const char *refusal_of_kind(struct dtype *plain, const struct dtype_member *members, u32 nr)
{
	if (plain->language != DTYPE_LANG_C && plain->language != DTYPE_LANG_CXX &&
	    plain->language != DTYPE_LANG_RUST)
		return "it is not C, C++ or Rust";
	if (plain->is_synthetic || plain->is_lambda)
		return "the compiler made it";
	if (plain->is_sealed || plain->payload)
		return "it belongs to the language's library";
	if (plain->has_virtual_bases)
		return "it has a virtual base, whose place "
		       "depends on the class that derives from it";
	if (!nr)
		return "its members are not known";
	if (nr > SHAPE_MAX_MEMBERS || plain->size > SHAPE_MAX_SIZE)
		return "it has more than 2048 members or 4 GiB";
	if (dtype__packing(plain))
		return "it is packed, so its layout is likely a format";
	if (plain->language == DTYPE_LANG_RUST &&
	    (!members->name || strstarts(members->name, "__") || isdigit(members->name[0]) ||
	     !plain->tag || strchr("&*({", plain->tag[0])))
		return "its fields have no names";
	return NULL;
}

/* Whether the ABI's rules give the layout that the compiler made. */
static bool is_explained(struct shape *shape, u32 *placed)
{
	u32 nr_unexplained = 0;
	u64 end = 0;

	for (u32 i = 0; i < shape->nr_members; i++) {
		bool fits = dtype_slot__init(&shape->slots[i], shape->type, i);

		if (!type_of(shape, i) || shape->members[i].offset > shape->type->size ||
		    dtype__size(type_of(shape, i)) > SHAPE_MAX_SIZE)
			return false;
		if (!fits)
			nr_unexplained = i + 1;
		end = max(end, end_of(shape, i));
	}

	*placed = nr_placed(shape);
	return nr_unexplained <= *placed && shape->type->size == ALIGN(end, (u64)shape->alignment);
}

int shape__init(struct shape *shape, struct dtype *plain, u32 line_size, bool knows_sharing)
{
	u32 placed;

	*shape = (struct shape) {
		.type		= plain,
		.alignment	= dtype__alignment(plain),
		.line_size	= line_size,
	};
	shape->nr_members = dtype__members(plain, &shape->members);
	shape->refusal = refusal_of_kind(plain, shape->members, shape->nr_members);
	if (shape->refusal)
		return 0;

	shape->slots = calloc(shape->nr_members, sizeof(*shape->slots));
	shape->units = calloc(shape->nr_members, sizeof(*shape->units));
	if (!shape->slots || !shape->units) {
		shape__exit(shape);
		return -ENOMEM;
	}

	if (is_explained(shape, &placed))
		cut_units(shape, placed, knows_sharing);
	else
		shape->refusal = "its members do not explain its layout, "
				 "so another cannot be worked out";
	return 0;
}

void shape__exit(struct shape *shape)
{
	zfree(&shape->slots);
	zfree(&shape->units);
}

u32 shape__unit_at(const struct shape *shape, u64 offset)
{
	u32 found = 0;

	for (u32 i = 0; i < shape->nr_units && shape->units[i].offset <= offset; i++) {
		if (shape->units[i].size || i + 1 == shape->nr_units)
			found = i;
	}
	return found;
}

bool shape__can_align(const struct shape *shape, u32 index)
{
	const struct shape_unit *unit = &shape->units[index];
	const struct dtype_slot *slot = &shape->slots[unit->first];

	/* In a header, the padding before it would make the struct start differently. */
	return !unit->is_placed && !unit->is_group && !(unit->is_header && index) &&
	       shape->members[unit->first].name && !slot->is_bitfield &&
	       slot->alignment < shape->line_size;
}
