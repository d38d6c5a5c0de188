// SPDX-License-Identifier: GPL-2.0
/* --type-threshold: what makes a new build worse than the old, and when that cannot be told. */
#include <math.h>

#include "../fields/names.h"
#include "../input/memory.h"
#include "gate.h"

/* What costs the threshold must be expected to get this many samples, as a verdict needs. */
#define SAMPLES_AT_THRESHOLD	6
/* A type with fewer samples on both sides does not show which of its fields are hot. */
#define TYPE_SAMPLES		100
/*
 * Runs of one build differ by more than their samples explain, as threads and memory land in
 * other places.  So a fight has grown only by this factor, and a type's cost has fallen by that,
 * unless the end of a fight explains the fall.
 */
#define GROWTH			2
#define FALL			1.5
/*
 * A timer sees only the time that a line takes to change hands.  On one guest that varies by a
 * factor of 5 from run to run, with the cores that the host gives its virtual CPUs.
 */
#define TIMER_GROWTH		8
/* Threads run side by side if this part of a timer's samples is interleaved. */
#define PARALLEL		0.1
/* A busy machine may run them in turn.  Under this part of the other run's, that hides fights. */
#define LESS_PARALLEL		0.25

/* A cost per unit of the run, and the samples that it rests on. */
struct rate {
	double	value, samples;
};

static bool is_beyond_noise(struct rate a, struct rate b)
{
	return fabs(a.value - b.value) >= DIFF_NOISE * hypot(a.value / sqrt(fmax(a.samples, 1)),
							     b.value / sqrt(fmax(b.samples, 1)));
}

static bool is_timer(const struct diff_side *side)
{
	return side->sampler->measures_time && !side->sampler->count.with_latency;
}

static double parallelism(const struct diff_side *side)
{
	return (double)side->sampler->interleaved / side->sampler->count.samples;
}

static bool ran_in_turn(const struct diff_side *side, const struct diff_side *other)
{
	return is_timer(side) && !side->sharing.lacks && parallelism(other) >= PARALLEL &&
	       parallelism(side) < LESS_PARALLEL * parallelism(other);
}

/* Of two results of diff_side__rate(). */
static bool has_grown(const struct comparison *diff, double before, double after)
{
	const struct diff_side *old = &diff->sides[DIFF_OLD], *new = old + 1;
	double growth = TIMER_GROWTH;

	if (!is_timer(new))
		return after >= GROWTH * before;

	if (parallelism(old) > 0)
		growth *= fmax(parallelism(new) / parallelism(old), 1);
	return after * (1 - before) >= growth * before * (1 - after);
}

static void note(struct gate *gate, struct gate_finding finding)
{
	struct gate_finding *slot = vector__push(&gate->findings);

	if (slot) {
		*slot = finding;
	} else {
		free(finding.name);
		gate->err = -ENOMEM;
	}
}

static bool are_comparable(struct gate *gate)
{
	const struct diff_side *sides = gate->diff->sides;
	const struct evidence_machine *old = evidence__machine(sides[DIFF_OLD].evidence);
	const struct evidence_machine *new = evidence__machine(sides[DIFF_NEW].evidence);
	double needed = ceil(100 * SAMPLES_AT_THRESHOLD / fmin(fmax(gate->threshold, 1), 5));

	if (!diff__same_sampler(sides[DIFF_OLD].sampler, sides[DIFF_NEW].sampler))
		note(gate, (struct gate_finding){ .reason = GATE_OTHER_SAMPLER });
	if (strcmp(old->filters ?: "", new->filters ?: ""))
		note(gate, (struct gate_finding){ .reason = GATE_OTHER_FILTERS });
	if (old->line_size != new->line_size)
		note(gate, (struct gate_finding){ .reason = GATE_OTHER_LINE_SIZE });

	for_each_diff_side(side) {
		if (sides[side].sampler->count.samples < needed)
			note(gate, (struct gate_finding){ GATE_FEW_SAMPLES, side,
							  .number = needed });
	}
	return !gate->findings.nr;
}

/* Add up by the name of each file the samples of @side that have a type, or no debug info. */
static void count_files(struct gate *gate, const struct diff_side *side, struct hashmap *typed,
			struct hashmap *blind)
{
	const struct evidence_site *site;

	evidence__for_each(side->evidence, EVIDENCE_SITES, site) {
		u8 result = site->access.result;
		struct hashmap *sums = result == DATA_ACCESS_TYPED ? typed : blind;
		long key = site->file ? str_hash(site->file->name) : 0, sum = 0;

		if (!site->file || (sums == blind && result != DATA_ACCESS_NO_CODE &&
				    result != DATA_ACCESS_NO_DEBUG_INFO))
			continue;

		hashmap__find(sums, key, &sum);
		if (hashmap__set(sums, key, sum + evidence_site__cost(site, side->sampler).samples,
				 NULL, NULL))
			gate->err = -ENOMEM;
	}
}

