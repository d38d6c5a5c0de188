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
#include "count.h"

struct arch;
struct data_ahead;
struct data_input;
struct data_threads;
struct dso;
struct evidence_builder;
struct map;
struct perf_sample;
struct perf_session;
struct symbol;
struct thread;

/**
 * struct data_site - an instruction with one answer
 * @node: in the list of all sites
 * @type_node: in the list of its type, if it has one
 * @map: one that it was seen in; NULL for the site of all samples in none
 * @adt: its type, or a pseudo type
 * @field: if it knows more than its type and offset say: a variable, or an enum's variant
 * @by_call_sites: the site with that guess, itself if there is none, or NULL until it is sought
 * @is_rejected: by the profile's filter
 * @samples: of all events, but not the filtered ones.  The record has the figures to show.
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
	u64				samples;
	struct data_site		*by_call_sites;
	bool				is_rejected;
};

/**
 * struct data_type - a type that was sampled, one for each dtype__signature()
 * @column_name: see data_columns__type_name()
 * @number: the integer or float that it is a typedef of
 * @nr_typedefs: the types that have it as their @number
 */
struct data_type {
	struct annotated_data_type	adt;
	struct data_profile		*profile;
	struct list_head		node;
	struct list_head		sites;
	size_t				nr_sites;
	char				*column_name;
	struct data_type		*number;
	int				nr_typedefs;
};

/**
 * struct data_profile - the answers of one session
 * @arch: set by the first sample, if its architecture has arch->typeflow
 * @lock: types are read as they are needed, and perf top shows them while it adds samples
 * @sites: in the order of their first sample, as are @types
 * @own_sites: the site of each instruction by itself
 * @other_sites: those that rest on what a sample adds
 * @filters: the options that leave samples out, or NULL
 * @line_size: of a cache line, if not the recording's; use data_profile__line_size()
 * @builder: adds the samples to an evidence record, if a view wants one
 * @accepts: if set, perf report shows only the samples of sites that pass @filter
 * @threads: for the TUI, the samples of each site by thread
 * @nr_records: of the recording that have been looked at
 * @allows_guesses: annotate.type_guesses
 * @follows_skid: annotate.type_skid
 * @has_inferred: some sample was charged to another instruction than its own
 * @is_terse: a view lists the files that have no types, so only the large ones need a message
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
	struct data_input	*input;
	struct evidence_builder	*builder;
	const char		*filters;
	u32			line_size;
	bool			(*accepts)(const struct data_site *site, const char *filter);
	const char		*filter;
	struct data_threads	*threads;
	u64			nr_records;
	bool			allows_guesses;
	bool			follows_skid;
	bool			has_inferred;
	bool			is_terse;
	bool			joins_typedefs;
	struct data_ahead	*ahead;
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

/* Visit each typedef that the code of @site has for the struct @type, until one gives not 0. */
int data_site__visit_typedefs(const struct data_site *site, struct dtype *type,
			      int (*visit)(struct dtype *alias, void *arg), void *arg);

static inline struct data_type *data_type__of(struct annotated_data_type *adt)
{
	return container_of(adt, struct data_type, adt);
}

/* The size of a cache line on the machine that was recorded, and the one to reckon with. */
u32 data_profile__real_line_size(const struct data_profile *profile);
u32 data_profile__line_size(const struct data_profile *profile);

/* NULL unless the recording is of an architecture that has arch->typeflow. */
const struct arch *data_profile__arch(struct thread *thread);

#endif /* __PERF_DATA_PROFILE_PROFILE_H */
