// SPDX-License-Identifier: GPL-2.0
/* How SPE, PEBS, IBS, a counter and a timer differ, and what one sample of each has cost. */
#include <stdlib.h>
#include <string.h>
#include <linux/string.h>

#include "util/evlist.h"
#include "util/evsel.h"
#include "util/sample.h"
#include "sampler.h"

/* With no source to go by, an access waited for its line if it took longer than an L2 hit. */
#define SLOW_CYCLES	40

/* The event whose trace @evsel's samples were made from, or NULL. */
static struct evsel *find_spe(struct evsel *evsel)
{
	struct evsel *other;

	if (!(evsel->core.attr.sample_type & PERF_SAMPLE_DATA_SRC))
		return NULL;

	evlist__for_each_entry(evsel->evlist, other) {
		if (strstarts(evsel__name(other), "arm_spe"))
			return other;
	}
	return NULL;
}

/* An event's name has the @term only if the user wrote it; @config always has its value. */
static u32 value_of(struct evsel *evsel, const char *term, u64 config)
{
	const char *written = strstr(evsel__name(evsel), term);

	return written ? strtoul(written + strlen(term), NULL, 0) : config;
}

static bool counts_cycles(const char *name)
{
	return strstarts(name, "cycles") || strstarts(name, "cpu-cycles") ||
	       strstr(name, "/cycles") || strstr(name, "/cpu-cycles") ||
	       strstr(name, "/cpu_cycles");
}

void data_sampler__init(struct data_sampler *sampler, struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;
	struct evsel *spe = find_spe(evsel), *other;
	const char *name = evsel__name(evsel);

	*sampler = (struct data_sampler){ .name = name, .interval = 1 };
	sampler->sees_shared_memory = attr->sample_type & PERF_SAMPLE_PHYS_ADDR;
	evlist__for_each_entry(evsel->evlist, other)
		sampler->sees_shared_memory |= other->core.attr.mmap_data;

	if (spe) {
		sampler->name = "Arm SPE";
		sampler->interval = spe->core.attr.sample_period ?: 1;
		sampler->min_latency = value_of(spe, "min_latency=",
						spe->core.attr.config2 & 0xffff);
	} else if (strstr(name, "mem-loads") || strstr(name, "mem-stores")) {
		/* Loads and stores are two events of one sampler, so they have one filter. */
		sampler->name = "PEBS";
		evlist__for_each_entry(evsel->evlist, other) {
			u32 ldlat = value_of(other, "ldlat=", other->core.attr.config1 & 0xffff);

			if (strstr(evsel__name(other), "mem-loads"))
				sampler->min_latency = max(sampler->min_latency, ldlat);
		}
	} else if (strstarts(name, "ibs_op")) {
		sampler->name = "IBS";
		sampler->min_latency = value_of(evsel, "ldlat=", attr->config1 & 0xfff);
		sampler->hides_store_misses = true;
	} else if (evsel__is_clock(evsel) || counts_cycles(name)) {
		sampler->name = evsel__is_clock(evsel) ? "cpu-clock" : "cycles";
		sampler->measures_time = true;
	} else if (attr->sample_type & PERF_SAMPLE_DATA_SRC &&
		   (strcasestr(name, "load") || strcasestr(name, "store"))) {
		sampler->name = "loads and stores";
	}
}

void data_sampler__of_name(struct data_sampler *sampler, const char *name, const char *command)
{
	bool is_spe = !strcmp(name, "memory"), is_ibs = strstarts(name, "ibs_op");
	bool is_clock = strstarts(name, "cpu-clock") || strstarts(name, "task-clock");
	const char *term = is_spe ? "min_latency=" : "ldlat=";
	const char *written = strstr(name, term) ?: strstr(command, term);

	*sampler = (struct data_sampler){ .name = name, .interval = 1 };
	if (is_spe || is_ibs || strstr(name, "mem-loads") || strstr(name, "mem-stores")) {
		sampler->name = is_spe ? "Arm SPE" : is_ibs ? "IBS" : "PEBS";
		sampler->min_latency = written ? strtoul(written + strlen(term), NULL, 0) : 0;
	} else if (is_clock || counts_cycles(name)) {
		sampler->name = is_clock ? "cpu-clock" : "cycles";
		sampler->measures_time = true;
	}
}

static bool is_from_peer(union perf_mem_data_src src)
{
	return (src.mem_snoop & PERF_MEM_SNOOP_HITM) || (src.mem_snoopx & PERF_MEM_SNOOPX_PEER);
}

static bool is_from_memory(union perf_mem_data_src src)
{
	return src.mem_lvl_num == PERF_MEM_LVLNUM_RAM || (src.mem_lvl & PERF_MEM_LVL_LOC_RAM) ||
	       (src.mem_lvl & (PERF_MEM_LVL_REM_RAM1 | PERF_MEM_LVL_REM_RAM2));
}

static void count_level(struct data_count *count, union perf_mem_data_src src)
{
	u64 level = src.mem_lvl & ~(PERF_MEM_LVL_NA | PERF_MEM_LVL_HIT | PERF_MEM_LVL_MISS);
	bool numbered = src.mem_lvl_num && src.mem_lvl_num != PERF_MEM_LVLNUM_NA;
	bool first = numbered ? src.mem_lvl_num == PERF_MEM_LVLNUM_L1 : level == PERF_MEM_LVL_L1;

	count->with_level = numbered || level || src.mem_remote;
	count->misses = count->with_level && (!first || (src.mem_lvl & PERF_MEM_LVL_MISS));
	count->from_peers = count->with_level && is_from_peer(src);
}

static enum data_wait find_wait(const struct data_sampler *sampler, union perf_mem_data_src src,
				bool is_write, const struct data_count *count)
{
	bool in_flight = (src.mem_lvl & PERF_MEM_LVL_LFB) || src.mem_lvl_num == PERF_MEM_LVLNUM_LFB;
	bool is_slow = count->latency >= SLOW_CYCLES;

	if (is_from_peer(src))
		return DATA_WAIT_SURE;
	if (is_from_memory(src))
		return DATA_WAIT_NONE;

	/* A store may have the data at hand, and still wait for others to give theirs up. */
	if (!is_write && !in_flight && (src.mem_snoop & ~PERF_MEM_SNOOP_NA))
		return is_slow && !count->misses ? DATA_WAIT_SLOW_HIT : DATA_WAIT_NONE;
	if (count->with_latency)
		return is_slow ? DATA_WAIT_SURE : DATA_WAIT_NONE;
	if (is_write && (count->with_level ? count->misses : sampler->hides_store_misses))
		return DATA_WAIT_SURE;
	return sampler->measures_time && !count->with_level ? DATA_WAIT_TIME : DATA_WAIT_NONE;
}

enum data_wait data_sampler__measure(const struct data_sampler *sampler,
				     const struct perf_sample *sample, bool is_write,
				     struct data_count *count)
{
	union perf_mem_data_src src = { .val = sample->data_src };
	enum data_wait wait;
	u64 cycles;

	*count = (struct data_count){
		.samples	 = 1,
		.period		 = sample->period,
		.with_latency	 = sample->weight != 0,
		.latency	 = sample->weight,
		.latency_squares = multiply_saturated(sample->weight, sample->weight),
	};
	count_level(count, src);
	wait = find_wait(sampler, src, is_write, count);

	cycles = sample->weight ?: wait == DATA_WAIT_SURE || count->misses ? DATA_ASSUMED_MISS : 1;
	count->cost = multiply_saturated(multiply_saturated(sample->period ?: 1, sampler->interval),
					 cycles);
	return wait;
}
