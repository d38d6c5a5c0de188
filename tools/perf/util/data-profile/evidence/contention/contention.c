// SPDX-License-Identifier: GPL-2.0
/*
 * Find the fields that fight over a cache line.  Touches are gathered in batches of a fixed
 * size, and sorted by line.  timing.c says which lines were fought over, line.c who made whom
 * wait, and fights.c keeps only the sums.
 */
#include <linux/zalloc.h>

#include "contention.h"
#include "fights.h"
#include "timing.h"

/* These two bound memory and time, and decide nothing. */
#define BATCH_SIZE	(1 << 17)
#define HISTORY_SIZE	256
/*
 * A timer cannot see a hand-off that is quicker than its interval.  But a line that takes this
 * part of a CPU's time changes hands every few microseconds, which no queue's line does.
 */
#define HOT_LINE	0.01

/**
 * struct contention - what is kept between samples
 * @owed: by instruction and thread, the cost of its stalls that had no address
 * @samplers: a touch's event is an index into them
 */
struct contention {
	struct fights	fights;
	struct line	line;
	struct hashmap	owed;
	DECLARE_VECTOR(batch, struct touch);
	DECLARE_VECTOR(samplers, struct evidence_sampler *);
};

struct contention *contention__new(struct evidence_copier *copier,
				   const struct data_profile *profile)
{
	struct contention *contention = zalloc(sizeof(*contention));

	if (contention) {
		fights__init(&contention->fights, copier);
		hashmap__init_by_number(&contention->line.roles);
		hashmap__init_by_number(&contention->owed);
		contention->line.size = data_profile__line_size(profile);
		contention->line.real_size = data_profile__real_line_size(profile);
	}
	return contention;
}

void contention__delete(struct contention *contention)
{
	if (!contention)
		return;

	fights__exit(&contention->fights);
	line__exit(&contention->line);
	hashmap__clear(&contention->owed);
	free(contention->batch.at);
	free(contention->samplers.at);
	free(contention);
}

static int compare_lines(const struct touch *a, const struct touch *b)
{
	return compare_numbers(a->line, b->line) ?: compare_numbers(a->space, b->space) ?:
	       compare_numbers(a->event, b->event) ?: !a->use.space - !b->use.space;
}

static int compare_touches(const void *a, const void *b)
{
	const struct touch *x = a, *y = b;

	return compare_lines(x, y) ?: compare_numbers(x->time, y->time) ?:
	       compare_numbers(x->sequence, y->sequence);
}

/* A bit for each byte of the line that @touch uses, or for several if a line has over 64. */
static u64 bytes_of(const struct touch *touch, u32 line_size)
{
	u32 grain = max(line_size / 64, 1U), start = touch->use.address % line_size;
	u32 last = min_t(u32, start + (touch->use.site->access.width ?: 1), line_size) - 1;

	return ~0ULL << start / grain & ~0ULL >> (63 - last / grain);
}

/* Whether it has a write, two CPUs and a wait.  Also sets @history->shared. */
static bool is_suspect(struct line_history *history, const struct line *line)
{
	bool has_foreign = false, has_wait = line->size > line->real_size;
	u64 used_by_two = 0, written = 0;
	const struct touch *last_user[64] = {};

	line_history__for_each(history, touch) {
		u64 bytes = bytes_of(touch, line->size);

		for (u64 left = bytes & ~used_by_two; left; left &= left - 1) {
			int byte = __builtin_ctzll(left);

			if (last_user[byte] && touch__is_foreign(touch, last_user[byte]))
				used_by_two |= 1ULL << byte;
			last_user[byte] = touch;
		}
		written |= touch->use.is_write ? bytes : 0;
		/* Threads move, so the first touch may be foreign to none of the others. */
		has_foreign |= touch != history->at && touch__is_foreign(touch, touch - 1);
		has_wait |= touch->use.wait;
	}
	history->shared = used_by_two & written;
	return has_foreign && has_wait && written;
}

/* A history needs a write to blame, with touches on both sides.  A filter may hide most writes. */
static struct touch *end_of_history(struct touch *at, struct touch *end)
{
	struct touch *next = at;

	while (next < end && !next->use.is_write)
		next++;
	next = end - next > HISTORY_SIZE ? next + HISTORY_SIZE : end;
	while (next < end && next->time == next[-1].time)
		next++;
	return end - next < HISTORY_SIZE / 2 ? end : next;
}

/* Keep the waits that are doubtful by themselves only if the rest of the line bears them out. */
static void settle_waits(struct line_history *history, u32 line_size)
{
	const struct evidence_sampler *sampler = history->sampler;
	double span = history->end[-1].time - history->at->time, nr_samples = 0;
	bool has_sure = false, is_hot;

	line_history__for_each(history, touch) {
		has_sure |= touch->use.wait == DATA_WAIT_SURE;
		nr_samples += touch == history->at || !touch__is_one_sample(touch, touch - 1);
	}
	is_hot = history->is_cut &&
		 nr_samples * sampler->busy_ns / sampler->count.samples >= HOT_LINE * span;

	for (struct touch *first = history->at, *touch; first < history->end; first = touch) {
		bool may_take_over = false;

		for (touch = first; touch < history->end && touch__is_one_sample(touch, first);
		     touch++)
			may_take_over |= !is_hot && bytes_of(touch, line_size) & history->shared;

		for (; first < touch; first++) {
			if ((first->use.wait == DATA_WAIT_SLOW_HIT && !has_sure) ||
			    (first->use.wait == DATA_WAIT_TIME && may_take_over &&
			     first->use.space))
				first->use.wait = DATA_WAIT_NONE;
		}
	}
}