/* A library that has lost its debug info must not pass because the program still has its own. */
static void check_files(struct gate *gate)
{
	struct hashmap typed[DIFF_NR_SIDES], blind[DIFF_NR_SIDES];
	const struct diff_side *sides = gate->diff->sides;
	const struct evidence_file *file;

	for_each_diff_side(side) {
		hashmap__init_by_number(&typed[side]);
		hashmap__init_by_number(&blind[side]);
		count_files(gate, &sides[side], &typed[side], &blind[side]);
	}
	for_each_diff_side(side) {
		double least = gate->threshold / 100 * sides[side].sampler->count.samples;

		evidence__for_each(sides[side].evidence, EVIDENCE_FILES, file) {
			long key = str_hash(file->name), samples;

			if (hashmap__delete(&blind[side], key, NULL, &samples) &&
			    samples >= least &&
			    !hashmap__find(&typed[side], key, NULL) &&
			    hashmap__find(&typed[!side], key, NULL))
				note(gate, (struct gate_finding){ GATE_FILE_WITHOUT_TYPES, side,
								  .name = strdup(file->name) });
		}
	}
	for_each_diff_side(side) {
		hashmap__clear(&typed[side]);
		hashmap__clear(&blind[side]);
	}
}

static bool is_paired(const struct diff_type *type)
{
	return type->on[DIFF_OLD] && type->on[DIFF_NEW];
}

/*
 * Whether the new run has done the work of the old, as far as types show.  Under a latency
 * filter, a type also loses its samples when it is mended.
 */
static void check_types(struct gate *gate)
{
	bool is_filtered = evidence_sampler__is_filtered(gate->diff->sides[DIFF_NEW].sampler);
	double paired = 0, unpaired = 0;

	vector__for_each(&gate->diff->types, type)
		*(is_paired(type) ? &paired : &unpaired) += type->count[DIFF_OLD].samples;
	if (paired <= (is_filtered ? 0 : unpaired))
		note(gate, (struct gate_finding){ GATE_OTHER_TYPES, .side = unpaired > 0 });
	check_files(gate);
}

static bool is_cold(const struct diff_type *type)
{
	return max(type->count[DIFF_OLD].samples, type->count[DIFF_NEW].samples) < TYPE_SAMPLES;
}

/* A type that is renamed must not pass unseen.  Of those that a glob names, cold ones may. */
static void check_name(struct gate *gate, const char *name)
{
	bool is_first = true;

	vector__for_each(&gate->diff->types, type) {
		if (!diff_type__is_named(type, gate->diff, name) || (!is_first && is_cold(type)))
			continue;

		if (!is_paired(type))
			note(gate, (struct gate_finding){ GATE_MISSING_TYPE, !type->on[DIFF_NEW],
				.name = strdup(is_first ? name : diff_type__either(type)->name) });
		else if (is_cold(type) && dtype__signature(type->on[DIFF_OLD]->type) !=
					  dtype__signature(type->on[DIFF_NEW]->type))
			note(gate, (struct gate_finding){ GATE_COLD_TYPE, .type = type,
							  .number = TYPE_SAMPLES });
		is_first = false;
	}
	if (is_first)
		note(gate, (struct gate_finding){ GATE_MISSING_TYPE, DIFF_NR_SIDES,
						  .name = strdup(name) });
}

/*
 * All that is lost over the fields @written, in verdicts or not.  The cost of a write is divided
 * among the fields that it disturbs, so when one moves away the others get more of it.
 */
static struct rate rate_of_cause(const struct diff_side *side, const struct hashmap *written)
{
	const struct evidence_fight *fight;
	double cost = 0, waits = 0;

	evidence__for_each(side->evidence, EVIDENCE_FIGHTS, fight) {
		const u64 *parties = side->parties[fight->row.index];

		if (fight->sampler == side->sampler && !fight->is_guess &&
		    fight->kind != SHARING_TRUE && (hashmap__find(written, parties[0], NULL) ||
						    hashmap__find(written, parties[1], NULL))) {
			cost += fight->cost;
			waits += fight->waits;
		}
	}
	return (struct rate){ diff_side__rate(side, cost), waits / EVIDENCE_PARTS };
}

static void check_finding(struct gate *gate, const struct sharing_verdict *lead)
{
	const struct diff_side *old = &gate->diff->sides[DIFF_OLD], *new = old + 1;
	struct gate_finding finding = { .verdict = lead };
	bool is_wanted = !gate->diff->names;
	struct rate before, after;
	struct hashmap written;

	hashmap__init_by_number(&written);
	diff_side__for_each_verdict(new, verdict) {
		const u64 *parties = new->parties[verdict->fight->row.index];

		if (verdict->lead != lead)
			continue;

		if (hashmap__set(&written, parties[EVIDENCE_WRITTEN], 0, NULL, NULL))
			gate->err = -ENOMEM;
		vector__for_each(&gate->diff->types, type)
			is_wanted = is_wanted || diff_type__has_verdict(type, new, verdict);
	}
	before = rate_of_cause(old, &written);
	after = rate_of_cause(new, &written);
	hashmap__clear(&written);
	if (!is_wanted || !has_grown(gate->diff, before.value, after.value))
		return;

	finding.number = before.value ? after.value / before.value : 0;
	finding.reason = old->sharing.lacks		 ? GATE_BLIND_TO_SHARING :
			 ran_in_turn(old, new)		 ? GATE_IN_TURN :
			 !is_beyond_noise(before, after) ? GATE_UNSURE_SHARING :
			 before.value			 ? GATE_GROWN_SHARING : GATE_NEW_SHARING;
	note(gate, finding);
}

