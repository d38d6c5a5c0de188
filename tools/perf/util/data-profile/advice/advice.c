// SPDX-License-Identifier: GPL-2.0
/* Decide whether a struct is worth changing, and to what. */
#include <math.h>
#include <stdio.h>
#include <linux/zalloc.h>

#include "util/debug.h"
#include "util/typeinfo/spell/declare.h"
#include "advice.h"
#include "search.h"

#define MIN_SAMPLES	100
#define ON_STACK	0.05

/* The least gain that is worth a change. */
#define MIN_GAIN		0.05
#define MIN_GAIN_IF_ASSUMED	0.15

/* The weaker the evidence, the more each change has to earn. */
static const double caution[] = {
	[SURVEY_TIME]		= 4,
	[SURVEY_ACCESSES]	= 2,
	[SURVEY_MISSES]		= 1,
	[SURVEY_LATENCY]	= 1,
};

static int decide(struct advice *advice, enum advice_verdict verdict, const char *why)
{
	advice->verdict = verdict;
	advice->why = why;
	return 0;
}

const char *advice__unit_name(const struct advice *advice, u32 unit)
{
	const struct dtype_member *member = &advice->shape.members[advice->shape.units[unit].first];
	struct dtype *plain = advice->shape.type;

	for (int depth = 0; !member->name && depth < DTYPE_MAX_DEPTH; depth++) {
		plain = dtype__plain(dtype__member_type(plain, member));
		if (member->is_base || !dtype__is_aggregate(plain) ||
		    !dtype__members(plain, &member))
			return dtype__name(plain);
	}
	return member->name ?: "?";
}

/* 1 if a compiler would make the same members of their declarations, else 0 or -ENOMEM. */
static int can_be_spelled(const struct shape *shape)
{
	char *text = NULL;
	size_t size;
	FILE *file = open_memstream(&text, &size);
	bool is_exact = true;

	if (!file)
		return -ENOMEM;

	for (u32 i = 0; i < shape->nr_members && is_exact; i++)
		is_exact = declare__member(file, shape->type, i, 0);
	fclose(file);
	free(text);
	return is_exact;
}

/* An alignment that only the struct as a whole needs goes on its first member, if it can. */
static void place_alignments(struct advice *advice)
{
	const struct shape *shape = &advice->shape;
	struct order *order = &advice->after;
	bool is_carried = order->alignment == shape->alignment;

	for (u32 i = 0; i < shape->nr_units; i++)
		is_carried |= order->starts_line[i];

	if (!is_carried && shape__can_align(shape, order->units[0]))
		order->starts_line[order->units[0]] = true;
	else if (!is_carried)
		advice->alignment = shape->line_size;

	for (u32 i = 0; i < shape->nr_units; i++)
		advice->units[i].alignment = order->starts_line[i] ? shape->line_size : 0;
}

static int describe_change(struct advice *advice)
{
	const struct shape *shape = &advice->shape;
	const struct model *model = &advice->evidence.model;
	bool *moved = calloc(shape->nr_units, sizeof(*moved));
	int err = -ENOMEM;

	advice->units = calloc(shape->nr_units, sizeof(*advice->units));
	advice->bits = calloc(shape->nr_members, sizeof(*advice->bits));

	/* Of two that part, it is the written one that a reader expects to go. */
	for (u32 i = 0; moved && i < model->nr_uses; i++)
		moved[model->uses[i].unit] |= model->uses[i].is_write;

	if (moved && advice->units && advice->bits && !order__find_moved(&advice->after, moved)) {
		for (u32 i = 0; i < shape->nr_units; i++)
			advice->units[i].is_moved = moved[i];
		place_alignments(advice);
		order__lay_out(&advice->after, advice->bits);
		err = advice__find_reasons(advice);
	}
	free(moved);
	return err;
}

