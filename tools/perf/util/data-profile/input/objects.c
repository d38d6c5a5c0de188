// SPDX-License-Identifier: GPL-2.0
/*
 * Types by address.  A proven answer with a data address shows where a whole
 * object lies.  Later samples inside it that know less are given that object,
 * until there is a sign that the memory has another use: a proven answer that
 * disagrees, an allocator at work in it, a new mapping, or a long silence.
 */
#include <linux/zalloc.h>

#include "util/map.h"
#include "util/map_symbol.h"
#include "util/string2.h"
#include "util/symbol.h"
#include "util/typeinfo/layout.h"
#include "../fields/field.h"
#include "profile.h"
#include "objects.h"
#include "../fields/part.h"

/* Past this many, the one that was last seen longest ago is forgotten. */
#define MAX_OBJECTS		(1 << 17)
/* Evidence holds for this long, or for as long again as the object has been seen to live. */
#define TRUST_NS		100000000ULL
/* An object in memory that had another use names nothing until it has been seen this often. */
#define PROOFS_AFTER_REUSE	4
/* Objects this near each other may be members of one.  That is asked at so many proofs. */
#define MAX_GAP			16
#define JOIN_PERIOD		64
#define MAX_SCALAR_WIDTH	8

/**
 * struct object - a struct in memory; those of one space do not overlap
 * @type: NULL once it has been freed
 * @prover: the site that last showed it
 * @first: the time of the first sample that did, and @last that of the last
 * @is_owner: no access has named it, only its members, which confirm it in its place
 */
struct object {
	struct rb_node		node;
	struct list_head	by_age;
	struct memory_space	*space;
	struct map		*map;
	struct dtype		*type;
	const struct data_site	*prover;
	u64			start, end;
	u64			first, last;
	u32			nr_proofs;
	bool			is_reused, is_owner;
};

/* How an instruction's answer stands to an object that holds its address. */
enum relation {
	RELATION_SAME,		/* it names that object */
	RELATION_PART,		/* it names a part of it, or nothing, and the access fits */
	RELATION_STORED,	/* it names a struct in an array of bytes there */
	RELATION_NONE,		/* it names no struct, and the access fits no field */
	RELATION_OTHER,		/* it names another struct */
};

static const char * const allocators[] = {
	"*malloc*", "*calloc*", "*realloc*", "free", "cfree*", "*libc_free", "_int_free*",
	"tcache_*", "unlink_chunk*", "je_*", "operator new*", "operator delete*",
	"kfree", "kmem_cache_*", "*slab_alloc*", "*slab_free*",
};

void objects__init(struct objects *objects, struct data_profile *profile)
{
	objects->profile = profile;
	memory__init(&objects->memory);
	INIT_LIST_HEAD(&objects->by_age);
	hashmap__init_by_number(&objects->allocators);
}

static void forget(struct objects *objects, struct object *object)
{
	rb_erase(&object->node, &object->space->objects);
	list_del(&object->by_age);
	map__put(object->map);
	free(object);
	objects->nr--;
}

void objects__exit(struct objects *objects)
{
	while (objects->nr)
		forget(objects, list_first_entry(&objects->by_age, struct object, by_age));
	hashmap__clear(&objects->allocators);
	memory__exit(&objects->memory);
}

static bool is_in_allocator(struct objects *objects, const struct symbol *sym)
{
	long found = false;

	if (!sym || hashmap__find(&objects->allocators, sym, &found))
		return found;

	for (size_t i = 0; i < ARRAY_SIZE(allocators); i++)
		found |= strglobmatch(sym->name, allocators[i]);
	hashmap__add(&objects->allocators, sym, found);
	return found;
}

/* One that overlaps [@start, @end). */
static struct object *find(struct memory_space *space, u64 start, u64 end)
{
	struct rb_node *node = space->objects.rb_node;

	while (node) {
		struct object *object = rb_entry(node, struct object, node);

		if (end <= object->start)
			node = node->rb_left;
		else if (start >= object->end)
			node = node->rb_right;
		else
			return object;
	}
	return NULL;
}

static bool starts_before(struct rb_node *a, const struct rb_node *b)
{
	return rb_entry(a, struct object, node)->start < rb_entry(b, struct object, node)->start;
}

static bool is_live(const struct object *object, const struct memory_place *place, u64 time)
{
	return object->type && RC_CHK_EQUAL(object->map, place->map) &&
	       time <= object->last + max_t(u64, TRUST_NS, object->last - object->first);
}

