// SPDX-License-Identifier: GPL-2.0
/* Read each side of a comparison from its JSON, and pair what has the same name. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/ctype.h>

#include "util/header.h"
#include "util/typeinfo/dtype.h"
#include "../fields/text.h"
#include "../views/json/json-in.h"
#include "snapshot.h"

/* Never NULL unless memory is short. */
static char *read_name(const char *object, const char *key)
{
	char *name = json_in__string(object, key) ?: strdup("");

	if (name)
		data_text__make_printable(name);
	return name;
}

static u64 read_u64(const char *object, const char *key)
{
	double number = json_in__number(object, key);

	return number > 0 && number < 0x1p63 ? number : 0;
}

static struct data_count read_count(const char *access)
{
	return (struct data_count){
		.samples	 = read_u64(access, "samples"),
		.period		 = read_u64(access, "period"),
		.misses		 = read_u64(access, "misses"),
		.with_level	 = read_u64(access, "samples_with_level"),
		.latency	 = read_u64(access, "total_latency"),
		.with_latency	 = read_u64(access, "samples_with_latency"),
		.latency_squares = json_in__number(access, "total_latency_squares"),
	};
}

static const char *find_event(const char *object, const char *key, int event)
{
	json_in__for_each(element, object, key) {
		if (json_in__number(element, "event") == event)
			return element;
	}
	return NULL;
}

static void drop_bit_width(char *path)
{
	char *colon = strrchr(path, ':');

	if (colon && isdigit(colon[1]))
		*colon = '\0';
}

static void find_wrappers(struct snapshot_type *type)
{
	for (size_t i = type->fields.nr; i--;) {
		struct snapshot_field *field = &type->fields.at[i];
		const char *dot = strrchr(field->path, '.');

		if (field->parent && (field->has_own_member || !dot ||
				      !data_text__is_reserved(dot + 1)))
			type->fields.at[field->parent - 1].has_own_member = true;
	}
	vector__for_each(&type->fields, field) {
		field->is_wrapped = field->parent &&
				    !type->fields.at[field->parent - 1].has_own_member;
	}
}

static int read_fields(struct snapshot_type *type, const char *json, int event)
{
	/* By depth, the named member that the next one is in, counted from 1. */
	size_t parents[DTYPE_MAX_DEPTH + 2] = {};

	json_in__for_each(member, json, "members") {
		u64 depth = min_t(u64, read_u64(member, "depth") ?: 1, DTYPE_MAX_DEPTH + 1);
		const char *access = find_event(member, "accesses", event);
		size_t parent = parents[depth - 1];
		struct snapshot_field *field;

		parents[depth] = parent;
		if (!json_in__get(member, "name"))
			continue;

		field = vector__push(&type->fields);
		if (!field)
			return -ENOMEM;

		parents[depth] = type->fields.nr;
		*field = (struct snapshot_field){
			.path		= read_name(member, "path"),
			.offset		= read_u64(member, "offset"),
			.size		= read_u64(member, "size"),
			.count		= read_count(access),
			.covered	= read_u64(json_in__get(access, "covered"), "samples"),
			.parent		= parent,
		};
		if (!field->path)
			return -ENOMEM;

		drop_bit_width(field->path);
		if (access && parent)
			type->fields.at[parent - 1].has_hot_member = true;
	}
	find_wrappers(type);
	return 0;
}

static int add_verdict(struct snapshot *snapshot, struct snapshot_verdict verdict)
{
	struct snapshot_verdict *slot = vector__push(&snapshot->verdicts);

	if (!slot)
		return -ENOMEM;

	*slot = verdict;
	if (!slot->kind || !slot->written.type || !slot->written.what || !slot->disturbed.type ||
	    !slot->disturbed.what)
		return -ENOMEM;

	drop_bit_width(slot->written.what);
	drop_bit_width(slot->disturbed.what);
	return 0;
}

static int read_candidates(struct snapshot *snapshot, const char *type, int event)
{
	int err = 0;

	json_in__for_each(line, find_event(type, "layouts", event), "cache_lines") {
		const char *pair = json_in__get(line, "false_sharing_candidate");

		if (!pair || err)
			continue;

		err = add_verdict(snapshot, (struct snapshot_verdict){
			.kind		= strdup("false"),
			.written	= { read_name(type, "name"), read_name(pair, "written") },
			.disturbed	= { read_name(type, "name"), read_name(pair, "read") },
			.is_candidate	= true,
		});
	}
	return err;
}

static struct snapshot_party read_party(const char *verdict, const char *key)
{
	const char *side = json_in__get(verdict, key);

	return (struct snapshot_party){
		.type = read_name(side, "type"),
		.what = read_name(side, json_in__get(side, "path") ? "path" : "variable"),
	};
}

static int read_type(struct snapshot *snapshot, const char *json, int event)
{
	const char *access = find_event(json, "accesses", event);
	struct snapshot_type *type = access ? vector__push(&snapshot->types) : NULL;

	if (!type)
		return access ? -ENOMEM : 0;

	type->name = read_name(json, "name");
	type->short_name = read_name(json, json_in__get(json, "short_name") ? "short_name" : "name");
	type->id = read_name(json, "id");
	type->size = read_u64(json, "size");
	type->count = read_count(access);
	if (!type->name || !type->short_name || !type->id)
		return -ENOMEM;

	return read_fields(type, json, event) ?:
	       snapshot->knows_sharing ? 0 : read_candidates(snapshot, json, event);
}

