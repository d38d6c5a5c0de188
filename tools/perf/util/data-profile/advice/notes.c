// SPDX-License-Identifier: GPL-2.0
/* What helps where no layout can, and what a change may break. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <linux/string.h>

#include "util/typeinfo/language.h"
#include "../fields/part.h"
#include "advice.h"

/* A remedy is worth naming for this part of the struct's cost, and a member is hot with it. */
#define WORTH_NAMING	0.05

static int __printf(3, 4) add_note(struct advice_plan *plan, const char *kind, const char *fmt, ...)
{
	struct advice_note *note = vector__push(&plan->notes);
	va_list args;
	int len = -1;

	va_start(args, fmt);
	if (note)
		len = vasprintf(&note->text, fmt, args);
	va_end(args);

	if (len < 0) {
		plan->notes.nr -= !!note;
		return -ENOMEM;
	}
	note->kind = kind;
	return 0;
}

static bool is_kernel(const struct advice *advice)
{
	return advice->shape.declaration->program->is_kernel;
}

/* A fight that the plan leaves as it is. */
static int note_fight(const struct advice *advice, struct advice_plan *plan,
		      const struct term *term)
{
	const struct sharing_verdict *verdict = term->verdict;
	char written[256], disturbed[256];
	struct object_part part;

	sharing_side__path(&verdict->written, written, sizeof(written));
	sharing_side__path(&verdict->disturbed, disturbed, sizeof(disturbed));
	object_part__find(&part, verdict->written.type, verdict->written.offset);

	if (term->kind == TERM_FALSE)
		return add_note(plan, "false_sharing",
				"Writes to `%s` disturb `%s`, but no safe way to part the two gains enough for the bytes that it adds to every object.",
				written, disturbed);
	if (term->kind != TERM_TRUE)
		return add_note(plan, "neighbours",
				"Objects share lines with their neighbours, but padding them all gains too little for the bytes that it adds. Give each thread a range of objects, or align only those that are written.");
	if (verdict->kind == SHARING_TRUE)
		return add_note(plan, "true_sharing",
				"%u CPUs use `%s` itself while it is written, which no layout helps. If it is a counter, keep a copy for each %s and add them up when it is read. If it is a lock, take it less often.",
				verdict->fight->nr_cpus, written, is_kernel(advice) ? "CPU" : "thread");
	if (verdict->written.offset == verdict->disturbed.offset && part.array_end)
		return add_note(plan, "pad_elements",
				"Different CPUs use elements of `%s` that share a line. Pad each element to %u bytes.",
				written, advice->shape.line_size);
	return add_note(plan, "inner_sharing",
			"`%s` and `%s` are parts of one member, and have to be parted in its type.",
			written, disturbed);
}

static int note_fights(const struct advice *advice, struct advice_plan *plan)
{
	const struct model *model = advice->model;
	int err = 0;

	model__for_each_term(model, term) {
		struct advice_note *last;

		if (err || !term->verdict || term->verdict->fight->is_guess ||
		    plan->gains[term - model->terms] > 0 || term->cost < WORTH_NAMING * model->cost)
			continue;

		err = note_fight(advice, plan, term);
		last = &plan->notes.at[plan->notes.nr - 1];
		for (struct advice_note *note = plan->notes.at; !err && note < last; note++) {
			if (!strcmp(note->text, last->text)) {
				free(last->text);
				plan->notes.nr--;
				break;
			}
		}
	}
	return err;
}

