// SPDX-License-Identifier: GPL-2.0
/* One screen that says what to do: --type-summary. */
#include <inttypes.h>
#include <stdio.h>

#include "util/util.h"
#include "../../fields/text.h"
#include "../findings.h"
#include "advice.h"

#define MAX_LINES	40
/* Of changes, and of fights. */
#define MAX_SHOWN	3

static const char * const headings[FINDING_NR_KINDS] = {
	[FINDING_CHANGE]	= "Worth changing, best first:",
	[FINDING_FIGHT]		= "Fights over cache lines that no advised layout ends:",
	[FINDING_TIME]		= "Where the time goes:",
	[FINDING_LIMIT]		= "What this recording could not show:",
};

static void print_input(FILE *file, const char *path)
{
	fputs("-i '", file);
	for (const char *c = path; *c; c++) {
		if (*c == '\'')
			fputs("'\\''", file);
		else
			fputc(data_text__is_control((u8)*c & 0x7f) && *c > 0 ? '?' : *c, file);
	}
	fputs("' ", file);
}

static void print_command(FILE *file, const struct view_context *context, const char *options)
{
	fputs("     perf annotate ", file);
	if (context->nr_paths > MAX_SHOWN) {
		fputs("-i FILE... ", file);
	} else if (context->nr_paths > 1) {
		for (size_t i = 0; i < context->nr_paths; i++)
			print_input(file, context->paths[i]);
	} else if (input_name && strcmp(input_name, "perf.data") && strcmp(input_name, "-")) {
		print_input(file, input_name);
	}
	fprintf(file, "%s\n", options);
}

/* At most @most of those that have a title. */
static int print_section(FILE *file, const struct findings *findings, enum finding_kind kind,
			 int most)
{
	int nr = 0, err = 0;
	char number[16];

	vector__for_each(findings, finding) {
		if (finding->kind != kind || err)
			continue;
		if (!nr++)
			fprintf(file, "\n%s\n", headings[kind]);

		scnprintf(number, sizeof(number), "  %d. ", nr);
		if (!finding->title) {
			err = data_advice__say(file, "  - ", "%s", finding->text);
		} else if (nr <= most) {
			err = data_advice__say(file, number, "%s", finding->title) ?:
			      data_advice__say(file, "     ", "%s", finding->text);
			print_command(file, findings->context, finding->options);
		}
	}
	if (nr > most && kind <= FINDING_FIGHT)
		fprintf(file, "  %d more: --type-%s lists all.\n", nr - most,
			kind == FINDING_CHANGE ? "advice" : "sharing");
	return err;
}

/* Why there is no change: the answer for the costliest struct. */
static int print_no_change(FILE *file, const struct advice_report *report)
{
	const struct advice *first = report->nr ? report->at[0] : NULL;
	char name[DATA_TEXT_FIT_SIZE(40)];

	fputc('\n', file);
	if (!first)
		return data_advice__say(file, "", "No layout can be advised: no struct has samples.");

	data_text__fit(name, first->type->name, 40);
	return data_advice__say(file, "", "%s. The costliest struct is %s, with %.1f%% of the run: %s.",
				first->verdict == ADVICE_LEAVE ? "No layout is worth changing" :
								 "No layout can be advised",
				name, 100 * first->share, first->why);
}

/* @room is the number of changes and fights to show. */
static int print_screen(FILE *file, const struct advice_report *report,
			const struct findings *findings, int room)
{
	int nr_changes = 0, err;

	vector__for_each(findings, finding)
		nr_changes += finding->kind == FINDING_CHANGE;
	nr_changes = min(nr_changes, room < MAX_SHOWN ? room : MAX_SHOWN);

	err = data_advice__say(file, "", "%" PRIu64 " samples of %s.",
			       report->sampler->count.samples,
			       report->sampler->name) ?:
	      (nr_changes ? print_section(file, findings, FINDING_CHANGE, nr_changes) :
			    print_no_change(file, report)) ?:
	      print_section(file, findings, FINDING_FIGHT, min(room - nr_changes, MAX_SHOWN));
	if (!err && !nr_changes)
		err = print_section(file, findings, FINDING_TIME, 0);
	return err ?: print_section(file, findings, FINDING_LIMIT, 0);
}

/* Leave out the least findings until the rest fit. */
static int print_fitted(FILE *file, const struct advice_report *report,
			const struct findings *findings)
{
	for (int room = 2 * MAX_SHOWN; ; room--) {
		size_t size, nr_lines = 0;
		char *text = NULL;
		FILE *draft = open_memstream(&text, &size);
		int err = draft ? print_screen(draft, report, findings, room) : -ENOMEM;

		if (draft && fclose(draft))
			err = -ENOMEM;
		for (size_t i = 0; !err && i < size; i++)
			nr_lines += text[i] == '\n';
		if (!err && (nr_lines <= MAX_LINES || room == 1))
			fputs(text, file);
		free(text);
		if (err || nr_lines <= MAX_LINES || room == 1)
			return err;
	}
}

static int print_summary(FILE *file, const struct view_context *context)
{
	struct findings findings = {};
	struct advice_report report;
	int err = view_context__advise(context, &context->selection, &report) ?:
		  findings__init(&findings, context, &report);

	if (!err && report.sampler)
		err = print_fitted(file, &report, &findings);
	findings__exit(&findings);
	advice_report__exit(&report);
	return err;
}

const struct data_view summary_view = {
	.option			= "type-summary",
	.help			= "Say on one screen which structs are worth changing, and why",
	.needs			= EVIDENCE_ALL,
	.tells_of_limits	= true,
	.show			= print_summary,
};
