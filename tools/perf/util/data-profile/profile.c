// SPDX-License-Identifier: GPL-2.0
/*
 * Count samples by instruction and answer.  The architecture is asked once for
 * each address, and again for a sample whose callers may know more.  Every view
 * is made from these counts, so memory follows the answers, not the samples.
 */
#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/zalloc.h>

#include "ui/ui.h"
#include "util/data-profile.h"
#include "util/disasm.h"
#include "util/env.h"
#include "util/evsel.h"
#include "util/hashmap.h"
#include "util/hist.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/sample.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "util/typeinfo/dtype.h"
#include "callers.h"
#include "field.h"
#include "profile.h"
#include "text.h"

pthread_mutex_t data_profile_lock = PTHREAD_MUTEX_INITIALIZER;
LIST_HEAD(data_sites);
LIST_HEAD(data_types);

static size_t address_hash(long key, void *ctx __maybe_unused)
{
	const struct data_site *site = (void *)key;

	return (size_t)site->dso + site->ip;
}

static bool address_equal(long key1, long key2, void *ctx __maybe_unused)
{
	const struct data_site *a = (void *)key1, *b = (void *)key2;

	return a->dso == b->dso && a->ip == b->ip;
}

static size_t answer_hash(long key, void *ctx)
{
	const struct data_site *site = (void *)key;

	return (address_hash(key, ctx) * 31 + (size_t)site->adt) * 31 + site->access.offset;
}

static bool answer_equal(long key1, long key2, void *ctx)
{
	const struct data_site *a = (void *)key1, *b = (void *)key2;

	return address_equal(key1, key2, ctx) && a->adt == b->adt &&
	       a->access.offset == b->access.offset && a->access.result == b->access.result &&
	       !strcmp(a->access.variable ?: "", b->access.variable ?: "");
}

static size_t signature_hash(long key, void *ctx __maybe_unused)
{
	return *(const u64 *)key;
}

static bool signature_equal(long key1, long key2, void *ctx __maybe_unused)
{
	return *(const u64 *)key1 == *(const u64 *)key2;
}

/* The site of each instruction by itself, and those that rest on callers. */
static struct hashmap own_sites = { .hash_fn = address_hash, .equal_fn = address_equal };
static struct hashmap caller_sites = { .hash_fn = answer_hash, .equal_fn = answer_equal };
static struct hashmap types = { .hash_fn = signature_hash, .equal_fn = signature_equal };

/* The recording says what it is of.  Only if it does not, the thread's ELF files do. */
const struct arch *data_profile__arch(struct thread *thread)
{
	static const struct arch *arch;
	static u16 last_e_machine = EM_NONE;
	struct machine *machine;
	u32 e_flags;
	u16 e_machine;

	if (!thread)
		return NULL;

	machine = maps__machine(thread__maps(thread));
	if (machine->env && machine->env->arch)
		e_machine = perf_env__e_machine_nocache(machine->env, &e_flags);
	else
		e_machine = thread__e_machine(thread, machine, &e_flags);

	if (e_machine != last_e_machine) {
		arch = arch__find(e_machine, e_flags, machine->env ? machine->env->cpuid : NULL);
		last_e_machine = e_machine;
	}
	return arch && arch->typeflow ? arch : NULL;
}

bool data_profile__handles_thread(struct thread *thread)
{
	return data_profile__arch(thread);
}

bool data_profile__handles(struct map_symbol *ms)
{
	return data_profile__arch(ms->thread);
}

static struct annotated_data_type *findnew_type(struct dtype *type)
{
	u64 signature = dtype__signature(type);
	struct data_type *dt;

	if (hashmap__find(&types, &signature, &dt))
		return &dt->adt;

	dt = zalloc(sizeof(*dt));
	if (!dt)
		return NULL;

	dt->adt.type = type;
	dt->adt.signature = signature;
	dt->adt.self.size = dtype__size(type);
	dt->adt.self.type_name = text__printable(dtype__name(type));
	INIT_LIST_HEAD(&dt->adt.self.children);
	INIT_LIST_HEAD(&dt->sites);

	if (!dt->adt.self.type_name || hashmap__add(&types, &dt->adt.signature, dt)) {
		free(dt->adt.self.type_name);
		free(dt);
		return NULL;
	}
	list_add_tail(&dt->node, &data_types);
	return &dt->adt;
}

/* NULL if memory is short. */
static struct annotated_data_type *type_of(const struct data_access *access)
{
	switch (access->result) {
	case DATA_ACCESS_TYPED:
		return findnew_type(access->type);
	case DATA_ACCESS_STACK_OP:
		return &stackop_type;
	case DATA_ACCESS_CANARY:
		return &canary_type;
	case DATA_ACCESS_NO_MEMORY:
		return &no_access_type;
	default:
		return &unknown_type;
	}
}

static struct data_site *add_site(struct hashmap *index, const struct data_site *key)
{
	struct data_site *site = malloc(sizeof(*site));

	if (!site)
		return NULL;

	*site = *key;
	if (!site->adt || hashmap__add(index, site, site)) {
		free(site);
		return NULL;
	}

	site->map = map__get(key->map);
	list_add_tail(&site->node, &data_sites);
	if (site->adt->type)
		list_add_tail(&site->type_node, &data_type__of(site->adt)->sites);
	return site;
}

static struct data_site *find_site(const struct arch *arch, struct hist_entry *he,
				   struct perf_sample *sample)
{
	struct data_access_frame frame = { .ms = &he->ms, .ip = he->ip };
	struct data_site *site, key = { .access.result = DATA_ACCESS_NO_CODE };

