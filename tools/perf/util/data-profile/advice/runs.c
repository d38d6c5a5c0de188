// SPDX-License-Identifier: GPL-2.0
/*
 * Group the accesses to a type into runs: those that one function makes
 * through one base value, and so to one object at about one time.  What a callee
 * does to the object on most calls is part of the caller's run.  The arms of a
 * branch that goes both ways are runs of their own.
 */
#include <math.h>

#include "util/binary/vector.h"
#include "util/data-access/paths.h"
#include "util/map.h"
#include "util/map_symbol.h"
#include "util/symbol.h"
#include "model.h"
#include "runs.h"

/* Functions that are searched for the accesses that no sample fell on. */
#define MAX_FUNCTIONS	64
/* A callee joins a caller that makes this part of its calls, and calls it this often. */
#define JOINS		0.2
#define MAX_DEPTH	3
/* An arm is a run of its own if it is taken this often. */
#define TAKEN		0.15
#define MAX_PATHS	6

struct collector {
	const struct survey	*survey;
	struct data_type	*dt;
	struct runs		*runs;
	u32			nr_paths;
	int			round;
	int			err;
};

static struct access *add_access(struct collector *c, const struct data_site *site,
				 const struct data_access *answer, u64 ip)
{
	struct access *access;

	if (answer->kind == DATA_ACCESS_PREFETCH)
		return NULL;

	access = vector__push(&c->runs->accesses);
	if (!access) {
		c->err = -ENOMEM;
		return NULL;
	}

	*access = (struct access) {
		.site		= site,
		.view		= { map__find_symbol(site->map, site->ip), answer->base },
		.ip		= ip,
		.place		= ip,
		.offset		= answer->offset,
		.stride		= answer->stride,
		.width		= answer->width ?: 1,
		.is_write	= answer->kind != DATA_ACCESS_LOAD,
	};
	access->function = access->view.function;
	if (c->survey->basis == SURVEY_TIME)
		access->weight = survey__samples_near(c->survey, site->dso, ip);
	return access;
}

static int compare_accesses(const void *a, const void *b)
{
	const struct access *x = a, *y = b;

	return compare_numbers((uintptr_t)x->view.function, (uintptr_t)y->view.function) ?:
	       compare_numbers(x->view.base, y->view.base) ?: compare_numbers(x->path, y->path) ?:
	       compare_numbers(y->weight, x->weight) ?:
	       compare_numbers(x->ip, y->ip) ?: compare_numbers(x->offset, y->offset);
}

static int compare_runs(const void *a, const void *b)
{
	const struct run *x = a, *y = b;

	return compare_numbers(y->cost + MODEL_HIT * y->samples,
			       x->cost + MODEL_HIT * x->samples) ?:
	       compare_numbers(x->first->ip, y->first->ip) ?:
	       compare_numbers(x->first->place, y->first->place) ?:
	       compare_numbers(x->first->path, y->first->path);
}

/* Costliest first. */
static void find_runs(struct collector *c)
{
	struct run *run = NULL;

	c->runs->list.nr = 0;
	vector__sort(&c->runs->accesses, compare_accesses);
	vector__for_each(&c->runs->accesses, access) {
		if (!run || !object_view__equal(access->view, run->first->view) ||
		    access->path != run->first->path) {
			run = vector__push(&c->runs->list);
			if (!run) {
				c->err = -ENOMEM;
				return;
			}
			run->first = access;
		}
		run->nr++;
		run->samples += access->samples;
		run->misses += access->misses;
		run->cost += access->cost;
	}
	vector__sort(&c->runs->list, compare_runs);
}

struct function_search {
	struct collector	*collector;
	const struct data_site	*site;
};

static void add_unsampled(const struct data_access *answer, u64 ip, void *ctx)
{
	struct function_search *search = ctx;
	struct access *access;

	if (answer->result != DATA_ACCESS_TYPED || answer->guess != DATA_PROVEN ||
	    dtype__signature(answer->type) != search->collector->dt->adt.signature)
		return;

	/* It ran, if at all, less often than the least that was seen. */
	access = add_access(search->collector, search->site, answer, ip);
	if (access && !access->weight)
		access->weight = 0.25;
}

