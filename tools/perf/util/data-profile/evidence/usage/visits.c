// SPDX-License-Identifier: GPL-2.0
/*
 * Find what else runs on the object of each costly access.  A timer or a latency filter
 * samples few of a function's accesses, so this reads the code.
 */
#include <linux/zalloc.h>

#include "util/data-access/passes.h"
#include "util/data-access/paths.h"
#include "util/map.h"
#include "util/map_symbol.h"
#include "util/symbol.h"
#include "../../fields/field.h"
#include "collectors.h"

/* The costliest, whose code is read.  Any other access is a visit by itself. */
#define MAX_FUNCTIONS	128
/* A callee that only hits the cache may have no samples.  Those of so many are read too. */
#define MAX_CALLERS	16
#define MAX_WITH_CALLEES (MAX_FUNCTIONS + 64)
#define MAX_SITES	512
#define MAX_CALL_DEPTH	3
/* One access or call that is less likely than this adds nothing to a visit. */
#define LEAST_CHANCE	(1.0 / 32)

/**
 * struct place - an instruction that touches a struct, or hands one to a callee
 * @access: of a call, only the type and the base
 * @callee: NULL unless it is a call
 * @sampled: its costliest site, and the samples of all
 * @is_done: it is in a visit of the record
 */
struct place {
	u64			ip;
	struct data_access	access;
	struct function		*callee;
	u64			callee_base;
	struct sampled_site	sampled;
	bool			is_done;
};

struct function {
	struct map_symbol	ms;
	u64			samples;
	DECLARE_VECTOR(places, struct place);
	DECLARE_VECTOR(groups, struct group *);
};

/* The places of one function that have one object, those with samples first. */
struct group {
	struct place		*places[DATA_PATHS_MAX_PLACES];
	u32			nr;
	struct data_paths	paths;
};

/* @visit is the one that is being added; @shift makes an offset one in its type. */
struct collector {
	struct evidence_copier		*copier;
	const struct arch		*arch;
	struct function			functions[MAX_WITH_CALLEES], *reading;
	u32				nr_functions;
	const struct evidence_site	*visit;
	u64				shift;
	int				err;
};

#define for_each_function(c, pos) \
	for (struct function *pos = (c)->functions; pos < (c)->functions + (c)->nr_functions; pos++)

static struct function *find_function(struct collector *c, const struct symbol *sym)
{
	for_each_function(c, function) {
		if (function->ms.sym == sym)
			return function;
	}
	return NULL;
}

/* NULL if there are @limit already. */
static struct function *findnew_function(struct collector *c, struct map *map, u64 ip, u32 limit)
{
	struct symbol *sym = map__find_symbol(map, ip);
	struct function *function = find_function(c, sym);

	if (sym && !function && c->nr_functions < limit) {
		function = &c->functions[c->nr_functions++];
		function->ms = (struct map_symbol){ .map = map, .sym = sym };
	}
	return function;
}

static struct function *function_of(struct collector *c, const struct data_site *site)
{
	return find_function(c, map__find_symbol(site->map, site->ip));
}

static void add_place(struct collector *c, const struct place *place)
{
	struct place *slot = vector__push(&c->reading->places);

	if (slot)
		*slot = *place;
	else
		c->err = -ENOMEM;
}

static void add_access(const struct data_access *access, u64 ip, void *ctx)
{
	if (access->result == DATA_ACCESS_TYPED && access->base &&
	    access->kind != DATA_ACCESS_PREFETCH)
		add_place(ctx, &(struct place){ .ip = ip, .access = *access });
}

static void add_call(const struct data_pass *pass, void *ctx)
{
	struct collector *c = ctx;
	struct place call = {
		.ip		= pass->call,
		.access		= { .type = pass->type, .base = pass->base },
		.callee		= findnew_function(c, c->reading->ms.map, pass->callee,
						   MAX_WITH_CALLEES),
		.callee_base	= pass->callee_base,
	};

	if (call.callee)
		add_place(c, &call);
}

static struct place *find_place(struct function *function, u64 ip)
{
	for (size_t i = 0; function && i < function->places.nr; i++) {
		if (function->places.at[i].ip == ip && !function->places.at[i].callee)
			return &function->places.at[i];
	}
	return NULL;
}

