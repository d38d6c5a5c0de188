// SPDX-License-Identifier: GPL-2.0
/*
 * Find the fields that fight over a cache line.  Samples are gathered in batches
 * of a fixed size, and sorted by line.  timing.c says which lines were fought
 * over, line.c who made whom wait, and tally.c keeps only the sums.
 */
#include <sys/mman.h>
#include <linux/zalloc.h>

#include "util/event.h"
#include "util/map.h"
#include "util/sample.h"
#include "util/session.h"
#include "../profile.h"
#include "tally.h"

#define BATCH_SIZE		(1 << 17)
/* With no source to go by, an access waited for its line if it took this many cycles. */
#define SLOW_CYCLES		40
/* For predictions, if no line was seen to change hands. */
#define DEFAULT_TRANSFER	100
/* A line is not fought over if the waits are less than this percentage of its latency. */
#define MIN_WAIT_PERCENT	5

/**
 * struct sharing - the state of one profile
 * @total: the samples with an address, and their latency
 * @paid: those that waited for a line
 * @last: the sample before, which other events may repeat
 */
struct sharing {
	struct objects		objects;
	struct tallies		tallies;
	struct line		line;
	DECLARE_VECTOR(batch, struct touch);
	struct sharing_cost	total;
	struct sharing_cost	paid;
	bool			has_times, has_costs, has_writes;
	struct {
		u64			time, ip, address;
		u32			cpu;
		int			event;
		struct data_site	*site;
	} last;
	struct sharing_report	report;
};

static struct sharing *findnew_sharing(struct data_profile *profile)
{
	if (!profile->sharing) {
		profile->sharing = zalloc(sizeof(*profile->sharing));
		if (!profile->sharing)
			return NULL;
		objects__init(&profile->sharing->objects);
		tallies__init(&profile->sharing->tallies);
		profile->sharing->line.size = data_profile__line_size(profile);
		profile->sharing->line.real_size = data_profile__real_line_size(profile);
	}
	return profile->sharing;
}

void sharing__delete(struct sharing *sharing)
{
	if (!sharing)
		return;

	objects__exit(&sharing->objects);
	tallies__exit(&sharing->tallies);
	line__exit(&sharing->line);
	free(sharing->batch.at);
	free(sharing->report.verdicts);
	free(sharing);
}

static bool is_memory(union perf_mem_data_src src)
{
	return src.mem_lvl_num == PERF_MEM_LVLNUM_RAM || (src.mem_lvl & PERF_MEM_LVL_LOC_RAM) ||
	       (src.mem_lvl & (PERF_MEM_LVL_REM_RAM1 | PERF_MEM_LVL_REM_RAM2));
}

static bool is_paid(const struct perf_sample *sample, bool is_write)
{
	union perf_mem_data_src src = { .val = sample->data_src };
	bool in_flight = (src.mem_lvl & PERF_MEM_LVL_LFB) || src.mem_lvl_num == PERF_MEM_LVLNUM_LFB;

	if (data_src__is_from_peer(sample->data_src))
		return true;

	/* A store may have the data at hand, and still wait for others to give theirs up. */
	if (is_memory(src) || (!is_write && !in_flight && (src.mem_snoop & ~PERF_MEM_SNOOP_NA)))
		return false;
	if (sample->weight)
		return sample->weight >= SLOW_CYCLES;
	return is_write && (src.mem_lvl & PERF_MEM_LVL_MISS);
}

static int line_cmp(const struct touch *a, const struct touch *b)
{
	return compare_numbers(a->line, b->line) ?:
	       compare_numbers(a->is_physical ? 0 : (uintptr_t)a->space,
			       b->is_physical ? 0 : (uintptr_t)b->space);
}

static int touch_cmp(const void *a, const void *b)
{
	const struct touch *x = a, *y = b;

	return line_cmp(x, y) ?: compare_numbers(x->time, y->time) ?:
	       compare_numbers(x->cpu, y->cpu);
}

