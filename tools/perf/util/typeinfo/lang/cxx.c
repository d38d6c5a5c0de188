// SPDX-License-Identifier: GPL-2.0
/* The parts of a C++ class that the compiler adds: virtual bases, captures, coroutine frames. */
#include <string.h>
#include <linux/align.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <dwarf.h>
#include "cxx.h"

#define MAX_VIRTUAL_BASES	64

struct virtual_bases {
	struct dtype	*at[MAX_VIRTUAL_BASES];
	u32		nr;
};

/* As a base, a class leaves its virtual bases to the class that derives from it. */
static struct dtype *as_base(struct dtype *plain)
{
	struct dtype *copy = plain->has_virtual_bases ? quirk__copy(plain) : NULL;
	u32 nr = 0;

	if (!copy || !quirk__edit(copy, 0))
		return plain;

	for (u32 i = 0; i < copy->nr_members; i++) {
		if (!copy->members[i].is_virtual)
			copy->members[nr++] = copy->members[i];
	}
	copy->nr_members = nr;
	return copy;
}

/* Where what follows the base @plain may start: in its tail padding, unless it is plain data. */
static u64 end_of_data(struct dtype *plain, int depth)
{
	const struct dtype_member *last;
	struct dtype *base;
	u32 nr = dtype__members(plain, &last);

	if (!nr)
		return 0;
	if (!plain->has_methods && !plain->is_dynamic && !last->is_base)
		return plain->size;

	last += nr - 1;
	base = last->is_base ? dtype__plain(dtype__member_type(plain, last)) : NULL;
	if (dtype__is_aggregate(base) && !base->is_declaration && depth < DTYPE_MAX_DEPTH)
		return last->offset + end_of_data(base, depth + 1);
	return last->offset + dtype__member_size(plain, last);
}

static bool add_base(struct virtual_bases *bases, struct dtype *base)
{
	for (u32 i = 0; i < bases->nr; i++) {
		if (dtype__same(bases->at[i], base))
			return true;
	}
	if (!dtype__is_aggregate(base) || base->is_declaration || bases->nr == MAX_VIRTUAL_BASES)
		return false;

	bases->at[bases->nr++] = base;
	return true;
}

/* Depth first, in the order of their declarations.  False if one is not described. */
static bool list_virtual_bases(struct dtype *plain, struct virtual_bases *bases)
{
	const struct dtype_member *direct, *members;
	u32 nr_direct = dtype__list(plain, DTYPE_BASES, &direct);

	for (; nr_direct--; direct++) {
		struct dtype *base = dtype__plain(typeinfo__type(plain->info, direct->ref));

		if (!dtype__is_aggregate(base) || base->is_declaration ||
		    (direct->is_virtual && !add_base(bases, base)))
			return false;

		for (u32 nr = dtype__members(base, &members); nr--; members++) {
			if (members->is_virtual &&
			    !add_base(bases, dtype__plain(dtype__member_type(base, members))))
				return false;
		}
	}
	return true;
}

/* Whether placing the virtual bases gives @plain its size.  If so, @offsets has their places. */
static bool lay_out(struct dtype *plain, struct virtual_bases *bases, u64 end, u64 *offsets)
{
	u32 alignment = max_t(u32, plain->stated_alignment, sizeof(u64));
	bool has_vptr = plain->nr_members && !plain->members[0].offset;

	for (u32 i = 0; i < plain->nr_members; i++) {
		alignment = max(alignment,
				dtype__alignment(dtype__member_type(plain, &plain->members[i])));
	}

	for (u32 i = 0; i < bases->nr; i++) {
		struct dtype *base = bases->at[i] = as_base(bases->at[i]);
		u64 size = end_of_data(base, 0);

		/* A base that is only a vtable pointer shares the pointer of a derived class. */
		offsets[i] = 0;
		if (!size || (base->is_dynamic && size == sizeof(u64) &&
			      (!has_vptr || ALIGN(end, alignment) == plain->size)))
			continue;

		alignment = max(alignment, dtype__alignment(base));
		offsets[i] = ALIGN(end, dtype__alignment(base));
		end = offsets[i] + size;
	}
	return ALIGN(end, alignment) == plain->size;
}

