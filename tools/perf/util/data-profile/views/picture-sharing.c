// SPDX-License-Identifier: GPL-2.0
/* What the picture of a struct says of sharing: verdicts, or else candidates. */
#include <string.h>

#include "util/color.h"
#include "../fields/field.h"
#include "../layout.h"
#include "../sharing/sharing.h"
#include "../fields/text.h"
#include "picture.h"

/* --type-sharing has the rest. */
#define MAX_VERDICTS	4
/* Two of these and the words of a verdict fill a line. */
#define NAME_WIDTH	24

/* Returns the columns that it took. */
static int print_name(FILE *file, const char *name, int width)
{
	char buf[DATA_TEXT_FIT_SIZE(DATA_PICTURE_WIDTH)];

	width = data_text__fit(buf, name, width);
	fputs(buf, file);
	return width;
}

static void print_candidate(FILE *file, const struct data_layout_block *block)
{
	static const char title[] = "! candidate for false sharing: ";
	static const char written[] = " is written,", read[] = " is hot and only read";
	int indent = strlen("| ") + strlen(title), room = DATA_PICTURE_WIDTH - indent, used;

	fprintf(file, "| ");
	color_fprintf(file, PERF_COLOR_YELLOW, "%s", title);
	used = print_name(file, block->written->name, room - strlen(written));
	used += fprintf(file, "%s", written);

	room -= strlen(read);
	if (used + 1 + data_text__width(block->read->name) > room)
		fprintf(file, "\n|%*s", indent - 2, "");
	fprintf(file, " ");
	print_name(file, block->read->name, room);
	fprintf(file, "%s\n", read);
}

/* A field of another type goes by its variable, or else by that type. */
static void print_side(FILE *file, const struct data_layout *layout,
		       const struct sharing_side *side)
{
	char path[FIELD_NAME_MAX];

	if (dtype__same(side->type, layout->type) && sharing_side__path(side, path, sizeof(path)))
		print_name(file, path, NAME_WIDTH);
	else
		print_name(file, side->variable ?: data_text__type_name(side->type), NAME_WIDTH);
}

/* It goes with the written field, if this type has that. */
static bool belongs(const struct data_layout *layout, const struct data_layout_block *block,
		    const struct sharing_verdict *verdict)
{
	const struct sharing_side *side = &verdict->written;

	if (!dtype__same(side->type, layout->type))
		side = &verdict->disturbed;

	for (size_t i = 0; i < block->nr_rows; i++) {
		if (block->rows[i].offset <= side->offset &&
		    data_row__holds(layout, &block->rows[i], side))
			return true;
	}
	return false;
}

static void print_verdict(FILE *file, const struct data_layout *layout,
			  const struct sharing_verdict *verdict)
{
	fprintf(file, "| ");
	color_fprintf(file, PERF_COLOR_RED, "! %s sharing, %s%.1f%%: ",
		      sharing_kind__name(verdict->kind), verdict->fight->is_predicted ? "predicted " : "",
		      verdict->share);
	print_side(file, layout, &verdict->written);
	if (verdict->kind == SHARING_TRUE) {
		fprintf(file, " is written, and used on other CPUs\n");
		return;
	}

	fprintf(file, " disturbs ");
	print_side(file, layout, &verdict->disturbed);
	fprintf(file, "\n");
	if (verdict->by_alignment)
		fprintf(file, "|   because the object starts %u bytes into a line, not as drawn\n",
			verdict->written.line_offset);
}

void data_picture__print_sharing(FILE *file, const struct data_layout *layout,
				 const struct data_layout_block *block)
{
	const struct sharing_report *report = layout->sharing;
	size_t nr = 0;

	if (report->lacks && block->written)
		print_candidate(file, block);

	for (size_t i = 0; i < report->nr_verdicts; i++) {
		if (belongs(layout, block, &report->verdicts[i]) && nr++ < MAX_VERDICTS)
			print_verdict(file, layout, &report->verdicts[i]);
	}
	if (nr > MAX_VERDICTS)
		fprintf(file, "| ! and %zu more, which --type-sharing lists\n", nr - MAX_VERDICTS);
}

void data_picture__explain_sharing(FILE *file, const struct data_layout *layout)
{
	for (size_t i = 0; layout->sharing->lacks && i < layout->nr_blocks; i++) {
		if (layout->blocks[i].written) {
			fprintf(file, "  !: a guess, as the samples have no %s.\n     %s\n",
				layout->sharing->lacks, SHARING_HOW_TO_RECORD);
			return;
		}
	}
}
