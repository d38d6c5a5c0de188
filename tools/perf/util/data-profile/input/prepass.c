// SPDX-License-Identifier: GPL-2.0
/*
 * Learn where a recording's samples are before they are read.  A session can read
 * its events only once, so a copy of the process does that first: it takes a file, a
 * directory, compressed records and a hardware trace just as the real pass will.
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <internal/lib.h>
#include <linux/sizes.h>

#include "ui/progress.h"
#include "ui/tui/tui.h"
#include "ui/ui.h"
#include "ui/util.h"
#include "util/data.h"
#include "util/debug.h"
#include "util/dso.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/session.h"
#include "util/thread.h"
#include "util/tool.h"
#include "util/vdso.h"
#include "ahead.h"
#include "memory.h"
#include "profile.h"

/* By then all the code that is hot has been seen.  The rest is solved as it comes. */
#define MAX_SAMPLES	(256 * 1024)
#define MAX_SPOOLED	SZ_128M

/* Only the child has one. */
static struct {
	struct perf_session	*session;
	struct data_ahead	*ahead;
	struct hashmap		seen;
	FILE			*out;
} prepass;

struct file_header {
	u64	samples, nr_ips, name_size, has_more;
};

static __noreturn void prepass__finish(void)
{
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(&prepass.ahead->files, entry, bucket) {
		struct ahead_file *file = entry->pvalue;
		struct file_header header = {
			file->samples, file->ips.nr, strlen(file->name) + 1, prepass.ahead->has_more
		};

		fwrite(&header, sizeof(header), 1, prepass.out);
		fwrite(file->name, header.name_size, 1, prepass.out);
		vector__for_each(&file->ips, ip)
			fwrite(ip, sizeof(*ip), 1, prepass.out);
	}
	fflush(prepass.out);
	machine__exit_vdso(&prepass.session->machines.host);
	_exit(0);
}

static void prepass__add(struct map *map, u64 ip)
{
	struct ahead_file *file = data_ahead__findnew(prepass.ahead, data_ahead__name(map));

	if (!file || vector__reserve(&file->ips, file->ips.nr + 1))
		prepass__finish();

	/* If two keys collide, an address is only solved later. */
	ip = dso__kernel(map__dso(map)) ? ip : map__map_ip(map, ip);
	if (!hashmap__add(&prepass.seen, (uintptr_t)file << 20 ^ ip, 0))
		file->ips.at[file->ips.nr++] = ip;
	file->samples++;
}

/* This loads no symbols, as thread__find_map() would. */
static int prepass__sample(const struct perf_tool *tool __maybe_unused,
			   union perf_event *event __maybe_unused, struct perf_sample *sample,
			   struct machine *machine)
{
	struct thread *thread = machine__findnew_thread(machine, sample->pid, sample->tid);
	struct map *map = NULL;

	if (!thread || (!prepass.ahead->samples && !data_profile__arch(thread)))
		prepass__finish();

	if (sample->cpumode == PERF_RECORD_MISC_KERNEL)
		map = maps__find(machine__kernel_maps(machine), sample->ip);
	else if (sample->cpumode == PERF_RECORD_MISC_USER)
		map = maps__find(thread__maps(thread), sample->ip);
	if (map)
		prepass__add(map, sample->ip);
	map__put(map);
	thread__put(thread);

	prepass.ahead->has_more |= ++prepass.ahead->samples == MAX_SAMPLES || sample->callchain ||
				 sample->branch_stack;
	if (prepass.ahead->samples == MAX_SAMPLES)
		prepass__finish();
	return 0;
}

static void ignore_progress(struct ui_progress *progress __maybe_unused)
{
}

/* Whatever there is to say about the recording, the real pass will say it. */
static void silence(void)
{
	static struct ui_progress_ops no_progress = { .update = ignore_progress };
	int null = open("/dev/null", O_WRONLY);

	dup2(null, STDOUT_FILENO);
	dup2(null, STDERR_FILENO);
	signal(SIGINT, SIG_DFL);
	ui_progress__ops = &no_progress;
#ifdef HAVE_SLANG_SUPPORT
	perf_error__unregister(&perf_tui_eops);
#endif
	use_browser = 0;
}

static __noreturn void prepass__run(struct perf_session *session, int out)
{
	prepass.session = session;
	prepass.ahead = data_ahead__new();
	prepass.out = fdopen(out, "w");
	if (!prepass.ahead || !prepass.out)
		_exit(1);

	silence();
	hashmap__init_by_number(&prepass.seen);
	((struct perf_tool *)session->tool)->sample = prepass__sample;
	perf_session__process_events(session);
	prepass__finish();
}

static int compare_ips(const void *a, const void *b)
{
	return compare_numbers(*(const u64 *)a, *(const u64 *)b);
}

