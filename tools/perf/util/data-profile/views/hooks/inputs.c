// SPDX-License-Identifier: GPL-2.0
/* Tell a saved file from a recording, and read either into a record. */
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>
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
#include "util/hist.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/symbol.h"
#include "util/time-utils.h"
#include "util/tool.h"
#include "../../evidence/saved/saved.h"
#include "../../evidence/session.h"
#include "inputs.h"

void data_inputs__describe_filters(struct data_inputs *inputs)
{
	/* Threads and times differ in each run, so those filters are alike for any value. */
	const char *filters[][2] = {
		{ "--comms=", symbol_conf.comm_list_str },
		{ "--cpu=", inputs->cpus },
		{ "--dsos=", symbol_conf.dso_list_str },
		{ "--pid", symbol_conf.pid_list_str ? "" : NULL },
		{ "--symbols=", inputs->function ?: symbol_conf.sym_list_str },
		{ "--tid", symbol_conf.tid_list_str ? "" : NULL },
		{ "--time", inputs->time ? "" : NULL },
	};
	size_t len = 0;

	inputs->filters[0] = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(filters); i++) {
		if (filters[i][1])
			len += scnprintf(inputs->filters + len, sizeof(inputs->filters) - len,
					 "%s%s%s", len ? " " : "", filters[i][0], filters[i][1]);
	}
}

/* The next byte of a file, a socket or a pipe, which stays there; or -1. */
static int peek(int fd)
{
	int copy[2];
	bool has;
	u8 byte;

	has = pread(fd, &byte, 1, lseek(fd, 0, SEEK_CUR)) == 1 || recv(fd, &byte, 1, MSG_PEEK) == 1;
	if (!has && !pipe(copy)) {
		has = tee(fd, copy[1], 1, 0) == 1 && read(copy[0], &byte, 1) == 1;
		close(copy[0]);
		close(copy[1]);
	}
	return has ? byte : -1;
}

static int open_input(const char *path)
{
	return strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
}

bool data_input__is_saved(const char *path)
{
	struct stat st;
	int fd, byte;

	/* perf takes no recording from a pipe with a name, and to open one twice would break it. */
	if (strcmp(path, "-") && !stat(path, &st) && S_ISFIFO(st.st_mode))
		return true;

	fd = open_input(path);
	if (fd < 0)
		return false;

	byte = peek(fd);
	close(fd);
	return json_in__starts(byte);
}

static int load(const struct data_inputs *inputs, struct json_in *in, int err, const char *path,
		struct evidence *evidence)
{
	u64 size;

	err = err ?: evidence__load(evidence, in);
	if (!err && inputs->line_size &&
	    json_in__integer(json_in__get(in->top, "cache_line_size"), &size) &&
	    size != inputs->line_size)
		err = json_in__fail(in, "it was saved for lines of %u bytes, and not with this --cache-line-size",
				    (unsigned int)size);
	if (err)
		pr_err("Cannot read %s: %s.\n", strcmp(path, "-") ? path : "standard input",
		       in->error[0] ? in->error : strerror(-err));
	free(in->text);
	return err;
}

static int read_saved(const struct data_inputs *inputs, const char *path, struct evidence *evidence)
{
	struct json_in in = {};
	int fd = open_input(path), err = fd < 0 ? -errno : json_in__read(&in, fd);

	if (fd >= 0)
		close(fd);
	return load(inputs, &in, err, path, evidence);
}

struct reader {
	struct perf_tool		tool;
	const struct data_inputs	*inputs;
	DECLARE_BITMAP(cpu_bitmap, MAX_NR_CPUS);
	struct perf_time_interval	*spans;
	int				nr_spans;
	bool				is_of_other_arch;
};

static int add_sample(const struct perf_tool *tool, union perf_event *event __maybe_unused,
		      struct perf_sample *sample, struct machine *machine)
{
	struct reader *reader = container_of(tool, struct reader, tool);
	const char *function = reader->inputs->function;
	struct data_profile *profile;
	struct addr_location al;
	int err;

	if (perf_time__ranges_skip_sample(reader->spans, reader->nr_spans, sample->time) ||
	    (reader->inputs->cpus &&
	     (sample->cpu >= MAX_NR_CPUS || !test_bit(sample->cpu, reader->cpu_bitmap))))
		return 0;

