// SPDX-License-Identifier: GPL-2.0
/*
 * Tell the user which files lack what a type needs.  Whether that matters shows
 * only in their share of the samples, so messages are held until all are read.
 */
#include <stdio.h>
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
#include "util/binary/objfile.h"
#include "profile.h"
#include "text.h"

/* A file that has given no cause for a message gets one from this percentage on. */
#define MANY_SAMPLES	5
#define MAX_IN_WINDOW	6

/**
 * struct complaint - what is wrong with one file
 * @dso: NULL if it is about no file in particular
 * @text: NULL if the file is in order, but its samples have no types all the same
 * @no_code: those samples could not be read, rather than have no debug info
 * @is_sampled: the file has samples of any kind
 */
struct complaint {
	struct list_head	node;
	struct dso		*dso;
	char			*text;
	u64			samples;
	bool			no_code;
	bool			is_sampled;
};

static LIST_HEAD(complaints);

static struct complaint *add_complaint(struct dso *dso)
{
	struct complaint *complaint = zalloc(sizeof(*complaint));

	if (complaint) {
		complaint->dso = dso;
		list_add_tail(&complaint->node, &complaints);
	}
	return complaint;
}

static struct complaint *find_complaint(struct dso *dso)
{
	struct complaint *complaint;

	list_for_each_entry(complaint, &complaints, node) {
		if (complaint->dso == dso)
			return complaint;
	}
	return NULL;
}

static void hold(struct dso *dso, const char *text)
{
	struct complaint *complaint = dso ? find_complaint(dso) : NULL;
	char *before;

	complaint = complaint ?: add_complaint(dso);
	if (!complaint)
		return;

	before = complaint->text;
	if (asprintf(&complaint->text, "%s%s\n", before ?: "", text) < 0)
		complaint->text = NULL;
	free(before);
}

void data_profile__hold_messages(void)
{
	objfile__divert_messages(hold);
}

/* Each section of vmlinux has a dso of its own. */
static struct dso *file_of(const struct data_site *site)
{
	struct map *kernel = NULL;

	if (dso__kernel(site->dso) && !dso__is_kmod(site->dso))
		kernel = machine__kernel_map(maps__machine(map__kmaps(site->map)));
	return kernel ? map__dso(kernel) : site->dso;
}

static void count_site(const struct data_site *site, u64 samples)
{
	bool no_code = site->access.result == DATA_ACCESS_NO_CODE;
	struct dso *dso = file_of(site);
	struct complaint *complaint = find_complaint(dso);

	if (no_code || site->access.result == DATA_ACCESS_NO_DEBUG_INFO) {
		complaint = complaint ?: add_complaint(dso);
		if (complaint) {
			complaint->samples += samples;
			complaint->no_code = no_code;
		}
	}
	if (complaint)
		complaint->is_sampled = true;
}

/* Returns the number of all samples. */
static u64 count_samples(const struct data_profile *profile)
{
	struct data_site *site;
	u64 total = 0;

	list_for_each_entry(site, &profile->sites, node) {
		u64 samples = 0;

		for (int i = 0; i < site->nr_counts; i++)
			samples += site->counts[i].samples;
		if (site->dso)
			count_site(site, samples);
		total += samples;
	}
	return total;
}

static int samples_cmp(void *priv __maybe_unused, const struct list_head *a,
		       const struct list_head *b)
{
	return list_entry(a, struct complaint, node)->samples <
	       list_entry(b, struct complaint, node)->samples;
}

/* Not that of a program which is only a caller.  Modules depend on their kernel, though. */
static bool matters(const struct complaint *complaint, u64 total)
{
	if (!complaint->text)
		return complaint->samples && 100 * complaint->samples >= MANY_SAMPLES * total;
	return complaint->is_sampled || !complaint->dso || dso__kernel(complaint->dso);
}

static void describe(struct strbuf *sb, const struct complaint *complaint, u64 total)
{
	char *name;

	if (complaint->samples)
		strbuf_addf(sb, "%.1f%% of the samples: ", 100.0 * complaint->samples / total);

	if (complaint->text) {
		strbuf_addstr(sb, complaint->text);
		return;
	}

	name = data_text__printable(dso__long_name(complaint->dso));
	strbuf_addf(sb, "%s has %s\n", name ?: "a file", complaint->no_code ?
		    "no code that can be read where they are." :
		    "no debug info for the functions that they are in.\nBuild those with -g, also if they come from a static library.");
	free(name);
}

void data_profile__show_messages(struct perf_session *session)
{
	struct complaint *complaint, *next;
	struct strbuf sb = STRBUF_INIT;
	u64 total = session->data_profile ? count_samples(session->data_profile) : 0;
	int nr = 0;

	objfile__divert_messages(NULL);
	list_sort(NULL, &complaints, samples_cmp);

	list_for_each_entry_safe(complaint, next, &complaints, node) {
		if (matters(complaint, total) && (++nr <= MAX_IN_WINDOW || use_browser != 1))
			describe(&sb, complaint, total);
		list_del(&complaint->node);
		free(complaint->text);
		free(complaint);
	}

	if (nr > MAX_IN_WINDOW && use_browser == 1)
		strbuf_addf(&sb, "There are %d more, which --stdio shows.\n", nr - MAX_IN_WINDOW);
	if (sb.len)
		ui__warning("%s", sb.buf);
	strbuf_release(&sb);
}