static enum relation relate(const struct data_access *access, const struct object_part *own,
			    struct dtype *type, u64 offset)
{
	struct object_part part;
	struct dtype_leaf leaf;

	if (dtype__is_aggregate(dtype__plain(own->type))) {
		object_part__find(&part, type, offset);
		if (part.first == own->first && dtype__same(part.type, own->type))
			return RELATION_SAME;
		if (offset >= own->offset && dtype__contains(type, offset - own->offset, own->type))
			return RELATION_PART;

		/* With an unknown index, look for the answer's type on the way to the byte. */
		for (struct dtype *inner = own->array_end ? type : NULL; inner;) {
			inner = dtype__descend(inner, &part.offset);
			if (inner && dtype__same(inner, own->type))
				return RELATION_PART;
		}
	}

	dtype__leaf_at(type, offset, access->width, &leaf);
	if (dtype__is_aggregate(dtype__plain(own->type)))
		return leaf.in_bytes ? RELATION_STORED : RELATION_OTHER;

	if (leaf.is_exact || leaf.in_bytes)
		return RELATION_PART;

	/* A pair or a vector may take in several fields, and the width may not be known. */
	return leaf.type && (!access->width || access->width > MAX_SCALAR_WIDTH || !own->type) ?
	       RELATION_PART : RELATION_NONE;
}

/* A variable that is an array of bytes, or holds one, may be a heap. */
static bool is_storage(struct dtype *type, u64 offset)
{
	struct dtype_leaf leaf;

	dtype__leaf_at(type, offset, 1, &leaf);
	return leaf.in_bytes;
}

static void count_check(struct objects *objects, const struct data_access *access, bool agrees)
{
	objects->checks.checked++;
	if (!agrees && access->guess)
		objects->checks.wrong_guesses++;
	else if (!agrees)
		objects->checks.conflicts++;
}

/* Clear the way for @new, and count it if a live object there says otherwise. */
static void make_room(struct objects *objects, struct object *new, const struct memory_place *place)
{
	bool is_checked = false, agrees = true;
	struct object *old;

	while ((old = find(new->space, new->start, new->end))) {
		bool is_inside = old->type && old->start >= new->start;
		bool is_part = is_inside &&
			       dtype__contains(new->type, old->start - new->start, old->type);

		/* What a struct keeps in an array of bytes cuts that struct short. */
		if (old->type && !is_inside && is_storage(old->type, new->start - old->start)) {
			old->end = new->start;
			continue;
		}
		if (is_inside && !is_part && old->start > place->address &&
		    is_storage(new->type, old->start - new->start)) {
			new->end = old->start;
			continue;
		}

		if (is_live(old, place, new->last)) {
			is_checked = true;
			agrees &= is_part;
		}
		new->is_reused |= !is_part || old->is_reused;
		forget(objects, old);
	}
	if (is_checked)
		count_check(objects, &new->prover->access, agrees);
}

static int learn(struct objects *objects, const struct data_use *use, u64 time,
		 const struct memory_place *place, const struct object_part *own)
{
	u64 start = place->address - own->offset, end = start + dtype__size(own->type);
	struct object *object;

	if (start > place->address || end <= place->address)
		return 0;

	object = malloc(sizeof(*object));
	if (!object)
		return -ENOMEM;

	*object = (struct object){
		.space		= place->space,
		.map		= map__get(place->map),
		.type		= own->type,
		.prover		= use->site,
		.start		= start,
		.end		= end,
		.first		= time,
		.last		= time,
		.nr_proofs	= 1,
	};
	make_room(objects, object, place);
	if (objects->nr == MAX_OBJECTS)
		forget(objects, list_first_entry(&objects->by_age, struct object, by_age));

	rb_add(&object->node, &place->space->objects, starts_before);
	list_add_tail(&object->by_age, &objects->by_age);
	objects->nr++;
	return 0;
}