/*
 * DWARF finds a virtual base through the vtable, as its place depends on the most
 * derived class.  Code uses a fixed offset only where it knows that class, so put
 * them where the Itanium ABI does in a complete object.  Failing that, their bytes
 * are at least no padding.
 */
static void place_virtual_bases(struct dtype *plain)
{
	struct dtype_member member = { .is_base = true, .is_virtual = true };
	struct virtual_bases bases = {};
	u64 offsets[MAX_VIRTUAL_BASES], end;
	bool is_listed = list_virtual_bases(plain, &bases);

	if (!quirk__edit(plain, bases.nr + 1))
		return;

	for (u32 i = 0; i < plain->nr_members; i++) {
		struct dtype_member *base = &plain->members[i];
		struct dtype *type = dtype__plain(dtype__member_type(plain, base));

		if (base->is_base && dtype__is_aggregate(type))
			base->type = as_base(type);
	}

	plain->is_dynamic = true;
	if (plain->is_synthetic)
		return;

	end = max_t(u64, end_of_data(plain, 0), sizeof(u64));
	if (is_listed && lay_out(plain, &bases, end, offsets)) {
		for (u32 i = 0; i < bases.nr; i++) {
			member.type = bases.at[i];
			member.offset = offsets[i];
			quirk__insert(plain, member);
		}
	} else if (end < plain->size) {
		quirk__insert(plain, (struct dtype_member) {
			.name = "virtual bases", .offset = end, .is_virtual = true,
			.type = quirk__make_bytes(plain, plain->size - end),
		});
	}
}

static void inherit(struct dtype *plain)
{
	const struct dtype_member *members;

	for (u32 i = 0; i < plain->nr_members; i++) {
		struct dtype *base = !plain->members[i].is_base ? NULL :
				     dtype__plain(dtype__member_type(plain, &plain->members[i]));

		if (dtype__is_aggregate(base)) {
			dtype__members(base, &members);
			plain->has_virtual_bases |= base->has_virtual_bases;
		}
	}
}

/* GCC puts two underscores before the name of what a lambda captures. */
static void name_captures(struct dtype *plain)
{
	struct dtype_member *members = quirk__edit(plain, 0);

	for (u32 i = 0; members && i < plain->nr_members; i++) {
		if (members[i].name && strstarts(members[i].name, "__"))
			members[i].name += strlen("__");
	}
}

static void reshape(struct dtype *plain)
{
	inherit(plain);
	if (plain->has_virtual_bases)
		place_virtual_bases(plain);
	if (plain->is_lambda)
		name_captures(plain);
	cxx_vtable__attach(plain);
	cxx_library__reshape(plain);
}

/* Of DWARF 6, and newer than some of the libdw headers in use. */
enum { LANG_CXX_17 = 0x2a, LANG_CXX_20 = 0x2b };

static const struct library_type library_types[] = {
	{ "std::", LIBRARY_HOLDS,
	  " atomic atomic_flag array pair tuple optional variant bitset complex duration"
	  " time_point mutex shared_mutex recursive_mutex once_flag " },
	{ "std::", LIBRARY_BORROWS, " allocator char_traits less hash equal_to default_delete " },
	{ "std::", LIBRARY_FREES,
	  " basic_string vector deque list forward_list map multimap set multiset queue"
	  " unordered_map unordered_set stack priority_queue unique_ptr shared_ptr"
	  " weak_ptr condition_variable " },
	{}
};

const struct language cxx_language = {
	.name = "C++",
	.codes = (const u16[]) {
		DW_LANG_C_plus_plus, DW_LANG_C_plus_plus_03, DW_LANG_C_plus_plus_11,
		DW_LANG_C_plus_plus_14, LANG_CXX_17, LANG_CXX_20, 0
	},
	.system_folders	= (const char * const[]) { "/include/c++/", NULL },
	.layout		= {
		.library = (const char * const[]) { "std::", "__gnu_cxx::", NULL },
		.can_change = true, .is_cast = true, .has_alignment = true,
	},
	.library_types	= library_types,
	.is_fallback	= true,
	.reshape	= reshape,
	.define		= cxx_extern__define,
	.read_prototype	= cxx_coroutine__prototype,
};
