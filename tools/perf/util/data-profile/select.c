// SPDX-License-Identifier: GPL-2.0
/* Which types the layout and the JSON hold, and in what order. */
#include <stdlib.h>
#include <string.h>
#include <linux/string.h>

#include "util/data-profile.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/session.h"
#include "util/string2.h"
#include "util/typeinfo/layout.h"
#include "layout.h"
#include "select.h"
#include "sharing/sharing.h"
#include "fields/text.h"

char *data_selection__next(const char **list)
{
	const char *start = *list, *end;
	int depth = 0;

	if (!start)
		return NULL;

	start = skip_spaces(start);
	for (end = start; *end && (*end != ',' || depth > 0); end++) {
		depth += !!strchr("<([{", *end);
		/* Not the arrow of Rust's "fn() -> T". */
		depth -= strchr(">)]}", *end) && (end == start || end[-1] != '-');
	}
	*list = *end ? end + 1 : NULL;
	return strndup(start, end - start);
}

/* Compilers and people differ in where they put spaces. */
static bool is_spelled(const char *wanted, const char *name)
{
	while (*(wanted = skip_spaces(wanted)) == *(name = skip_spaces(name))) {
		if (!*wanted++)
			return true;
		name++;
	}
	return false;
}

static bool is_name(const char *wanted, const char *name)
{
	return is_spelled(wanted, name) || is_spelled(wanted, data_text__bare(name));
}

/* Past one character, or past the bracket that closes it. */
static const char *step(const char *name)
{
	int depth = 0;

	do {
		depth += (*name == '<' || *name == '(') - (*name == '>' || *name == ')');
	} while (*++name && depth > 0);
	return name;
}

/* "struct svc::Shard<long>" is also "Shard<long>", "svc::Shard" and "Shard". */
static bool is_abridged(const char *wanted, const char *name)
{
	size_t len = strlen(wanted = data_text__bare(wanted));

	for (name = data_text__bare(name); *name; name += *name ? strlen("::") : 0) {
		if (is_spelled(wanted, name) ||
		    (!strncmp(name, wanted, len) && name[len] == '<' && !*step(name + len)))
			return true;
		while (*name && !strstarts(name, "::"))
			name = step(name);
	}
	return false;
}

static bool is_glob_for(const char *wanted, const char *name)
{
	return strpbrk(wanted, "*?") &&
	       (strlazymatch(data_text__bare(name), wanted) ||
		(data_text__bare(wanted) != wanted && strlazymatch(name, wanted)));
}

bool data_selection__matches_names(const char *wanted, const char *name, const char *short_name)
{
	return is_abridged(wanted, name) || is_abridged(wanted, short_name) ||
	       is_glob_for(wanted, name) || is_glob_for(wanted, short_name);
}

static bool matches(const char *wanted, struct dtype *type)
{
	return data_selection__matches_names(wanted, dtype__name(type), dtype__short_name(type));
}

/* The name that is shown has '?' for control characters. */
static bool is_named(const char *wanted, struct data_type *dt)
{
	return is_name(wanted, dtype__name(dt->adt.type)) ||
	       is_name(wanted, dtype__short_name(dt->adt.type)) ||
	       is_name(wanted, dt->adt.self.type_name);
}

struct dtype *data_selection__find_part(const char *wanted, struct dtype *type, u64 *offset)
{
	u64 within = *offset;

	if (matches(wanted, type))
		return type;

	for (int depth = 0; depth < DTYPE_MAX_DEPTH; depth++) {
		struct dtype *plain;

		type = dtype__descend(type, &within);
		plain = dtype__plain(type);
		if (!plain)
			break;
		if (dtype__is_aggregate(plain) &&
		    (matches(wanted, type) || matches(wanted, plain))) {
			*offset = within;
			return plain;
		}
	}
	return NULL;
}

/* Make @access one to its part, and return the type of that; NULL if it has no such part. */
static struct annotated_data_type *enter_part(struct data_profile *profile, const char *wanted,
					      struct data_access *access)
{
	u64 offset = access->offset;
	struct dtype *part = data_selection__find_part(wanted, access->type, &offset);

	if (!part)
		return NULL;

	access->base += access->base ? access->offset - offset : 0;
	access->type = part;
	access->offset = offset;
	access->variable = NULL;
	return data_profile__type_of(profile, access);
}

static bool may_give_part(struct annotated_data_type *adt)
{
	return adt && adt->type && !data_type__of(adt)->is_selected;
}

