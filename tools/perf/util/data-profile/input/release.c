// SPDX-License-Identifier: GPL-2.0
/*
 * A session keeps all of a recording in memory, mapped or unpacked, until it is
 * read to the end.  A profile has no use for a sample that it has counted.
 */
#include <sys/mman.h>

#include "util/data.h"
#include "util/ordered-events.h"
#include "util/session.h"
#include "release.h"
#include "profile.h"

/* A few hundred KiB of plain samples, and some tens of MiB of those with a stack. */
#define RECORDS_AT_A_TIME	8192

void data_release__prepare(struct data_profile *profile)
{
	struct perf_session *session = profile->session;

	/* An event that waits for its turn must then not point into what was unpacked. */
	if (session->header.env.comp_mmap_len && !session->ordered_events.nr_events)
		ordered_events__set_copy_on_queue(&session->ordered_events, true);
}

void data_release__advance(struct data_profile *profile)
{
	struct perf_session *session = profile->session;
	struct decomp_data *unpacked = session->active_decomp;

	if (++profile->nr_records % RECORDS_AT_A_TIME)
		return;

	/* A shared mapping of a file comes back from the page cache if it is needed again. */
	if (session->one_mmap && !session->header.needs_swap)
		madvise(session->one_mmap_addr, session->one_mmap_size, MADV_DONTNEED);

	while (session->ordered_events.copy_on_queue && unpacked->decomp != unpacked->decomp_last) {
		struct decomp *oldest = unpacked->decomp;

		unpacked->decomp = oldest->next;
		munmap(oldest, oldest->mmap_len);
	}
}