/* Whether it has a write and two CPUs.  Also sets @episode->is_costly. */
static bool is_suspect(const struct line *line, struct episode *episode)
{
	bool has_write = false, has_foreign = false, has_paid = false;
	u64 latency = 0, waits = 0;

	for (const struct touch *touch = episode->at; touch < episode->at + episode->nr; touch++) {
		has_write |= touch->is_write;
		has_foreign |= touch__is_foreign(touch, episode->at);
		has_paid |= touch->is_paid;
		latency += touch->latency;
		waits += touch->is_paid * touch->latency;
	}
	episode->is_costly = line->size > line->real_size ||
			     (has_paid && 100 * waits >= MIN_WAIT_PERCENT * latency);
	return has_write && has_foreign;
}

static int judge_batch(struct sharing *sharing)
{
	const struct touch *at = sharing->batch.at, *next;
	const struct touch *end = at ? at + sharing->batch.nr : NULL;
	DECLARE_VECTOR(episodes, struct episode) = {};
	struct line *line = &sharing->line;
	int err = 0;

	line->transfer = DEFAULT_TRANSFER;
	if (sharing->paid.samples)
		line->transfer = sharing->paid.cycles / sharing->paid.samples;
	line->transfer = sharing->total.cycles ? max(line->transfer - line->hit_latency, 0.0) : 0;

	vector__sort(&sharing->batch, touch_cmp);
	for (; at != end && !err; at = next) {
		size_t nr, pieces;

		for (next = at + 1; next != end && !line_cmp(at, next);)
			next++;
		nr = next - at;
		pieces = DIV_ROUND_UP(nr, EPISODE_MAX);

		for (size_t i = 0; i < pieces && !err; i++) {
			struct episode episode = {
				.at	= at + nr * i / pieces,
				.nr	= nr * (i + 1) / pieces - nr * i / pieces,
				.is_cut	= pieces > 1,
			};

			if (!is_suspect(line, &episode))
				continue;
			err = vector__reserve(&episodes, episodes.nr + 1);
			if (!err)
				episodes.at[episodes.nr++] = episode;
		}
	}

	err = err ?: episodes__judge_timing(episodes.at, episodes.nr);
	vector__for_each(&episodes, episode) {
		if (!err && episode->is_contended && episode->is_costly)
			err = line__summarize(line, episode) ?: line__blame(line) ?:
			      tallies__add(&sharing->tallies, line);
	}

	free(episodes.at);
	sharing->batch.nr = 0;
	return err;
}

static bool is_write(const struct data_sample *s)
{
	union perf_mem_data_src src = { .val = s->sample->data_src };

	return s->site->access.kind == DATA_ACCESS_STORE ||
	       s->site->access.kind == DATA_ACCESS_ATOMIC || (src.mem_op & PERF_MEM_OP_STORE) ||
	       (src.mem_lock & PERF_MEM_LOCK_LOCKED);
}

static int add_touch(struct sharing *sharing, const struct data_sample *s,
		     const struct memory_place *place, const struct object_ref *ref)
{
	const struct perf_sample *sample = s->sample;
	union perf_mem_data_src src = { .val = sample->data_src };
	struct line *line = &sharing->line;
	struct touch *touch, new = {
		.line		= (sample->phys_addr ?: place->address) / line->size,
		.time		= sample->time,
		.space		= place->space,
		.address	= place->address,
		.site		= s->site,
		.ref		= *ref,
		.cpu		= sample->cpu == (u32)-1 ? sample->tid : sample->cpu,
		.tid		= sample->tid,
		.latency	= min_t(u64, sample->weight, UINT32_MAX),
		.is_physical	= sample->phys_addr,
		.is_write	= is_write(s),
		.is_paid	= is_paid(sample, is_write(s)),
	};

	sharing->total.samples++;
	sharing->total.cycles += new.latency;
	sharing->paid.samples += new.is_paid;
	sharing->paid.cycles += new.is_paid * new.latency;
	sharing->has_costs |= new.latency || new.is_paid || (src.mem_snoop & ~PERF_MEM_SNOOP_NA);
	sharing->has_writes |= new.is_write;
	if (new.latency && !new.is_paid && new.latency < SLOW_CYCLES)
		line->hit_latency = min(line->hit_latency ?: new.latency, new.latency);

	if (!new.time || new.time == (u64)-1)
		return 0;
	sharing->has_times = true;

	touch = vector__push(&sharing->batch);
	if (!touch)
		return -ENOMEM;
	*touch = new;
	return new.is_paid && ref->type ? tallies__add_wait(&sharing->tallies, ref->type) : 0;
}

