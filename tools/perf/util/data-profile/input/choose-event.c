// SPDX-License-Identifier: GPL-2.0
/*
 * perf record --data-type: the best sampler that this machine and this user can open, and what
 * the type views need from it.  sysfs says what to try, but only opening an event proves it: a
 * guest lists events that its host refuses.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <sys/stat.h>
#include <dwarf-regs.h>
#include <linux/kernel.h>
#include <perf/cpumap.h>
#include <subcmd/parse-options.h>

#include "util/callchain.h"
#include "util/debug.h"
#include "util/event.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/parse-events.h"
#include "util/perf_regs.h"
#include "util/pmu.h"
#include "util/pmus.h"
#include "util/record.h"
#include "util/strbuf.h"
#include "util/thread_map.h"
#include "choose-event.h"

/* An interrupt costs a guest up to 35 us, and 3% is the most to take.  A prime avoids lockstep. */
#define INTERRUPTS_PER_SECOND	701
/* The driver's least period, which is perf's default, writes tens of MB a second for each CPU. */
#define SPE_PERIOD		65536
/* With precise_ip 1, a PEBS sample is one instruction late. */
#define MIN_PRECISE_IP		2

/* What a sample must carry, for the views to know the data address and the callers. */
enum sample_needs {
	NEEDS_ADDRESS	= 1 << 0,
	NEEDS_REGISTERS	= 1 << 1,
	NEEDS_CALLERS	= 1 << 2,
	/* PEBS saves registers of its own, which only --intr-regs is sure to give. */
	NEEDS_INTR_REGS	= 1 << 3,
};

/**
 * struct sampler - a source of samples
 * @name: what to call it
 * @blind_spot: what it cannot show
 * @needs: enum sample_needs
 * @add_events: append ",EVENT" for each of its PMUs; @mode is "u", "k" or "".
 *	Returns false if the machine or the user's options rule the sampler out.
 */
struct sampler {
	const char	*name;
	const char	*blind_spot;
	unsigned int	needs;
	bool		(*add_events)(struct strbuf *events, const struct record_opts *opts,
				      const char *mode);
};

/* For these, struct record_opts cannot tell "--no-X" from silence. */
static struct {
	bool	call_graph, data, intr_regs, kcore, sample_cpu, user_regs, weight;
} given;

void data_record__watch_options(struct option *options)
{
	const struct {
		const char	*name;
		bool		*is_given;
	} watched[] = {
		{ "call-graph",	&given.call_graph },
		{ "data",	&given.data },
		{ "intr-regs",	&given.intr_regs },
		{ "kcore",	&given.kcore },
		{ "sample-cpu",	&given.sample_cpu },
		{ "user-regs",	&given.user_regs },
		{ "weight",	&given.weight },
	};

	for (; options->type != OPTION_END; options++) {
		for (size_t i = 0; options->long_name && i < ARRAY_SIZE(watched); i++) {
			if (!strcmp(options->long_name, watched[i].name))
				options->set = watched[i].is_given;
		}
	}
}

/* No latency filter, which hides fields that hit, and no physical addresses, which need root. */
static bool add_spe(struct strbuf *events, const struct record_opts *opts, const char *mode)
{
	struct perf_pmu *pmu = NULL;

	/* SPE has no frequency, and perf cannot read its buffer from several threads. */
	if (opts->user_freq != UINT_MAX || opts->threads_spec)
		return false;

	while ((pmu = perf_pmus__scan_matching_wildcard(pmu, "arm_spe"))) {
		if (strbuf_addf(events, ",%s/load_filter=1,store_filter=1,jitter=1/%s",
				pmu->name, mode))
			return false;
	}
	return events->len;
}

/* A latency of 3 is the least that PEBS takes, and lets hits in the first level cache through. */
static bool add_pebs(struct strbuf *events, const struct record_opts *opts __maybe_unused,
		     const char *mode)
{
	struct perf_pmu *pmu = NULL;
	int err = 0;

	while (!err && (pmu = perf_pmus__scan_core(pmu))) {
		if (pmu->max_precise < MIN_PRECISE_IP || !perf_pmu__have_event(pmu, "mem-loads") ||
		    !perf_pmu__have_event(pmu, "mem-stores"))
			return false;

		/* From Sapphire Rapids on, a load has its data source only in this group. */
		if (perf_pmu__have_event(pmu, "mem-loads-aux"))
			err = strbuf_addf(events, ",{%s/mem-loads-aux/,%s/mem-loads,ldlat=3/}:pp%s",
					  pmu->name, pmu->name, mode);
		else
			err = strbuf_addf(events, ",%s/mem-loads,ldlat=3/pp%s", pmu->name, mode);
		err = err ?: strbuf_addf(events, ",%s/mem-stores/pp%s", pmu->name, mode);
	}
	return !err && events->len;
}

