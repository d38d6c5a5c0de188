/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ADVICE_HABITS_H
#define __PERF_DATA_PROFILE_ADVICE_HABITS_H

#include "model.h"

struct data_habits;
struct data_sample;
struct data_type;

/**
 * struct type_habits - what single samples say of the objects of a type
 * @starts: the share of the samples whose object starts at each step of a line
 * @nr_objects: an estimate; 0 if the samples have no data address
 * @is_spaced: they are not a whole number of objects apart, as they would be in an array
 * @has_threads: more than one thread uses the type
 * @has_atomic_threads: more than one does so with atomics
 * @apart: the chance that two samples in a row on one object are by different threads
 */
struct type_habits {
	double	starts[MODEL_STARTS];
	double	nr_objects;
	bool	is_spaced, has_threads, has_atomic_threads;
	double	apart;
};

/* NULL if memory is short. */
struct data_habits *data_habits__new(void);
void data_habits__delete(struct data_habits *habits);
/* @s has its site.  0 or -ENOMEM. */
int data_habits__add(struct data_habits *habits, const struct data_sample *s);

void data_habits__of_type(struct data_habits *habits, const struct data_type *dt,
			  struct type_habits *result);

/* Two samples in a row on one object: @nr times, @nr_apart of them by different threads. */
struct habit_pair {
	u32	offsets[2];
	bool	is_write[2];
	u64	nr, nr_apart;
};

void data_habits__visit_pairs(struct data_habits *habits, const struct data_type *dt,
			      void (*visit)(const struct habit_pair *pair, void *ctx), void *ctx);

#endif /* __PERF_DATA_PROFILE_ADVICE_HABITS_H */