	if (he->ms.map) {
		key.map = he->ms.map;
		key.dso = map__dso(key.map);
		key.ip = he->ip;
	}

	if (!hashmap__find(&own_sites, &key, &site)) {
		if (key.map)
			data_access__find(arch, &frame, 1, &key.access);
		key.adt = type_of(&key.access);
		site = add_site(&own_sites, &key);
	}

	if (!site || !site->access.via_parameter ||
	    !callers__find_access(arch, &frame, sample, &key.access))
		return site;

	key.adt = type_of(&key.access);
	return hashmap__find(&caller_sites, &key, &site) ? site : add_site(&caller_sites, &key);
}

static void count_level(struct data_count *count, u64 val)
{
	union perf_mem_data_src src = { .val = val };
	u64 level = src.mem_lvl & ~(PERF_MEM_LVL_NA | PERF_MEM_LVL_HIT | PERF_MEM_LVL_MISS);
	bool numbered = src.mem_lvl_num && src.mem_lvl_num != PERF_MEM_LVLNUM_NA;
	bool first = numbered ? src.mem_lvl_num == PERF_MEM_LVLNUM_L1 : level == PERF_MEM_LVL_L1;

	if (!numbered && !level && !src.mem_remote)
		return;

	count->with_level++;
	count->misses += !first || (src.mem_lvl & PERF_MEM_LVL_MISS);
}

static int count_sample(struct data_site *site, int event, struct perf_sample *sample)
{
	struct data_count *count;

	if (event >= site->nr_counts) {
		count = reallocarray(site->counts, event + 1, sizeof(*count));
		if (!count)
			return -ENOMEM;

		memset(count + site->nr_counts, 0, (event + 1 - site->nr_counts) * sizeof(*count));
		site->counts = count;
		site->nr_counts = event + 1;
	}

	count = &site->counts[event];
	count->samples++;
	count->period += sample->period;
	count->with_latency += sample->weight != 0;
	count->latency += sample->weight;
	count_level(count, sample->data_src);
	return 0;
}

void data_count__add(struct data_count *sum, const struct data_count *count)
{
	if (!count)
		return;

	sum->samples += count->samples;
	sum->period += count->period;
	sum->with_level += count->with_level;
	sum->misses += count->misses;
	sum->with_latency += count->with_latency;
	sum->latency += count->latency;
}

double data_count__share(const struct data_count *part, const struct data_count *whole)
{
	if (whole->period)
		return 100.0 * part->period / whole->period;
	return whole->samples ? 100.0 * part->samples / whole->samples : 0;
}

struct data_count data_event__count(int event)
{
	struct data_count sum = {};
	struct data_site *site;

	list_for_each_entry(site, &data_sites, node)
		data_count__add(&sum, data_site__count(site, event));
	return sum;
}

int data_profile__add_sample(struct hist_entry *he, struct perf_sample *sample)
{
	const struct arch *arch = data_profile__arch(he->thread);
	struct data_site *site;
	int event = hists_to_evsel(he->hists)->core.idx, err = -ENOMEM;

	if (!arch)
		return 0;

	/* Only the TUI can lift a filter, so elsewhere the file need not be read. */
	if (he->filtered && use_browser != 1) {
		he->mem_type = &unknown_type;
		return 0;
	}

	pthread_mutex_lock(&data_profile_lock);
	/* The callers are those of the sample, not of a branch that it recorded. */
	site = find_site(arch, he, he->branch_info ? NULL : sample);
	if (site) {
		he->mem_type = site->adt;
		he->mem_type_off = site->adt->type ? site->access.offset : 0;
		err = he->filtered ? 0 : count_sample(site, event, sample);
	}
	pthread_mutex_unlock(&data_profile_lock);
	return err;
}

struct annotated_data_type *data_profile__line_type(struct map_symbol *ms, s64 insn_offset,
						    s64 *type_offset)
{
	struct data_access_frame frame = { .ms = ms, .ip = ms->sym->start + insn_offset };
	struct annotated_data_type *adt;
	struct data_access access = {};

	/* A line of source. */
	if (insn_offset < 0)
		return NULL;

	pthread_mutex_lock(&data_profile_lock);
	data_access__find(data_profile__arch(ms->thread), &frame, 1, &access);
	adt = type_of(&access);
	pthread_mutex_unlock(&data_profile_lock);

	*type_offset = access.offset;
	return adt == &unknown_type || adt == &no_access_type ? NULL : adt;
}

int data_profile__field_name(struct annotated_data_type *adt, u64 offset, char *buf, size_t size)
{
	pthread_mutex_lock(&data_profile_lock);
	field__find(adt->type, offset, buf, size);
	pthread_mutex_unlock(&data_profile_lock);

	text__make_printable(buf);
	return strlen(buf);
}

void data_profile__exit(void)
{
	struct data_site *site, *next_site;
	struct data_type *dt, *next_type;

	data_table__unload();
	hashmap__clear(&own_sites);
	hashmap__clear(&caller_sites);
	hashmap__clear(&types);

	list_for_each_entry_safe(site, next_site, &data_sites, node) {
		list_del(&site->node);
		map__put(site->map);
		free(site->counts);
		free(site);
	}
	list_for_each_entry_safe(dt, next_type, &data_types, node) {
		list_del(&dt->node);
		free(dt->adt.self.type_name);
		free(dt);
	}
}
