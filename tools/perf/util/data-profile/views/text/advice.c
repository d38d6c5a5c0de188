// SPDX-License-Identifier: GPL-2.0
/* What to move, for people: --type-advice. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "util/data-profile.h"
#include "util/debug.h"
#include "../../advice/advice.h"
#include "../../fields/text.h"
#include "advice-source.h"
#include "advice.h"

#define WIDTH		96
#define NAME_WIDTH	40
#define MAX_FUNCTIONS	6
/* In a longer declaration the moves are hard to find, so they are listed too. */
#define SHORT		24

/* Tabs and newlines are ours: those in names are gone by now. */
static void print_text(FILE *file, char *text)
{
	while (*text) {
		size_t len = strcspn(text, "\t\n");
		char end = text[len];

		text[len] = '\0';
		data_text__make_printable(text);
		fputs(text, file);
		if (end)
			fputc(end, file);
		text += len + !!end;
	}
}

/* A paragraph, folded, with @lead before its first line. */
static int __printf(3, 4) say(FILE *file, const char *lead, const char *fmt, ...)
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
	char *path = advice->file ? data_text__printable(advice->file) : NULL;

	if (advice->file && !path)
		return -ENOMEM;

	fputs(advice->dt->adt.self.type_name, file);
	if (path)
		fprintf(file, ", %s:%u", path, advice->line);
	fprintf(file, "\n  %" PRIu64 " samples, %.1f%% of all\n", advice->evidence.count.samples,
		advice->dt->share);
	free(path);
	return 0;
}

static int print_summary(FILE *file, const struct advice *advice)
{
	const char *basis = "from the latency of its samples";
	u32 moved = 0, aligned = !!advice->alignment;
	char what[64];

	for (u32 i = 0; i < advice->shape.nr_units; i++) {
		moved += advice->units[i].is_moved ? advice->shape.units[i].nr_members : 0;
		aligned += !!advice->units[i].alignment;
	}
	if (moved)
		scnprintf(what, sizeof(what), "Move %u member%s%s", moved, moved == 1 ? "" : "s",
			  aligned ? ", and align" : "");
	else
		scnprintf(what, sizeof(what), "Keep the order, and align");

	if (advice->evidence.guessed_writer >= 0)
		basis = "if the threads share an object. "
			"That is a guess: the recording has no data addresses";
	else if (!survey__has_costs(advice->survey))
		basis = "if it misses the cache. "
			"That is a guess: the recording has no misses or latencies";
	else if (advice->survey->basis == SURVEY_MISSES)
		basis = "from the misses of its samples";

	return say(file, "  ", "%s. Estimate: %.0f%% less time in its accesses, %s.", what,
		   100 * advice->gain, basis);
}

static int print_moves(FILE *file, const struct advice *advice)
{
	const struct order *order = &advice->after;
	int err = 0;

	fputc('\n', file);
	for (u32 i = 0; i < advice->shape.nr_units && !err; i++) {
		const struct advice_unit *unit = &advice->units[order->units[i]];
		const char *name = advice__unit_name(advice, order->units[i]);
		const char *aligned = unit->alignment ? ", aligned" : "";

		if (unit->is_moved && i)
			err = say(file, "  - ", "`%s` goes after `%s`%s: %s", name,
				  advice__unit_name(advice, order->units[i - 1]), aligned,
				  unit->reason);
		else if (unit->reason)
			err = say(file, "  - ", "`%s` %s%s: %s", name,
				  unit->is_moved ? "goes first" : "stays", aligned, unit->reason);
	}
	return err;
}

static void print_row(FILE *file, const char *label, const char *name, int digits, double before,
		      double after)
{
	char fitted[DATA_TEXT_FIT_SIZE(NAME_WIDTH)];
	int width = strlen(label) + data_text__fit(fitted, name, NAME_WIDTH - strlen(label));

	fprintf(file, "  %s%s%*s %8.*f %8.*f\n", label, fitted, NAME_WIDTH - width, "", digits,
		before, digits, after);
}

static void print_figures(FILE *file, const struct advice *advice)
{
	const struct model_cost *before = &advice->cost_before, *after = &advice->cost_after;
	const struct model *model = &advice->evidence.model;
	u32 nr_holes, nr_shown = 0;

	fprintf(file, "\n  %*s %8s %8s\n", NAME_WIDTH, "", "before", "after");
	print_row(file, "size", "", 0, advice->before.size, advice->after.size);
	print_row(file, "bytes in holes", "", 0, order__holes(&advice->before, &nr_holes),
		  order__holes(&advice->after, &nr_holes));
	print_row(file, "contended lines", "", 0, before->nr_contended, after->nr_contended);

	for (u32 i = 0; i < model->nr_visits && nr_shown < MAX_FUNCTIONS; i++) {
		if (model__is_first_of_function(model, i)) {
			print_row(file, "lines touched by ", model->visits[i].name, 1,
				  before->lines[i], after->lines[i]);
			nr_shown++;
		}
	}
}

