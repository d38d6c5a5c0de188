// SPDX-License-Identifier: GPL-2.0
/* What to move, for people: --type-advice. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "util/debug.h"
#include "../../fields/text.h"
#include "advice.h"

#define WIDTH		96
#define NAME_WIDTH	40
#define MAX_FUNCTIONS	6
/* Of a longer declaration, only the diff is shown. */
#define MAX_DECLARATION	3000

int data_advice__say(FILE *file, const char *lead, const char *fmt, ...)
{
	int indent = strlen(lead), column = indent, len;
	char *text, *rest, *word;
	va_list args;

	va_start(args, fmt);
	len = vasprintf(&text, fmt, args);
	va_end(args);
	if (len < 0)
		return -ENOMEM;

	data_text__make_printable(text);
	fputs(lead, file);
	for (rest = text; (word = strsep(&rest, " ")); column += data_text__width(word)) {
		if (word != text && column + 1 + data_text__width(word) > WIDTH)
			column = fprintf(file, "\n%*s", indent, "") - 1;
		else if (word != text)
			column += fprintf(file, " ");
		fputs(word, file);
	}
	fputc('\n', file);
	free(text);
	return 0;
}

static int print_heading(FILE *file, const struct advice *advice)
{
	unsigned int line;
	const char *path = dtype__declared_at(advice->type->type, &line);
	char *shown = path ? data_text__printable(path) : NULL;

	if (path && !shown)
		return -ENOMEM;

	fputs(advice->type->name, file);
	if (shown)
		fprintf(file, ", %s:%u", shown, line);
	fprintf(file, "\n  %" PRIu64 " samples, %.1f%% of the run\n", advice->count.samples,
		100 * advice->share);
	free(shown);
	return 0;
}

static int print_estimate(FILE *file, const struct advice *advice, const struct advice_plan *plan)
{
	const char *basis = "";
	char action[64], gain[64];

	if (advice->is_guessed)
		basis = " That is a guess: a heuristic gave the type of most of its samples, as --type-stat shows.";
	else if (plan->is_guess && plan->cause->verdict)
		basis = " That is a guess, that the threads share an object: the recording has no data addresses.";
	else if (plan->is_guess)
		basis = " That is a guess, that they miss the cache: the recording has no misses, latencies or data addresses.";
	else if (plan->cause->verdict && plan->cause->verdict->fight->is_predicted)
		basis = " That is predicted for other lines than the recorded machine has.";

	advice_plan__action(plan, action, sizeof(action));
	advice_plan__gain(plan, gain, sizeof(gain));
	return data_advice__say(file, "  ", "%s. Estimate: saves %s, which is %.0f%% of the %s in its accesses.%s",
		   action, gain, 100 * plan->gain,
		   advice->model->basis.sampler->measures_time ? "time" : "cost", basis);
}

static int print_move(FILE *file, const struct advice_plan *plan, u32 position)
{
	const struct order *order = &plan->order;
	const struct shape *shape = order->shape;
	u32 unit = order->units[position];
	char before[48] = "", after[48] = "";

	if (!plan->units[unit].reason)
		return 0;

	if (order__is_aligned(order, unit))
		scnprintf(before, sizeof(before), ", aligned to %u", order->align_to);
	else if (order->pads[unit])
		scnprintf(before, sizeof(before), ", with %u bytes of padding before it",
			  order->pads[unit]);
	if (position + 1 == shape->nr_units && order->pads[shape->nr_units])
		scnprintf(after, sizeof(after), *before ? " and %u after it" :
			  ", with %u bytes of padding after it", order->pads[shape->nr_units]);

	if (plan->units[unit].is_moved && position)
		return data_advice__say(file, "  - ", "`%s` goes after `%s`%s%s: %s",
					shape__unit_name(shape, unit),
			   shape__unit_name(shape, order->units[position - 1]), before, after,
			   plan->units[unit].reason);
	return data_advice__say(file, "  - ", "`%s` %s%s%s: %s", shape__unit_name(shape, unit),
		   plan->units[unit].is_moved ? "goes first" : "stays", before, after,
		   plan->units[unit].reason);
}

static int print_moves(FILE *file, const struct advice_plan *plan)
{
	int err = 0;

	fputc('\n', file);
	for (u32 i = 0; i < plan->order.shape->nr_units && !err; i++)
		err = print_move(file, plan, i);
	if (plan->source.align)
		fprintf(file, "  - the struct is aligned to %u\n", plan->source.align);
	return err;
}

/* Indented, so tabs become spaces. */
static int print_code(FILE *file, const char *code)
{
	char *copy = strdup(code), *rest = copy, *line, *part;

	if (!copy)
		return -ENOMEM;

	fputc('\n', file);
	while ((line = strsep(&rest, "\n")) && (rest || *line)) {
		if (*line && line[strlen(line) - 1] == '\r')
			line[strlen(line) - 1] = '\0';
		fputs(*line ? "    " : "", file);
		for (int column = 0; (part = strsep(&line, "\t"));) {
			data_text__make_printable(part);
			fputs(part, file);
			column += data_text__width(part);
			if (line)
				column += fprintf(file, "%*s", 8 - column % 8, "");
		}
		fputc('\n', file);
	}
	free(copy);
	return 0;
}

