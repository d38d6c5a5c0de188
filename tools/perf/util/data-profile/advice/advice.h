/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ADVICE_H
#define __PERF_DATA_PROFILE_ADVICE_H

#include "util/binary/vector.h"
#include "evidence.h"

/* Percent of the samples that a struct needs, unless the user names it. */
#define ADVICE_MIN_SHARE	0.5

enum advice_verdict {
	ADVICE_CHANGE,
	ADVICE_LEAVE,		/* no order is worth the change */
	ADVICE_TOO_FEW,		/* samples, or samples that are not guesses */
	ADVICE_UNSAFE,		/* no other order is safe */
};

/* @kind is a word for tools. */
struct advice_note {
	const char	*kind;
	char		*text;
};

/**
 * struct advice_unit - what becomes of a unit of the shape
 * @alignment: that its first member is given, or 0
 * @reason: for one that is moved or aligned
 */
struct advice_unit {
	bool	is_moved;
	u32	alignment;
	char	*reason;
};

/**
 * struct advice - what to do about one struct
 * @why: unless the verdict is to change it
 * @notes: what else would help, and what to beware of
 * @file: that declares it, or NULL
 * @before: this and the rest are set only if the verdict is to change it
 * @alignment: that the struct itself is given, as no member can carry it; or 0
 * @bits: by member: its first bit in the new order
 * @gain: the estimated part of the struct's cost that the change saves
 */
struct advice {
	struct data_type	*dt;
	enum advice_verdict	verdict;
	const char		*why;
	DECLARE_VECTOR(notes, struct advice_note);
	const char		*file;
	unsigned int		line;
	const struct survey	*survey;
	struct shape		shape;
	struct advice_evidence		evidence;

	struct order		before, after;
	struct model_cost	cost_before, cost_after;
	struct advice_unit	*units;
	u32			alignment;
	u64			*bits;
	double			gain;
};

static inline bool advice__is_for(struct data_type *dt)
{
	struct dtype *plain = dtype__plain(dt->adt.type);

	return plain && plain->kind == DTYPE_STRUCT;
}

/* dt->share must be set.  NULL if memory is short. */
struct advice *advice__new(const struct survey *survey, struct data_type *dt, bool is_named);
void advice__delete(struct advice *advice);

/* The name of its first member; for an anonymous one, of the first that has a name in it. */
const char *advice__unit_name(const struct advice *advice, u32 unit);

/* For advice__new(); 0 or -ENOMEM. */
int advice__find_reasons(struct advice *advice);
int advice__find_notes(struct advice *advice);

#endif /* __PERF_DATA_PROFILE_ADVICE_H */
