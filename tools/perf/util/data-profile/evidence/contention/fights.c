// SPDX-License-Identifier: GPL-2.0
/* Give each pair of fields that fought its kind, and add it up over all objects of their types. */
#include <math.h>

#include "util/typeinfo/layout.h"
#include "fights.h"

/* What a fight counts the different values of.  The first comes once for each side. */
enum counted {
	COUNTED_SIDE_CPU,
	COUNTED_CPU = COUNTED_SIDE_CPU + EVIDENCE_NR_SIDES,
	COUNTED_THREAD,
	COUNTED_OBJECT,
};

/* On the disturbed side, an instruction that waited outweighs many that hit. */
#define WEIGHT_OF_WAIT	256

/* A field as part of the object that the fight is about; @start is relative to the line. */
struct member {
	struct evidence_side	side;
	s64			start;
	bool			is_exact;
};

void fights__init(struct fights *fights, struct evidence_copier *copier)
{
	fights->copier = copier;
	hashmap__init_by_number(&fights->seen);
}

void fights__exit(struct fights *fights)
{
	hashmap__clear(&fights->seen);
}

/* A Rust enum is one type, whichever variant an instruction knows it to hold. */
static int copy_type(struct fights *fights, struct dtype **type)
{
	*type = (*type)->original ?: *type;
	return evidence_copier__type(fights->copier, type);
}

static int add_waits(struct fights *fights, struct evidence_waits waits)
{
	return copy_type(fights, &waits.type) ?:
	       evidence__add(fights->copier->evidence, EVIDENCE_WAITS, &waits) ? 0 : -ENOMEM;
}

int fights__add_wait(struct fights *fights, const struct evidence_sampler *sampler,
		     struct dtype *type, u64 cost)
{
	return add_waits(fights, (struct evidence_waits){ {}, sampler, type, .all = cost });
}

static struct member as_member(const struct line_field *field, bool of_element)
{
	const struct object_part *part = &field->part;
	struct member member = {
		.side = {
			.type		= part->type,
			.variable	= field->variable,
			.offset		= part->first - part->lead,
			.size		= field->end - field->start,
		},
		.start		= field->highest,
		.is_exact	= field->lowest == field->highest,
	};

	if (of_element && part->element) {
		member.side.type = part->element;
		member.side.variable = NULL;
		member.side.offset = part->element_first - part->lead;
		member.start = field->byte - part->element_offset;
		member.is_exact = true;
	}
	return member;
}

/* Whether the objects of @a and @b overlap, wherever they start. */
static bool objects_overlap(const struct line_field *a, const struct line_field *b)
{
	return a->highest < b->lowest + (s64)dtype__size(b->part.type) &&
	       b->highest < a->lowest + (s64)dtype__size(a->part.type);
}

/* Whether @outer has room for any object where @inner lies, as make_shared()'s block has. */
static bool stores(const struct member *outer, const struct member *inner)
{
	struct dtype *plain = dtype__plain(outer->side.type);
	u64 offset = inner->start - outer->start;
	struct dtype_leaf leaf;

	if (inner->start <= outer->start || !dtype__is_aggregate(plain))
		return false;

	dtype__leaf_at(plain, offset, 1, &leaf);
	return leaf.in_bytes || dtype__users_part(plain, &offset) != plain;
}

/* False if the answers disagree, as when memory has had two uses. */
static bool classify(const struct line_field *written, const struct line_field *disturbed,
		     struct member members[EVIDENCE_NR_SIDES], enum sharing_kind *kind)
{
	const struct object_part *a = &written->part, *b = &disturbed->part;
	bool in_elements, is_one_object;

	/* In an array of structs it is the element that one would align or reorder. */
	in_elements = (a->element || b->element) &&
		      dtype__same(a->element ?: dtype__plain(a->type),
				  b->element ?: dtype__plain(b->type));
	members[EVIDENCE_WRITTEN] = as_member(written, in_elements);
	members[EVIDENCE_DISTURBED] = as_member(disturbed, in_elements);

	if (in_elements)
		is_one_object = members[EVIDENCE_WRITTEN].start ==
			members[EVIDENCE_DISTURBED].start;
	else
		is_one_object = dtype__same(a->type, b->type) &&
				written->lowest <= disturbed->highest &&
				disturbed->lowest <= written->highest;

	if (is_one_object) {
		*kind = line_field__overlaps(written, disturbed) ? SHARING_TRUE : SHARING_FALSE;
		return true;
	}

	*kind = SHARING_NEIGHBOUR;
	if (in_elements || !objects_overlap(written, disturbed))
		return !line_field__overlaps(written, disturbed);

	return !line_field__overlaps(written, disturbed) &&
	       (stores(&members[EVIDENCE_WRITTEN], &members[EVIDENCE_DISTURBED]) ||
		stores(&members[EVIDENCE_DISTURBED], &members[EVIDENCE_WRITTEN]));
}

/* Two values that get one hash only lose precision. */
static bool is_new(struct fights *fights, const struct evidence_fight *fight, int counted,
		   u64 value)
{
	return !hashmap__add(&fights->seen, evidence__mix((uintptr_t)fight + counted, 0) + value,
			     0);
}