/*
 * With cnt_ctl the period is in operations, not cycles, so each access is as likely as another.
 * Most CPUs cannot leave out the kernel's samples; with swfilt the driver drops them.
 */
static bool add_ibs(struct strbuf *events, const struct record_opts *opts __maybe_unused,
		    const char *mode)
{
	struct perf_pmu *pmu = perf_pmus__find("ibs_op");

	return pmu && !strbuf_addf(events, ",ibs_op/cnt_ctl=1%s/%s",
				   *mode && perf_pmu__has_format(pmu, "swfilt") ? ",swfilt=1" : "",
				   mode);
}

/* A driver that has no max_precise, such as Arm's, accepts "pp" and ignores it. */
static bool add_counter(struct strbuf *events, bool is_precise, const char *mode)
{
	struct perf_pmu *pmu = NULL;

	while ((pmu = perf_pmus__scan_core(pmu))) {
		if ((is_precise && pmu->max_precise < MIN_PRECISE_IP) ||
		    strbuf_addf(events, ",%s/cycles/%s%s", pmu->name, is_precise ? "pp" : "", mode))
			return false;
	}
	return events->len;
}

static bool add_precise_cycles(struct strbuf *events, const struct record_opts *opts __maybe_unused,
			       const char *mode)
{
	return add_counter(events, /*is_precise=*/true, mode);
}

static bool add_cycles(struct strbuf *events, const struct record_opts *opts __maybe_unused,
		       const char *mode)
{
	return add_counter(events, /*is_precise=*/false, mode);
}

/* Unlike a counter of cycles, a CPU's timer runs on while it is idle. */
static bool add_timer(struct strbuf *events, const struct record_opts *opts, const char *mode)
{
	const char *not_idle = target__has_cpu(&opts->target) ? "I" : "";

	return !strbuf_addf(events, ",cpu-clock%s%s%s", *mode || *not_idle ? ":" : "", mode,
			    not_idle);
}

/* The best first. */
static const struct sampler samplers[] = {
	{ "Arm SPE", "callers", 0, add_spe },
	{ "Intel PEBS", "what a store costs, on most CPUs",
	  NEEDS_ADDRESS | NEEDS_CALLERS, add_pebs },
	{ "AMD IBS", "what a store or a cache hit costs", NEEDS_ADDRESS | NEEDS_CALLERS, add_ibs },
	{ "precise cycles", "cache misses, or accesses that do not stall",
	  NEEDS_REGISTERS | NEEDS_INTR_REGS | NEEDS_CALLERS, add_precise_cycles },
	{ "cycles", "cache misses, or accesses that do not stall",
	  NEEDS_REGISTERS | NEEDS_CALLERS, add_cycles },
	{ "a timer", "cache misses, or accesses that do not stall",
	  NEEDS_REGISTERS | NEEDS_CALLERS, add_timer },
};

/* Open @events for sampling, on one CPU or on perf itself, and close them again. */
static bool can_open(const char *events, bool on_cpu)
{
	struct perf_thread_map *threads = thread_map__new_by_tid(on_cpu ? -1 : 0);
	struct evlist *evlist = evlist__new();
	struct parse_events_error error;
	struct evsel *evsel;
	int err;

	parse_events_error__init(&error);
	err = threads && evlist ? parse_events(evlist, events, &error) : -ENOMEM;
	parse_events_error__exit(&error);
	if (err)
		goto out;

	evlist__for_each_entry(evlist, evsel) {
		struct perf_cpu_map *all = evsel->core.pmu_cpus, *one = NULL;

		if (on_cpu)
			one = perf_cpu_map__new_int(max(perf_cpu_map__min(all).cpu, (int16_t)0));
		evsel->core.attr.disabled = evsel__is_group_leader(evsel);
		evsel->core.attr.sample_period = SPE_PERIOD;
		err = err ?: evsel__open(evsel, one, threads);
		perf_cpu_map__put(one);
	}
	evlist__close(evlist);
out:
	pr_debug("--data-type: %s %s\n", events, err ? "cannot be opened" : "can be opened");
	evlist__put(evlist);
	perf_thread_map__put(threads);
	return !err;
}

/* Leaves the events in @events, after a comma.  If none opens, those are the timer's. */
static const struct sampler *choose(struct strbuf *events, const struct record_opts *opts,
				    const char *mode)
{
	for (size_t i = 0; i < ARRAY_SIZE(samplers); i++) {
		strbuf_setlen(events, 0);
		if (samplers[i].add_events(events, opts, mode) &&
		    can_open(events->buf + 1, target__has_cpu(&opts->target)))
			return &samplers[i];
	}
	return NULL;
}