int snapshot__read(struct snapshot *snapshot, const char *json, int event)
{
	const char *about = json_in__first(json_in__get(json, "events"));
	int err = 0;

	for (int i = 0; i < event; i++)
		about = json_in__next(about);

	snapshot->event = read_name(about, "name");
	snapshot->total = read_count(about);
	snapshot->line_size = (u32)read_u64(json, "cache_line_size") ?: DEFAULT_CACHELINE_SIZE;
	snapshot->knows_sharing = json_in__get(json, "sharing") &&
				  !json_in__get(json, "sharing_lacks");

	json_in__for_each(type, json, "types")
		err = err ?: read_type(snapshot, type, event);

	json_in__for_each(verdict, json, "sharing") {
		double share = json_in__number(verdict, "share");
		double cost = 1000 * json_in__number(verdict, "cycles") /
			      (snapshot->total.samples ?: 1);

		err = err ?: add_verdict(snapshot, (struct snapshot_verdict){
			.kind		= read_name(verdict, "kind"),
			.written	= read_party(verdict, "written"),
			.disturbed	= read_party(verdict, "disturbed"),
			.share		= share,
			.cost		= cost ?: share,
			.samples	= read_u64(verdict, "samples"),
		});
	}
	return snapshot->event ? err : -ENOMEM;
}

void snapshot__exit(struct snapshot *snapshot)
{
	vector__for_each(&snapshot->types, type) {
		vector__for_each(&type->fields, field)
			free(field->path);
		free(type->fields.at);
		free(type->name);
		free(type->short_name);
		free(type->id);
	}
	vector__for_each(&snapshot->verdicts, verdict) {
		free(verdict->kind);
		free(verdict->written.type);
		free(verdict->written.what);
		free(verdict->disturbed.type);
		free(verdict->disturbed.what);
	}
	free(snapshot->types.at);
	free(snapshot->verdicts.at);
	free(snapshot->event);
}

static int field_cmp(const void *a, const void *b)
{
	const struct snapshot_field *x = a, *y = b;

	return strcmp(x->path, y->path) ?: compare_numbers(x->offset, y->offset);
}

static void pair_types(struct snapshot_type *old, struct snapshot_type *new)
{
	old->pair = new;
	new->pair = old;
	vector__sort(&old->fields, field_cmp);
	vector__sort(&new->fields, field_cmp);

	for (size_t i = 0, k = 0; i < old->fields.nr && k < new->fields.nr;) {
		struct snapshot_field *x = &old->fields.at[i], *y = &new->fields.at[k];
		int order = strcmp(x->path, y->path);

		if (!order) {
			x->pair = y;
			y->pair = x;
		}
		i += order <= 0;
		k += order >= 0;
	}
}

static int type_cmp(const void *a, const void *b)
{
	const struct snapshot_type *x = a, *y = b;

	return strcmp(x->name, y->name) ?: compare_numbers(y->count.samples, x->count.samples);
}

/* Of several types of one name, those with the same layout pair first, then the hottest. */
static void pair_by_name(struct snapshot *old, struct snapshot *new, bool by_layout)
{
	size_t first = 0;

	vector__for_each(&old->types, x) {
		while (first < new->types.nr && strcmp(new->types.at[first].name, x->name) < 0)
			first++;

		for (size_t i = first; !x->pair && i < new->types.nr; i++) {
			struct snapshot_type *y = &new->types.at[i];

			if (strcmp(x->name, y->name))
				break;
			if (!y->pair && (!by_layout || !strcmp(x->id, y->id)))
				pair_types(x, y);
		}
	}
}

/* Where both fields are written, either may be named first.  A candidate names any reader. */
static bool is_same_verdict(const struct snapshot_verdict *a, const struct snapshot_verdict *b,
			    bool exactly)
{
	bool same_writer = snapshot_party__equal(&a->written, &b->written);

	if (strcmp(a->kind, b->kind))
		return false;
	if (exactly)
		return same_writer && snapshot_party__equal(&a->disturbed, &b->disturbed);
	if (a->is_candidate || b->is_candidate)
		return same_writer;
	return snapshot_party__equal(&a->written, &b->disturbed) &&
	       snapshot_party__equal(&a->disturbed, &b->written);
}

static void find_pairs(struct snapshot *side, struct snapshot *other, bool exactly)
{
	vector__for_each(&side->verdicts, x) {
		vector__for_each(&other->verdicts, y) {
			if (!x->pair && is_same_verdict(x, y, exactly))
				x->pair = y;
		}
	}
}

void snapshot__pair(struct snapshot *old, struct snapshot *new)
{
	vector__sort(&old->types, type_cmp);
	vector__sort(&new->types, type_cmp);

	for (int exactly = 1; exactly >= 0; exactly--) {
		pair_by_name(old, new, exactly);
		find_pairs(old, new, exactly);
		find_pairs(new, old, exactly);
	}
}
