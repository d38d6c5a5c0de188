// SPDX-License-Identifier: GPL-2.0
/*
 * Tell the user which files lack what a type needs.  Whether that matters shows
 * only in their share of the samples, so it waits until all are read.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/list_sort.h>
#include <linux/zalloc.h>

#include "ui/ui.h"
#include "util/data-profile.h"
#include "util/debug.h"
#include "util/dso.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/session.h"
#include "util/strbuf.h"
#include "util/strlist.h"
#include "util/binary/objfile.h"
#include "util/typeinfo/typeinfo.h"
#include "problem-text.h"
#include "../../input/profile.h"
#include "../../fields/text.h"

/* A file that has given no cause for a message gets one from this percentage on. */
#define MANY_SAMPLES	5

/* So many fit in the TUI's window. */
#define MANY_MESSAGES	6

/**
 * struct complaint - what is wrong with one file
 * @text: the problems that were noted for it
 * @samples: those that have no types for want of code or debug info
 * @no_code: those samples could not be read, rather than have no debug info
 * @is_explained: @text gives the cause for them
 * @is_sampled: the file has samples of any kind
 */
struct complaint {
	struct list_head	node;
	struct dso		*dso;
	struct strbuf		text;
	u64			samples;
	bool			no_code;
	bool			is_explained;
	bool			is_sampled;
};

/* @told has every text: several dsos can stand for one file, and many for one cause. */
struct complaints {
	struct list_head	list;
	struct hashmap		by_dso;
	struct strlist		*told;
	u64			total;
};

static struct complaint *findnew_complaint(struct complaints *all, struct dso *dso)
{
	struct complaint *complaint;

	if (hashmap__find(&all->by_dso, dso, &complaint))
		return complaint;

	complaint = zalloc(sizeof(*complaint));
	if (!complaint || hashmap__add(&all->by_dso, dso, complaint)) {
		free(complaint);
		return NULL;
	}
	complaint->dso = dso;
	complaint->text = (struct strbuf)STRBUF_INIT;
	list_add_tail(&complaint->node, &all->list);
	return complaint;
}

static void add_problem(struct complaints *all, struct objfile *binary,
			struct objfile_problem *problem)
{
	struct complaint *complaint = findnew_complaint(all, objfile__dso(binary));
	char *text = complaint && !problem->is_told ? problem_text(binary, problem) : NULL;

	if (text && (!all->told || strlist__add(all->told, text) != -EEXIST))
		strbuf_addf(&complaint->text, "%s\n", text);
	if (complaint && problem->cause != OBJFILE_WARNING)
		complaint->is_explained = true;
	problem->is_told = true;
	free(text);
}

static void add_problems(struct objfile *binary, void *ctx)
{
	struct objfile_problem *problems;
	int nr = objfile__problems(binary, &problems);

	for (int i = 0; i < nr; i++)
		add_problem(ctx, binary, &problems[i]);
}

/* Each section of vmlinux has a dso of its own. */
static struct dso *file_of(const struct data_site *site)
{
	struct map *kernel = NULL;

	if (dso__kernel(site->dso) && !dso__is_kmod(site->dso))
		kernel = machine__kernel_map(maps__machine(map__kmaps(site->map)));
	return kernel ? map__dso(kernel) : site->dso;
}

static void count_site(struct complaints *all, const struct data_site *site)
{
	struct complaint *complaint = site->dso ? findnew_complaint(all, file_of(site)) : NULL;
	bool no_code = site->access.result == DATA_ACCESS_NO_CODE;

	all->total += site->samples;
	if (!complaint)
		return;

	complaint->is_sampled = true;
	if (no_code || site->access.result == DATA_ACCESS_NO_DEBUG_INFO) {
		complaint->samples += site->samples;
		complaint->no_code = no_code;
	}
}

static int samples_cmp(void *priv __maybe_unused, const struct list_head *a,
		       const struct list_head *b)
{
	return list_entry(a, struct complaint, node)->samples <
	       list_entry(b, struct complaint, node)->samples;
}

static bool needs_cause(const struct complaint *complaint, u64 total)
{
	return !complaint->is_explained && complaint->samples &&
	       100 * complaint->samples >= MANY_SAMPLES * total;
}

static bool has_message(const struct complaint *complaint, u64 total)
{
	/* A program that is only a caller does not matter.  Modules need their kernel, though. */
	bool matters = !total || complaint->is_sampled || dso__kernel(complaint->dso);

	return needs_cause(complaint, total) || (complaint->text.len && matters);
}

static void describe(struct strbuf *sb, const struct complaint *complaint, u64 total)
{
	char *name;

	if (complaint->samples)
		strbuf_addf(sb, "%.1f%% of the samples: ", 100.0 * complaint->samples / total);
	if (needs_cause(complaint, total)) {
		name = data_text__printable(dso__long_name(complaint->dso));
		strbuf_addf(sb, "%s has %s\n", name ?: "a file", complaint->no_code ?
			    "no code that can be read where they are." :
			    "no debug info for the functions that they are in.\nBuild those with -g, also if they come from a static library.");
		free(name);
	}
	strbuf_addstr(sb, complaint->text.buf);
}

/* A program has dozens of libraries, and the odd sample in the kernel. */
static bool is_minor(const struct complaint *complaint, const struct data_profile *profile,
		     u64 total)
{
	return verbose <= 0 && complaint->samples &&
	       100 * complaint->samples < (profile->is_terse ? MANY_SAMPLES : 1) * total;
}

/* With no @profile there are no shares. */
static void show(struct perf_session *session, const struct data_profile *profile)
{
	struct complaints all = { .list = LIST_HEAD_INIT(all.list) };
	struct strbuf sb = STRBUF_INIT;
	struct complaint *complaint, *next;
	struct data_site *site;
	int nr_shown = 0, nr_unseen = 0;

	all.told = strlist__new(NULL, NULL);
	hashmap__init(&all.by_dso, typeinfo__hash_number, typeinfo__equal_numbers, NULL);
	if (profile) {
		list_for_each_entry(site, &profile->sites, node)
			count_site(&all, site);
	}
	objfile__for_each(&session->machines, add_problems, &all);
	list_sort(NULL, &all.list, samples_cmp);

	list_for_each_entry(complaint, &all.list, node) {
		if (!has_message(complaint, all.total))
			continue;
		if (is_minor(complaint, profile, all.total) ||
		    (nr_shown >= MANY_MESSAGES && use_browser == 1)) {
			nr_unseen++;
		} else {
			describe(&sb, complaint, all.total);
			nr_shown++;
		}
	}
	list_for_each_entry_safe(complaint, next, &all.list, node) {
		strbuf_release(&complaint->text);
		free(complaint);
	}

	if (nr_unseen && nr_shown)
		strbuf_addf(&sb, "'perf report --stdio -v' shows %d more.\n", nr_unseen);
	if (sb.len)
		ui__warning("%s", sb.buf);
	strbuf_release(&sb);
	hashmap__clear(&all.by_dso);
	strlist__delete(all.told);
}

void data_profile__show_messages(struct perf_session *session)
{
	show(session, session->data_profile);
}

void data_profile__show_late_messages(struct perf_session *session)
{
	show(session, NULL);
}
