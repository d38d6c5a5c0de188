// SPDX-License-Identifier: GPL-2.0
/*
 * Read each imprecise sample in the window of its instruction, and give the
 * accesses that it finds there their types.  Documentation/timer.md has the rule.
 */
#include <linux/bitops.h>
#include <linux/hw_breakpoint.h>
#include <linux/string.h>
#include <linux/zalloc.h>

#include "util/data-access/window.h"
#include "util/debug.h"
#include "util/disasm.h"
#include "util/dso.h"
#include "util/env.h"
#include "util/evsel.h"
#include "util/map.h"
#include "util/map_symbol.h"
#include "util/sample.h"
#include "util/symbol.h"
#include "answers.h"
#include "callers.h"
#include "skid-debug.h"

/* The events that are made from a trace have ids above that of the trace by this much. */
#define FIRST_SYNTHESIZED_ID	1000000000ULL
/* Nothing is mapped below this, so an access there is on a path that is not taken. */
#define LOWEST_ADDRESS		4096
/* Most instructions have a sample or two, which would not repay a wide window. */
#define SAMPLES_FOR_WIDE	8
#define MEMO_BITS		14
#define HASH_FACTOR		0x9e3779b97f4a7c15ULL

/**
 * struct skid_window - the window of one instruction, for one kind of sample
 * @is_void: @request has a caller that does not call this function
 * @number: counts up from 1
 * @nr_samples: how many have asked for it, up to SAMPLES_FOR_WIDE
 * @answers: of each access with the calls that the window has; NULL until it is needed
 * @no_access: the answer if no access ran last
 * @ambiguous: the answer if several may have
 */
struct skid_window {
	struct dso			*dso;
	u64				ip;
	struct window_request		request;
	struct data_window		window;
	bool				is_void;
	u32				number, nr_samples;
	const struct skid_answer	**answers, *no_access, *ambiguous;
};

/**
 * struct skid - the caches of a session, and the sample in hand
 * @mask: the registers of the last sample, by perf's numbers
 * @places: where each input is among those
 * @has_flags: the flags are among them
 * @request: what they amount to
 * @memo: the answers that a sample's callers gave lately, by a hash of access and callers
 * @callers: of the sample, once it @has_callers
 * @ms: of the accesses of its result
 */
struct skid {
	const struct arch	*arch;
	struct window_builder	*builder;
	struct hashmap		windows;
	struct skid_answers	answers;
	u64			mask;
	u8			places[FORMULA_NR_INPUTS];
	bool			has_flags;
	struct window_request	request;
	struct skid_memo {
		u64				hash;
		const struct skid_answer	*answer;
	} memo[1 << MEMO_BITS];

	const struct data_access_frame	*frame;
	struct perf_sample		*sample;
	struct callers			callers;
	bool				has_callers;
	struct map_symbol		ms[1 + SKID_MAX_NEARBY];
};

bool skid__applies(const struct arch *arch, struct evsel *evsel, const struct perf_sample *sample)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	if (sample->misc & PERF_RECORD_MISC_EXACT_IP)
		return false;

	/* The other events of the kernel are raised by the instruction that they count. */
	if (attr->type == PERF_TYPE_SOFTWARE)
		return evsel__is_clock(evsel);
	if (attr->type == PERF_TYPE_TRACEPOINT)
		return false;
	if (attr->type == PERF_TYPE_BREAKPOINT)
		return attr->bp_type != HW_BREAKPOINT_X && arch->typeflow->has_late_watchpoints;

	if (attr->precise_ip >= 2 && arch->typeflow->honours_precise_ip)
		return false;
	if (attr->precise_ip != 1 && attr->sample_type & PERF_SAMPLE_DATA_SRC && sample->addr)
		return false;
	return !evsel->core.ids || evsel->core.id[0] < FIRST_SYNTHESIZED_ID;
}

