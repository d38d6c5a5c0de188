// SPDX-License-Identifier: GPL-2.0
/* The verdicts on contended lines, for --type-sharing. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "util/color.h"
#include "../../evidence/places.h"
#include "../../fields/text.h"
#include "../view.h"

/* What a line of 100 columns has left after a label. */
#define NAME_WIDTH	86

static void print_name(const char *name)
{
	char buf[DATA_TEXT_FIT_SIZE(NAME_WIDTH)];

	data_text__fit(buf, name, NAME_WIDTH);
	fputs(buf, stdout);
}

static void print_origin(const struct evidence_site *site)
{
	char *line = evidence_site__describe_line(site);

	printf("%13s", "");
	if (line)
		printf("at %s, ", line);
	free(line);
	printf("in ");
	print_name(site->function ?: "[unknown]");
	printf("\n");
}

static void print_side(const char *label, const struct sharing_side *side)
{
	char path[FIELD_NAME_MAX];

	printf("  %-11s", label);
	if (sharing_side__path(side, path, sizeof(path))) {
		print_name(data_text__type_name(side->type));
		printf(" +%#" PRIx64 " (", side->offset);
		print_name(path);
		printf(side->variable ? ") of " : ")");
		print_name(side->variable ?: "");
	} else {
		print_name(data_text__type_name(side->type));
		printf(side->variable ? " " : "");
		print_name(side->variable ?: "");
	}
	printf(", on %u CPU%s", side->nr_cpus, plural(side->nr_cpus));
	if (side->site->access.guess)
		printf(" (a guess: %s)", data_guess__name(side->site->access.guess));
	printf("\n");
	print_origin(side->site);
}

static void print_remedy(const struct sharing_verdict *verdict)
{
	if (verdict->by_alignment) {
		printf("  %-11sThe object starts %u bytes into a line; at the start of one, these would not meet.\n",
		       "cause", verdict->written.line_offset);
	}

	printf("  %-11s%s\n", "remedy", verdict->kind == SHARING_TRUE ?
	       "No layout helps: write it less often, or give each thread a copy and add them up." :
	       "Part the two by a line. --type-advice says how, and whether that pays.");
}

/* The other fields on one side of the finding that @lead starts, up to a line of them. */
static void print_others(const struct sharing_verdict *lead, const struct sharing_verdict *end,
			 size_t side_offset)
{
	char path[FIELD_NAME_MAX];
	int width = 0, nr_left = 0;

	for (const struct sharing_verdict *verdict = lead + 1; verdict < end; verdict++) {
		const struct sharing_side *side = (const void *)verdict + side_offset;
		const struct sharing_verdict *earlier = lead;

		for (; earlier < verdict; earlier++) {
			const struct sharing_side *other = (const void *)earlier + side_offset;

			if (earlier->lead == lead && other->type == side->type &&
			    other->offset == side->offset)
				break;
		}
		if (verdict->lead != lead || earlier < verdict ||
		    !sharing_side__path(side, path, sizeof(path)))
			continue;

		if (width && width + data_text__width(path) > NAME_WIDTH - 20) {
			nr_left++;
			continue;
		}
		printf("%*s", width ? 0 : 18, width ? ", " : "also ");
		print_name(path);
		width += data_text__width(path) + strlen(", ");
	}
	if (nr_left)
		printf(" and %d more", nr_left);
	fputs(width ? "\n" : "", stdout);
}