/* A trace is far larger than all that is kept of it.  Pages that are still needed come back. */
static void release_recording(struct perf_session *session)
{
	if (session->one_mmap && !session->header.needs_swap)
		madvise(session->one_mmap_addr, session->one_mmap_size, MADV_DONTNEED);
}

/* A hardware trace makes a sample of one access for each event that it matches. */
static bool is_repeat(const struct sharing *sharing, const struct data_sample *s)
{
	const struct perf_sample *sample = s->sample;

	return sharing && sharing->last.site && s->event != sharing->last.event &&
	       sample->time == sharing->last.time && sample->cpu == sharing->last.cpu &&
	       sample->ip == sharing->last.ip &&
	       (!sample->addr || sample->addr == sharing->last.address);
}

int sharing__add_sample(struct data_profile *profile, struct data_sample *s)
{
	const struct perf_sample *sample = s->sample;
	struct memory_place place;
	struct sharing *sharing;
	struct object_ref ref;
	int err;

	/* The address of a branch is its target. */
	if (s->is_branch || s->site->access.result == DATA_ACCESS_NO_MEMORY ||
	    (sample->flags & PERF_IP_FLAG_BRANCH))
		return 0;

	if (is_repeat(profile->sharing, s)) {
		s->site = profile->sharing->last.site;
		return 0;
	}
	if (!sample->addr)
		return 0;

	sharing = findnew_sharing(profile);
	if (!sharing)
		return -ENOMEM;

	err = memory__locate(&sharing->objects.memory, s, &place) ?:
	      objects__add(&sharing->objects, profile, s, &place, &ref);
	if (!err && !s->filtered)
		err = add_touch(sharing, s, &place, &ref);
	map__put(place.map);

	if (!err && sharing->batch.nr == BATCH_SIZE) {
		release_recording(profile->session);
		err = judge_batch(sharing);
	}

	sharing->last = (typeof(sharing->last)){
		sample->time, sample->ip, sample->addr, sample->cpu, s->event, s->site
	};
	return err;
}

static const char *what_lacks(const struct sharing *sharing)
{
	if (!sharing->total.samples)
		return "data addresses";
	if (!sharing->has_costs)
		return "data sources or latencies";
	if (!sharing->has_times)
		return "timestamps";
	return sharing->has_writes ? NULL : "stores";
}

const struct sharing_report *sharing__report(struct data_profile *profile)
{
	struct sharing *sharing = findnew_sharing(profile);

	if (!sharing)
		return NULL;

	if ((sharing->batch.nr || !sharing->report.verdicts) &&
	    (judge_batch(sharing) ||
	     tallies__report(&sharing->tallies, sharing->total, &sharing->report)))
		return NULL;

	sharing->report.lacks = what_lacks(sharing);
	return &sharing->report;
}

struct sharing_checks sharing__checks(const struct data_profile *profile)
{
	return profile->sharing ? profile->sharing->objects.checks : (struct sharing_checks){};
}

u32 sharing__alignment(struct data_profile *profile, struct dtype *type)
{
	long bits;

	if (!profile->sharing ||
	    !hashmap__find(&profile->sharing->objects.starts, dtype__signature(type), &bits))
		return 0;

	bits |= profile->sharing->line.size;
	return bits & -bits;
}

const char *sharing_kind__name(enum sharing_kind kind)
{
	static const char * const names[] = {
		[SHARING_TRUE]		= "true",
		[SHARING_FALSE]		= "false",
		[SHARING_NEIGHBOUR]	= "neighbour",
	};

	return names[kind];
}
