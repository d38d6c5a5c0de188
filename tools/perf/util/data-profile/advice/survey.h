/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_ADVICE_SURVEY_H
#define __PERF_DATA_PROFILE_ADVICE_SURVEY_H

#include "calls.h"

/* What a recording says of the cost of an access, from weak to strong. */
enum survey_basis {
	SURVEY_TIME,		/* samples of time, or of any instruction */
	SURVEY_ACCESSES,	/* samples of loads and stores */
	SURVEY_MISSES,
	SURVEY_LATENCY,
};

/**
 * struct survey - what holds for a whole profile
 * @hit: the latency of a first level hit
 * @sites: by address
 */
struct survey {
	struct data_profile	*profile;
	enum survey_basis	basis;
	double			hit;
	u64			nr_samples;
	const struct data_site	**sites;
	size_t			nr_sites;
	struct object_calls	calls;
};

/* Once the samples are read.  NULL if memory is short. */
struct survey *survey__new(struct data_profile *profile);
void survey__delete(struct survey *survey);

/* Of the event that sampled @site most: several may count the same accesses. */
struct data_count survey__count(const struct data_site *site);
/* In cycles: all of them, and those that misses add.  Only samples where nothing is measured. */
double survey__cost(const struct survey *survey, const struct data_count *count);
double survey__excess(const struct survey *survey, const struct data_count *count);
/* The samples of the instructions around @ip, which run about as often. */
u64 survey__samples_near(const struct survey *survey, const struct dso *dso, u64 ip);

static inline bool survey__has_costs(const struct survey *survey)
{
	return survey->basis >= SURVEY_MISSES;
}

#endif /* __PERF_DATA_PROFILE_ADVICE_SURVEY_H */
