// SPDX-License-Identifier: GPL-2.0
/* From a raw sample to an access with a cost and, if that can be known, a place in an object. */
#include <linux/zalloc.h>

#include "util/event.h"
#include "util/evsel.h"
#include "util/map_symbol.h"
#include "util/sample.h"
#include "ahead.h"
#include "callers.h"
#include "sample.h"
#include "skid.h"

/**
 * struct data_input - what is kept from one sample to the next
 * @inferred: the site of each struct skid_access by its id, or NULL
 * @samplers: by the index of the event; one with no name is not known yet
 * @last: the sample before, which other events may repeat
 */
struct data_input {
	struct data_profile	*profile;
	struct objects		objects;
	struct skid		*skid;
	DECLARE_VECTOR(inferred, struct data_site *);
	DECLARE_VECTOR(samplers, struct data_sampler);
	struct {
		u64			time, ip, address;
		u32			cpu;
		int			event;
		struct data_site	*site;
	} last;
	struct data_use		uses[1 + SKID_MAX_NEARBY];
};

struct data_input *data_input__new(struct data_profile *profile)
{
	struct data_input *input = zalloc(sizeof(*input));

	if (input) {
		input->profile = profile;
		objects__init(&input->objects, profile);
	}
	return input;
}

void data_input__delete(struct data_input *input)
{
	if (!input)
		return;

	skid__delete(input->skid);
	objects__exit(&input->objects);
	free(input->inferred.at);
	free(input->samplers.at);
	free(input);
}

struct object_checks data_input__take_checks(struct data_input *input)
{
	struct object_checks checks = input->objects.checks;

	input->objects.checks = (struct object_checks){};
	return checks;
}

static const struct data_sampler *find_sampler(struct data_input *input, struct evsel *evsel)
{
	size_t event = evsel->core.idx;

	while (input->samplers.nr <= event) {
		if (!vector__push(&input->samplers))
			return NULL;
	}
	if (!input->samplers.at[event].name)
		data_sampler__init(&input->samplers.at[event], evsel);
	return &input->samplers.at[event];
}

static bool is_write(const struct data_access *access)
{
	return access->kind == DATA_ACCESS_STORE || access->kind == DATA_ACCESS_ATOMIC;
}

/* A load that is sampled in "movs" is of its source, and a store in "call *8(%rax)" is the push. */
static bool is_of_second(const struct data_access *first, const struct perf_sample *raw)
{
	union perf_mem_data_src src = { .val = raw->data_src };

	return first->has_two && (src.mem_op & (PERF_MEM_OP_LOAD | PERF_MEM_OP_STORE)) ==
				 (is_write(first) ? PERF_MEM_OP_LOAD : PERF_MEM_OP_STORE);
}

/* An instruction is asked about once, and again for a sample whose callers may know more. */
static struct data_site *find_site(struct data_profile *profile, const struct data_sample *s,
				   const struct data_access_frame *frame)
{
	struct data_site *site = data_profile__own_site(profile, frame);
	struct data_access_frame chosen = *frame;
	struct data_access access = {};

	if (!site || s->is_branch)
		return site;

	chosen.wants_second = is_of_second(&site->access, s->raw);
	if (chosen.wants_second) {
		data_access__find(profile->arch, &chosen, 1, &access);
		/* A guess that is not allowed must not leave the sample with the first access. */
		data_profile__type_of(profile, &access);
		site = data_profile__other_site(profile, site, &access);
	}
	if (!site || !site->access.via_parameter ||
	    !callers__find_access(profile->arch, &chosen, s->raw, &access))
		return site;

	return data_profile__other_site(profile, site, &access);
}

/* A hardware trace makes a sample of one access for each event that it matches. */
static bool is_repeat(const struct data_input *input, const struct data_sample *s)
{
	const struct perf_sample *raw = s->raw;

	return input->last.site && s->event != input->last.event &&
	       raw->time == input->last.time && raw->cpu == input->last.cpu &&
	       raw->ip == input->last.ip && (!raw->addr || raw->addr == input->last.address);
}

