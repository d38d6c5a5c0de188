// SPDX-License-Identifier: GPL-2.0
/* A recording is compared by way of its JSON, so that either can stand for the other. */
#include <errno.h>
#include <stdlib.h>
#include <linux/bitmap.h>
#include <linux/err.h>
#include <linux/zalloc.h>

#include "perf.h"
#include "util/addr_location.h"
#include "util/auxtrace.h"
#include "util/build-id.h"
#include "util/cut-short.h"
#include "util/data.h"
#include "util/data-profile.h"
#include "util/debug.h"
#include "util/env.h"
#include "util/event.h"
#include "util/evsel.h"
#include "util/map_symbol.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/symbol_conf.h"
#include "util/time-utils.h"
#include "util/tool.h"
#include "../evidence/session.h"
#include "../views/json/json.h"
#include "diff.h"
#include "snapshot.h"

struct reader {
	struct perf_tool		tool;
	const char			*cpus;
	DECLARE_BITMAP(cpu_bitmap, MAX_NR_CPUS);
	struct perf_time_interval	*spans;
	int				nr_spans;
	bool				is_of_other_arch;
};

static int add_sample(const struct perf_tool *tool, union perf_event *event __maybe_unused,
		      struct perf_sample *sample, struct machine *machine)
{
	struct reader *reader = container_of(tool, struct reader, tool);
	struct data_profile *profile;
	struct addr_location al;
	int err;

	if (perf_time__ranges_skip_sample(reader->spans, reader->nr_spans, sample->time) ||
	    (reader->cpus &&
	     (sample->cpu >= MAX_NR_CPUS || !test_bit(sample->cpu, reader->cpu_bitmap))))
		return 0;

	addr_location__init(&al);
	err = machine__resolve(machine, &al, sample);
	if (!err && !al.filtered) {
		struct map_symbol ms = { .thread = al.thread, .map = al.map, .sym = al.sym };
		struct data_sample s = {
			.raw	= sample,
			.ms	= &ms,
			.ip	= al.addr,
		};

		profile = data_profile__of_sample(sample->evsel, al.thread);
		reader->is_of_other_arch |= !profile;
		err = profile ? data_profile__add(profile, &s) : 0;
	}
	addr_location__exit(&al);
	return err;
}

static void init_tool(struct perf_tool *tool)
{
	perf_tool__init(tool, /*ordered_events=*/true);
	tool->sample		= add_sample;
	tool->mmap		= perf_event__process_mmap;
	tool->mmap2		= perf_event__process_mmap2;
	tool->comm		= perf_event__process_comm;
	tool->exit		= perf_event__process_exit;
	tool->fork		= perf_event__process_fork;
	tool->namespaces	= perf_event__process_namespaces;
	tool->context_switch	= perf_event__process_switch;
	tool->attr		= perf_event__process_attr;
	tool->event_update	= perf_event__process_event_update;
	tool->build_id		= perf_event__process_build_id;
	tool->id_index		= perf_event__process_id_index;
	tool->auxtrace_info	= perf_event__process_auxtrace_info;
	tool->auxtrace		= perf_event__process_auxtrace;
	tool->feature		= perf_event__process_feature;
	tool->ordering_requires_timestamps = true;
}

static int read_samples(struct reader *reader, struct perf_session *session, const char *time)
{
	int err = data_profile__findnew(session) ? 0 : -ENOMEM, room;

	err = err ?: data_profile__collect(session->data_profile, NULL, EVIDENCE_ALL);
	if (!err && reader->cpus)
		err = perf_session__cpu_bitmap(session, reader->cpus, reader->cpu_bitmap);
	if (!err && time && *time)
		err = perf_time__parse_for_ranges(time, session, &reader->spans, &room,
						  &reader->nr_spans);
	if (err)
		return err;

	err = perf_session__process_events(session);
	data_profile__show_messages(session);
	free(reader->spans);

	if (!err && reader->is_of_other_arch) {
		pr_err("%s is a recording of %s, whose data types cannot be compared.\n",
		       session->data->path, perf_env__arch(perf_session__env(session)));
		err = -ENOTSUP;
	}
	return err;
}

static int write_json(struct data_profile *profile, char **json)
{
	struct data_selection all = {};
	struct evidence *evidence = data_profile__evidence(profile);
	struct view_context context = {};
	int err = evidence ? view_context__init(&context, evidence, &all) : -ENOMEM;

	err = err ?: data_json__text(&context, json);
	view_context__exit(&context);
	if (err)
		pr_err("Not enough memory for the profile of %s.\n", profile->session->data->path);
	return err;
}

int data_diff__profile(const struct data_diff *diff, const char *path, const char *time,
		       char **json)
{
	struct perf_data data = { .path = path, .mode = PERF_DATA_MODE_READ, .force = diff->force };
	const char *kallsyms = symbol_conf.kallsyms_name;
	struct itrace_synth_opts itrace = { .mem = true };
	struct reader reader = { .cpus = diff->cpus };
	struct perf_session *session;
	int err;

	init_tool(&reader.tool);
	cut_short__allow();
	session = perf_session__new(&data, &reader.tool);
	if (IS_ERR(session)) {
		pr_err("Cannot read %s, as a recording or as the output of --type-json.\n", path);
		return PTR_ERR(session);
	}

	session->itrace_synth_opts = &itrace;
	err = read_samples(&reader, session, time) ?: write_json(session->data_profile, json);
	perf_session__delete(session);

	/* A --kcore directory has put in its own, which is not the other recording's. */
	if (!kallsyms)
		zfree((char **)&symbol_conf.kallsyms_name);
	return err;
}