	addr_location__init(&al);
	err = machine__resolve(machine, &al, sample);
	if (!err && !al.filtered && (!function || reader->inputs->is_function(function, al.sym))) {
		struct map_symbol ms = { .thread = al.thread, .map = al.map, .sym = al.sym };
		struct data_sample s = { .raw = sample, .ms = &ms, .ip = al.addr };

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

static int read_samples(struct reader *reader, struct perf_session *session,
			struct evidence *evidence)
{
	struct data_profile *profile = data_profile__findnew(session);
	const struct data_inputs *inputs = reader->inputs;
	int err, room;

	if (!profile)
		return -ENOMEM;

	profile->line_size = inputs->line_size;
	profile->filters = inputs->filters;
	err = data_profile__collect(profile, evidence, inputs->needs);
	if (!err && inputs->cpus)
		err = perf_session__cpu_bitmap(session, inputs->cpus, reader->cpu_bitmap);
	if (!err && inputs->time)
		err = perf_time__parse_for_ranges(inputs->time, session, &reader->spans, &room,
						  &reader->nr_spans);
	if (err)
		return err;

	data_profile__look_ahead(session);
	err = perf_session__process_events(session);
	data_profile__show_messages(session);
	free(reader->spans);

	if (!err && reader->is_of_other_arch) {
		pr_err("The data types of a recording of %s cannot be compared or added up.\n",
		       perf_env__arch(perf_session__env(session)));
		return -ENOTSUP;
	}
	return err ?: data_profile__evidence(profile) ? 0 : -ENOMEM;
}

static int read_recording(const struct data_inputs *inputs, const char *path,
			  struct evidence *evidence)
{
	struct perf_data data = {
		.path = path, .mode = PERF_DATA_MODE_READ, .force = inputs->force,
	};
	const char *kallsyms = symbol_conf.kallsyms_name;
	struct itrace_synth_opts itrace = { .mem = true };
	struct reader reader = { .inputs = inputs };
	struct perf_session *session;
	int err;

	init_tool(&reader.tool);
	cut_short__allow();
	session = perf_session__new(&data, &reader.tool);
	if (IS_ERR(session)) {
		pr_err("Cannot read %s, as a recording or as the output of --type-json.\n", path);
		return PTR_ERR(session);
	}
	if (inputs->itrace && inputs->itrace->set)
		itrace = *inputs->itrace;
	session->itrace_synth_opts = &itrace;
	perf_hpp_list.data_type = true;

	/* Where a vmlinux is looked for depends on the recording's kernel. */
	symbol__exit();
	symbol_conf.try_vmlinux_path = true;
	err = symbol__init(perf_session__env(session)) ?: read_samples(&reader, session, evidence);
	if (err)
		pr_err("Cannot read the samples of %s.\n", path);
	perf_session__delete(session);

	/* A --kcore directory has put in its own, which is not the next recording's. */
	if (!kallsyms)
		zfree((char **)&symbol_conf.kallsyms_name);
	return err;
}

int data_inputs__read(const struct data_inputs *inputs, const char *path,
		      struct evidence *evidence)
{
	return data_input__is_saved(path) ? read_saved(inputs, path, evidence) :
					    read_recording(inputs, path, evidence);
}

/* A recording is added as its saved file would be, so that either can stand for the other. */
int data_inputs__add(const struct data_inputs *inputs, const char *path, struct evidence *evidence)
{
	struct json_out out = {};
	struct json_in in = {};
	struct evidence *own;
	int err;

	if (data_input__is_saved(path))
		return read_saved(inputs, path, evidence);

	own = evidence__new();
	err = own ? read_recording(inputs, path, own) : -ENOMEM;
	if (!err) {
		out.file = open_memstream(&in.text, &in.size);
		if (out.file) {
			json_out__open(&out, NULL, '{');
			json_out__number(&out, "version", DATA_JSON_VERSION);
			err = evidence__save(own, &out);
			json_out__close(&out, '}');
		}
		if (!out.file || fclose(out.file))
			err = -ENOMEM;
		err = load(inputs, &in, err, path, evidence);
	}
	evidence__delete(own);
	return err;
}