/* @site, or one with the field that the calls of its function pass. */
static struct data_site *guess_by_call_sites(struct data_profile *profile,
					     const struct data_sample *s, struct data_site *site,
					     const struct data_access_frame *frame)
{
	struct data_ahead *ahead = profile->ahead;
	struct data_access access;
	struct callers callers;

	if (site->access.type || site->access.kind != DATA_ACCESS_ATOMIC ||
	    !site->access.via_parameter || !profile->allows_guesses)
		return site;

	/* A caller that is known has had its say. */
	callers__read(&callers, profile->arch, frame->ms->thread, s->raw);
	if (callers.link || callers.nr)
		return site;

	if (!site->by_call_sites) {
		struct data_sampled_code sampled = {
			.has_samples = ahead_file__has_samples,
			.ctx = ahead ? data_ahead__find(ahead, site->map) : NULL,
			.may_miss_hot_code = !ahead || ahead->has_more || s->sampler->min_latency,
		};

		site->by_call_sites =
			data_access__guess_by_call_sites(profile->arch, frame, &sampled, &access) ?
			data_profile__other_site(profile, site, &access) : site;
	}
	return site->by_call_sites;
}

/* An object that is known to be at the address wins over the guess. */
static int place_exact(struct data_input *input, const struct data_sample *s, struct data_use *use,
		       const struct data_access_frame *frame)
{
	int err = objects__place(&input->objects, use, frame, s->raw->addr, s->raw->time);
	struct data_site *placed = use->site;

	if (err)
		return err;

	use->site = guess_by_call_sites(input->profile, s, placed, frame);
	if (!use->site)
		return -ENOMEM;
	return use->site == placed ? 0 : objects__place(&input->objects, use, frame, s->raw->addr,
							s->raw->time);
}

static int infer_use(struct data_input *input, const struct data_sample *s, struct data_use *use,
		     const struct skid_access *access)
{
	struct data_site **site;

	while (input->inferred.nr <= access->id) {
		if (!vector__push(&input->inferred))
			return -ENOMEM;
	}
	site = &input->inferred.at[access->id];
	if (!*site) {
		*site = data_profile__own_site(input->profile, &access->frame);
		if (*site)
			*site = data_profile__other_site(input->profile, *site, access->access);
	}

	*use = (struct data_use){ .site = *site, .is_write = is_write(access->access) };
	if (!use->site)
		return -ENOMEM;
	return access->has_address ? objects__place(&input->objects, use, &access->frame,
						    access->address, s->time) : 0;
}

/* A load or an atomic waits only for itself, but a store also for the stores before it. */
static bool may_wait_for_store(const struct skid_result *result)
{
	const struct data_access *access = result->stalled.access;

	return result->follows_store && (access->kind == DATA_ACCESS_STORE ||
					 access->result == DATA_ACCESS_STACK_OP);
}

/* These come before the sample's own use, as they may show which object that is in. */
static int add_nearby(struct data_input *input, struct data_sample *s,
		      const struct skid_result *result, enum data_wait wait)
{
	int err = 0;

	s->count.after_store = may_wait_for_store(result);
	for (u32 i = 0; i < result->nr_nearby && !err; i++) {
		const struct skid_access *nearby = &result->nearby[i];
		struct data_use *use;

		/* A write on some path may be one that never runs. */
		if (!nearby->is_sure || nearby->access->kind == DATA_ACCESS_PREFETCH)
			continue;

		use = &input->uses[s->nr_uses++];
		err = infer_use(input, s, use, nearby);
		if (s->count.after_store && nearby->may_hold_up) {
			use->wait = wait;
			s->nr_waits++;
		}
	}
	return err;
}

static int read_window(struct data_input *input, const struct data_sample *s,
		       const struct data_access_frame *frame, bool wants_nearby,
		       struct skid_result *result)
{
	input->skid = input->skid ?: skid__new(input->profile->arch);
	return input->skid ? skid__find(input->skid, frame, s->raw, wants_nearby, result) : -ENOMEM;
}

