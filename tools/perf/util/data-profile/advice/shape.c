// SPDX-License-Identifier: GPL-2.0
/* Cut a struct into the units that can move, and find what must stay where it is. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>

#include "util/typeinfo/language.h"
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

static bool is_flexible(struct dtype *plain)
{
	return is_array(plain) && !plain->size;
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
		if (shape->origins[i].is_implicit)
			nr = i + 1;
	}
	for (u32 i = 0; i < nr && nr < shape->nr_members; i++) {
		if (shape->slots[i].bits && ends_in(type_of(shape, i), has_tail_padding))
			return nr + 1;
	}
	return nr;
}

/* How many members start the struct as a header that code may cast to; or -ENOMEM. */
static int find_header(struct shape *shape)
{
	const struct evidence_declaration *declared = shape->declaration;
	struct dtype *first = type_of(shape, 0);

	if (declared->nr_in_header)
		return asprintf(&shape->why_header, "%s starts the same, and code may cast to it",
				declared->header_peer ?: "another struct") < 0 ?
		       -ENOMEM : (int)min(declared->nr_in_header, shape->nr_members);

	/* A class with methods has bases for this. */
	return dtype__is_aggregate(first) && !shape->type->has_methods &&
	       !strstr(dtype__name(first), "std::");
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
	return type && is_flexible(type);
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

static void cut_units(struct shape *shape, u32 placed, u32 header, bool knows_sharing)
{
	bool is_cast = dtype__language(shape->type)->layout.is_cast;
	u32 section = 0;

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
			.is_open	= is_cast && last + 1 == shape->nr_members &&
					  ends_in(type_of(shape, last), is_flexible),
		};

		if (unit->is_placed) {
			unit->stays = "its place follows from the bases and the vtable pointer";
		} else if (unit->is_header) {
			unit->stays = shape->why_header ?: "code may cast to its first member";
		} else if (unit->is_group) {
			unit->stays = "a cache line group";
			is_fence = false;
		} else if (is_cast && last + 1 == shape->nr_members &&
			   ends_in(type_of(shape, last), is_array)) {
			unit->stays = "a trailing array may be longer than it is declared";
		} else if (is_cast && starts_with_marker(shape, first)) {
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

static const char *refusal_of_kind(const struct shape *shape)
{
	struct dtype *plain = shape->type;

	if (!dtype__language(plain)->layout.can_change)
		return "perf cannot change a struct of its language";
	if (plain->is_synthetic || plain->is_lambda)
		return "the compiler made it";
	if (shape->declaration->origin.is_library)
		return "it belongs to a library of the system or the language";
	if (plain->has_virtual_bases)
		return "it has a virtual base, whose place depends on the class that derives from it";
	if (!shape->nr_members)
		return "its members are not known";
	if (shape->nr_members > SHAPE_MAX_MEMBERS || plain->size > SHAPE_MAX_SIZE)
		return "it has more than 2048 members or 4 GiB";
	if (dtype__packing(plain))
		return "it is packed, so its layout is likely a format";
	if (dtype__language(plain)->layout.is_chosen_by_compiler &&
	    (!*name_of(shape, 0) || strstarts(name_of(shape, 0), "__") ||
	     isdigit(*name_of(shape, 0)) || !plain->tag || strchr("&*({", plain->tag[0])))
		return "its fields have no names";
	return NULL;
}

/* [[no_unique_address]] lets a member of an empty class lie in another, and take no room. */
static bool is_overlaid(const struct shape *shape, u32 i, u64 end)
{
	const struct dtype_member *member = &shape->members[i];

	return !member->is_base && dtype__is_aggregate(type_of(shape, i)) &&
	       type_of(shape, i)->size == 1 &&
	       (8 * member->offset < end ||
		(i + 1 < shape->nr_members && member[1].offset == member->offset));
}

/* Whether the ABI's rules give the layout that the compiler made. */
static bool is_explained(struct shape *shape, u32 *placed)
{
	u32 nr_unexplained = 0;
	u64 end = 0;

	for (u32 i = 0; i < shape->nr_members; i++) {
		struct dtype_slot *slot = &shape->slots[i];
		u64 bit = dtype_member__bit(&shape->members[i]);

		dtype_slot__init(slot, shape->type, i);
		if (!type_of(shape, i) || shape->members[i].offset > shape->type->size ||
		    dtype__size(type_of(shape, i)) > SHAPE_MAX_SIZE || bit / 8 > SHAPE_MAX_SIZE)
			return false;

		if (is_overlaid(shape, i, end))
			*slot = (struct dtype_slot){ .alignment = 1, .is_overlaid = true };
		else if (bit != dtype_slot__place(slot, end) || type_of(shape, i)->is_declaration)
			nr_unexplained = i + 1;
		end = max(end, bit + slot->bits);
	}

	*placed = nr_placed(shape);
	return nr_unexplained <= *placed &&
	       shape->type->size == ALIGN(DIV_ROUND_UP(end, 8), (u64)shape->alignment);
}

static int compare_ranks(const void *a, const void *b, void *ctx)
{
	const struct shape_unit *x = a, *y = b;
	const struct dtype_member_origin *origins = ctx;

	return compare_numbers(origins[x->first].rank, origins[y->first].rank) ?:
	       compare_numbers(x->first, y->first);
}

int shape__init(struct shape *shape, const struct evidence *evidence,
		const struct evidence_declaration *declaration, bool knows_sharing)
{
	const struct language_layout *rules = &dtype__language(declaration->type)->layout;
	const struct evidence_member *member;
	int header = 0;
	u32 placed;

	*shape = (struct shape) {
		.declaration	= declaration,
		.type		= declaration->type,
		.alignment	= dtype__alignment(declaration->type),
		.line_size	= evidence__machine(evidence)->line_size,
	};
	shape->nr_members = dtype__members(shape->type, &shape->members);
	shape->refusal = refusal_of_kind(shape);
	if (shape->refusal)
		return 0;

	shape->slots = calloc(shape->nr_members, sizeof(*shape->slots));
	shape->origins = calloc(shape->nr_members, sizeof(*shape->origins));
	shape->units = calloc(shape->nr_members, sizeof(*shape->units));
	if (!shape->slots || !shape->origins || !shape->units)
		return -ENOMEM;

	evidence__for_each(evidence, EVIDENCE_MEMBERS, member) {
		if (member->declaration == declaration && member->index < shape->nr_members)
			shape->origins[member->index] = member->origin;
	}
	if (!is_explained(shape, &placed)) {
		shape->refusal = "its members do not explain its layout, so another cannot be worked out";
		return 0;
	}

	if (rules->is_cast && !placed)
		header = find_header(shape);
	if (header < 0) {
		shape->why_header = NULL;
		return header;
	}

	cut_units(shape, placed, header, knows_sharing || rules->is_chosen_by_compiler);
	if (rules->is_chosen_by_compiler)
		qsort_r(shape->units, shape->nr_units, sizeof(*shape->units), compare_ranks,
			shape->origins);
	return 0;
}

void shape__exit(struct shape *shape)
{
	zfree(&shape->slots);
	zfree(&shape->origins);
	zfree(&shape->units);
	zfree(&shape->why_header);
}

static u32 unit_of(const struct shape *shape, u32 member)
{
	u32 unit = 0;

	while (member - shape->units[unit].first >= shape->units[unit].nr_members)
		unit++;
	return unit;
}

bool shape__add_rule(struct shape *shape, const struct source_rule *rule)
{
	u16 pair[] = { unit_of(shape, rule->first), unit_of(shape, rule->last) };
	u32 nr_fences = 0;

	if (!rule->kind || shape->nr_kept == SHAPE_MAX_RULES)
		return false;
	for (u32 i = 0; i < shape->nr_kept; i++) {
		if (!memcmp(shape->kept[i], pair, sizeof(pair)))
			return false;
	}
	memcpy(shape->kept[shape->nr_kept++], pair, sizeof(pair));

	for (u32 i = pair[0]; rule->kind == SOURCE_KEEP_PLACE && i < shape->nr_units; i++) {
		struct shape_unit *unit = &shape->units[i];
		bool is_fence = i <= pair[1];

		if (is_fence)
			unit->stays = "its place in the source must stay";
		unit->is_header |= !i;
		unit->section += 2 * nr_fences + is_fence;
		nr_fences += is_fence;
	}
	return true;
}

int shape__unit_at(const struct shape *shape, u64 offset)
{
	for (u32 i = 0; i < shape->nr_units; i++) {
		const struct shape_unit *unit = &shape->units[i];

		if (offset >= unit->offset && (offset - unit->offset < unit->size || unit->is_open))
			return i;
	}
	return -1;
}

const char *shape__unit_name(const struct shape *shape, u32 unit)
{
	const struct dtype_member *member = &shape->members[shape->units[unit].first];
	struct dtype *plain = shape->type;

	for (int depth = 0; !member->name && depth < DTYPE_MAX_DEPTH; depth++) {
		plain = dtype__plain(dtype__member_type(plain, member));
		if (member->is_base || !dtype__is_aggregate(plain) ||
		    !dtype__members(plain, &member))
			return dtype__name(plain);
	}
	return member->name ?: "?";
}
