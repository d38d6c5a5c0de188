// SPDX-License-Identifier: GPL-2.0
/* What kind of evidence a recording holds, and the cost of a sample in it. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "util/binary/vector.h"
#include "model.h"
#include "survey.h"

/* A miss whose latency is not known may have been served by any level. */
#define SOME_MISS	50
/* A mean latency is trusted from this many samples on. */
#define ENOUGH		16
/* In bytes: about a basic block, and further than most samples skid. */
#define NEAR		24

struct data_count survey__count(const struct data_site *site)
{
	struct data_count most = {};

	for (int event = 0; event < site->nr_counts; event++) {
		if (site->counts[event].samples > most.samples)
			most = site->counts[event];
	}
	return most;
}

double survey__excess(const struct survey *survey, const struct data_count *count)
{
	if (survey->basis == SURVEY_MISSES)
		return SOME_MISS * count->misses;
	/* A hit can be slow too, as when it waits for its address. */
	if (survey->basis != SURVEY_LATENCY || (count->with_level && !count->misses))
		return 0;
	return fmax(count->latency - survey->hit * count->with_latency, 0);
}

double survey__cost(const struct survey *survey, const struct data_count *count)
{
	return fmax(survey->hit * count->samples + survey__excess(survey, count),
		    survey->basis == SURVEY_LATENCY ? count->latency : 0);
}

static int compare_places(const struct data_site *site, const struct dso *dso, u64 ip)
{
	return compare_numbers((uintptr_t)site->dso, (uintptr_t)dso) ?:
	       compare_numbers(site->ip, ip);
}

static int compare_sites(const void *a, const void *b)
{
	const struct data_site *x = *(const void * const *)a, *y = *(const void * const *)b;

	return compare_places(x, y->dso, y->ip);
}

static enum survey_basis basis_of(const struct data_count *all, u64 without_access)
{
	if (4 * all->with_latency > all->samples)
		return SURVEY_LATENCY;
	if (4 * all->with_level > all->samples && all->misses)
		return SURVEY_MISSES;
	return 20 * without_access > all->samples ? SURVEY_TIME : SURVEY_ACCESSES;
}

static int take_survey(struct survey *survey, struct data_profile *profile)
{
	struct data_count all = {};
	struct data_site *site;
	double least = INFINITY;
	u64 without_access = 0;
	size_t nr = 1;

	list_for_each_entry(site, &profile->sites, node)
		nr++;
	*survey = (struct survey){ .profile = profile, .sites = calloc(nr, sizeof(site)) };
	if (!survey->sites)
		return -ENOMEM;

	list_for_each_entry(site, &profile->sites, node) {
		struct data_count count = survey__count(site);

		survey->sites[survey->nr_sites++] = site;
		data_count__add(&all, &count);
		if (site->access.result == DATA_ACCESS_NO_MEMORY)
			without_access += count.samples;
		else if (count.with_latency >= ENOUGH && !count.misses)
			least = fmin(least, 1.0 * count.latency / count.with_latency);
	}
	qsort(survey->sites, survey->nr_sites, sizeof(site), compare_sites);

	survey->basis = basis_of(&all, without_access);
	survey->hit = all.with_level && isfinite(least) ? least : MODEL_HIT;
	survey->nr_samples = all.samples;
	return object_calls__find(&survey->calls, profile->arch, survey->sites, survey->nr_sites);
}

struct survey *survey__new(struct data_profile *profile)
{
	struct survey *survey = malloc(sizeof(*survey));

	if (survey && take_survey(survey, profile)) {
		survey__delete(survey);
		return NULL;
	}
	return survey;
}

void survey__delete(struct survey *survey)
{
	if (!survey)
		return;

	free(survey->sites);
	free(survey->calls.at);
	free(survey);
}

u64 survey__samples_near(const struct survey *survey, const struct dso *dso, u64 ip)
{
	size_t low = 0, high = survey->nr_sites;
	u64 samples = 0;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (compare_places(survey->sites[middle], dso, ip - min_t(u64, ip, NEAR)) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	while (low < survey->nr_sites && compare_places(survey->sites[low], dso, ip + NEAR) <= 0)
		samples += survey__count(survey->sites[low++]).samples;
	return samples;
}
