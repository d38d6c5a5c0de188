/* SPDX-License-Identifier: GPL-2.0 */
/* Advice on the layout of structs, from the record and its verdicts alone. */
#ifndef __PERF_DATA_PROFILE_ADVICE_H
#define __PERF_DATA_PROFILE_ADVICE_H

#include "model.h"
#include "plan.h"

/* The part of the run that a change must save, unless the user names the struct. */
#define ADVICE_MIN_GAIN		0.01
#define ADVICE_MAX_PLANS	3

enum advice_verdict {
	ADVICE_CHANGE,
	ADVICE_LEAVE,		/* no layout is worth the change */
	ADVICE_TOO_FEW,		/* samples */
	ADVICE_UNSAFE,		/* no other layout is safe */
};

/* @kind is a word for tools. */
struct advice_note {
	const char	*kind;
	char		*text;
};

/* @reason is set for a unit that is moved, padded or aligned. */
struct advice_unit {
	bool	is_moved;
	char	*reason;
};

/**
 * struct advice_plan - one new layout
 * @source: the same, for source_tree__try()
 * @units: by their index in the shape
 * @bits: by member: its first bit
 * @gains: by term of the model, in the sampler's unit; @cause is the term that has most
 * @gain: the estimated part of the struct's own cost that it saves
 * @run_gain: the same of the whole run, which nine in ten estimates put from @low to @high
 * @is_guess: it rests on a cost, a fight or a type that is assumed
 * @notes: what to beware of, and what else would help
 */
struct advice_plan {
	struct order		order;
	struct source_plan	source;
	struct advice_unit	*units;
	u64			*bits;
	double			gains[MODEL_MAX_TERMS];
	const struct term	*cause;
	double			score, gain, run_gain, low, high;
	bool			is_guess;
	DECLARE_VECTOR(notes, struct advice_note);
};

/**
 * struct advice_patch - what the first plan comes to in the source, which source/ fills in
 * @declaration: the new text, or NULL; @nr_other_edits elsewhere must be made with it
 * @diff: all those edits; if it is NULL, @refusal says why, after a file and line
 * @is_refused: the source is at hand, and no plan is known to keep its meaning
 * @passed_over: why a better plan was refused, or NULL
 */
struct advice_patch {
	char	*declaration, *diff, *refusal, *passed_over;
	u32	nr_other_edits;
	bool	is_refused;
};

/**
 * struct advice - what to do about one struct
 * @count: of the sampler that advice goes by, also inside other types
 * @share: the part of the run that this is
 * @least: the part of the run that a plan must save
 * @is_guessed: a heuristic gave the type of most of those samples
 * @why: unless the verdict is to change it
 * @model: NULL unless a layout was looked for
 * @source: the struct, for source_tree__try(); set if there are plans
 * @plans: best first.  The first has the @notes even if there are no plans.
 */
struct advice {
	const struct selected_type	*type;
	struct data_count		count;
	double				share, least;
	bool				is_guessed;
	enum advice_verdict		verdict;
	const char			*why;
	struct shape			shape;
	struct order			today;
	struct model			*model;
	struct source_struct		source;
	struct advice_plan		plans[ADVICE_MAX_PLANS];
	u32				nr_plans;
	struct advice_patch		patch;
};

/**
 * struct advice_report - a vector of the advice for each struct, also for those inside others
 * @at: those with plans by falling gain, then the rest by falling cost
 * @sampler: that costs and gains are of; NULL if there are no samples
 * @diff: of all the patches
 */
struct advice_report {
	struct advice			**at;
	size_t				nr, room;
	const struct evidence_sampler	*sampler;
	struct selected_types		types;
	char				*diff;
};

/* @sharing must outlive @report.  0 or -ENOMEM; either way, call advice_report__exit(). */
int advice_report__init(struct advice_report *report, const struct evidence *evidence,
			const struct sharing_report *sharing,
			const struct data_selection *selection);
void advice_report__sort(struct advice_report *report);
void advice_report__exit(struct advice_report *report);
/* NULL unless @type is a struct that has samples. */
const struct advice *advice_report__find(const struct advice_report *report, struct dtype *type);

/* Plan again under @rule.  1 if that gives plans, 0 if the old ones stay, or -ENOMEM. */
int advice__obey(struct advice *advice, const struct source_rule *rule);

/* Whether @plan ends or lessens the fight of @verdict or, @with_finding, one that it leads. */
bool advice__mends(const struct advice *advice, const struct advice_plan *plan,
		   const struct sharing_verdict *verdict, bool with_finding);

/* Of a few words, for @plan: "Move 2 members, and pad". */
void advice_plan__action(const struct advice_plan *plan, char *buf, size_t size);
/* "12% of the run (6 to 14%)". */
void advice_plan__gain(const struct advice_plan *plan, char *buf, size_t size);

/* For advice.c; 0 or -ENOMEM. */
int advice__describe(struct advice *advice, struct advice_plan *plan);
int advice__find_notes(const struct advice *advice, struct advice_plan *plan);

#endif /* __PERF_DATA_PROFILE_ADVICE_H */