/* One that has samples is added again, but only the heavier of two on the same bytes counts. */
static void search_functions(struct collector *c)
{
	struct access hottest[MAX_FUNCTIONS];
	size_t nr = 0, i;

	vector__for_each(&c->runs->list, run) {
		for (i = 0; i < nr && hottest[i].view.function != run->first->view.function; i++)
			;
		if (i == nr && nr < MAX_FUNCTIONS && run->first->view.function)
			hottest[nr++] = *run->first;
	}

	for (i = 0; i < nr; i++) {
		const struct data_site *site = hottest[i].site;
		struct map_symbol ms = { .map = site->map, .sym = hottest[i].view.function };
		struct data_access_frame frame = { .ms = &ms, .ip = hottest[i].ip };
		struct function_search search = { c, site };

		data_access__for_each(c->survey->profile->arch, &frame, add_unsampled, &search);
	}
}

static bool is_call_of(const struct collector *c, const struct object_call *call,
		       const struct run *run)
{
	return call->signature == c->dt->adt.signature &&
	       object_view__equal(call->callee, run->first->view);
}

static void scale_access(struct access *access, double share)
{
	access->weight *= share;
	access->samples *= share;
	access->misses *= share;
	access->cost *= share;
}

static struct access *copy_access(struct collector *c, const struct access *access, double share,
				  struct runs *moved)
{
	struct access *copy = vector__push(&moved->accesses);

	if (!copy) {
		c->err = -ENOMEM;
		return NULL;
	}
	*copy = *access;
	scale_access(copy, share);
	return copy;
}

/* Whether @view hands its object down through more than @depth calls. */
static bool has_callees(const struct collector *c, struct object_view view, int depth)
{
	vector__for_each(&c->survey->calls, call) {
		if (call->signature == c->dt->adt.signature &&
		    object_view__equal(call->caller, view) &&
		    (!depth || has_callees(c, call->callee, depth - 1)))
			return true;
	}
	return false;
}

/* Share out a callee's accesses by the rates of its callers.  Their copies go to @moved. */
static void give_to_callers(struct collector *c, const struct run *run, struct runs *moved)
{
	double rate = run->first->weight, calls = 0, left = 1;

	/* Its own callees come first, while it is known on which of its paths they are. */
	if (c->round < MAX_DEPTH - 1 && has_callees(c, run->first->view, c->round))
		return;

	vector__for_each(&c->survey->calls, call)
		calls += is_call_of(c, call, run) ? call->rate : 0;
	/* Some callers may have no samples.  Time says nothing of that. */
	if (c->survey->basis != SURVEY_TIME && RUNS_ALIKE * calls < rate)
		calls = rate;

	vector__for_each(&c->survey->calls, call) {
		double share = is_call_of(c, call, run) ? call->rate / calls : 0;

		if (share < JOINS || share * rate < JOINS * call->rate)
			continue;

		left -= share;
		for (size_t i = 0; i < run->nr; i++) {
			struct access *copy = copy_access(c, &run->first[i], share, moved);

			if (!copy)
				return;
			copy->view = call->caller;
			copy->place = call->ip;
		}
	}

	for (size_t i = 0; i < run->nr; i++)
		scale_access(&run->first[i], left > 1e-6 ? left : 0);
}

/* Of the first accesses of a run: those that are made on each path, and how often it is taken. */
struct paths {
	u64	members[MAX_PATHS];
	double	weights[MAX_PATHS];
	u32	nr;
};

/* A path starts with the most frequent access that is on none yet, and takes in all that it can. */
static void find_paths(const struct run *run, const u64 *excludes, u32 nr, struct paths *paths)
{
	u64 covered = 0, shared = 0;

	for (u32 i = 0; i < nr && paths->nr < MAX_PATHS; i++) {
		u64 members = 1ULL << i;

		if (covered & members || run->first[i].weight < TAKEN * run->first->weight)
			continue;
		for (u32 j = 0; j < nr; j++)
			members |= (u64)!(excludes[j] & members) << j;
		shared |= covered & members;
		covered |= members;
		paths->members[paths->nr++] = members;
	}

	for (u32 i = 0; i < paths->nr; i++) {
		u64 own = paths->members[i] & ~shared ?: paths->members[i];

		paths->weights[i] = run->first[__builtin_ctzll(own)].weight;
	}
}

