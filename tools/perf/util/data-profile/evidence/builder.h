/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_BUILDER_H
#define __PERF_DATA_PROFILE_BUILDER_H

#include "../input/sample.h"
#include "contention/contention.h"
#include "copier.h"
#include "usage/usage.h"

/* What a view needs beyond the sites, their types and their counts.  Each takes time. */
enum evidence_need {
	EVIDENCE_SOURCE		= 1 << 0,	/* source lines */
	EVIDENCE_SHARING	= 1 << 1,
	EVIDENCE_ADVICE		= 1 << 2,
	EVIDENCE_TYPEDEFS	= 1 << 3,	/* by which a struct may be chosen */
	EVIDENCE_ALL		= (1 << 4) - 1,
};

/**
 * struct evidence_builder - adds the samples of one session to a record
 * @needs: enum evidence_need
 * @is_changed: since the last flush
 * @machine: the record's row, once this session is counted in it
 * @events: the record's row for each of the session's events, or NULL
 * @pending: by the session's site, the struct evidence_count that wait for it to be copied
 * @last_times: by CPU, of its latest sample
 * @last: the thread and the CPU of the latest sample
 */
struct evidence_builder {
	struct data_profile	*profile;
	struct evidence		*evidence;
	struct evidence_copier	copier;
	struct contention	*contention;
	struct usage		*usage;
	unsigned int		needs;
	bool			owns_evidence;
	bool			is_changed;
	struct evidence_machine	*machine;
	DECLARE_VECTOR(events, struct evidence_event *);
	struct hashmap		pending;
	struct hashmap		last_times;
	struct {
		s32	pid, tid;
		u32	cpu;
	} last;
};

/* It makes and owns a record if @evidence is NULL.  NULL if memory is short. */
struct evidence_builder *evidence_builder__new(struct data_profile *profile,
					       struct evidence *evidence, unsigned int needs);
void evidence_builder__delete(struct evidence_builder *builder);

/* These return 0 or -ENOMEM. */
int evidence_builder__add(struct evidence_builder *builder, const struct data_sample *s);
/* Bring the record up to date and sort it.  More samples may follow. */
int evidence_builder__flush(struct evidence_builder *builder);

#endif /* __PERF_DATA_PROFILE_BUILDER_H */