static int print_source(FILE *file, const struct advice_patch *patch)
{
	bool is_enough = patch->declaration && !patch->nr_other_edits &&
			 (!patch->diff || strlen(patch->declaration) <= MAX_DECLARATION);
	const char *code = is_enough ? patch->declaration : patch->diff;
	int err = code ? print_code(file, code) : 0;

	fputc('\n', file);
	if (!err && patch->passed_over)
		err = data_advice__say(file, "  ", "A better layout is refused: %s.",
				       patch->passed_over);
	if (err || patch->diff)
		return err ?: data_advice__say(file, "  ", "--type-patch FILE writes this as a patch.");
	return data_advice__say(file, "  ", "%s: %s.%s",
				patch->is_refused ? "That may not be safe" : "There is no patch",
				patch->refusal, patch->is_refused || patch->declaration ? "" :
				" Check what depends on the order: initializers, casts and ranges of members.");
}

static void print_row(FILE *file, const char *label, const char *name, int digits, double before,
		      double after)
{
	char fitted[DATA_TEXT_FIT_SIZE(NAME_WIDTH)];
	int width = strlen(label) + data_text__fit(fitted, name, NAME_WIDTH - strlen(label));

	fprintf(file, "  %s%s%*s %8.*f %8.*f\n", label, fitted, NAME_WIDTH - width, "", digits,
		before, digits, after);
}

static void print_figures(FILE *file, const struct advice *advice, const struct advice_plan *plan)
{
	const struct order *before = &advice->today, *after = &plan->order;
	const struct model *model = advice->model;
	u32 nr_holes, nr_shown = 0;

	fprintf(file, "\n  %*s %8s %8s\n", NAME_WIDTH, "", "before", "after");
	print_row(file, "size", "", 0, before->size, after->size);
	print_row(file, "bytes in holes", "", 0, order__holes(before, &nr_holes),
		  order__holes(after, &nr_holes));
	print_row(file, "falsely shared lines", "", 0, model__contended_lines(model, before),
		  model__contended_lines(model, after));

	model__for_each_visit(model, visit) {
		if (model__stands_for_function(model, visit) && nr_shown++ < MAX_FUNCTIONS)
			print_row(file, "lines touched by ", visit->site->function, 1,
				  model__lines(model, before, visit),
				  model__lines(model, after, visit));
	}
}

static int print_advice(FILE *file, const struct advice *advice)
{
	const struct advice_plan *plan = advice->plans;
	int err = print_heading(file, advice);

	if (!err && advice->nr_plans) {
		err = print_estimate(file, advice, plan) ?: print_moves(file, plan) ?:
		      print_source(file, &advice->patch);
		print_figures(file, advice, plan);
		if (plan->notes.nr)
			fputc('\n', file);
	} else if (!err) {
		err = data_advice__say(file, "  ", "%s: %s.",
			  advice->verdict == ADVICE_TOO_FEW ? "No advice" : "Leave it as it is",
			  advice->why);
	}

	vector__for_each(&plan->notes, note)
		err = err ?: data_advice__say(file, "  * ", "%s", note->text);
	fputc('\n', file);
	return err;
}

int data_advice__write(FILE *file, const struct view_context *context,
		       const struct selected_type *type)
{
	struct data_selection selection = { .name = type->name };
	struct advice_report report;
	int err = view_context__advise(context, &selection, &report);
	const struct advice *advice = advice_report__find(&report, type->type);

	if (!err && advice) {
		fputs("Advice for ", file);
		err = print_advice(file, advice);
	}
	advice_report__exit(&report);
	return err;
}

static int print_all(FILE *file, const struct view_context *context)
{
	const struct data_selection *selection = &context->selection;
	u32 nr_shown = 0, nr_left_out = 0;
	struct advice_report report;
	int err = view_context__advise(context, selection, &report);

	vector__for_each(&report, each) {
		const struct advice *advice = *each;
		bool is_minor = advice->verdict == ADVICE_TOO_FEW ||
				advice->share < ADVICE_MIN_GAIN;

		/* One that is seen only inside others is named only to be changed. */
		if (err || (!advice->nr_plans &&
			    !selected_types__find(&context->types, advice->type->type)))
			continue;

		if (!advice->nr_plans && is_minor && nr_shown && !selection->name) {
			nr_left_out++;
		} else {
			err = print_advice(file, advice);
			nr_shown++;
		}
	}

	if (nr_left_out)
		fprintf(file, "%u other struct%s too few samples, or under 1%% of the run.\n",
			nr_left_out, nr_left_out == 1 ? " has" : "s have");
	if (!err && !nr_shown && selection->name)
		ui__warning("No struct named '%s' has samples.\n", selection->name);
	else if (!err && !nr_shown)
		ui__warning("No struct has samples; --type-stat says why.\n");

	advice_report__exit(&report);
	return err;
}

const struct data_view advice_view = {
	.option	= "type-advice",
	.help	= "Say which fields of each hot struct to move, and why",
	.needs	= EVIDENCE_ALL,
	.show	= print_all,
};