static int find_order(struct advice *advice)
{
	const struct model *model = &advice->evidence.model;
	struct search_terms terms = {
		.caution	= caution[advice->survey->basis],
		.is_kernel	= advice->evidence.is_kernel,
	};
	double least = survey__has_costs(advice->survey) ? MIN_GAIN : MIN_GAIN_IF_ASSUMED;
	int err;

	model__cost(model, &advice->before, &advice->cost_before);
	if (model->fixed > (1 - least) * advice->cost_before.total) {
		return decide(advice, ADVICE_LEAVE, advice->evidence.inner ?
			      "the contention is inside a member" : "its accesses hit the cache");
	}

	err = order__init(&advice->after, &advice->shape) ?:
	      search__improve(&advice->after, model, &terms);
	if (err)
		return err;

	model__cost(model, &advice->after, &advice->cost_after);
	advice->gain = 1 - advice->cost_after.total / advice->cost_before.total;
	pr_debug("advice: the best order of %s moves %u and gains %.1f%%\n",
		 advice->dt->adt.self.type_name, order__nr_moved(&advice->after),
		 100 * advice->gain);
	if (!(advice->gain >= least))
		return decide(advice, ADVICE_LEAVE, "no other order gains enough to pay for the change");

	if (!survey__has_costs(advice->survey) && !advice->evidence.habits.nr_objects &&
	    !order__nr_moved(&advice->after) && advice->evidence.guessed_writer < 0)
		return decide(advice, ADVICE_LEAVE,
			      "only alignment could help, and it takes data addresses to tell");

	err = can_be_spelled(&advice->shape);
	if (!err)
		return decide(advice, ADVICE_UNSAFE, "debug info does not show how a member is declared");
	return err < 0 ? err : describe_change(advice);
}

static int advise(struct advice *advice, bool is_named)
{
	struct advice_evidence *evidence = &advice->evidence;
	struct data_type *dt = advice->dt;
	struct dtype *plain = dtype__plain(dt->adt.type);
	int err;

	advice_evidence__count(evidence, dt);
	if (evidence->count.samples < MIN_SAMPLES || (dt->share < ADVICE_MIN_SHARE && !is_named))
		return decide(advice, ADVICE_TOO_FEW, "too few samples");
	if (evidence->nr_proven < MIN_SAMPLES || 2 * evidence->nr_proven < evidence->count.samples)
		return decide(advice, ADVICE_TOO_FEW, "too few samples that are not guesses");

	/* A habit of the language may have changed what its pointers point to. */
	plain = plain->original ?: plain;
	advice->file = dtype__declared_at(plain, &advice->line);

	/* Only the function that owns such an object knows, so a few samples speak for the rest. */
	if (!survey__has_costs(advice->survey) &&
	    evidence->nr_on_stack > ON_STACK * evidence->count.samples)
		return decide(advice, ADVICE_LEAVE,
			      "it seems to live on the stack, which seldom misses the cache; data addresses would tell");

	err = shape__init(&advice->shape, plain, data_profile__line_size(dt->profile),
			  evidence->habits.nr_objects);
	if (err || advice->shape.refusal)
		return err ?: decide(advice, ADVICE_UNSAFE, advice->shape.refusal);

	err = order__init(&advice->before, &advice->shape) ?:
	      advice_evidence__build_model(evidence, advice->survey, dt, &advice->shape, &advice->before);
	if (err || !evidence->model.nr_uses)
		return err ?: decide(advice, ADVICE_LEAVE, "its samples are past its last member");

	return find_order(advice) ?: advice__find_notes(advice);
}

struct advice *advice__new(const struct survey *survey, struct data_type *dt, bool is_named)
{
	struct advice *advice = zalloc(sizeof(*advice));

	if (!advice)
		return NULL;

	advice->dt = dt;
	advice->survey = survey;
	if (advise(advice, is_named)) {
		advice__delete(advice);
		return NULL;
	}
	return advice;
}

void advice__delete(struct advice *advice)
{
	for (u32 i = 0; advice->units && i < advice->shape.nr_units; i++)
		free(advice->units[i].reason);
	vector__for_each(&advice->notes, note)
		free(note->text);
	free(advice->notes.at);
	free(advice->units);
	free(advice->bits);
	order__exit(&advice->before);
	order__exit(&advice->after);
	shape__exit(&advice->shape);
	free(advice);
}
