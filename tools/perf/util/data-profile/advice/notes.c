// SPDX-License-Identifier: GPL-2.0
/* What helps where no order can, and what a change may break. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <linux/string.h>

#include "util/typeinfo/spell/declare.h"
#include "advice.h"
#include "search.h"

/* A remedy is worth naming for this part of the cost that remains. */
#define WORTH_NAMING	0.1
/* Members that are touched in this part of the visits are hot. */
#define HOT		0.05

static int __printf(3, 4) add_note(struct advice *advice, const char *kind, const char *fmt, ...)
{
	struct advice_note *note = vector__push(&advice->notes);
	va_list args;
	int len = -1;

	va_start(args, fmt);
	if (note)
		len = vasprintf(&note->text, fmt, args);
	va_end(args);

	if (len < 0) {
		advice->notes.nr -= !!note;
		return -ENOMEM;
	}
	note->kind = kind;
	return 0;
}

static const struct model_cost *final_cost(const struct advice *advice)
{
	return advice->verdict == ADVICE_CHANGE ? &advice->cost_after : &advice->cost_before;
}

static int note_verdict(struct advice *advice, const struct sharing_verdict *verdict, u32 unit)
{
	const struct shape *shape = &advice->shape;
	const struct dtype_member *member = &shape->members[shape->units[unit].first];
	struct dtype *type = dtype__plain(dtype__member_type(shape->type, member));
	const char *name = advice__unit_name(advice, unit);

	if (verdict->kind == SHARING_TRUE) {
		return add_note(advice, "true_sharing",
				"%u CPUs use `%s` itself while it is written, which no order helps. If it counts, keep a copy for each %s and add them up when it is read.",
				verdict->fight->nr_cpus, name,
				advice->evidence.is_kernel ? "CPU" : "thread");
	}
	if (type->kind == DTYPE_ARRAY) {
		return add_note(advice, "pad_elements",
				"Different CPUs use elements of `%s` that share a line. Align or pad each element to %u bytes.",
				name, shape->line_size);
	}
	return add_note(advice, "inner_sharing",
			"Different CPUs use parts of `%s` that share a line. They have to be parted inside it.",
			name);
}

/* Contention within one unit, once for each. */
static int note_sharing(struct advice *advice)
{
	const struct advice_evidence *evidence = &advice->evidence;
	const struct sharing_verdict *verdict = evidence->sharing->verdicts;
	bool is_noted[SHAPE_MAX_MEMBERS] = {};
	int err = 0;

	for (size_t i = 0; i < evidence->sharing->nr_verdicts && !err; i++, verdict++) {
		int unit = advice_evidence__unit_of(evidence, &verdict->written);

		if (unit < 0 || is_noted[unit] || verdict->kind == SHARING_NEIGHBOUR ||
		    unit != advice_evidence__unit_of(evidence, &verdict->disturbed) ||
		    advice_evidence__cost_of(verdict) < WORTH_NAMING * final_cost(advice)->total)
			continue;

		is_noted[unit] = true;
		err = note_verdict(advice, verdict, unit);
	}
	return err;
}

static int note_neighbours(struct advice *advice)
{
	if (advice->evidence.model.neighbours < WORTH_NAMING * advice->cost_before.total)
		return 0;

	if (advice->verdict == ADVICE_CHANGE && advice->after.alignment > advice->before.alignment)
		return add_note(advice, "neighbours",
				"Objects share lines with their neighbours, which no order helps. The alignment gives each its own.");
	return add_note(advice, "neighbours",
			"Objects share lines with their neighbours, but padding them all would cost more than it gains. Give each thread a range of objects, or align only those that are written.");
}

/* Even in one line, a few hot bytes drag the rest of that line through the caches. */
static int note_split(struct advice *advice)
{
	const struct model *model = &advice->evidence.model;
	const struct shape *shape = &advice->shape;
	bool is_hot[SHAPE_MAX_MEMBERS] = {};
	u64 bytes = 0;

	for (u32 i = 0; i < model->whole.nr_touches && model->whole.touches[i].chance >= HOT; i++) {
		u32 unit = model->uses[model->whole.touches[i].use].unit;

		bytes += is_hot[unit] ? 0 : shape->units[unit].size;
		is_hot[unit] = true;
	}

	if (!survey__has_costs(advice->survey) || model->is_few ||
	    model->whole.other_lines >= HOT || 2 * bytes > shape->line_size ||
	    4 * bytes > shape->type->size ||
	    2 * final_cost(advice)->misses < final_cost(advice)->total)
		return 0;
	return add_note(advice, "split",
			"Only %" PRIu64 " of its %" PRIu64 " bytes are hot. With the cold members split off, behind a pointer or in an array of their own, several objects would fit in a line.",
			bytes, shape->type->size);
}