static void read_functions(struct collector *c, const struct sampled_sites *sites)
{
	vector__for_each(sites, sampled) {
		struct function *function =
			findnew_function(c, sampled->site->map, sampled->site->ip, MAX_FUNCTIONS);

		if (function)
			function->samples += sampled->samples;
	}

	for_each_function(c, function) {
		struct data_access_frame frame = {
			.ms = &function->ms, .ip = function->ms.sym->start,
		};

		c->reading = function;
		data_access__for_each(c->arch, &frame, add_access, c);
		data_access__visit_passes(c->arch, &frame, function - c->functions < MAX_CALLERS,
					  add_call, c);
	}

	vector__for_each(sites, sampled) {
		struct place *place = find_place(function_of(c, sampled->site), sampled->site->ip);

		if (place) {
			place->sampled.site = place->sampled.site ?: sampled->site;
			place->sampled.samples += sampled->samples;
		}
	}
}

static bool is_on(const struct place *place, struct dtype *type, u64 base)
{
	return place->access.base == base && dtype__same(place->access.type, type);
}

/* NULL if @function has no such place, or memory is short. */
static struct group *findnew_group(struct collector *c, struct function *function,
				   struct dtype *type, u64 base)
{
	struct data_access_frame frame = { .ms = &function->ms, .ip = function->ms.sym->start };
	u64 ips[DATA_PATHS_MAX_PLACES];
	struct group *group;

	vector__for_each(&function->groups, known) {
		if ((*known)->nr && is_on((*known)->places[0], type, base))
			return *known;
	}

	group = zalloc(sizeof(*group));
	if (!group || !vector__push(&function->groups)) {
		free(group);
		c->err = -ENOMEM;
		return NULL;
	}
	function->groups.at[function->groups.nr - 1] = group;

	for (int has_samples = 1; has_samples >= 0; has_samples--) {
		vector__for_each(&function->places, place) {
			if (group->nr < DATA_PATHS_MAX_PLACES && is_on(place, type, base) &&
			    has_samples == (place->callee || place->sampled.samples)) {
				ips[group->nr] = place->ip;
				group->places[group->nr++] = place;
			}
		}
	}
	c->err = c->err ?: data_access__find_paths(c->arch, &frame, ips, group->nr, &group->paths);
	return group;
}

static void add_touch(struct collector *c, const struct place *place, double chance, bool is_own)
{
	const struct data_access *access = &place->access;
	struct evidence_touch row = {
		.visit		= c->visit,
		.site		= is_own ? evidence_copier__site(c->copier, place->sampled.site) :
					   NULL,
		.offset		= access->offset + c->shift,
		.stride		= access->stride,
		.width		= access->width,
		.is_write	= access->kind != DATA_ACCESS_LOAD,
		.chance		= chance * EVIDENCE_PARTS + 0.5,
		.samples	= place->sampled.samples,
	};

	if ((is_own && !row.site) || !evidence__add(c->copier->evidence, EVIDENCE_TOUCHES, &row))
		c->err = -ENOMEM;
}

/* Add @place, and if it is a call, what the callee does to the object. */
static void go_down(struct collector *c, const struct place *place, double chance, int depth)
{
	const struct group *group;

	if (!place->callee) {
		/* Samples show that it runs, however many branches lie before it. */
		if (chance >= LEAST_CHANCE || (chance && place->sampled.samples))
			add_touch(c, place, max(chance, LEAST_CHANCE), false);
		return;
	}

	group = chance < LEAST_CHANCE || depth == MAX_CALL_DEPTH ? NULL :
		findnew_group(c, place->callee, place->access.type, place->callee_base);
	for (u32 i = 0; group && i < group->nr; i++)
		go_down(c, group->places[i], chance * group->paths.alone[i], depth + 1);
}

static bool leads_to(const struct place *call, const struct function *callee,
		     const struct place *place)
{
	return call->callee == callee && is_on(place, call->access.type, call->callee_base);
}