static size_t hash_window(long key, void *ctx __maybe_unused)
{
	const struct skid_window *known = (void *)key;

	return (size_t)RC_CHK_ACCESS(known->dso) + known->ip + known->request.caller * HASH_FACTOR;
}

static bool is_same_window(long key1, long key2, void *ctx __maybe_unused)
{
	const struct skid_window *a = (void *)key1, *b = (void *)key2;

	return RC_CHK_EQUAL(a->dso, b->dso) && a->ip == b->ip &&
	       a->request.caller == b->request.caller && a->request.regs == b->request.regs &&
	       a->request.has_flags == b->request.has_flags &&
	       a->request.is_past == b->request.is_past &&
	       a->request.is_wide == b->request.is_wide &&
	       a->request.wants_nearby == b->request.wants_nearby;
}

struct skid *skid__new(const struct arch *arch)
{
	struct skid *skid = calloc(1, sizeof(*skid));

	if (!skid)
		return NULL;

	skid->arch = arch;
	skid->builder = window_builder__new(arch);
	hashmap__init(&skid->windows, hash_window, is_same_window, NULL);
	skid_answers__init(&skid->answers, arch);
	if (!skid->builder)
		zfree(&skid);
	return skid;
}

static void delete_window(struct skid_window *known)
{
	data_window__exit(&known->window);
	dso__put(known->dso);
	free(known->answers);
	free(known);
}

void skid__delete(struct skid *skid)
{
	struct hashmap_entry *entry;
	size_t bucket;

	if (!skid)
		return;

	hashmap__for_each_entry(&skid->windows, entry, bucket)
		delete_window(entry->pvalue);
	hashmap__clear(&skid->windows);
	skid_answers__exit(&skid->answers);
	window_builder__delete(skid->builder);
	free(skid);
}

static bool has_registers(const struct regs_dump *dump)
{
	return dump && dump->regs && dump->abi == PERF_SAMPLE_REGS_ABI_64;
}

/*
 * PEBS saves the registers right after the sampled instruction.  Older kernels pass them on only
 * as those of the interrupt, and from Ice Lake on without the flags.  IBS saves none, so its
 * samples have those of an interrupt that came much later.
 */
static bool is_pebs(const struct perf_sample *sample)
{
	const struct perf_env *env = evsel__env(sample->evsel);

	return sample->evsel->core.attr.precise_ip && !evsel__is_clock(sample->evsel) &&
	       env && env->cpuid && strstarts(env->cpuid, "GenuineIntel");
}

bool skid__has_exact_registers(const struct perf_sample *sample)
{
	return sample->misc & PERF_RECORD_MISC_EXACT_IP && has_registers(sample->intr_regs) &&
	       is_pebs(sample);
}

static bool place_register(struct skid *skid, u8 input, u8 number)
{
	skid->places[input] = hweight64(skid->mask & (BIT_ULL(number) - 1));
	return skid->mask & BIT_ULL(number);
}

/* Fills in the @inputs that skid->request then names. */
static void read_registers(struct skid *skid, u64 *inputs)
{
	const struct typeflow_arch *arch = skid->arch->typeflow;
	const struct regs_dump *dump = skid->sample->intr_regs;
	struct window_request *request = &skid->request;
	bool by_pebs = is_pebs(skid->sample);

	/* Those of a kernel sample's user are from when the thread came in. */
	if (!has_registers(dump) && skid->sample->cpumode == PERF_RECORD_MISC_USER && !by_pebs)
		dump = skid->sample->user_regs;

	if (skid->mask != (has_registers(dump) ? dump->mask : 0)) {
		skid->mask = has_registers(dump) ? dump->mask : 0;
		request->regs = 0;
		for (u8 reg = 0; reg < arch->nr_regs; reg++) {
			if (place_register(skid, reg, arch->perf_regs ? arch->perf_regs[reg] : reg))
				request->regs |= TYPEFLOW_REG(reg);
		}
		skid->has_flags = arch->conditions_of &&
				  place_register(skid, FORMULA_CONDITIONS, arch->flags_perf_reg);
	}
	request->has_flags = skid->has_flags && !by_pebs;
	request->is_past = by_pebs && skid->sample->misc & PERF_RECORD_MISC_EXACT_IP;

	for_each_reg(reg, request->regs)
		inputs[reg] = dump->regs[skid->places[reg]];
	if (request->has_flags)
		inputs[FORMULA_CONDITIONS] =
			arch->conditions_of(dump->regs[skid->places[FORMULA_CONDITIONS]]);
}

