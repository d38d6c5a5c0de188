// SPDX-License-Identifier: GPL-2.0
/*
 * Let the vtable pointer of a class point to a struct of its virtual functions.
 * A slot then has a name, and a virtual call has a prototype.
 */
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "cxx.h"

#define SLOT_SIZE	sizeof(u64)
#define MAX_SLOTS	4096
/* Before the slots come the distance to the top of the object, and its std::type_info. */
#define NR_FIXED	2
/* Before those come the offsets of the virtual bases.  DWARF does not say how many. */
#define NR_BASE_OFFSETS	16

static bool is_vptr(const struct dtype_member *member)
{
	return member->name && strstarts(member->name, "_vptr");
}

/* The vtable pointer of @plain, or the base that has it; NULL if it has none. */
static const struct dtype_member *primary(struct dtype *plain)
{
	const struct dtype_member *member;

	for (u32 nr = dtype__members(plain, &member); nr-- && !member->offset; member++) {
		struct dtype *base = member->is_base ?
				     dtype__plain(dtype__member_type(plain, member)) : NULL;

		if (is_vptr(member) || (dtype__is_aggregate(base) && base->is_dynamic))
			return member;
	}
	return NULL;
}

/* GCC gives a destructor no slot number.  It has two slots, the first that no other takes. */
static void add_destructor(struct dtype_member *slots, const struct dtype_member *destructor)
{
	u32 at = destructor->offset;

	if (destructor->offset == DTYPE_NO_SLOT) {
		for (at = 0; at < MAX_SLOTS - 2 && slots[at].name && slots[at].name[0] != '~';)
			at++;
	}
	if (at < MAX_SLOTS - 1 && (!slots[at + 1].name || slots[at + 1].name[0] == '~'))
		slots[at] = slots[at + 1] = *destructor;
}

/* False if a base is not described, so that its slots are unknown. */
static bool fill_slots(struct dtype *plain, struct dtype_member *slots, int depth)
{
	const struct dtype_member *base = primary(plain), *method, *destructor = NULL;
	bool is_whole = base && depth < DTYPE_MAX_DEPTH;

	if (is_whole && !is_vptr(base)) {
		is_whole = fill_slots(dtype__plain(dtype__member_type(plain, base)), slots,
				      depth + 1);
	}

	for (u32 nr = dtype__list(plain, DTYPE_VIRTUAL_METHODS, &method); nr--; method++) {
		if (method->name && method->name[0] == '~')
			destructor = method;
		else if (method->offset < MAX_SLOTS)
			slots[method->offset] = *method;
	}
	if (destructor && is_whole)
		add_destructor(slots, destructor);
	return is_whole;
}

static void add_slot(struct dtype *vtable, const char *name, struct dtype *type)
{
	quirk__insert(vtable, (struct dtype_member) {
		.name = name, .type = type, .offset = vtable->size,
	});
	vtable->size += dtype__size(type);
}

static struct dtype *make_vtable(struct dtype *pointer)
{
	struct dtype_member *slots = calloc(MAX_SLOTS, sizeof(*slots));
	struct dtype *class = pointer->subject, *vtable;
	struct dtype *word = quirk__make_word(class, "ptrdiff_t");
	struct dtype *other = quirk__make_word(class, "void (*)()");
	struct typeinfo *info = class->info;
	u32 nr = MAX_SLOTS;

	if (!slots)
		return NULL;

	fill_slots(class, slots, 0);
	while (nr && !slots[nr - 1].name)
		nr--;

	vtable = quirk__make_struct(class, typeinfo__format(info, "vtable for %s",
							    dtype__qualified_name(class)),
				    0, 1 + NR_FIXED + nr + 1);
	if (vtable) {
		if (class->has_virtual_bases)
			add_slot(vtable, "base_offsets", quirk__make_array(word, NR_BASE_OFFSETS));
		add_slot(vtable, "offset_to_top", word);
		add_slot(vtable, "type_info", quirk__make_word(class, "std::type_info*"));
		pointer->target_offset = vtable->size;

		for (u32 i = 0; i < nr; i++) {
			struct dtype *slot = typeinfo__make_type(info, DTYPE_POINTER, SLOT_SIZE,
								 NULL);

			if (slot)
				slot->target_ref = slots[i].ref;
			add_slot(vtable, slots[i].name ?: "other", slot);
		}
		/* The slots of a derived class. */
		add_slot(vtable, "other", quirk__make_array(other, 0));
	}
	free(slots);
	return vtable;
}

/* Point the vtable pointer of @holder, which is @class or a copy of a base of it, at its vtable. */
static void attach(struct dtype *holder, struct dtype *class, int depth)
{
	const struct dtype_member *member = primary(holder);
	struct dtype *type = member ? dtype__plain(dtype__member_type(holder, member)) : NULL;
	u32 index = type ? member - holder->members : 0;

	if (!type || depth == DTYPE_MAX_DEPTH || !quirk__edit(holder, 0))
		return;

	holder->is_dynamic = true;
	if (type->kind == DTYPE_POINTER) {
		holder->members[index].type = quirk__redirect(type, class, make_vtable);
	} else if (dtype__is_aggregate(type)) {
		type = quirk__copy(type);
		holder->members[index].type = type;
		if (type)
			attach(type, class, depth + 1);
	}
}

void cxx_vtable__attach(struct dtype *plain)
{
	attach(plain, plain, 0);
}
