/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_THREADS_H
#define __PERF_DATA_PROFILE_THREADS_H

#include "sample.h"

struct data_thread_count {
	const struct data_site	*site;
	struct thread		*thread;
	int			event;
	struct data_count	count;
};

/* *@threads starts as NULL. */
int data_threads__add(struct data_threads **threads, const struct data_sample *s);
void data_threads__delete(struct data_threads *threads);

/* Of all threads.  There must have been a sample. */
struct data_count data_threads__sum(struct data_threads *threads, const struct data_site *site,
				    int event);
/* The threads that ran @sites, hottest first, to be freed.  Returns their number. */
int data_threads__rank(struct data_threads *threads, const struct data_site *const *sites,
		       size_t nr_sites, int event, struct data_thread_count **ranked);

#endif /* __PERF_DATA_PROFILE_THREADS_H */
