// SPDX-License-Identifier: GPL-2.0
/* Ask debuginfod for the files that have a real share of the samples, and show how it goes. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <linux/time64.h>

#include "ui/progress.h"
#include "ui/ui.h"
#include "util/debug.h"
#include "util/disasm.h"
#include "util/dso.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/map_symbol.h"
#include "util/maps.h"
#include "util/thread.h"
#include "util/time-utils.h"
#include "util/binary/objfile.h"
#include "util/typeflow/arch.h"
#include "ahead.h"
#include "sample.h"
#include "../fields/text.h"

#define MIN_PERCENT	1

struct download {
	struct objfile_fetcher	fetcher;
	struct ui_progress	bar;
	char			*name;
	u64			start;
	bool			is_announced;
};

struct wanted_maps {
	struct data_ahead	*ahead;
	DECLARE_VECTOR(maps, struct map *);
};

static bool is_skipped;

static void skip(int signal __maybe_unused)
{
	WRITE_ONCE(is_skipped, true);
}

void data_ahead__plan_downloads(struct data_ahead *ahead)
{
	const char *urls = getenv("DEBUGINFOD_URLS");
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(&ahead->files, entry, bucket) {
		struct ahead_file *file = entry->pvalue;

		file->wants_download = urls && *urls &&
				       100 * file->samples >= MIN_PERCENT * ahead->samples;
		ahead->nr_downloads += file->wants_download;
	}
}

static void announce_wait(struct download *download)
{
	if (use_browser == 1) {
		ui_progress__init(&download->bar, 1, "Waiting for debuginfod (Ctrl-C skips it)...");
		ui_progress__update(&download->bar, 1);
	} else if (!quiet) {
		fprintf(stderr, "Waiting for debuginfod to answer about %s (Ctrl-C skips it)\n",
			download->name ?: "a file");
	}
	download->is_announced = true;
}

static bool show_progress(struct objfile_fetcher *fetcher, long done, long total)
{
	struct download *download = container_of(fetcher, struct download, fetcher);
	struct ui_progress *bar = &download->bar;

	if (total <= 0 && !bar->total && !download->is_announced &&
	    rdclock() - download->start >= NSEC_PER_SEC / 2)
		announce_wait(download);
	if (total > 0 && !bar->total && use_browser != 1 && !quiet)
		fprintf(stderr, "Downloading %.1f MB of debug info for %s (Ctrl-C skips it)\n",
			total / 1e6, download->name ?: "a file");
	if (total > 0 && ((u64)total != bar->total || (u64)done < bar->curr))
		ui_progress__init_size(bar, total, "Downloading debug info (Ctrl-C skips it)...");
	if (total > 0)
		ui_progress__update(bar, done - bar->curr);
	return !READ_ONCE(is_skipped);
}

/* Returns 0, or why it failed. */
static int download_for(const struct arch *arch, struct map *map)
{
	struct download download = {
		.fetcher.progress	= show_progress,
		.name			= data_text__printable(dso__long_name(map__dso(map))),
		.start			= rdclock(),
	};
	struct sigaction action = { .sa_handler = skip }, before;

	is_skipped = false;
	sigaction(SIGINT, &action, &before);
	objfile__fetch(map, arch->typeflow->objfile, &download.fetcher);
	sigaction(SIGINT, &before, NULL);
	if (download.bar.total)
		ui_progress__finish();
	free(download.name);
	return download.fetcher.err;
}

static int note_if_wanted(struct map *map, void *data)
{
	struct wanted_maps *wanted = data;
	struct ahead_file *file = map__dso(map) ? data_ahead__find(wanted->ahead, map) : NULL;

	if (!file || !file->wants_download || (!*file->name && !__map__is_kernel(map)) ||
	    vector__reserve(&wanted->maps, wanted->maps.nr + 1))
		return 0;

	file->wants_download = false;
	wanted->ahead->nr_downloads--;
	wanted->maps.at[wanted->maps.nr++] = map__get(map);
	return 0;
}

/* A file may be read for a caller before it has a sample, so all that are mapped are fetched. */
void data_ahead__download(struct data_profile *profile, const struct data_sample *s)
{
	struct wanted_maps wanted = { .ahead = profile->ahead };
	struct map *sampled = s->ms->map;
	int err = 0;

	if (!profile->ahead || !profile->ahead->nr_downloads || !sampled || s->filtered)
		return;

	maps__for_each_map(dso__kernel(map__dso(sampled)) ? map__kmaps(sampled) :
							    thread__maps(s->ms->thread),
			   note_if_wanted, &wanted);

	/* A server that has made us wait in vain would do so for each file. */
	vector__for_each(&wanted.maps, map) {
		if (err != ETIME)
			err = download_for(profile->arch, *map);
		map__put(*map);
	}
	if (err == ETIME)
		profile->ahead->nr_downloads = 0;
	free(wanted.maps.at);
}
