/* SPDX-License-Identifier: GPL-2.0 */
/* Two records side by side.  Types, fields and verdicts pair by name, whatever their layout. */
#ifndef __PERF_DATA_PROFILE_COMPARE_H
#define __PERF_DATA_PROFILE_COMPARE_H

#include "../evidence/select.h"
#include "../sharing/sharing.h"

/* A change of fewer standard errors is noise.  A table has many cells, so 2 would be too few. */
#define DIFF_NOISE	3

enum { DIFF_OLD, DIFF_NEW, DIFF_NR_SIDES };

#define for_each_diff_side(side)	for (int side = 0; side < DIFF_NR_SIDES; side++)

/**
 * struct diff_side - one record, as one of its samplers saw it
 * @path: of its file
 * @parties: for each fight, the hashes of the names of its two fields
 * @work: the cost of the run without what was lost to contention.  Mending one fight leaves
 *	another's cost per unit of this as it was, whether the run is of fixed time or work.
 */
struct diff_side {
	const char			*path;
	const struct evidence		*evidence;
	const struct evidence_sampler	*sampler;
	struct selected_types		types;
	struct sharing_report		sharing;
	u64				(*parties)[EVIDENCE_NR_SIDES];
	double				work;
};

/* @covered: the samples that touch it but are counted in an earlier field. */
struct diff_place {
	bool			exists;
	u64			offset, size;
	struct data_count	count;
	u64			covered;
};

/* A member that is one value to the user, as a number or a std::mutex is. */
struct diff_field {
	char			*path;
	struct diff_place	on[DIFF_NR_SIDES];
};

/**
 * struct diff_type - a type that has samples on either side
 * @on: NULL where it has none
 * @share: the greatest percentage that it has of a side's samples or cost
 * @fields: by their new offsets
 */
struct diff_type {
	const struct selected_type	*on[DIFF_NR_SIDES];
	struct data_count		count[DIFF_NR_SIDES];
	double				share;
	DECLARE_VECTOR(fields, struct diff_field);
};

/**
 * struct comparison - what the diff shows and the gate judges
 * @names: the list of types that was asked for, or NULL
 * @min_percent: with no @names, a type has its fields only with this share, or with a verdict
 * @types: hottest first
 */
struct comparison {
	const char		*names;
	double			min_percent;
	struct diff_side	sides[DIFF_NR_SIDES];
	DECLARE_VECTOR(types, struct diff_type);
};

/* The caller sets @names, @min_percent and each side's first three.  0 or -ENOMEM. */
int comparison__init(struct comparison *diff);
/* Also after an error. */
void comparison__exit(struct comparison *diff);

/* That of @evidence which is like @other; else, if it has only one, that; or NULL. */
const struct evidence_sampler *diff__find_sampler(const struct evidence *evidence,
						  const struct evidence_sampler *other);
bool diff__same_sampler(const struct evidence_sampler *a, const struct evidence_sampler *b);

static inline const struct selected_type *diff_type__either(const struct diff_type *type)
{
	return type->on[DIFF_NEW] ?: type->on[DIFF_OLD];
}

bool diff_type__is_named(const struct diff_type *type, const struct comparison *diff,
			 const char *wanted);
bool diff_type__is_wanted(const struct diff_type *type, const struct comparison *diff);
/* Whether @verdict, of @side, is one of its sampler's and has @type as one of its objects. */
bool diff_type__has_verdict(const struct diff_type *type, const struct diff_side *side,
			    const struct sharing_verdict *verdict);
/* Whether on either side @field has @percent of the samples or the cost of @type. */
bool diff_type__has_share(const struct diff_type *type, const struct diff_field *field,
			  double percent, u64 least_samples);
/* The cache lines that the fields which are hot on either side take up on @side. */
u64 diff_type__hot_lines(const struct diff_type *type, int side, u32 line_size);

/* The verdicts of a side, and then its guesses. */
#define diff_side__for_each_verdict(side, verdict)					\
	for (const struct sharing_verdict *verdict = (side)->sharing.verdicts;		\
	     verdict < (side)->sharing.guesses + (side)->sharing.nr_guesses; verdict++)

/* That of the other side which is about the same fields as @verdict, of @side; or NULL. */
const struct sharing_verdict *comparison__pair(const struct comparison *diff, int side,
					       const struct sharing_verdict *verdict);

/* The @cost of some of its fights, as a part of what the run would cost with no others. */
static inline double diff_side__rate(const struct diff_side *side, double cost)
{
	return cost / (side->work + cost);
}

#endif /* __PERF_DATA_PROFILE_COMPARE_H */
