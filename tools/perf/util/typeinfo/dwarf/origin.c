// SPDX-License-Identifier: GPL-2.0
/* Where a struct is declared, and what is run when its members come and go. */
#include <linux/string.h>
#include "../origin.h"
#include "provider.h"

/* Types that one question may look at.  Past them, the answer is the careful one. */
#define MAX_VISITS	4096

struct lifetime {
	struct dtype_member_origin	*origin;
	struct dtype			*seen[MAX_VISITS];
	u32				nr_seen;
};

static bool die_of(struct dtype *type, Dwarf_Die *die)
{
	return type->ref && !type->is_opaque &&
	       type->info->ops->read_type == dwarf_type__read &&
	       dwarf_provider__die(dwarf_provider(type->info), (void *)type->ref, die);
}

/* What the library of its language knows of destroying @plain, or NULL. */
static const struct library_type *find_in_library(struct dtype *plain)
{
	const struct library_type *known = language__for_quirks(plain->language)->library_types;
	const char *tag = plain->tag ?: "";
	char stem[64];

	scnprintf(stem, sizeof(stem), " %.*s ", (int)strcspn(tag, "<"), tag);
	for (; known && known->scope; known++) {
		if (strstarts(dtype__qualified_name(plain), known->scope) &&
		    (!known->stems || strstr(known->stems, stem)))
			return known;
	}
	return NULL;
}

/* Whether the programmer wrote a constructor or a destructor for it. */
static bool has_own_code(struct dtype *plain)
{
	size_t length = strcspn(plain->tag ?: "", "<");
	Dwarf_Die die, child;

	/* Then only a tuple is sure to have none. */
	if (dtype__language(plain)->hides_destructors)
		return !strstarts(plain->tag ?: "", "(");
	if (!die_of(plain, &die))
		return false;

	die_for_each_child(dwarf_provider(plain->info), &die, &child) {
		const char *name = dwarf_diename(&child) ?: "";
		Dwarf_Word defaulted = DW_DEFAULTED_no;

		die_number(&child, DW_AT_defaulted, &defaulted);
		if (dwarf_tag(&child) != DW_TAG_subprogram || die_flag(&child, DW_AT_artificial) ||
		    die_flag(&child, DW_AT_deleted))
			continue;
		/* A virtual destructor may be that of any derived class. */
		if (*name == '~' && dwarf_hasattr(&child, DW_AT_virtuality))
			return true;
		if (defaulted == DW_DEFAULTED_no &&
		    (*name == '~' || (length && strcspn(name, "<") == length &&
				      !strncmp(name, plain->tag, length))))
			return true;
	}
	return false;
}

static void lifetime__add(struct lifetime *life, struct dtype *type)
{
	struct dtype *plain = dtype__plain(type);
	const struct dtype_member *parts;
	const struct library_type *owner;
	u32 nr;

	for (u32 i = 0; i < life->nr_seen; i++) {
		if (life->seen[i] == plain)
			return;
	}
	life->origin->has_destructor |= life->nr_seen == MAX_VISITS;
	if (!plain || life->origin->has_destructor)
		return;
	life->seen[life->nr_seen++] = plain;

	owner = find_in_library(plain);
	if (plain->kind == DTYPE_POINTER && owner && owner->role == LIBRARY_FREES) {
		life->origin->owns_memory = true;
		lifetime__add(life, dtype__described_target(plain));
	} else if (plain->kind == DTYPE_ARRAY) {
		lifetime__add(life, dtype__described_target(plain));
	}
	if (!dtype__is_aggregate(plain) || !plain->is_class ||
	    (owner && owner->role == LIBRARY_BORROWS))
		return;

	if (owner && !plain->has_variants) {
		nr = dtype__list(plain, DTYPE_ARGUMENTS, &parts);
		life->origin->owns_memory |= owner->role == LIBRARY_FREES;
		/* A class that is only declared may list no arguments, and still have some. */
		life->origin->has_destructor |= !nr && strchr(plain->tag ?: "", '<') &&
						!strstr(plain->tag, "<char");
		for (u32 i = 0; i < nr; i++) {
			/* Of unique_ptr<T, void (*)(T *)>, the second is code that it runs. */
			struct dtype *argument = typeinfo__type(plain->info, parts[i].ref);
			struct dtype *pointee = dtype__plain(dtype__pointee(argument));

			life->origin->has_destructor |= i && pointee &&
							pointee->kind == DTYPE_FUNCTION;
			lifetime__add(life, argument);
		}
		return;
	}

	life->origin->has_destructor |= !owner && (plain->is_declaration || has_own_code(plain));
	for (nr = dtype__members(plain, &parts); nr--;) {
		struct dtype *part = dtype__plain(dtype__member_type(plain, &parts[nr]));
		const struct dtype_member *fields;

		if (!parts[nr].is_variant || !part) {
			lifetime__add(life, part);
			continue;
		}
		for (u32 i = dtype__members(part, &fields); i--;)
			lifetime__add(life, dtype__member_type(part, &fields[i]));
	}
}

void dtype__member_origin(struct dtype *plain, const struct dtype_member *member,
			  struct dtype_member_origin *origin)
{
	struct dtype *type = dtype__plain(dtype__member_type(plain, member));
	const char *name = member->name ?: "";
	const struct dtype_member *members;
	struct lifetime life;
	Dwarf_Die die, child;
	u32 rank = 0;
	int line;

	dtype__members(plain, &members);
	*origin = (struct dtype_member_origin) {
		.rank = member - members,
		.is_implicit = member->is_base || strstarts(name, "_vptr.") ||
			       strstarts(name, "_vptr$"),
		.is_aggregate = dtype__is_aggregate(type) || (type && type->kind == DTYPE_ARRAY),
	};
	life.origin = origin;
	life.nr_seen = 0;
	lifetime__add(&life, type);

	if (!die_of(plain, &die) || origin->is_implicit)
		return;

	die_for_each_child(dwarf_provider(plain->info), &die, &child) {
		if (dwarf_tag(&child) != DW_TAG_member)
			continue;
		if (!strcmp(dwarf_diename(&child) ?: "", name) &&
		    dwarf_type__ref(dwarf_provider(plain->info), &child) == member->ref) {
			origin->line = dwarf_decl_line(&child, &line) ? 0 : line;
			if (dtype__language(plain)->layout.is_chosen_by_compiler)
				origin->rank = rank;
			return;
		}
		rank++;
	}
}

void dtype__origin(struct dtype *plain, struct dtype_origin *origin)
{
	Dwarf_Die die;

	*origin = (struct dtype_origin) { .name = dtype__qualified_name(plain) };
	origin->language = dtype__language(plain)->name;
	if (die_of(plain, &die))
		dwarf_sources__locate(dwarf_provider(plain->info), &die, origin);

	origin->is_library |= plain->is_sealed || plain->payload;
	for (const char * const *start = dtype__language(plain)->layout.library; start && *start;
	     start++)
		origin->is_library |= strstarts(origin->name, *start);
}