/* NULL if memory is short. */
static struct skid_window *findnew_window(struct skid *skid, s64 caller)
{
	struct map *map = skid->frame->ms->map;
	struct skid_window key, *known;
	int err = 0;

	key.dso = map ? map__dso(map) : NULL;
	key.ip = map ? skid->frame->ip : 0;
	key.request = skid->request;
	key.request.caller = caller;
	if (hashmap__find(&skid->windows, &key, &known))
		return known;

	known = malloc(sizeof(*known));
	if (!known)
		return NULL;

	*known = (struct skid_window) {
		.dso = dso__get(key.dso), .ip = key.ip, .request = key.request,
		.is_void = caller && !window_builder__is_caller(skid->builder, skid->frame, caller),
		.number = hashmap__size(&skid->windows) + 1,
	};
	if (!known->is_void)
		err = data_window__build(&known->window, skid->builder, skid->frame, &key.request);
	if (!err && known->window.accesses.nr) {
		known->answers = calloc(known->window.accesses.nr, sizeof(*known->answers));
		err = known->answers ? 0 : -ENOMEM;
	}
	if (err || hashmap__add(&skid->windows, known, known)) {
		delete_window(known);
		return NULL;
	}
	return known;
}

static struct callers *callers_of(struct skid *skid)
{
	if (!skid->has_callers)
		callers__read(&skid->callers, skid->arch, skid->frame->ms->thread, skid->sample);
	skid->has_callers = true;
	return &skid->callers;
}

/* From the sample to @address, or 0 if that is in another file. */
static s64 distance_to(struct skid *skid, u64 address)
{
	const struct typeflow_arch *arch = skid->arch->typeflow;
	struct map *map = skid->frame->ms->map;
	u64 plain = address;

	for (unsigned int attempt = 0; plain; attempt++) {
		if (plain > map__start(map) && plain <= map__end(map))
			return plain - skid->sample->ip;
		if (!arch->strip_return_address)
			break;
		plain = arch->strip_return_address(address, attempt);
	}
	return 0;
}

static struct skid_window *own_window(struct skid *skid)
{
	struct skid_window *narrow;

	skid->request.is_wide = false;
	narrow = findnew_window(skid, 0);
	if (!narrow || !narrow->window.would_widen)
		return narrow;

	narrow->nr_samples += narrow->nr_samples < SAMPLES_FOR_WIDE;
	skid->request.is_wide = narrow->nr_samples == SAMPLES_FOR_WIDE;
	return skid->request.is_wide ? findnew_window(skid, 0) : narrow;
}

/* The window that takes in the sample's caller, if that is known and adds to it. */
static struct skid_window *choose_window(struct skid *skid)
{
	struct skid_window *own = own_window(skid);
	struct callers *callers;

	if (!own || !own->window.wants_caller)
		return own;

	callers = callers_of(skid);
	for (int i = 0; i < 2; i++) {
		u64 address = !i ? callers->link : callers->nr ? callers->ips[0] : 0;
		s64 distance = distance_to(skid, address);
		struct skid_window *wider = distance ? findnew_window(skid, distance) : own;

		if (!wider)
			return NULL;
		if (wider != own && !wider->is_void) {
			callers__leave(callers, address);
			return wider;
		}
	}
	return own;
}

