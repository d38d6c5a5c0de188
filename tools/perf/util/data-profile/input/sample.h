/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SAMPLE_H
#define __PERF_DATA_PROFILE_SAMPLE_H

#include "objects.h"
#include "profile.h"
#include "sampler.h"

/**
 * struct data_sample - a sample on its way up
 * @raw: as perf has read it
 * @ms: has the thread
 * @ip: in the space of ms->sym->start
 * @is_branch: @ip is that of a branch that @raw recorded, not its own
 * @filtered: the user does not want it counted
 *
 * data_input__resolve() sets the rest, which is all that the layers above may read:
 *
 * @site: the access that it is charged to
 * @event: the index of its event
 * @count: of this sample alone
 * @time: 0 if the recording has none
 * @cpu: its thread's id if the recording has no CPUs
 * @is_repeat: a hardware trace has made a sample of this access for another event already
 * @nr_waits: how many of @uses it may have waited for, which share its cost
 * @uses: that of @site is first.  The others are inferred from the code around it.  They last
 *	until the next sample.
 */
struct data_sample {
	struct perf_sample		*raw;
	struct map_symbol		*ms;
	u64				ip;
	bool				is_branch;
	bool				filtered;

	struct data_site		*site;
	const struct data_sampler	*sampler;
	int				event;
	struct data_count		count;
	u64				time;
	u32				cpu;
	s32				pid, tid;
	bool				is_repeat;
	u32				nr_uses, nr_waits;
	const struct data_use		*uses;
};

/* What is kept from one sample to the next.  NULL if memory is short. */
struct data_input *data_input__new(struct data_profile *profile);
void data_input__delete(struct data_input *input);

/* With the profile's lock.  Only if @wants_nearby may @s have several uses.  0 or -ENOMEM. */
int data_input__resolve(struct data_input *input, struct data_sample *s, bool wants_nearby);

/* Those that were made since the last call. */
struct object_checks data_input__take_checks(struct data_input *input);

#endif /* __PERF_DATA_PROFILE_SAMPLE_H */
