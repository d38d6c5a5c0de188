// SPDX-License-Identifier: GPL-2.0
/*
 * Samples come in no order and one at a time, while a kernel's debug info is
 * read fastest in order and by several threads.  So once a profile proves to
 * be spread over the kernel, look through the file for the addresses to come.
 */
#include <stdlib.h>
#include <linux/bitmap.h>

#include "util/data-access.h"
#include "util/data-profile.h"
#include "util/disasm.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/symbol.h"
#include "util/binary/vector.h"
#include "profile.h"

/* An annotation of one function never gets this far. */
#define MIN_FUNCTION_CHANGES	32
#define MAX_TEXT_SIZE		(1ULL << 30)
/* The smallest instruction; rounding to it loses no function. */
#define GRANULE			4

struct text_map {
	u64		start, size;
	unsigned long	*sampled;
};

static int note_sample(struct perf_session *session, union perf_event *event,
		       u64 offset __maybe_unused, void *data)
{
	struct text_map *text = data;
	struct perf_sample sample;

	if (event->header.type != PERF_RECORD_SAMPLE ||
	    (event->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_KERNEL)
		return 0;

	perf_sample__init(&sample, /*all=*/false);
	if (!evlist__parse_sample(session->evlist, event, &sample) &&
	    sample.ip - text->start < text->size)
		__set_bit((sample.ip - text->start) / GRANULE, text->sampled);
	perf_sample__exit(&sample);
	return 0;
}

static void announce(const struct arch *arch, struct perf_session *session, struct map_symbol *ms)
{
	struct text_map text = {
		.start = map__start(ms->map),
		.size = min_t(u64, map__size(ms->map), MAX_TEXT_SIZE) / GRANULE * GRANULE,
	};
	DECLARE_VECTOR(ips, u64) = {};
	unsigned long bit;

	text.sampled = bitmap_zalloc(text.size / GRANULE);
	if (!text.sampled)
		return;

	perf_session__peek_events(session, session->header.data_offset, session->header.data_size,
				  note_sample, &text);
	for_each_set_bit(bit, text.sampled, text.size / GRANULE) {
		u64 *ip = vector__push(&ips);

		if (ip)
			*ip = map__map_ip(ms->map, text.start + bit * GRANULE);
	}
	bitmap_free(text.sampled);

	data_access__expect(arch, ms, ips.at, ips.nr);
	free(ips.at);
}

void data_profile__look_ahead(struct hist_entry *he)
{
	struct perf_session *session = evsel__session(hists_to_evsel(he->hists));
	struct data_profile *profile = session ? session->data_profile : NULL;

	if (!profile || !profile->arch)
		return;

	/* A pipe or a directory cannot be looked through cheaply. */
	if (profile->ahead.nr_changes > MIN_FUNCTION_CHANGES || he->ms.sym == profile->ahead.last ||
	    he->filtered || symbol_conf.sym_list || !session->one_mmap ||
	    session->header.needs_swap ||
	    !RC_CHK_EQUAL(he->ms.map, machine__kernel_map(&session->machines.host)))
		return;

	profile->ahead.last = he->ms.sym;
	if (profile->ahead.nr_changes++ == MIN_FUNCTION_CHANGES)
		announce(profile->arch, session, &he->ms);
}
