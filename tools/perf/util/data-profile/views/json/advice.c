// SPDX-License-Identifier: GPL-2.0
/* What to move, for tools. */
#include <inttypes.h>

#include "../../fields/text.h"
#include "../findings.h"
#include "advice.h"

static const char * const verdict_names[] = {
	[ADVICE_LEAVE]		= "leave",
	[ADVICE_TOO_FEW]	= "too_few_samples",
	[ADVICE_UNSAFE]		= "unsafe",
};

static const char *basis_of(const struct evidence_sampler *sampler)
{
	if (sampler->count.with_latency)
		return "latency";
	if (sampler->count.misses)
		return "misses";
	return sampler->measures_time ? "time" : "accesses";
}

static void put_member(struct json_out *out, const struct advice_plan *plan, u32 unit,
		       const struct source_step *step)
{
	const struct shape *shape = plan->order.shape;
	const struct dtype_slot *slot = &shape->slots[step->member];

	json_out__open(out, NULL, '{');
	json_out__string(out, "name", shape->members[step->member].name);
	if (step->align || slot->stated_alignment)
		json_out__number(out, "align", max(step->align, slot->stated_alignment));
	if (step->pad_before)
		json_out__number(out, "pad_before", step->pad_before);
	if (step->pad_after)
		json_out__number(out, "pad_after", step->pad_after);
	json_out__number(out, "offset", plan->bits[step->member] / 8);
	if (slot->is_bitfield)
		json_out__number(out, "bit_offset", plan->bits[step->member] % 8);
	json_out__number(out, "old_offset", shape->members[step->member].offset);
	json_out__bool(out, "moved", plan->units[unit].is_moved);
	if (plan->units[unit].reason)
		json_out__string(out, "reason", plan->units[unit].reason);
	if (shape->units[unit].stays)
		json_out__string(out, "stays", shape->units[unit].stays);
	json_out__close(out, '}');
}

static void put_members(struct json_out *out, const struct advice_plan *plan)
{
	const struct source_step *step = plan->source.steps;
	const struct shape *shape = plan->order.shape;

	json_out__open(out, "members", '[');
	for (u32 i = 0; i < shape->nr_units; i++) {
		u32 unit = plan->order.units[i];

		for (u32 left = shape->units[unit].nr_members; left; left--, step++) {
			if (!shape->origins[step->member].is_implicit)
				put_member(out, plan, unit, step);
		}
	}
	json_out__close(out, ']');
}

static void put_figures(struct json_out *out, const char *key, const struct model *model,
			const struct order *order)
{
	u32 nr_holes;

	json_out__open(out, key, '{');
	json_out__number(out, "size", order->size);
	json_out__number(out, "alignment", order->alignment);
	json_out__number(out, "bytes_in_holes", order__holes(order, &nr_holes));
	json_out__number(out, "holes", nr_holes);
	json_out__real(out, "contended_lines", model__contended_lines(model, order));

	json_out__open(out, "functions", '[');
	model__for_each_visit(model, visit) {
		if (!model__stands_for_function(model, visit))
			continue;
		json_out__open(out, NULL, '{');
		json_out__string(out, "name", visit->site->function);
		json_out__real(out, "lines", model__lines(model, order, visit));
		json_out__close(out, '}');
	}
	json_out__close(out, ']');
	json_out__close(out, '}');
}

static void put_gain(struct json_out *out, const struct advice_plan *plan)
{
	json_out__real(out, "estimated_run_gain", plan->run_gain);
	json_out__real(out, "run_gain_low", plan->low);
	json_out__real(out, "run_gain_high", plan->high);
	json_out__bool(out, "is_guess", plan->is_guess);
}

/* JSON cannot hold source that is not UTF-8. */
static const char *if_unicode(const char *source)
{
	for (const char *at = source; at && *at;) {
		if (data_text__next(&at) == DATA_TEXT_INVALID)
			return NULL;
	}
	return source;
}

static void put_patch(struct json_out *out, const struct advice_patch *patch)
{
	const char *diff = if_unicode(patch->diff);

	json_out__string(out, "declaration",
			 patch->nr_other_edits ? NULL : if_unicode(patch->declaration));
	json_out__string(out, "patch", diff);
	json_out__string(out, "no_patch", diff ? NULL :
			 patch->refusal ?: "its source is not UTF-8; --type-patch writes the patch");
	json_out__string(out, "passed_over", patch->passed_over);
	json_out__string(out, "command", NULL);
}

static void put_change(struct json_out *out, const struct advice *advice,
		       const struct advice_plan *plan)
{
	unsigned int line;
	const char *file = dtype__declared_at(advice->shape.type, &line);

	put_members(out, plan);
	if (plan->source.align)
		json_out__number(out, "align", plan->source.align);

	json_out__string(out, "file", file);
	json_out__number(out, "line", file ? line : 0);
	put_figures(out, "before", advice->model, &advice->today);
	put_figures(out, "after", advice->model, &plan->order);
	put_gain(out, plan);
	json_out__real(out, "estimated_gain", plan->gain);
	json_out__string(out, "basis", basis_of(advice->model->basis.sampler));
	put_patch(out, &advice->patch);
}

void data_json__put_advice(struct data_json *json, const struct selected_type *type)
{
	const struct advice *advice = advice_report__find(&json->advice, type->type);
	struct json_out *out = &json->out;

	if (!advice)
		return;

	if (advice->nr_plans) {
		json_out__open(out, "advice", '{');
		put_change(out, advice, advice->plans);
	} else {
		json_out__string(out, "advice", NULL);
		json_out__open(out, "no_advice", '{');
		json_out__string(out, "verdict", verdict_names[advice->verdict]);
		json_out__string(out, "reason", advice->why);
	}

	json_out__open(out, "notes", '[');
	vector__for_each(&advice->plans->notes, note) {
		json_out__open(out, NULL, '{');
		json_out__string(out, "kind", note->kind);
		json_out__string(out, "text", note->text);
		json_out__close(out, '}');
	}
	json_out__close(out, ']');
	json_out__close(out, '}');
}

static void put_finding(struct json_out *out, const struct finding *finding)
{
	static const char * const kind_names[] = { "change", "fight", "time", "limit" };
	char id[17];

	json_out__open(out, NULL, '{');
	json_out__string(out, "kind", kind_names[finding->kind]);
	json_out__string(out, "text", finding->text);
	if (finding->title) {
		scnprintf(id, sizeof(id), "%016" PRIx64, dtype__signature(finding->type));
		json_out__string(out, "title", finding->title);
		json_out__string(out, "type", dtype__name(finding->type));
		json_out__string(out, "id", id);
		json_out__string(out, "options", finding->options);
		json_out__real(out, "share", finding->share);
	}
	json_out__close(out, '}');
}

int data_json__put_summary(struct data_json *json)
{
	struct findings findings;
	int err = findings__init(&findings, json->context, &json->advice);

	json_out__open(&json->out, "summary", '[');
	vector__for_each(&findings, finding)
		put_finding(&json->out, finding);
	json_out__close(&json->out, ']');
	findings__exit(&findings);
	return err;
}
