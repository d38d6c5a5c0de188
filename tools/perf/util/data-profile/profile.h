/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_PROFILE_H
#define __PERF_DATA_PROFILE_PROFILE_H

#include <pthread.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include "util/annotate-data.h"
#include "util/data-access.h"

struct arch;
struct dso;
struct map;
struct thread;

/**
 * struct data_count - samples of one event
 * @with_level: samples that say where the data came from
 * @misses: those of them that the first level cache did not serve
 * @with_latency: samples that have a weight
 * @latency: the sum of their weights
 */
struct data_count {
	u64	samples;
	u64	period;
	u64	with_level;
	u64	misses;
	u64	with_latency;
	u64	latency;
};

/**
 * struct data_site - an instruction with one answer, and its samples
 * @node: in the list of all sites
 * @type_node: in the list of its type, if it has one
 * @map: one that it was seen in; NULL for the site of all samples in none
 * @adt: its type, or a pseudo type
 * @counts: by the event's index; use data_site__count()
 *
 * An instruction has more than one site if its callers change the answer.
 */
struct data_site {
	struct list_head		node;
	struct list_head		type_node;
	struct dso			*dso;
	struct map			*map;
	u64				ip;
	struct data_access		access;
	struct annotated_data_type	*adt;
	struct data_count		*counts;
	int				nr_counts;
};

/**
 * struct data_type - a type that was sampled, one for each dtype__signature()
 * @share: of the samples, while types are being ranked
 * @warned: the user has been told that it cannot be shown in full
 */
struct data_type {
	struct annotated_data_type	adt;
	struct list_head		node;
	struct list_head		sites;
	double				share;
	bool				warned;
};

/* Types are read as they are needed, and perf top shows them while it adds samples. */
extern pthread_mutex_t data_profile_lock;

/* In the order of their first sample. */
extern struct list_head data_sites, data_types;

static inline struct data_type *data_type__of(struct annotated_data_type *adt)
{
	return container_of(adt, struct data_type, adt);
}

/* NULL if the event has no sample there. */
static inline const struct data_count *data_site__count(const struct data_site *site, int event)
{
	return event < site->nr_counts && site->counts[event].samples ? &site->counts[event] : NULL;
}

/* @count may be NULL. */
void data_count__add(struct data_count *sum, const struct data_count *count);
/* In percent, by period; by samples if the recording has no periods. */
double data_count__share(const struct data_count *part, const struct data_count *whole);
/* All samples of the event with this index. */
struct data_count data_event__count(int event);

/* Free what data_profile__load_table() made. */
void data_table__unload(void);

/* NULL unless the recording is of an architecture that has arch->typeflow. */
const struct arch *data_profile__arch(struct thread *thread);

#endif /* __PERF_DATA_PROFILE_PROFILE_H */