/* The sample has named its access, but only its registers tell the address. */
static int place_by_registers(struct data_input *input, struct data_sample *s,
			      const struct data_access_frame *frame, bool wants_nearby)
{
	struct skid_result result;
	int err = read_window(input, s, frame, wants_nearby, &result) ?:
		  add_nearby(input, s, &result, input->uses->wait);

	if (err || !result.stalled.has_address)
		return err;
	return objects__place(&input->objects, input->uses, frame, result.stalled.address, s->time);
}

static int resolve_exact(struct data_input *input, struct data_sample *s,
			 const struct data_access_frame *frame, bool wants_nearby)
{
	const struct perf_sample *raw = s->raw;
	union perf_mem_data_src src = { .val = raw->data_src };
	struct data_use *use = input->uses;
	int err = 0;

	s->is_repeat = !s->is_branch && is_repeat(input, s);
	*use = (struct data_use){
		.site = s->is_repeat ? input->last.site : find_site(input->profile, s, frame),
	};
	if (!use->site)
		return -ENOMEM;

	use->is_write = is_write(&use->site->access) || (src.mem_op & PERF_MEM_OP_STORE) ||
			(src.mem_lock & PERF_MEM_LOCK_LOCKED);
	use->wait = data_sampler__measure(s->sampler, raw, use->is_write, &s->count);

	/* The address of a branch is its target. */
	if (s->is_repeat || s->is_branch || raw->flags & PERF_IP_FLAG_BRANCH)
		return 0;

	if (raw->addr && use->site->access.result != DATA_ACCESS_NO_MEMORY) {
		use->physical = raw->phys_addr;
		err = place_exact(input, s, use, frame);
		input->last = (typeof(input->last)){
			raw->time, raw->ip, raw->addr, raw->cpu, s->event, use->site
		};
	} else if (skid__has_exact_registers(raw)) {
		err = place_by_registers(input, s, frame, wants_nearby);
	}
	return err;
}

/* Such as *slot, for a "void **slot".  The code around it may show whose array that is. */
static bool is_bare_number(const struct skid_access *stalled)
{
	const struct data_access *access = stalled->access;

	return stalled->has_address && access->result == DATA_ACCESS_TYPED &&
	       access->storage == DATA_ANYWHERE && !dtype__is_aggregate(dtype__plain(access->type));
}

static int resolve_imprecise(struct data_input *input, struct data_sample *s,
			     const struct data_access_frame *frame, bool wants_nearby)
{
	struct skid_result result;
	enum data_wait wait;
	int err = read_window(input, s, frame, wants_nearby, &result);

	if (!err && !wants_nearby && is_bare_number(&result.stalled))
		err = read_window(input, s, frame, /*wants_nearby=*/true, &result);
	if (err)
		return err;

	wait = data_sampler__measure(s->sampler, s->raw, is_write(result.stalled.access),
				     &s->count);
	s->count.inferred = result.stalled.access->result != DATA_ACCESS_NO_MEMORY;
	err = add_nearby(input, s, &result, wait) ?:
	      infer_use(input, s, input->uses, &result.stalled);
	input->uses->wait = wait;
	return err;
}

int data_input__resolve(struct data_input *input, struct data_sample *s, bool wants_nearby)
{
	struct data_access_frame frame = { .ms = s->ms, .ip = s->ip };
	const struct perf_sample *raw = s->raw;
	int err;

	s->sampler = find_sampler(input, raw->evsel);
	s->event = raw->evsel->core.idx;
	s->time = raw->time == (u64)-1 ? 0 : raw->time;
	s->cpu = raw->cpu == (u32)-1 ? raw->tid : raw->cpu;
	s->pid = raw->pid;
	s->tid = raw->tid;
	s->uses = input->uses;
	s->nr_uses = 1;
	s->nr_waits = 1;

	if (!s->sampler)
		err = -ENOMEM;
	else if (input->profile->follows_skid && !s->is_branch &&
		 skid__applies(input->profile->arch, raw->evsel, raw))
		err = resolve_imprecise(input, s, &frame, wants_nearby);
	else
		err = resolve_exact(input, s, &frame, wants_nearby);
	if (err)
		return err;

	s->site = s->uses->site;
	s->count.guessed = s->site->access.guess != DATA_PROVEN;
	return 0;
}
