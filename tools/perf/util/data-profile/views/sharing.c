// SPDX-License-Identifier: GPL-2.0
/* The verdicts on contended lines, for --type-sharing. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "util/color.h"
#include "util/data-profile.h"
#include "../field.h"
#include "../origin.h"
#include "../select.h"
#include "../sharing/sharing.h"
#include "../text.h"
#include "view.h"

/* What a line of 100 columns has left after a label. */
#define NAME_WIDTH	86

static const char *plural(u64 n)
{
	return n == 1 ? "" : "s";
}

static void print_name(const char *name)
{
	char buf[DATA_TEXT_FIT_SIZE(NAME_WIDTH)];

	data_text__fit(buf, name, NAME_WIDTH);
	fputs(buf, stdout);
}

static int print_origin(const struct data_site *site)
{
	struct data_origin origin;

	printf("%13s", "");
	if (site->map && data_origin__source_line(&origin, site)) {
		char *line = data_origin__describe_line(&origin);

		if (!line)
			return -ENOMEM;
		printf("at %s, ", line);
		free(line);
	}

	printf("in ");
	print_name(site->map && data_origin__function(&origin, site) ? origin.name : "[unknown]");
	printf("\n");
	return 0;
}

static int print_side(const char *label, const struct sharing_side *side)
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
	return print_origin(side->site);
}

static void print_remedy(const struct sharing_verdict *verdict, u32 line_size)
{
	if (verdict->by_alignment) {
		printf("  %-11sThe object starts %u bytes into a line; at the start of one, these would not meet.\n",
		       "cause", verdict->written.line_offset);
	}

	printf("  %-11s", "remedy");
	if (verdict->kind == SHARING_TRUE)
		printf("No layout helps: write it less often, or give each thread a copy and add them up.\n");
	else if (verdict->by_alignment)
		printf("Align the object to %u bytes, in its type and where it is allocated.\n",
		       line_size);
	else if (verdict->kind == SHARING_FALSE &&
		 verdict->written.offset == verdict->disturbed.offset)
		printf("These are elements of one array: pad each to %u bytes.\n", line_size);
	else if (verdict->kind == SHARING_FALSE)
		printf("Move the written field to a line that the other is not in.\n");
	else
		printf("Align and pad the written object to %u bytes, so that it has its lines to itself.\n",
		       line_size);
}

static int print_verdict(const struct sharing_verdict *verdict, const struct sharing_report *report,
			 u32 line_size)
{
	int err;

	color_fprintf(stdout, PERF_COLOR_BOLD, "%s sharing", sharing_kind__name(verdict->kind));
	printf("%s: ", verdict->is_predicted ? ", predicted" : "");
	color_fprintf(stdout, get_percent_color(verdict->share), "%.1f%%", verdict->share);
	if (report->latency)
		printf(" of all latency, %" PRIu64 " cycles lost in %" PRIu64 " samples\n",
		       verdict->cycles, verdict->samples);
	else
		printf(" of all samples, %" PRIu64 " waited\n", verdict->samples);

	err = print_side("written", &verdict->written) ?:
	      print_side("disturbed", &verdict->disturbed);

	printf("  %-11s%" PRIu64 " object%s, %u CPUs, %u thread%s", "seen in", verdict->nr_objects,
	       plural(verdict->nr_objects), verdict->nr_cpus, verdict->nr_threads,
	       plural(verdict->nr_threads));
	if (verdict->stride)
		printf("; the objects start %" PRIu64 " bytes apart", verdict->stride);
	printf("\n");

	print_remedy(verdict, line_size);
	printf("\n");
	return err;
}

int data_view__print_sharing(struct data_profile *profile, const struct data_selection *selection)
{
	const struct sharing_report *report = sharing__report(profile);
	u32 line_size = data_profile__line_size(profile);
	size_t nr = 0;
	int err = 0;

	if (!report)
		return -ENOMEM;
	if (report->lacks) {
		printf("The samples have no %s, so they cannot show who fights over a line.\n%s\n",
		       report->lacks, SHARING_HOW_TO_RECORD);
		return 0;
	}

	if (line_size != data_profile__real_line_size(profile))
		printf("With lines of %u bytes, where the recorded machine has %u:\n\n", line_size,
		       data_profile__real_line_size(profile));

	for (size_t i = 0; i < report->nr_verdicts && !err; i++) {
		if (data_selection__has_verdict(selection, &report->verdicts[i])) {
			err = print_verdict(&report->verdicts[i], report, line_size);
			nr++;
		}
	}

	if (!nr)
		printf("No %sfields were seen to fight over a cache line.\n",
		       report->nr_verdicts ? "such " : "");
	if (report->unexplained >= SHARING_MIN_SHARE)
		printf("%.1f%% is lost on lines where one side has no type; 'perf c2c report' shows its code.\n",
		       report->unexplained);
	return err;
}