/* Make one object of @first and @second, if they are often seen and adjoin as members do. */
static bool join(struct objects *objects, struct object *first, struct object *second,
		 const struct memory_place *place, u64 time)
{
	const struct owner *owner;
	struct object *parts[] = { first, second };

	for (int i = 0; i < 2; i++) {
		if (!parts[i] || !is_live(parts[i], place, time) ||
		    parts[i]->nr_proofs < PROOFS_AFTER_REUSE)
			return false;
	}
	owner = owners__find(&objects->owners, first->type, second->type,
			     second->start - first->start);
	if (!owner || owner->offset > first->start)
		return false;

	rb_erase(&first->node, &first->space->objects);
	first->type = owner->type;
	first->start -= owner->offset;
	first->end = first->start + dtype__size(owner->type);
	first->last = time;
	first->is_owner = true;
	make_room(objects, first, place);
	rb_add(&first->node, &first->space->objects, starts_before);
	return true;
}

/* @type is that of @use, which is the object's unless that is an owner.  This may free @object. */
static void confirm(struct objects *objects, struct object *object, const struct data_use *use,
		    struct dtype *type, const struct memory_place *place, u64 time)
{
	struct memory_space *space = object->space;

	object->prover = use->site;
	object->last = max(object->last, time);
	object->nr_proofs += object->nr_proofs < UINT32_MAX;
	list_move_tail(&object->by_age, &objects->by_age);
	if (object->nr_proofs < PROOFS_AFTER_REUSE ||
	    (object->nr_proofs > JOIN_PERIOD && object->nr_proofs % JOIN_PERIOD))
		return;

	if (dtype__same(type, object->type))
		object->type = type;
	if (!join(objects, find(space, object->start - MAX_GAP, object->start), object, place,
		  time))
		join(objects, object, find(space, object->end, object->end + MAX_GAP), place, time);
}

static void refer(struct object_ref *ref, struct dtype *type, u64 offset, const char *variable)
{
	struct object_part part;

	object_part__find(&part, type, offset);
	*ref = (struct object_ref){ .type = part.type, .offset = part.offset };
	if (dtype__is_aggregate(dtype__plain(part.type)))
		ref->type = dtype__users_part(dtype__plain(part.type), &ref->offset);
	ref->variable = variable;
}

/* Give @use the answer of its ref, or none if that has no type. */
static int rename_use(struct objects *objects, struct data_use *use)
{
	const struct object_ref *ref = &use->ref;
	struct data_access access = use->site->access;
	struct object_part part;

	object_part__find(&part, ref->type, ref->offset);
	access.type = ref->type;
	access.offset = ref->type ? part.first : 0;
	access.variable = ref->variable;
	access.result = ref->type ? DATA_ACCESS_TYPED : DATA_ACCESS_CONFLICT;
	access.guess = ref->type ? DATA_GUESS_BY_ADDRESS : DATA_PROVEN;
	access.nr_callers = 0;
	access.stride = 0;
	access.base = 0;

	use->site = data_profile__other_site(objects->profile, use->site, &access);
	return use->site ? 0 : -ENOMEM;
}

/* A guess that names another struct than the object's gives way to it, or to nothing. */
static int drop_guess(struct objects *objects, struct data_use *use, struct dtype *type, u64 offset,
		      const char *variable)
{
	struct object_ref *ref = &use->ref;
	struct object_part none = {};

	*ref = (struct object_ref){ .is_final = true };
	if (relate(&use->site->access, &none, type, offset) == RELATION_PART)
		refer(ref, type, offset, variable);
	return rename_use(objects, use);
}

static int add_static(struct objects *objects, struct data_use *use, const struct object_part *own,
		      const struct typeinfo_variable *variable)
{
	struct object_ref *ref = &use->ref;
	const struct data_access *access = &use->site->access;
	u64 offset = use->address - variable->address;
	enum relation relation = relate(access, own, variable->type, offset);

	if (dtype__is_aggregate(dtype__plain(own->type)))
		count_check(objects, access, relation != RELATION_OTHER);
	if (relation == RELATION_OTHER && access->guess)
		return drop_guess(objects, use, variable->type, offset, variable->name);
	if (relation != RELATION_SAME && relation != RELATION_PART)
		return 0;

	refer(ref, variable->type, offset, variable->name);
	if (relation == RELATION_SAME || (own->type && dtype__same(own->type, ref->type) &&
					  !strcmp(access->variable ?: "", variable->name ?: "")))
		return 0;
	return rename_use(objects, use);
}

/*
 * With an unknown index, s->buckets[i].count does not show where s lies, but it
 * does show one bucket.  Go by that, unless the whole of s is known there.
 */
