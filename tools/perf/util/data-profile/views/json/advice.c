// SPDX-License-Identifier: GPL-2.0
/* What to move, for tools. */
#include "util/data-profile.h"
#include "../../advice/advice.h"
#include "../text/advice.h"
#include "../text/advice-source.h"
#include "advice.h"

static const char * const verdict_names[] = {
	[ADVICE_LEAVE]		= "leave",
	[ADVICE_TOO_FEW]	= "too_few_samples",
	[ADVICE_UNSAFE]		= "unsafe",
};

static const char * const basis_names[] = {
	[SURVEY_TIME]		= "time",
	[SURVEY_ACCESSES]	= "accesses",
	[SURVEY_MISSES]		= "misses",
	[SURVEY_LATENCY]	= "latency",
};

static void put_unit(struct json_out *out, const struct advice *advice, u32 index)
{
	const struct shape *shape = &advice->shape;
	const struct shape_unit *unit = &shape->units[index];
	const struct advice_unit *advised = &advice->units[index];

	for (u32 i = unit->first; i < unit->first + unit->nr_members; i++) {
		if (!shape__is_field(shape, i))
			continue;

		json_out__open(out, NULL, '{');
		json_out__string(out, "name", shape->members[i].name);
		if (advised->alignment && i == unit->first)
			json_out__number(out, "align", advised->alignment);
		else if (shape->slots[i].stated_alignment)
			json_out__number(out, "align", shape->slots[i].stated_alignment);
		json_out__number(out, "offset", advice->bits[i] / 8);
		if (shape->slots[i].is_bitfield)
			json_out__number(out, "bit_offset", advice->bits[i] % 8);
		json_out__number(out, "old_offset", shape->members[i].offset);
		json_out__bool(out, "moved", advised->is_moved);
		if (advised->reason)
			json_out__string(out, "reason", advised->reason);
		if (unit->stays)
			json_out__string(out, "stays", unit->stays);
		json_out__close(out, '}');
	}
}

static void put_figures(struct json_out *out, const char *key, const struct model *model,
			const struct order *order, const struct model_cost *cost)
{
	u32 nr_holes;

	json_out__open(out, key, '{');
	json_out__number(out, "size", order->size);
	json_out__number(out, "alignment", order->alignment);
	json_out__number(out, "bytes_in_holes", order__holes(order, &nr_holes));
	json_out__number(out, "holes", nr_holes);
	json_out__real(out, "contended_lines", cost->nr_contended);

	json_out__open(out, "functions", '[');
	for (u32 i = 0; i < model->nr_visits; i++) {
		if (!model__is_first_of_function(model, i))
			continue;
		json_out__open(out, NULL, '{');
		json_out__string(out, "name", model->visits[i].name);
		json_out__real(out, "lines", cost->lines[i]);
		json_out__close(out, '}');
	}
	json_out__close(out, ']');
	json_out__close(out, '}');
}

static int put_text(struct json_out *out, const char *key, const struct advice *advice,
		    int (*write)(const struct advice *advice, char **text))
{
	char *text = NULL;
	int err = write(advice, &text);

	json_out__string(out, key, text);
	free(text);
	return err;
}

static int put_change(struct json_out *out, const struct advice *advice)
{
	const struct model *model = &advice->evidence.model;

	json_out__open(out, "members", '[');
	for (u32 i = 0; i < advice->shape.nr_units; i++)
		put_unit(out, advice, advice->after.units[i]);
	json_out__close(out, ']');
	if (advice->alignment)
		json_out__number(out, "align", advice->alignment);

	json_out__string(out, "file", advice->file);
	json_out__number(out, "line", advice->line);
	put_figures(out, "before", model, &advice->before, &advice->cost_before);
	put_figures(out, "after", model, &advice->after, &advice->cost_after);
	json_out__real(out, "estimated_gain", advice->gain);
	json_out__string(out, "basis", basis_names[advice->survey->basis]);
	json_out__bool(out, "is_guess", !survey__has_costs(advice->survey) ||
					advice->evidence.guessed_writer >= 0);
	return put_text(out, "declaration", advice, advice__declaration) ?:
	       put_text(out, "command", advice, advice__command);
}

int data_json__put_advice(struct data_json *json, const struct selected_type *type)
{
	struct data_type *dt = data_advice__live_type(json->context, type);
	struct json_out *out = &json->out;
	struct advice *advice;
	int err = 0;

	if (!dt)
		return 0;

	json->survey = json->survey ?: survey__new(dt->profile);
	advice = json->survey ? advice__new(json->survey, dt, json->context->selection.name) : NULL;
	if (!advice)
		return -ENOMEM;

	if (advice->verdict == ADVICE_CHANGE) {
		json_out__open(out, "advice", '{');
		err = put_change(out, advice);
	} else {
		json_out__string(out, "advice", NULL);
		json_out__open(out, "no_advice", '{');
		json_out__string(out, "verdict", verdict_names[advice->verdict]);
		json_out__string(out, "reason", advice->why);
	}

	json_out__open(out, "notes", '[');
	vector__for_each(&advice->notes, note) {
		json_out__open(out, NULL, '{');
		json_out__string(out, "kind", note->kind);
		json_out__string(out, "text", note->text);
		json_out__close(out, '}');
	}
	json_out__close(out, ']');
	json_out__close(out, '}');
	advice__delete(advice);
	return err;
}