/* Add what the callers of @callee do to the object of @place.  Their samples weigh them. */
static void go_up(struct collector *c, const struct function *callee, const struct place *place,
		  double chance, int depth)
{
	double all = 0;

	for_each_function(c, caller) {
		vector__for_each(&caller->places, call)
			all += leads_to(call, callee, place) ? caller->samples : 0;
	}

	for_each_function(c, caller) {
		vector__for_each(&caller->places, call) {
			double share = all && leads_to(call, callee, place) ?
				       chance * caller->samples / all : 0;
			const struct group *group;
			double once = 1;

			if (share < LEAST_CHANCE || depth == MAX_CALL_DEPTH)
				continue;

			group = findnew_group(c, caller, call->access.type, call->access.base);
			for (u32 i = 0; group && i < group->nr; i++) {
				if (group->places[i] != call)
					continue;

				once = group->paths.entry[i];
				for (u32 j = 0; j < group->nr; j++) {
					if (j != i)
						go_down(c, group->places[j],
							share * group->paths.with[i][j], depth);
				}
			}
			go_up(c, caller, call, share * once, depth + 1);
		}
	}
}

static bool is_sure(double chance)
{
	return chance * EVIDENCE_PARTS + 0.5 >= EVIDENCE_PARTS;
}

/* A data address or a caller may have shown that the object is a part of another. */
static u64 shift_of(const struct place *place)
{
	return place->sampled.site->access.offset - place->access.offset;
}

static bool is_alike(const struct place *a, const struct place *b)
{
	return a->sampled.site && a->sampled.site->access.result == DATA_ACCESS_TYPED &&
	       shift_of(a) == shift_of(b) &&
	       dtype__same(a->sampled.site->access.type, b->sampled.site->access.type);
}

static void add_visit(struct collector *c, const struct function *function,
		      const struct group *group, u32 index)
{
	const struct place *place = group->places[index], *first = place;
	bool is_own[DATA_PATHS_MAX_PLACES];

	for (u32 i = 0; i < group->nr; i++) {
		is_own[i] = i == index || (is_alike(group->places[i], place) &&
					   is_sure(group->paths.with[i][index]) &&
					   is_sure(group->paths.with[index][i]));
		if (is_own[i] && group->places[i]->ip < first->ip)
			first = group->places[i];
	}

	c->shift = shift_of(place);
	c->visit = evidence_copier__site(c->copier, first->sampled.site);
	c->err = c->visit ? 0 : -ENOMEM;
	for (u32 i = 0; i < group->nr && !c->err; i++) {
		group->places[i]->is_done |= is_own[i];
		if (is_own[i])
			add_touch(c, group->places[i], 1, true);
		else
			go_down(c, group->places[i], group->paths.with[index][i], 0);
	}
	if (!c->err)
		go_up(c, function, place, group->paths.entry[index], 0);
}

static void delete_collector(struct collector *c)
{
	for_each_function(c, function) {
		vector__for_each(&function->groups, group)
			free(*group);
		free(function->groups.at);
		free(function->places.at);
	}
	free(c);
}

int visits__collect(struct evidence_copier *copier, const struct arch *arch,
		    const struct sampled_sites *sites)
{
	struct collector *c = zalloc(sizeof(*c));
	int err;

	if (!c)
		return -ENOMEM;

	c->copier = copier;
	c->arch = arch;
	read_functions(c, sites);
	for (size_t i = 0, nr = 0; i < sites->nr && nr < MAX_SITES && !c->err; i++) {
		const struct data_site *site = sites->at[i].site;
		struct function *function = function_of(c, site);
		const struct place *place = find_place(function, site->ip);
		const struct group *group;

		if (!place || place->is_done || place->sampled.site != site ||
		    site->access.result != DATA_ACCESS_TYPED ||
		    !dtype__is_aggregate(data_field__element(site->access.type)))
			continue;

		nr++;
		group = findnew_group(c, function, place->access.type, place->access.base);
		for (u32 j = 0; group && j < group->nr && !c->err; j++) {
			if (group->places[j] == place)
				add_visit(c, function, group, j);
		}
	}

	err = c->err;
	delete_collector(c);
	return err;
}
