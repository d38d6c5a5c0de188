/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_PROFILE_H
#define __PERF_DATA_PROFILE_PROFILE_H

#include <linux/kernel.h>
#include <linux/list.h>
#include "util/annotate-data.h"
#include "util/binary/vector.h"
#include "util/data-access.h"
#include "util/hashmap.h"
#include "util/mutex.h"

struct arch;
struct data_habits;
struct data_ahead;
struct data_threads;
struct dso;
struct map;
struct perf_sample;
struct perf_session;
struct sharing;
struct symbol;
struct thread;

/**
 * struct data_count - samples of one event
 * @with_level: samples that say where the data came from
 * @misses: those of them that the first level cache did not serve
 * @from_peers: those of them that another CPU's cache did
 * @with_latency: samples that have a weight
 * @latency: the sum of their weights
 * @latency_squares: and of their squares
 * @guessed: samples whose answer rests on a heuristic
 */
struct data_count {
	u64	samples;
	u64	period;
	u64	with_level;
	u64	misses;
	u64	from_peers;
	u64	with_latency;
	u64	latency;
	double	latency_squares;
	u64	guessed;
};

/**
 * struct data_site - an instruction with one answer, and its samples
 * @node: in the list of all sites
 * @type_node: in the list of its type, if it has one
 * @map: one that it was seen in; NULL for the site of all samples in none
 * @adt: its type, or a pseudo type
 * @field: if it knows more than its type and offset say: a variable, or an enum's variant
 * @is_rejected: by the profile's filter
 * @counts: by the event's index; use data_site__count()
 *
 * An instruction has more than one site if a sample, by its callers, changes the answer.
 */
struct data_site {
	struct list_head		node;
	struct list_head		type_node;
	struct dso			*dso;
	struct map			*map;
	u64				ip;
	struct data_access		access;
	struct annotated_data_type	*adt;
	char				*field;
	struct data_count		*counts;
	int				nr_counts;
	bool				is_rejected;
};

/**
 * struct data_type - a type that was sampled, one for each dtype__signature()
 * @by_file: its sites, sorted for the tables, of which each file has its own
 * @column_name: see data_columns__type_name()
 * @number: the integer or float that it is a typedef of
 * @nr_typedefs: the types that have it as their @number
 * @is_selected: the user has named it
 * @share: of the samples, while types are being ranked
 * @warned: the user has been told that it cannot be shown in full
 */
struct data_type {
	struct annotated_data_type	adt;
	struct data_profile		*profile;
	struct list_head		node;
	struct list_head		sites;
	size_t				nr_sites;
	DECLARE_VECTOR(by_file, struct data_site *);
	char				*column_name;
	struct data_type		*number;
	int				nr_typedefs;
	bool				is_selected;
	double				share;
	bool				warned;
};

/**
 * struct data_profile - the samples of one session, by instruction and answer
 * @arch: set by the first sample, if its architecture has arch->typeflow
 * @lock: types are read as they are needed, and perf top shows them while it adds samples
 * @sites: in the order of their first sample, as are @types
 * @own_sites: the site of each instruction by itself
 * @other_sites: those that rest on what a sample adds
 * @line_size: of a cache line, if not the recording's; use data_profile__line_size()
 * @sharing: what the data addresses show; NULL until there is one
 * @habits: what advice needs of single samples; set it before the first to get advice
 * @accepts: if set, perf report shows only the samples of sites that pass @filter
 * @threads: for the TUI, the samples of each site by thread
 * @nr_records: of the recording that have been looked at
 * @allows_guesses: annotate.type_guesses
 * @joins_typedefs: the "type" key adds up those of one number
 * @ahead: what data_profile__look_ahead() has found, or NULL
 */
struct data_profile {
	struct perf_session	*session;
	const struct arch	*arch;
	struct mutex		lock;
	struct list_head	sites;
	struct list_head	types;
	struct hashmap		own_sites;
	struct hashmap		other_sites;
	struct hashmap		types_by_signature;
	struct sharing		*sharing;
	struct data_habits	*habits;
	u32			line_size;
	bool			(*accepts)(const struct data_site *site, const char *filter);
	const char		*filter;
	struct data_threads	*threads;
	u64			nr_records;
	bool			allows_guesses;
	bool			joins_typedefs;
	struct data_ahead	*ahead;
};

/**
 * struct data_sample - a sample on its way into the profile
 * @sample: has the data address, CPU, time, source and weight
 * @ms: has the thread
 * @ip: in the space of ms->sym->start
 * @event: its index
 * @is_branch: @ip is that of a branch that @sample recorded, not its own
 * @filtered: the user does not want it counted
 */
struct data_sample {
	struct perf_sample	*sample;
	struct map_symbol	*ms;
	u64			ip;
	int			event;
	bool			is_branch;
	bool			filtered;
	struct data_site	*site;
};

struct data_profile *data_profile__new(struct perf_session *session);
void data_profile__delete(struct data_profile *profile);

/* These three need the lock, and return NULL if memory is short. */
struct data_site *data_profile__own_site(struct data_profile *profile,
					 const struct data_access_frame *frame);
/* The site of the same instruction as @site that has the answer @access. */
struct data_site *data_profile__other_site(struct data_profile *profile, struct data_site *site,
					   const struct data_access *access);
/* It takes the type out of @access if that is a guess and none is allowed. */
struct annotated_data_type *data_profile__type_of(struct data_profile *profile,
						  struct data_access *access);

int data_site__add_sample(struct data_site *site, int event, const struct perf_sample *sample);

static inline struct data_type *data_type__of(struct annotated_data_type *adt)
{
	return container_of(adt, struct data_type, adt);
}

/* NULL if the event has no sample there. */
static inline const struct data_count *data_site__count(const struct data_site *site, int event)
{
	return event < site->nr_counts && site->counts[event].samples ? &site->counts[event] : NULL;
}

/* Whether another CPU's cache served the access. */
bool data_src__is_from_peer(u64 data_src);

void data_count__add_sample(struct data_count *count, const struct perf_sample *sample);
/* @count may be NULL. */
void data_count__add(struct data_count *sum, const struct data_count *count);

static inline bool data_count__is_mostly_guessed(const struct data_count *count)
{
	return 2 * count->guessed > count->samples;
}

/* In percent, by period; by samples if the recording has no periods. */
double data_count__share(const struct data_count *part, const struct data_count *whole);
/* All samples of the event with this index. */
struct data_count data_profile__count(const struct data_profile *profile, int event);

/* The size of a cache line on the machine that was recorded, and the one to reckon with. */
u32 data_profile__real_line_size(const struct data_profile *profile);
u32 data_profile__line_size(const struct data_profile *profile);

/* NULL unless the recording is of an architecture that has arch->typeflow. */
const struct arch *data_profile__arch(struct thread *thread);

#endif /* __PERF_DATA_PROFILE_PROFILE_H */