/* Share out each access among the paths that make it.  One that is on none is rare. */
static void split_paths(struct collector *c, const struct run *run, struct runs *moved)
{
	struct map_symbol ms = { .map = run->first->site->map, .sym = run->first->view.function };
	struct data_access_frame frame = { .ms = &ms, .ip = ms.sym ? ms.sym->start : 0 };
	u64 places[DATA_PATHS_MAX_PLACES], excludes[DATA_PATHS_MAX_PLACES];
	u32 nr = min_t(size_t, run->nr, DATA_PATHS_MAX_PLACES);
	struct paths paths = {};

	if (nr < 3 || !ms.sym || run->first[2].weight < TAKEN * run->first->weight)
		return;

	for (u32 i = 0; i < nr; i++)
		places[i] = run->first[i].place;
	c->err = c->err ?: data_access__find_exclusive(c->survey->profile->arch, &frame, places, nr,
						       excludes);
	if (!c->err)
		find_paths(run, excludes, nr, &paths);

	for (u32 i = 0; i < nr && paths.nr > 1; i++) {
		double sum = 0;

		for (u32 path = 0; path < paths.nr; path++)
			sum += paths.members[path] >> i & 1 ? paths.weights[path] : 0;
		for (u32 path = 1; path < paths.nr && sum; path++) {
			struct access *copy = !(paths.members[path] >> i & 1) ? NULL :
				copy_access(c, &run->first[i], paths.weights[path] / sum, moved);

			if (copy)
				copy->path = c->nr_paths + path;
		}
		if (sum)
			scale_access(&run->first[i],
				     paths.members[0] >> i & 1 ? paths.weights[0] / sum : 0);
	}
	c->nr_paths += paths.nr;
}

/* Let @move take accesses out of each of the costliest runs, and into others. */
static void regroup(struct collector *c,
		    void (*move)(struct collector *c, const struct run *run, struct runs *moved))
{
	struct runs moved = {};

	for (size_t i = 0; i < c->runs->list.nr && i < 2 * MODEL_MAX_VISITS; i++) {
		if (c->runs->list.at[i].samples)
			move(c, &c->runs->list.at[i], &moved);
	}

	if (vector__reserve(&c->runs->accesses, c->runs->accesses.nr + moved.accesses.nr))
		c->err = -ENOMEM;
	for (size_t i = 0; i < moved.accesses.nr && !c->err; i++)
		c->runs->accesses.at[c->runs->accesses.nr++] = moved.accesses.at[i];
	free(moved.accesses.at);
	find_runs(c);
}

int runs__init(struct runs *runs, const struct survey *survey, struct data_type *dt)
{
	struct collector c = { .survey = survey, .dt = dt, .runs = runs };
	bool has_costs = survey__has_costs(survey);
	struct data_site *site;

	*runs = (struct runs){};
	list_for_each_entry(site, &dt->sites, type_node) {
		struct data_count count = survey__count(site);
		struct access *access = count.samples ?
					add_access(&c, site, &site->access, site->ip) : NULL;

		if (access) {
			access->weight = fmax(access->weight, count.samples);
			access->samples = count.samples;
			access->misses = has_costs && count.with_level ? count.misses : -1.0;
			access->cost = has_costs ? survey__excess(survey, &count) : count.samples;
		}
	}
	find_runs(&c);
	search_functions(&c);
	find_runs(&c);
	regroup(&c, split_paths);
	for (; c.round < MAX_DEPTH && !c.err; c.round++) {
		regroup(&c, give_to_callers);
		regroup(&c, split_paths);
	}
	return c.err;
}

void runs__exit(struct runs *runs)
{
	free(runs->accesses.at);
	free(runs->list.at);
}