static unsigned int needs_of(struct evlist *evlist)
{
	unsigned int needs = 0;
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		struct perf_pmu *pmu = evsel__find_pmu(evsel);

		if (evsel__is_aux_event(evsel))
			continue;
		needs |= NEEDS_REGISTERS | NEEDS_CALLERS;
		if (pmu && !strcmp(pmu->name, "ibs_op"))
			needs |= NEEDS_ADDRESS;
		else if (pmu && pmu->max_precise > 0 &&
			 (evsel->core.attr.precise_ip || evsel->precise_max))
			needs |= NEEDS_ADDRESS | NEEDS_INTR_REGS;
	}
	return needs;
}

static bool includes_kernel(struct evlist *evlist)
{
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		if (!evsel->core.attr.exclude_kernel)
			return true;
	}
	return false;
}

static int ask_for(unsigned int needs, struct record_opts *opts, bool has_kernel)
{
	/* What both masks have are the general registers, which every event can give. */
	u64 registers = perf_user_reg_mask(EM_HOST) & perf_intr_reg_mask(EM_HOST);

	if (!given.sample_cpu)
		opts->sample_cpu = true;
	/* The mappings say whether an address is on a stack, in a variable or in shared memory. */
	if (!opts->record_data_mmap_set)
		opts->record_data_mmap = true;

	if ((needs & NEEDS_CALLERS) && !given.call_graph) {
		callchain_param.enabled = true;
		if (callchain_param.record_mode == CALLCHAIN_NONE &&
		    record_opts__parse_callchain(opts, &callchain_param, "fp", /*unset=*/false))
			return -EINVAL;
	}
	/* The kernel's part of a call chain needs privilege, even for an event of user space. */
	opts->user_callchains |= !has_kernel && !opts->kernel_callchains;
	if (needs & NEEDS_ADDRESS) {
		opts->sample_address |= !given.data;
		opts->sample_weight |= !given.weight;
	}
	if (!(needs & NEEDS_REGISTERS))
		return 0;

	/* DWARF unwinding asks for the user's registers itself, and warns of any other request. */
	if (!given.user_regs &&
	    !(callchain_param.enabled && callchain_param.record_mode == CALLCHAIN_DWARF))
		opts->sample_user_regs = registers;
	/* A sample in user space has the user's registers here too, so --no-user-regs holds. */
	if ((has_kernel || needs & NEEDS_INTR_REGS) && !given.intr_regs &&
	    (!given.user_regs || opts->sample_user_regs))
		opts->sample_intr_regs = registers;
	return 0;
}

static bool is_readable(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd >= 0)
		close(fd);
	return fd >= 0;
}

/* --kcore is fatal unless it can read these files, with addresses, and make a directory. */
static bool can_keep_kernel(const char *output)
{
	struct stat st;
	u64 text;

	if (output ? !strcmp(output, "-") : !fstat(STDOUT_FILENO, &st) && S_ISFIFO(st.st_mode))
		return false;
	/* perf moves an old recording out of the way, but not an empty file or a device. */
	if (!stat(output ?: "perf.data", &st) && !st.st_size)
		return false;
	return is_readable("/proc/kcore") && is_readable("/proc/modules") &&
	       !kallsyms__get_function_start("/proc/kallsyms", "_stext", &text) && text;
}

static void announce(const struct sampler *sampler, const struct record_opts *opts, bool has_kernel)
{
	const char *kernel = !has_kernel ? "; the kernel is not sampled" :
			     !opts->kcore ? "; the kernel's types will need its vmlinux" : "";

	if (quiet)
		return;
	if (sampler)
		fprintf(stderr, "[ perf record: Sampling with %s, which cannot show %s%s ]\n",
			sampler->name, sampler->blind_spot, kernel);
	else
		fprintf(stderr, "[ perf record: Sampling with the events that you gave%s ]\n",
			kernel);
}

int data_record__configure(struct evlist *evlist, struct record_opts *opts, const char *output,
			   bool switches_output)
{
	bool has_kernel = !opts->all_user && can_open("cpu-clock:k", /*on_cpu=*/false);
	const struct sampler *sampler = NULL;
	int err;

	if (!evlist__nr_entries(evlist)) {
		struct strbuf events;

		if (strbuf_init(&events, BUFSIZ))
			return -ENOMEM;
		sampler = choose(&events, opts, opts->all_kernel ? "k" : has_kernel ? "" : "u");
		err = parse_event(evlist, events.buf + 1);
		strbuf_release(&events);
		/* perf record fails to open the timer as well, and has the words for why. */
		if (err || !sampler)
			return err;

		if (sampler->add_events == add_spe && opts->user_interval == ULLONG_MAX)
			opts->user_interval = SPE_PERIOD;
		if (sampler->needs & NEEDS_REGISTERS)
			opts->freq = INTERRUPTS_PER_SECOND;
	}

	has_kernel = has_kernel && includes_kernel(evlist);
	if (has_kernel && !given.kcore)
		opts->kcore = !switches_output && can_keep_kernel(output);
	err = ask_for(sampler ? sampler->needs : needs_of(evlist), opts, has_kernel);
	if (!err)
		announce(sampler, opts, has_kernel);
	return err;
}