static void print_finding(const struct sharing_verdict *lead, const struct sharing_verdict *end)
{
	const struct evidence_fight *fight = lead->fight;
	u64 cycles = 0, samples = 0;

	for (const struct sharing_verdict *verdict = lead; verdict < end; verdict++) {
		cycles += verdict->lead == lead ? verdict->cycles : 0;
		samples += verdict->lead == lead ? verdict->samples : 0;
	}

	fputs(fight->is_guess ? "a guess at " : "", stdout);
	color_fprintf(stdout, PERF_COLOR_BOLD, "%s sharing", evidence__sharing_name(lead->kind));
	printf("%s: %s", fight->is_predicted ? ", predicted" : "", fight->is_guess ? "up to " : "");
	color_fprintf(stdout, get_percent_color(lead->finding_share), "%.1f%%",
		      lead->finding_share);
	printf(" of all %s, ", sharing__unit(fight->sampler));
	if (cycles)
		printf("%" PRIu64 " cycles lost in %" PRIu64 " samples\n", cycles, samples);
	else
		printf("%" PRIu64 " samples waited\n", samples);

	print_side("written", &lead->written);
	print_others(lead, end, offsetof(struct sharing_verdict, written));
	print_side("disturbed", &lead->disturbed);
	print_others(lead, end, offsetof(struct sharing_verdict, disturbed));
	if (fight->is_guess) {
		printf("\n");
		return;
	}

	printf("  %-11s%" PRIu64 " object%s, %u CPUs, %u thread%s", "seen in", fight->nr_objects,
	       plural(fight->nr_objects), fight->nr_cpus, fight->nr_threads,
	       plural(fight->nr_threads));
	if (fight->stride)
		printf("; the objects start %" PRIu64 " bytes apart", fight->stride);
	printf("\n");

	print_remedy(lead);
	printf("\n");
}

/* Whether any verdict of the finding that @lead starts was asked for. */
static bool is_wanted(const struct sharing_verdict *lead, const struct sharing_verdict *end,
		      const struct view_context *context)
{
	for (const struct sharing_verdict *verdict = lead; verdict < end; verdict++) {
		if (verdict->lead == lead && view_context__has_verdict(context, verdict))
			return true;
	}
	return false;
}

static int compare_findings(const void *a, const void *b)
{
	const struct sharing_verdict * const *x = a, * const *y = b;

	return (*x)->fight->is_guess - (*y)->fight->is_guess ?:
	       compare_numbers((*y)->finding_share, (*x)->finding_share) ?: *x - *y;
}

static int print_sharing(FILE *file __maybe_unused, const struct view_context *context)
{
	const struct evidence_machine *machine = evidence__machine(context->evidence);
	const struct sharing_report *report = &context->sharing;
	const struct sharing_verdict *end = report->guesses + report->nr_guesses;
	DECLARE_VECTOR(leads, const struct sharing_verdict *) = {};

	if (vector__reserve(&leads, report->nr_verdicts + report->nr_guesses + 1))
		return -ENOMEM;

	if (machine->line_size != machine->real_line_size)
		printf("With lines of %u bytes, where the recorded machine has %u:\n\n",
		       machine->line_size, machine->real_line_size);

	for (const struct sharing_verdict *lead = report->verdicts; lead < end; lead++) {
		if (lead->lead == lead && is_wanted(lead, end, context))
			leads.at[leads.nr++] = lead;
	}
	vector__sort(&leads, compare_findings);
	vector__for_each(&leads, lead)
		print_finding(*lead, end);
	free(leads.at);

	if (report->lacks)
		printf("The samples have no %s, so they cannot show who fights over a line.\n%s\n",
		       report->lacks, SHARING_HOW_TO_RECORD);
	else if (!leads.nr && report->doubt)
		printf("A fight over a cache line may not have shown: %s.\n", report->doubt);
	else if (!leads.nr)
		printf("No %sfields were seen to fight over a cache line.\n",
		       report->nr_verdicts ? "such " : "");
	if (report->unexplained >= SHARING_MIN_SHARE)
		printf("%.1f%% is lost on lines where one side has no type; --type-stat says why.\n",
		       report->unexplained);
	return 0;
}

const struct data_view sharing_view = {
	.option	= "type-sharing",
	.help	= "Name the fields that fight over a cache line",
	.needs	= EVIDENCE_SHARING | EVIDENCE_SOURCE,
	.show	= print_sharing,
};