int contention__flush(struct contention *contention)
{
	struct touch *at = contention->batch.at, *end = at ? at + contention->batch.nr : NULL;
	DECLARE_VECTOR(histories, struct line_history) = {};
	struct line *line = &contention->line;
	int err = 0;

	vector__sort(&contention->batch, compare_touches);
	for (struct touch *next = at, *first = at; at != end && !err;) {
		struct line_history history = { at, .sampler = contention->samplers.at[at->event] };

		if (at == next)
			first = at;
		while (next != end && !compare_lines(at, next))
			next++;
		history.end = at = end_of_history(at, next);
		history.is_cut = next - first >= HISTORY_SIZE / 2;
		if (!is_suspect(&history, line))
			continue;

		err = vector__reserve(&histories, histories.nr + 1);
		if (!err)
			histories.at[histories.nr++] = history;
	}

	err = err ?: line_histories__judge_timing(histories.at, histories.nr);
	vector__for_each(&histories, history) {
		/* Samples with no addresses may be of any objects, so their times show nothing. */
		if (err || (!history->is_contended && history->at->use.space))
			continue;

		settle_waits(history, line->size);
		err = line__summarize(line, history) ?: line__blame(line) ?:
		      fights__add(&contention->fights, line);
	}

	free(histories.at);
	hashmap__clear(&line->roles);
	contention->batch.nr = 0;
	return err;
}

static bool is_to_struct(const struct data_access *access)
{
	return access->result == DATA_ACCESS_TYPED && access->kind != DATA_ACCESS_PREFETCH &&
	       dtype__is_aggregate(dtype__plain(access->type));
}

/*
 *	ldr x0, [x0, #8]
 *
 * Once this has stalled, its address is gone.  But a sample that is taken just before it has
 * the address, so the thread's next touch by the same instruction stands for those stalls too.
 */
static int carry_cost(struct contention *contention, struct touch *touch,
		      const struct data_sample *s)
{
	struct evidence_sampler *sampler = contention->samplers.at[touch->event];
	long key = evidence__mix((uintptr_t)touch->use.site + touch->event, touch->tid), owed = 0;

	hashmap__find(&contention->owed, key, &owed);
	if (!touch->use.space && touch->use.wait) {
		sampler->unplaced += touch->cost;
		return hashmap__set(&contention->owed, key, owed + touch->cost, NULL, NULL);
	}
	if (!touch->use.space || !owed)
		return 0;

	sampler->unplaced -= owed;
	touch->cost = owed + (touch->use.wait ? touch->cost : 0);
	touch->weight = touch->cost;
	touch->nr_waits = touch->cost / (s->count.cost ?: 1) ?: 1;
	touch->use.wait = DATA_WAIT_TIME;
	return hashmap__set(&contention->owed, key, 0, NULL, NULL);
}

/* With no address, take all the objects of a type for one, at the start of a line. */
static bool guess_place(struct touch *touch, u32 line_size)
{
	const struct data_access *access = &touch->use.site->access;

	if (!is_to_struct(access))
		return false;

	touch->use.address = access->offset;
	touch->use.ref = (struct object_ref){ access->type, access->offset, .is_final = true };
	touch->use.wait = DATA_WAIT_TIME;
	touch->line = evidence__mix(dtype__signature(access->type), access->offset / line_size);
	return true;
}

static int add_touch(struct contention *contention, const struct data_sample *s,
		     const struct data_use *use, u32 event)
{
	struct evidence_sampler *sampler = contention->samplers.at[event];
	struct touch *kept, touch = {
		.use		= *use,
		.line		= (use->physical ?: use->address) / contention->line.size,
		.time		= s->time,
		.weight		= multiply_saturated(s->count.period ?: 1, s->sampler->interval),
		.cost		= s->count.cost / s->nr_waits,
		.space		= use->space && !use->physical ? use->space->id : 0,
		.event		= event,
		.cpu		= s->cpu,
		.tid		= s->tid,
		.latency	= min_t(u64, s->count.latency, UINT32_MAX),
		.nr_waits	= 1,
		.sequence	= contention->batch.nr,
	};

	if (sampler->measures_time && !s->count.with_latency && is_to_struct(&use->site->access) &&
	    carry_cost(contention, &touch, s))
		return -ENOMEM;
	if (use->space ? !s->time :
			 sampler->with_address || !guess_place(&touch, contention->line.size))
		return 0;

	kept = vector__push(&contention->batch);
	if (!kept)
		return -ENOMEM;

	*kept = touch;
	if (evidence_sampler__is_filtered(sampler) && line__add_role(&contention->line, kept))
		return -ENOMEM;
	if (use->wait != DATA_WAIT_SURE || !use->ref.type)
		return 0;
	return fights__add_wait(&contention->fights, sampler, use->ref.type, touch.cost);
}

int contention__add(struct contention *contention, const struct data_sample *s,
		    struct evidence_sampler *sampler)
{
	u32 event = 0;
	int err = vector__reserve(&contention->samplers, contention->samplers.nr + 1);

	if (err)
		return err;

	contention->samplers.at[contention->samplers.nr] = sampler;
	while (contention->samplers.at[event] != sampler)
		event++;
	contention->samplers.nr += event == contention->samplers.nr;

	for (u32 i = 0; i < s->nr_uses && !err; i++)
		err = add_touch(contention, s, &s->uses[i], event);
	return err ?: contention->batch.nr < BATCH_SIZE ? 0 : contention__flush(contention);
}