/* The tables of perf annotate are made from its rows. */
static void move_rows(struct data_profile *profile, const char *wanted, struct hists *hists)
{
	for (struct rb_node *node = rb_first_cached(hists->entries_in); node;
	     node = rb_next(node)) {
		struct hist_entry *he = rb_entry(node, struct hist_entry, rb_node_in);
		struct data_access access = { .result = DATA_ACCESS_TYPED };
		struct annotated_data_type *part;

		if (!may_give_part(he->mem_type))
			continue;

		access.type = he->mem_type->type;
		access.offset = he->mem_type_off;
		part = enter_part(profile, wanted, &access);
		if (part) {
			he->mem_type = part;
			he->mem_type_off = access.offset;
			he->mem_field = NULL;
		}
	}
}

bool data_selection__add_parts(struct data_profile *profile, const char *wanted)
{
	struct data_site *site;
	struct evsel *evsel;
	bool found = false;

	evlist__for_each_entry(profile->session->evlist, evsel)
		move_rows(profile, wanted, evsel__hists(evsel));

	list_for_each_entry(site, &profile->sites, node) {
		struct data_access access = site->access;
		struct annotated_data_type *part;

		part = site->adt->type && site->nr_counts ? enter_part(profile, wanted, &access) :
							    NULL;
		if (!part)
			continue;

		found = true;
		if (!may_give_part(site->adt))
			continue;

		data_type__of(site->adt)->nr_sites--;
		list_move_tail(&site->type_node, &data_type__of(part)->sites);
		data_type__of(part)->nr_sites++;
		data_type__of(part)->is_selected = true;
		site->adt = part;
		site->access = access;
	}
	return found;
}

static bool has_samples(struct data_type *dt)
{
	struct data_site *site;

	list_for_each_entry(site, &dt->sites, type_node) {
		if (site->nr_counts)
			return true;
	}
	return false;
}

bool data_selection__add(struct data_profile *profile, const char *wanted)
{
	bool found = false;
	struct data_type *dt;

	/* "char*" is a glob, and "Item" is "db::Item", only if no type has just that name. */
	for (int loosely = 0; loosely < 2 && !found; loosely++) {
		list_for_each_entry(dt, &profile->types, node) {
			if ((loosely ? matches(wanted, dt->adt.type) : is_named(wanted, dt)) &&
			    has_samples(dt))
				found = dt->is_selected = true;
		}
	}
	return found;
}

bool data_selection__has(const struct data_selection *selection, const struct data_type *dt)
{
	return !selection->name || dt->is_selected;
}

static bool has_side(const char *list, const struct sharing_side *side)
{
	bool found = !list;

	for (char *wanted; !found && (wanted = data_selection__next(&list)); free(wanted)) {
		u64 offset = side->offset;

		found = data_selection__find_part(wanted, side->type, &offset);
	}
	return found;
}

bool data_selection__has_verdict(const struct data_selection *selection,
				 const struct sharing_verdict *verdict)
{
	return verdict->share >= selection->min_percent &&
	       (has_side(selection->name, &verdict->written) ||
		has_side(selection->name, &verdict->disturbed));
}

static void rank_by_event(struct data_profile *profile, int event)
{
	struct data_count total = data_profile__count(profile, event);
	struct data_type *dt;

	list_for_each_entry(dt, &profile->types, node) {
		struct data_count count = {};
		struct data_site *site;

		list_for_each_entry(site, &dt->sites, type_node)
			data_count__add(&count, data_site__count(site, event));
		if (count.samples)
			dt->share = max(dt->share, data_count__heat(&count, &total));
	}
}

static int share_cmp(const void *a, const void *b)
{
	const struct data_type *x = *(struct data_type * const *)a;
	const struct data_type *y = *(struct data_type * const *)b;

	if (x->share != y->share)
		return x->share < y->share ? 1 : -1;
	return strcmp(x->adt.self.type_name, y->adt.self.type_name) ?:
	       (x->adt.signature > y->adt.signature) - (x->adt.signature < y->adt.signature);
}

struct data_type **data_selection__types(const struct data_selection *selection,
					 struct data_profile *profile, struct evsel *only)
{
	struct data_type *dt, **types;
	struct evsel *evsel;
	size_t nr = 0;

	list_for_each_entry(dt, &profile->types, node) {
		dt->share = -1;
		nr++;
	}
	evlist__for_each_entry(profile->session->evlist, evsel) {
		if (!only || evsel == only)
			rank_by_event(profile, evsel->core.idx);
	}

	types = calloc(nr + 1, sizeof(*types));
	if (!types)
		return NULL;

	nr = 0;
	list_for_each_entry(dt, &profile->types, node) {
		if (dt->share >= max(selection->min_percent, 0.0f) &&
		    data_selection__has(selection, dt))
			types[nr++] = dt;
	}
	qsort(types, nr, sizeof(*types), share_cmp);
	return types;
}