static void find_frames(struct skid *skid, const struct window_access *access,
			struct map_symbol *ms, struct data_access_frame *frames)
{
	for (int i = 0; i < access->nr_places; i++) {
		u64 ip = skid->frame->ip + access->places[i];
		/* A call may be the last instruction of its function. */
		u64 inside = ip - !!i;

		ms[i] = *skid->frame->ms;
		if (!ms[i].sym || inside < ms[i].sym->start || inside >= ms[i].sym->end)
			ms[i].sym = map__find_symbol(ms[i].map, inside);
		frames[i] = (struct data_access_frame) { .ms = &ms[i], .ip = ip };
	}
}

/* With the calls that the window has, and then @callers. */
static const struct skid_answer *ask(struct skid *skid, const struct window_access *access,
				     const struct callers *callers)
{
	struct data_access_frame frames[ARRAY_SIZE(access->places)];
	struct map_symbol ms[ARRAY_SIZE(access->places)];
	const struct skid_answer *own;
	struct data_access lifted;

	find_frames(skid, access, ms, frames);
	own = skid_answers__own(&skid->answers, frames);
	if (own && own->access.via_parameter &&
	    callers__ask(callers, skid->arch, frames, access->nr_places, &lifted))
		return skid_answers__findnew(&skid->answers, frames, &lifted);
	return own;
}

/* NULL if memory is short. */
static const struct skid_answer *answer_of(struct skid *skid, struct skid_window *known, u8 index)
{
	const struct window_access *access = &known->window.accesses.at[index];
	const struct skid_answer *answer = known->answers[index];
	const struct callers *callers;
	struct skid_memo *memo;
	u64 hash;

	if (!answer)
		answer = known->answers[index] = ask(skid, access, &(struct callers) {});
	if (!answer || !answer->access.via_parameter)
		return answer;

	callers = callers_of(skid);
	if (!callers->link && !callers->nr)
		return answer;

	hash = (((u64)known->number << 8 | index) * HASH_FACTOR ^ callers->hash) * HASH_FACTOR;
	memo = &skid->memo[hash >> (64 - MEMO_BITS)];
	if (memo->hash != hash || !memo->answer)
		*memo = (struct skid_memo) { hash, ask(skid, access, callers) };
	return memo->answer;
}

static void fill_access(struct skid *skid, const struct skid_answer *answer,
			const struct window_hit *hit, struct map_symbol *ms, struct skid_access *to)
{
	u64 address = sign_extend64(hit->address, __fls(~skid->arch->typeflow->tag_bits));
	bool has_address = hit->has_address && address >= LOWEST_ADDRESS;

	*ms = *skid->frame->ms;
	ms->sym = answer->sym;
	*to = (struct skid_access) {
		.frame		= { .ms = ms, .ip = answer->ip },
		.access		= &answer->access,
		.id		= answer->id,
		.address	= has_address ? address : 0,
		.has_address	= has_address,
		.is_sure	= hit->is_sure,
	};
}

/* The sample itself stands for an access that is not there, or not known. */
static int blame_nothing(struct skid *skid, const struct skid_answer **cached, u8 why,
			 struct skid_result *result)
{
	*cached = *cached ?: skid_answers__findnew(&skid->answers, skid->frame,
						   &(struct data_access) { .result = why });
	if (!*cached)
		return -ENOMEM;

	fill_access(skid, *cached, &(struct window_hit) { .is_sure = true }, skid->ms,
		    &result->stalled);
	result->stalled.frame = *skid->frame;
	return 0;
}

/* A saved register or a return address hardly ever misses. */
static int rank_of(const struct window_hit *hit, const struct skid_answer *answer)
{
	return answer->access.result == DATA_ACCESS_STACK_OP ? hit->blame :
							       hit->blame + WINDOW_LAST;
}