/* Count the CPUs, threads and instructions that use @field on one @side of @fight. */
static int add_users(struct fights *fights, struct evidence_fight *fight, const struct line *line,
		     u32 field, int side)
{
	bool is_written = side == EVIDENCE_WRITTEN;

	vector__for_each(&line->uses, use) {
		if (use->field != field || (is_written && !use->nr[true]))
			continue;
		fight->sides[side].nr_cpus += is_new(fights, fight, COUNTED_SIDE_CPU + side,
						     use->by->cpu);
		fight->nr_cpus += is_new(fights, fight, COUNTED_CPU, use->by->cpu);
		fight->nr_threads += is_new(fights, fight, COUNTED_THREAD, use->by->tid);
	}

	vector__for_each(&line->accesses, access) {
		struct evidence_fighter fighter = {
			.fight	= fight,
			.side	= side,
			.weight	= access->nr + !is_written * access->nr_paid * WEIGHT_OF_WAIT,
		};

		if (access->field != field || (is_written && !access->touch->use.is_write))
			continue;
		fighter.site = evidence_copier__site(fights->copier, access->touch->use.site);
		if (!fighter.site ||
		    !evidence__add(fights->copier->evidence, EVIDENCE_FIGHTERS, &fighter))
			return -ENOMEM;
	}
	return 0;
}

static int set_side(struct fights *fights, struct evidence_fight *fight, int index,
		    const struct member *member, u32 line_size)
{
	struct evidence_side *side = &fight->sides[index];
	u32 start = member->start & (line_size - 1);

	/* Structs add up whatever variable they are; a bare number is nothing but its variable. */
	*side = member->side;
	side->number = object_part__is_whole(side->type) ? side->variable : NULL;
	if (member->is_exact && !fight->is_guess) {
		side->starts = start | line_size;
		side->worst_start = fight->waits * EVIDENCE_MAX_LINE + start;
	}
	return copy_type(fights, &side->type);
}

/* Whether the two would lie in different lines, if the written object started one. */
static bool is_by_alignment(const struct line *line, enum sharing_kind kind,
			    const struct line_field *written, const struct line_field *disturbed,
			    const struct member *member)
{
	s64 size = line->size, start = member->start;

	if (!member->is_exact || start % size == 0)
		return false;
	if (kind == SHARING_NEIGHBOUR)
		return dtype__size(member->side.type) % size == 0;
	return (written->byte - start) / size != (disturbed->byte - start) / size;
}

static int add_pair(struct fights *fights, const struct line *line, u32 w, u32 d,
		    struct line_cost cost)
{
	const struct line_field *written = &line->fields.at[w], *disturbed = &line->fields.at[d];
	struct member members[EVIDENCE_NR_SIDES], *a = &members[0], *b = &members[1];
	struct evidence_sampler *sampler = line->history->sampler;
	const struct data_use *use = &written->first_touch->use;
	bool is_imagined = line__is_imagined(line, written, disturbed);
	struct evidence_fight *kept, fight = {
		.sampler	= sampler,
		.is_guess	= !use->space,
		.is_predicted	= is_imagined || line->size < line->real_size,
		.cost		= fmin(cost.cost + 0.5, (double)INT64_MAX),
		.waits		= cost.samples * EVIDENCE_PARTS + 0.5,
		.cycles		= cost.cycles * EVIDENCE_PARTS + 0.5,
		.writes		= written->nr_writes,
	};
	enum sharing_kind kind;
	u64 object;

	sampler->predicted += is_imagined ? fight.cost : 0;
	if (!written->part.type || !disturbed->part.type) {
		sampler->unexplained += fight.cost;
		return 0;
	}
	if (!classify(written, disturbed, members, &kind))
		return 0;

	fight.kind = kind;
	fight.misaligned = is_by_alignment(line, kind, written, disturbed, a) ? fight.waits : 0;
	if (kind == SHARING_NEIGHBOUR && a->is_exact && b->is_exact)
		fight.stride = llabs(a->start - b->start);
	if (set_side(fights, &fight, EVIDENCE_WRITTEN, a, line->size) ||
	    set_side(fights, &fight, EVIDENCE_DISTURBED, b, line->size))
		return -ENOMEM;

	kept = evidence__add(fights->copier->evidence, EVIDENCE_FIGHTS, &fight);
	if (!kept)
		return -ENOMEM;

	/* An object that is not placed counts once for its line. */
	object = use->address - use->address % line->size + (a->is_exact ? a->start : 0);
	if (use->space)
		kept->nr_objects += is_new(fights, kept, COUNTED_OBJECT,
					   evidence__mix(object, 0) + use->space->id);

	return add_users(fights, kept, line, w, EVIDENCE_WRITTEN) ?:
	       add_users(fights, kept, line, d, EVIDENCE_DISTURBED) ?:
	       add_waits(fights, (struct evidence_waits){
			.sampler = sampler, .type = a->side.type, .explained = fight.cost,
	       });
}

int fights__add(struct fights *fights, const struct line *line)
{
	size_t nr = line->fields.nr;
	int err = 0;

	for (size_t i = 0; i < nr * nr && !err; i++) {
		if (line->charges.at[i].samples > 0)
			err = add_pair(fights, line, i / nr, i % nr, line->charges.at[i]);
	}
	return err;
}