static int print_change(FILE *file, const struct advice *advice)
{
	char *declaration;
	int err = print_summary(file, advice);

	if (!err && advice->shape.nr_members > SHORT)
		err = print_moves(file, advice);
	err = err ?: advice__declaration(advice, &declaration);
	if (err)
		return err;

	fputc('\n', file);
	print_text(file, declaration);
	free(declaration);
	print_figures(file, advice);
	return 0;
}

static int print_command(FILE *file, const struct advice *advice)
{
	char *command;
	int err = advice__command(advice, &command);

	if (err || !command)
		return err;

	data_text__make_printable(command);
	fprintf(file, "\n  To apply the order%s, with your compiler flags at the end:\n    %s\n",
		advice->after.alignment > advice->before.alignment ||
		memchr(advice->after.starts_line, true, advice->shape.nr_units) ?
		" (not the alignment)" : "", command);
	free(command);
	return 0;
}

static int print_advice(FILE *file, const struct advice *advice)
{
	bool is_change = advice->verdict == ADVICE_CHANGE;
	int err = print_heading(file, advice);

	if (!err && is_change)
		err = print_change(file, advice);
	else if (!err)
		err = say(file, "  ", "%s: %s.",
			  advice->verdict == ADVICE_TOO_FEW ? "No advice" : "Leave it as it is",
			  advice->why);

	if (is_change && advice->notes.nr)
		fputc('\n', file);
	vector__for_each(&advice->notes, note)
		err = err ?: say(file, "  * ", "%s", note->text);

	if (!err && is_change)
		err = print_command(file, advice);
	fputc('\n', file);
	return err;
}

struct data_type *data_advice__live_type(const struct view_context *context,
					 const struct selected_type *type)
{
	u64 signature = dtype__signature(type->type);
	struct data_type *dt;

	if (!context->profile || !context->profile->habits ||
	    !hashmap__find(&context->profile->types_by_signature, &signature, &dt) ||
	    !advice__is_for(dt))
		return NULL;

	dt->share = type->share;
	return dt;
}

int data_advice__write(FILE *file, const struct view_context *context,
		       const struct selected_type *type)
{
	struct data_type *dt = data_advice__live_type(context, type);
	struct survey *survey;
	struct advice *advice;
	int err = -ENOMEM;

	if (!dt)
		return 0;

	survey = survey__new(dt->profile);
	advice = survey ? advice__new(survey, dt, /*is_named=*/true) : NULL;
	if (advice) {
		fputs("Advice for ", file);
		err = print_advice(file, advice);
		advice__delete(advice);
	}
	survey__delete(survey);
	return err;
}

static int print_all(FILE *file, const struct view_context *context)
{
	struct survey *survey = context->profile ? survey__new(context->profile) : NULL;
	const struct data_selection *selection = &context->selection;
	u32 nr_shown = 0, nr_left_out = 0;
	int err = survey ? 0 : -ENOMEM;

	vector__for_each(&context->types, type) {
		struct data_type *dt = data_advice__live_type(context, type);
		struct advice *advice;

		if (err || !dt)
			continue;

		advice = advice__new(survey, dt, selection->name);
		if (!advice) {
			err = -ENOMEM;
			break;
		}
		if (advice->verdict == ADVICE_TOO_FEW && nr_shown && !selection->name) {
			nr_left_out++;
		} else {
			err = print_advice(file, advice);
			nr_shown++;
		}
		advice__delete(advice);
	}

	if (nr_left_out)
		printf("%u other struct%s too few samples.\n", nr_left_out,
		       nr_left_out == 1 ? " has" : "s have");
	if (!err && !nr_shown && selection->name)
		ui__warning("No struct named '%s' has samples.\n", selection->name);
	else if (!err && !nr_shown)
		ui__warning("No struct has samples; --type-stat says why.\n");

	survey__delete(survey);
	return err;
}

const struct data_view advice_view = {
	.option	= "type-advice",
	.help	= "Say which fields of each hot struct to move, and why",
	.needs	= EVIDENCE_ALL,
	.show	= print_all,
};
