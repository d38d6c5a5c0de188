/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a layout of a struct would cost.  The recording says what today's costs, as a sum of
 * terms, and the model says only by what factor each term changes.
 */
#ifndef __PERF_DATA_PROFILE_ADVICE_MODEL_H
#define __PERF_DATA_PROFILE_ADVICE_MODEL_H

#include "../evidence/select.h"
#include "../input/memory.h"
#include "../input/sampler.h"
#include "../sharing/sharing.h"
#include "order.h"

/* Limits on the work.  The costliest come first, and the cost of the rest is taken as fixed. */
#define MODEL_MAX_USES		256
#define MODEL_MAX_VISITS	128
#define MODEL_MAX_TERMS		96

/* In cycles, where the recording has no latencies. */
#define MODEL_HIT		4
/* "Seldom" is less than this part of another rate.  What no sample can show gets this chance. */
#define MODEL_SELDOM		0.125
/* Where so few objects start is luck, which the next build or run need not have. */
#define MODEL_FEW_OBJECTS	16

/**
 * struct use - some bytes of a unit, as read or as written
 * @offset: in the unit
 * @is_unseen: no code that was read makes it, but other code may
 * @rate: in samples of an access that is made once a visit
 * @visit: that which makes it most often, at @visit_rate
 */
struct use {
	u32	unit;
	u32	offset, width;
	bool	is_write, is_unseen;
	double	rate, visit_rate;
	u32	visit;
};

/* It is made with @chance in a visit, as far as the samples show; else at most with @risk. */
struct touch {
	u32	use;
	double	chance, risk;
};

/**
 * struct visit - what some code does to one object at one time
 * @site: the costliest of its own, which have the @count
 * @rate: how often, in samples of one of those
 * @other_lines: that it touches in large arrays, and that no layout changes
 * @touches: by falling chance
 */
struct visit {
	const struct evidence_site	*site;
	struct data_count		count;
	u32				nr_sites;
	double				rate, other_lines;
	DECLARE_VECTOR(touches, struct touch);
};

enum term_kind {
	TERM_MISSES,	/* follows the lines that a visit touches */
	TERM_TRUE,	/* grows with the lines in which a visit uses what others write */
	TERM_FALSE,	/* lasts while any of its pairs may be in one line */
	TERM_NEXT,	/* the same, with one use of a pair in the next object */
	TERM_OUTSIDE,	/* lasts while a use may be in one line with what lies beside its object */
	TERM_RISK,	/* is due if a pair that would fight comes to be in one line */
	TERM_GROWTH,	/* is due as far as the hot lines no longer fit the caches */
};

/* Two uses, or one twice, and their part of a term's cost. */
struct pair {
	u16	uses[2];
	float	weight;
};

/**
 * struct term - a part of the cost
 * @visits: the one that it is about; of a fight, the writer and the one that is disturbed
 * @verdict: the costliest that it stands for, or NULL
 * @cost: in the sampler's unit, from so many @samples
 * @today: its measure in today's layout
 * @pairs: by falling weight
 */
struct term {
	enum term_kind			kind;
	const struct visit		*visits[2];
	const struct sharing_verdict	*verdict;
	double				cost, samples, today;
	DECLARE_VECTOR(pairs, struct pair);
};

/* How often two kinds of access were seen on one object in turn, and by two threads. */
struct turns {
	float	nr, nr_apart;
};

/**
 * struct model_basis - what is the same for all structs
 * @sampler: that costs are of
 * @hit: the latency of an access that hits the first cache
 */
struct model_basis {
	const struct evidence		*evidence;
	const struct evidence_sampler	*sampler;
	const struct sharing_report	*sharing;
	double				hit;
};

/**
 * struct model - the traffic of one struct
 * @type: with its sites
 * @population: its own or, if it is seen only inside others, one of theirs; or NULL
 * @visit_of: the index of each site's visit, by its row.index
 * @whole: all the visits as one
 * @growth: the term of that kind
 * @by_use: turns between two uses; @by_visit and @turns are for those that have too few
 * @cost: of all its samples
 * @fought: what of that is in verdicts, also in those that no layout of it changes
 * @footprint: the bytes of cache that its objects take today
 */
struct model {
	struct model_basis			basis;
	const struct selected_type		*type;
	const struct evidence_population	*population;
	const struct shape			*shape;
	const struct order			*today;
	struct use				uses[MODEL_MAX_USES];
	struct visit				visits[MODEL_MAX_VISITS], whole;
	struct term				terms[MODEL_MAX_TERMS];
	const struct term			*growth;
	u32					nr_uses, nr_visits, nr_terms;
	struct hashmap				visit_of;
	struct turns				by_use[MODEL_MAX_USES][MODEL_MAX_USES];
	struct turns				by_visit[MODEL_MAX_VISITS][MODEL_MAX_VISITS];
	struct turns				turns;
	double					cost, fought, footprint;
};

#define model__for_each_term(model, term) \
	for (__auto_type term = (model)->terms; term < (model)->terms + (model)->nr_terms; term++)
#define model__for_each_visit(model, pos) \
	for (__auto_type pos = (model)->visits; pos < (model)->visits + (model)->nr_visits; pos++)

/* Whether code that hits the cache may have no samples, however often it runs. */
static inline bool model__is_blind(const struct model *model)
{
	return model->basis.sampler->measures_time ||
	       evidence_sampler__is_filtered(model->basis.sampler);
}

/* The steps that build it, in this order.  Each returns 0 or -ENOMEM. */
int model__find_visits(struct model *model);
void model__count_turns(struct model *model);
int model__add_fights(struct model *model);
int model__add_misses(struct model *model);
void model__exit(struct model *model);

/* visits.c.  The use of the bytes at @offset, or of their whole array with @is_indexed; or -1. */
int model__findnew_use(struct model *model, u64 offset, u64 width, bool is_indexed, bool is_write);
/* NULL if @site is in none. */
const struct visit *model__visit_of(const struct model *model, const struct evidence_site *site);

/* threads.c.  Whether different threads make two uses of one object, in these visits. */
bool model__are_apart(const struct model *model, u32 a, const struct visit *of_a, u32 b,
		      const struct visit *of_b);
/* Whether the threads that write @written also write the bytes of @other, about as often. */
bool model__travel_together(const struct model *model, u32 written, u32 other);

/* model.c.  NULL if there are too many. */
struct term *model__findnew_term(struct model *model, enum term_kind kind,
				 const struct visit *first, const struct visit *second);
int term__add_pair(struct term *term, u32 first, u32 second, double weight);

/* What @order saves of the cost.  If not NULL, @gains gets the part of each term. */
double model__gain(const struct model *model, const struct order *order, double *gains);
/* Those that @visit touches of one object. */
double model__lines(const struct model *model, const struct order *order,
		    const struct visit *visit);

/* How many lines still have a write that disturbs another field or object. */
u32 model__contended_lines(const struct model *model, const struct order *order);
/* A function that visits several objects, or in several ways, is shown by its costliest visit. */
bool model__stands_for_function(const struct model *model, const struct visit *visit);

/* pack.c.  Give each costly visit a line, as far as the members allow.  False if none may move. */
bool model__pack(const struct model *model, struct order *order);

/* search.c.  Make @order the best that is found, with only gaps unless @may_move. */
int model__improve(const struct model *model, struct order *order, bool may_move, double *score);

#endif /* __PERF_DATA_PROFILE_ADVICE_MODEL_H */