/* Even in one line, a few hot bytes drag the rest of that line through the caches. */
static int note_split(const struct advice *advice, struct advice_plan *plan)
{
	const struct model *model = advice->model;
	const struct shape *shape = &advice->shape;
	bool is_hot[SHAPE_MAX_MEMBERS] = {};
	double misses = 0;
	u64 bytes = 0;

	vector__for_each(&model->whole.touches, touch) {
		u32 unit = model->uses[touch->use].unit;

		if (touch->chance >= WORTH_NAMING && !is_hot[unit]) {
			bytes += shape->units[unit].size;
			is_hot[unit] = true;
		}
	}
	model__for_each_term(model, term)
		misses += term->kind == TERM_MISSES ? term->cost : 0;

	if (!model->population || model->population->nr_objects < MODEL_FEW_OBJECTS ||
	    shape->units[shape->nr_units - 1].is_open ||
	    model->whole.other_lines >= WORTH_NAMING || 2 * bytes > shape->line_size ||
	    4 * bytes > shape->type->size || 2 * misses < model->cost)
		return 0;
	return add_note(plan, "split",
			"Only %" PRIu64 " of its %" PRIu64 " bytes are hot. With the cold members split off, behind a pointer or in an array of their own, several objects would fit in a line.",
			bytes, shape->type->size);
}

static int note_growth(const struct advice *advice, struct advice_plan *plan)
{
	const struct evidence_population *seen = advice->model->population;
	u64 growth = plan->order.size - advice->today.size;

	if (plan->order.size <= advice->today.size)
		return 0;
	if (seen && seen->nr_objects < MODEL_FEW_OBJECTS)
		return add_note(plan, "growth",
				"Each object grows by %" PRIu64 " bytes. Only a few were seen in use.",
				growth);
	if (!seen)
		return add_note(plan, "growth",
				"Each object grows by %" PRIu64 " bytes. How many there are is not known.",
				growth);
	return add_note(plan, "growth",
			"Each object grows by %.0f bytes. That was weighed against the gain, for the %.0f or so that a CPU was seen to use.",
			(double)growth, (double)seen->nr_objects);
}

static int note_alignment(const struct advice *advice, struct advice_plan *plan)
{
	const struct language_layout *rules = &dtype__language(advice->shape.type)->layout;
	const struct order *order = &plan->order;

	if (order->alignment > advice->today.alignment)
		return add_note(plan, "alignment",
				"Each object, and whatever holds one, is now aligned to %u bytes. %s",
				order->alignment,
				rules->allocator_aligns ? "The allocator honours it." :
				"All that were seen are static or on a stack; malloc() would not honour it.");

	if (!plan->cause->verdict || order->size <= advice->today.size || !rules->has_alignment ||
	    rules->allocator_aligns)
		return 0;
	if (is_kernel(advice))
		return add_note(plan, "alignment",
				"Padding works wherever an object starts. ____cacheline_aligned in its place needs SLAB_HWCACHE_ALIGN in a slab cache.");
	return add_note(plan, "alignment",
			"Padding works wherever an object starts. alignas(%u) can take its place only if every allocation honours it, as aligned_alloc() and C++17's new do, and malloc() does not.",
			advice->shape.line_size);
}

static int note_declaration(const struct advice *advice, struct advice_plan *plan)
{
	struct dtype *type = advice->shape.type;
	const char *file = advice->shape.declaration->origin.file;
	int err = 0;

	if (!file && type->omits_alignment)
		err = add_note(plan, "btf",
			       "BTF has no source file or alignments. Make the moves in the source, and check that it is no uapi header.");
	else if (file && (strstr(file, "/uapi/") || strstarts(file, "uapi/")))
		err = add_note(plan, "abi",
			       "It is in a uapi header. Its layout is an ABI, and the change would break user space.");
	if (!err && type->tag && strpbrk(type->tag, "<["))
		err = add_note(plan, "template",
			       "This is one instance of a generic type. The change applies to all of them.");
	return err;
}

int advice__find_notes(const struct advice *advice, struct advice_plan *plan)
{
	int err = 0;

	if (advice->nr_plans)
		err = note_declaration(advice, plan) ?: note_alignment(advice, plan) ?:
		      note_growth(advice, plan);
	return err ?: note_fights(advice, plan) ?: note_split(advice, plan);
}