static void narrow_to_element(const struct data_access *access, struct object_part *own,
			      const struct object *object, u64 address)
{
	struct object_part inner;

	if (!own->element ||
	    (object && relate(access, own, object->type, address - object->start) <= RELATION_PART))
		return;

	object_part__find(&inner, own->element, own->element_first);
	if (!inner.array_end)
		*own = inner;
}

static int add_use(struct objects *objects, struct data_use *use, const struct symbol *function,
		   const struct memory_place *place, u64 time)
{
	struct object_ref *ref = &use->ref;
	const struct data_access *access = &use->site->access;
	struct typeinfo_variable variable;
	struct object_part own = {};
	struct object *object;
	enum relation relation;
	bool is_struct, is_proof;
	u64 offset;

	if (access->result == DATA_ACCESS_TYPED)
		object_part__find(&own, access->type, access->offset);
	*ref = (struct object_ref){
		.type	= own.type,
		.offset	= own.array_end ? OFFSET_UNKNOWN : own.offset,
	};
	is_struct = dtype__is_aggregate(dtype__plain(own.type));

	ref->is_final = place->is_stack || access->result == DATA_ACCESS_CANARY ||
			!objects->profile->allows_guesses;
	if (ref->is_final)
		return 0;

	if (memory__variable(&objects->memory, place->space, place->address, &variable) &&
	    !(is_storage(variable.type, place->address - variable.address) &&
	      (is_struct || find(place->space, place->address, place->address + 1))))
		return add_static(objects, use, &own, &variable);

	object = find(place->space, place->address, place->address + 1);
	if (is_in_allocator(objects, function)) {
		if (object)
			object->type = NULL;
		ref->is_final = true;
		return 0;
	}
	if (object && !is_live(object, place, time))
		object = NULL;

	narrow_to_element(access, &own, object, place->address);
	is_proof = is_struct && !own.array_end && access->guess == DATA_PROVEN;
	if (!object)
		return is_proof ? learn(objects, use, time, place, &own) : 0;

	offset = place->address - object->start;
	relation = relate(access, &own, object->type, offset);
	if (is_proof && (relation == RELATION_OTHER || relation == RELATION_STORED))
		return learn(objects, use, time, place, &own);

	if (is_struct && object->prover != use->site)
		count_check(objects, access, relation != RELATION_OTHER);
	if (relation == RELATION_SAME) {
		if (access->guess == DATA_PROVEN)
			confirm(objects, object, use, own.type, place, time);
		if (dtype__same(ref->type, own.type))
			ref->offset = offset;
		return 0;
	}

	/* A variable is a part of nothing. */
	if ((object->is_reused && object->nr_proofs < PROOFS_AFTER_REUSE) ||
	    (own.type && access->storage == DATA_STATIC))
		return 0;
	if (relation == RELATION_OTHER && access->guess)
		return drop_guess(objects, use, object->type, offset, NULL);
	if (relation == RELATION_OTHER)
		object->type = NULL;
	if (relation != RELATION_PART)
		return 0;

	if (object->is_owner && is_proof)
		confirm(objects, object, use, own.type, place, time);
	refer(ref, object->type, offset, NULL);
	return is_struct && dtype__same(own.type, ref->type) ? 0 : rename_use(objects, use);
}

int objects__place(struct objects *objects, struct data_use *use,
		   const struct data_access_frame *frame, u64 address, u64 time)
{
	struct memory_place place;
	int err = memory__locate(&objects->memory, frame, &use->site->access, address, &place);

	use->space = place.space;
	use->address = place.address;
	err = err ?: add_use(objects, use, frame->ms->sym, &place, time);
	map__put(place.map);
	return err;
}

void objects__look_back(struct memory_space *space, u64 address, u64 time,
			const struct data_access *access, struct object_ref *ref)
{
	struct object *object = find(space, address, address + 1);
	struct object_part own = {};
	enum relation relation;

	if (ref->is_final || ref->variable || !object || !object->type || object->is_reused ||
	    time + TRUST_NS < object->first || time > object->last)
		return;

	if (ref->type && access->storage == DATA_STATIC)
		return;
	if (ref->type && access->guess != DATA_GUESS_BY_CALL_SITES)
		object_part__find(&own, access->type, access->offset);
	relation = relate(access, &own, object->type, address - object->start);
	if (relation == RELATION_SAME || relation == RELATION_PART)
		refer(ref, object->type, address - object->start, NULL);
}