/* The stalls that may be a fight, but lack the type or the address that a verdict needs. */
static struct rate rate_of_unnamed(const struct diff_side *side)
{
	const struct evidence_sampler *sampler = side->sampler;
	double cost = sampler->unexplained;

	if (sampler->nr_threads > 1)
		cost += sampler->unplaced;
	return (struct rate){ diff_side__rate(side, cost),
			      cost * sampler->count.samples / (sampler->count.cost ?: 1) };
}

static void check_sharing(struct gate *gate)
{
	const struct diff_side *old = &gate->diff->sides[DIFF_OLD], *new = old + 1;
	struct rate before = rate_of_unnamed(old), after = rate_of_unnamed(new);

	if (new->sharing.lacks && !old->sharing.lacks)
		note(gate, (struct gate_finding){ .reason = GATE_BLIND_TO_SHARING, DIFF_NEW });
	if (ran_in_turn(new, old))
		note(gate, (struct gate_finding){ .reason = GATE_IN_TURN, DIFF_NEW });
	if (!gate->diff->names && !old->sharing.lacks && old->sampler->nr_threads > 1 &&
	    100 * after.value >= gate->threshold &&
	    has_grown(gate->diff, before.value, after.value) && is_beyond_noise(before, after))
		note(gate, (struct gate_finding){ GATE_UNNAMED_SHARING, DIFF_NEW,
						  .number = 100 * after.value });

	diff_side__for_each_verdict(new, verdict) {
		if (verdict->lead == verdict && verdict->fight->sampler == new->sampler &&
		    !verdict->fight->is_guess && verdict->kind != SHARING_TRUE &&
		    verdict->finding_share >= gate->threshold)
			check_finding(gate, verdict);
	}
}

static bool has_fight_ended(const struct comparison *diff, const struct diff_type *type)
{
	const struct diff_side *old = &diff->sides[DIFF_OLD];

	diff_side__for_each_verdict(old, verdict) {
		if (!verdict->fight->is_guess && verdict->kind != SHARING_TRUE &&
		    diff_type__has_verdict(type, old, verdict) &&
		    !comparison__pair(diff, DIFF_OLD, verdict))
			return true;
	}
	return false;
}

/* Parting fields that fight takes more lines, and is the point.  The cost then falls. */
static void check_spread(struct gate *gate, const struct diff_type *type)
{
	const struct diff_side *sides = gate->diff->sides;
	u32 line_size = evidence__machine(sides->evidence)->line_size;
	double fall = has_fight_ended(gate->diff, type) ? 1 : FALL;
	struct rate rates[DIFF_NR_SIDES];

	for_each_diff_side(side) {
		rates[side].value = type->count[side].cost / sides[side].work;
		rates[side].samples = type->count[side].samples;
	}
	if (diff_type__hot_lines(type, DIFF_NEW, line_size) >
	    diff_type__hot_lines(type, DIFF_OLD, line_size) &&
	    !(rates[DIFF_OLD].value > fall * rates[DIFF_NEW].value &&
	      is_beyond_noise(rates[DIFF_OLD], rates[DIFF_NEW])))
		note(gate, (struct gate_finding){ is_cold(type) ? GATE_COLD_TYPE : GATE_SPREAD,
						  .type = type, .number = TYPE_SAMPLES });
}

int gate__judge(struct gate *gate)
{
	const char *names = gate->diff->names;
	int status = GATE_PASS;
	char *name;

	if (are_comparable(gate)) {
		check_sharing(gate);
		vector__for_each(&gate->diff->types, type) {
			/* One that is named and cold is left to check_name(). */
			if (is_paired(type) &&
			    (names ? !is_cold(type) : type->share >= gate->threshold))
				check_spread(gate, type);
		}
		if (!names)
			check_types(gate);
		while ((name = type_name__next(&names))) {
			check_name(gate, name);
			free(name);
		}
	}

	vector__for_each(&gate->findings, finding) {
		if (status != GATE_FAIL)
			status = finding->reason <= GATE_SPREAD ? GATE_FAIL : GATE_CANNOT_TELL;
	}
	return gate->err ?: status;
}

void gate__exit(struct gate *gate)
{
	vector__for_each(&gate->findings, finding)
		free(finding->name);
	free(gate->findings.at);
}