static int note_growth(struct advice *advice)
{
	const struct advice_evidence *evidence = &advice->evidence;
	u64 before = advice->before.size, after = advice->after.size;
	u64 class_before = search__size_class(before, evidence->is_kernel);
	u64 class_after = search__size_class(after, evidence->is_kernel);
	char class[128] = "", objects[64] = "how many objects there are is not known";

	if (after <= before)
		return 0;

	if (class_after > class_before)
		scnprintf(class, sizeof(class),
			  ", and from the %s size class of %" PRIu64 " to that of %" PRIu64,
			  evidence->is_kernel ? "kmalloc()" : "malloc()", class_before,
			  class_after);
	if (evidence->model.is_few)
		scnprintf(objects, sizeof(objects), "few objects are in use");
	else if (evidence->habits.nr_objects)
		scnprintf(objects, sizeof(objects), "many objects are in use");

	return add_note(advice, "growth",
			"Each object or array element grows by %" PRIu64 " bytes%s. That was weighed against the gain; %s.",
			after - before, class, objects);
}

static int note_alignment(struct advice *advice)
{
	const char *how = "Memory from malloc() lacks it: use aligned_alloc().";

	if (advice->after.alignment <= advice->before.alignment)
		return 0;

	if (advice->evidence.is_kernel)
		how = "The kernel spells it ____cacheline_aligned; "
		      "a slab cache needs SLAB_HWCACHE_ALIGN.";
	else if (advice->shape.type->language == DTYPE_LANG_CXX)
		how = "Operator new honours it from C++17 on; malloc() does not.";
	else if (advice->shape.type->language == DTYPE_LANG_RUST)
		how = "The allocator honours it.";
	return add_note(advice, "alignment",
			"Each object, and whatever holds one, is now aligned to %u bytes. %s",
			advice->after.alignment, how);
}

static int note_language(struct advice *advice)
{
	struct dtype *type = advice->shape.type;
	bool is_moved = order__nr_moved(&advice->after);
	int err = 0;

	if (declare__is_generic(type))
		err = add_note(advice, "template",
			       "This is one instance of a generic type. The change applies to all of them.");
	else if (declare__omits_atomic(type) && !advice->evidence.is_kernel)
		err = add_note(advice, "atomic",
			       "This debug info does not record _Atomic. Keep it where the source has it.");
	if (err)
		return err;

	if (type->language == DTYPE_LANG_RUST)
		return add_note(advice, "repr_c",
				"It needs repr(C), or rustc picks an order of its own. Fields are dropped in the new order.");
	if (type->language == DTYPE_LANG_CXX && is_moved)
		return add_note(advice, "construction_order",
				"The order of construction and destruction changes. Check the initializers that use another member, and aggregate initialization.");
	if (is_moved)
		return add_note(advice, "initializers",
				"Check initializers without member names, and code that copies or clears a range of members.");
	return 0;
}

static int note_header(struct advice *advice)
{
	const char *file = advice->file;

	if (!file && advice->shape.type->omits_alignment)
		return add_note(advice, "btf",
				"BTF has no source file, alignments or second array dimensions. Make the moves in the source, and check that it is no uapi header.");
	if (!file)
		return 0;

	if (strstr(file, "/uapi/") || strstarts(file, "uapi/"))
		return add_note(advice, "abi",
				"It is in a uapi header. Its layout is an ABI, and the change would break user space.");
	if (strstarts(file, "/rustc/") || (strstarts(file, "/usr/") &&
	    !strstarts(file, "/usr/src/") && strstr(file, "/include/")))
		return add_note(advice, "abi",
				"It is in a system header. Its layout is an ABI, and the change would break the code that is built against it.");
	return 0;
}

int advice__find_notes(struct advice *advice)
{
	int err = 0;

	if (advice->verdict == ADVICE_CHANGE)
		err = note_header(advice) ?: note_language(advice) ?: note_alignment(advice) ?:
		      note_growth(advice);
	return err ?: note_neighbours(advice) ?: note_sharing(advice) ?: note_split(advice);
}