/* Sets *@blamed to the hit that it takes, if any. */
static int blame(struct skid *skid, struct skid_window *known, const struct window_reading *reading,
		 const struct window_hit **blamed, struct skid_result *result)
{
	const struct skid_answer *best = NULL;
	struct window_hit merged = {};
	bool is_ambiguous = false;
	int best_rank = 0;

	for (const struct window_hit *hit = reading->hits; hit < reading->hits + reading->nr_hits;
	     hit++) {
		const struct skid_answer *answer;

		if (!hit->blame)
			continue;
		answer = answer_of(skid, known, hit->access);
		if (!answer)
			return -ENOMEM;

		if (rank_of(hit, answer) > best_rank) {
			best_rank = rank_of(hit, answer);
			best = answer;
			merged = *hit;
			*blamed = hit;
			is_ambiguous = false;
		} else if (rank_of(hit, answer) == best_rank) {
			is_ambiguous |= !data_access__is_same_field(&best->access, &answer->access);
			merged.has_address &= hit->has_address && hit->address == merged.address;
		}
	}

	if (is_ambiguous || reading->is_undecided) {
		*blamed = NULL;
		return blame_nothing(skid, &known->ambiguous, DATA_ACCESS_SKID, result);
	}
	if (!best)
		return blame_nothing(skid, &known->no_access,
				     known->window.result ?: DATA_ACCESS_NO_MEMORY, result);

	fill_access(skid, best, &merged, skid->ms, &result->stalled);
	return 0;
}

static bool is_bookkeeping(const struct data_access *access)
{
	return access->result == DATA_ACCESS_SPILL ||
	       (access->result >= DATA_ACCESS_STACK_OP && access->result <= DATA_ACCESS_NO_MEMORY);
}

static int list_nearby(struct skid *skid, struct skid_window *known,
		       const struct window_reading *reading, const struct window_hit *blamed,
		       struct skid_result *result)
{
	for (const struct window_hit *hit = reading->hits; hit < reading->hits + reading->nr_hits;
	     hit++) {
		bool is_listed = hit->has_address && result->nr_nearby < SKID_MAX_NEARBY;
		bool may_hold_up = hit->ran_before &&
				   known->window.accesses.at[hit->access].kind == DATA_ACCESS_STORE;
		struct skid_access *added = &result->nearby[result->nr_nearby];
		const struct skid_answer *answer;

		if (hit == blamed || (!is_listed && (!may_hold_up || result->follows_store)))
			continue;
		answer = answer_of(skid, known, hit->access);
		if (!answer)
			return -ENOMEM;
		if (is_bookkeeping(&answer->access))
			continue;

		may_hold_up &= answer->access.storage != DATA_ON_STACK;
		result->follows_store |= may_hold_up;
		if (is_listed) {
			fill_access(skid, answer, hit, &skid->ms[1 + result->nr_nearby], added);
			added->may_hold_up = may_hold_up;
			result->nr_nearby += added->has_address;
		}
	}
	return 0;
}

int skid__find(struct skid *skid, const struct data_access_frame *frame,
	       struct perf_sample *sample, bool wants_nearby, struct skid_result *result)
{
	const struct window_hit *blamed = NULL;
	struct window_reading reading;
	u64 inputs[FORMULA_NR_INPUTS];
	struct skid_window *known;
	int err;

	skid->frame = frame;
	skid->sample = sample;
	skid->has_callers = false;
	skid->request.wants_nearby = wants_nearby;
	read_registers(skid, inputs);

	known = choose_window(skid);
	if (!known)
		return -ENOMEM;

	inputs[FORMULA_IMAGE] = sample->ip - known->window.address;
	data_window__read(&known->window, inputs, &reading);

	result->follows_store = false;
	result->nr_nearby = 0;
	err = blame(skid, known, &reading, &blamed, result);
	if (!err && wants_nearby)
		err = list_nearby(skid, known, &reading, blamed, result);
	if (!err && debug_type_profile)
		skid_result__explain(result, frame, &(struct skid_registers) {
			skid->arch->typeflow, inputs, skid->request.regs,
		});
	return err;
}