static bool read_file(struct data_ahead *ahead, int in)
{
	struct ahead_file *file = NULL;
	struct file_header header;
	ssize_t size;
	char *name;

	if (readn(in, &header, sizeof(header)) != sizeof(header))
		return false;

	name = malloc(header.name_size);
	if (name && readn(in, name, header.name_size) > 0)
		file = data_ahead__findnew(ahead, name);
	free(name);

	size = header.nr_ips * sizeof(u64);
	if (!file || vector__reserve(&file->ips, header.nr_ips) ||
	    readn(in, file->ips.at, size) != size)
		return false;

	file->ips.nr = header.nr_ips;
	vector__sort(&file->ips, compare_ips);
	file->samples = header.samples;
	ahead->samples += header.samples;
	ahead->has_more = header.has_more;
	return true;
}

/* The child shares the offset of @fd, which is put back. */
static struct data_ahead *run_child(struct perf_session *session, int fd)
{
	off_t offset = lseek(fd, 0, SEEK_CUR);
	struct data_ahead *ahead;
	int results[2];
	pid_t pid;

	if (pipe(results))
		return NULL;

	pid = fork();
	if (!pid) {
		close(results[0]);
		prepass__run(session, results[1]);
	}
	close(results[1]);

	ahead = data_ahead__new();
	while (ahead && read_file(ahead, results[0]))
		;
	close(results[0]);
	while (pid > 0 && waitpid(pid, NULL, 0) < 0 && errno == EINTR)
		;
	lseek(fd, offset, SEEK_SET);

	if (ahead && ahead->samples)
		return ahead;
	data_ahead__delete(ahead);
	return NULL;
}

/*
 * Returns whether the pipe has ended.  What the spool cannot take must stay in the pipe, so
 * room is made before each read, and not past the limit at which a file raises a signal.
 */
static bool fill_spool(int from, int spool)
{
	struct rlimit limit = {};
	char buf[SZ_64K];

	getrlimit(RLIMIT_FSIZE, &limit);
	for (size_t done = 0, most = min_t(u64, limit.rlim_cur, MAX_SPOOLED); done < most;) {
		ssize_t size = min(sizeof(buf), most - done);

		if (fallocate(spool, FALLOC_FL_KEEP_SIZE, done, size))
			break;

		size = read(from, buf, size);
		if (size < 0 && errno == EINTR)
			continue;
		if (size <= 0 || writen(spool, buf, size) != size)
			return !size;
		done += size;
	}
	return false;
}

static void copy(int from, int to)
{
	char buf[SZ_64K];
	ssize_t size;

	do {
		size = read(from, buf, sizeof(buf));
	} while (size > 0 && writen(to, buf, size) == size);
}

struct feeder {
	int	spool, rest, out;
};

static void *feed(void *arg)
{
	struct feeder *feeder = arg;
	sigset_t all;

	/* Signals are for the reader, which may also stop reading. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);

	copy(feeder->spool, feeder->out);
	close(feeder->spool);
	copy(feeder->rest, feeder->out);
	close(feeder->rest);
	close(feeder->out);
	free(feeder);
	return NULL;
}

/* @fd is the spool.  Make it a pipe that gives the spool, and then what is left in @rest. */
static int rejoin(int fd, int rest)
{
	struct feeder *feeder = malloc(sizeof(*feeder));
	pthread_t thread;
	int ends[2];

	if (!feeder || pipe2(ends, O_CLOEXEC)) {
		free(feeder);
		return -1;
	}
	*feeder = (struct feeder) { dup(fd), dup(rest), ends[1] };
	dup2(ends[0], fd);
	close(ends[0]);
	if (!pthread_create(&thread, NULL, feed, feeder))
		return pthread_detach(thread);

	close(feeder->spool);
	close(feeder->rest);
	close(feeder->out);
	free(feeder);
	return -1;
}

/* A pipe cannot be read twice, so its start is kept in memory. */
static struct data_ahead *prepass_pipe(struct perf_session *session, int fd)
{
	int spool = memfd_create("perf-pipe", MFD_CLOEXEC), rest = dup(fd);
	struct data_ahead *ahead = NULL;
	bool is_whole;

	if (spool >= 0 && rest >= 0) {
		is_whole = fill_spool(rest, spool);
		/* Ctrl-C has ended the recording, of which nothing has been read yet. */
		session_done = 0;

		lseek(spool, 0, SEEK_SET);
		dup2(spool, fd);
		ahead = run_child(session, fd);
		if (ahead)
			ahead->has_more |= !is_whole;
		if (!is_whole && rejoin(fd, rest))
			pr_err("Only the start of the recording can be read: %m\n");
	}
	close(spool);
	close(rest);
	return ahead;
}

struct data_ahead *data_ahead__prepass(struct perf_session *session)
{
	int fd = perf_data__fd(session->data);

	return lseek(fd, 0, SEEK_CUR) < 0 ? prepass_pipe(session, fd) : run_child(session, fd);
}
