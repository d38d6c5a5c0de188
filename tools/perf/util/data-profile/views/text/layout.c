// SPDX-License-Identifier: GPL-2.0
/* Draw the layout of each hot struct, for --type-layout. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <linux/string.h>

#include "util/color.h"
#include "util/debug.h"
#include "../../fields/text.h"
#include "layout.h"

#define PICTURE_WIDTH	DATA_PICTURE_WIDTH
#define BAR_WIDTH	10
#define CELL_SIZE	48
/* Of a name or a type; and the least of one that is worth showing. */
#define USUAL_WIDTH	17
#define MIN_TEXT_WIDTH	10
#define GUESS_MARK	" ?"

enum column {
	/* The first are enum data_access_kind. */
	COLUMN_MISSES = DATA_ACCESS_NR_KINDS,
	COLUMN_LATENCY,
	NR_COLUMNS,
};

static const char * const headings[NR_COLUMNS] = {
	[DATA_ACCESS_LOAD]	= "loads",
	[DATA_ACCESS_STORE]	= "stores",
	[DATA_ACCESS_ATOMIC]	= "atomics",
	[DATA_ACCESS_PREFETCH]	= "prefetch",
	[COLUMN_MISSES]		= "misses",
	[COLUMN_LATENCY]	= "latency",
};

/* @text_width holds a name and its type.  A column of width 0 is left out. */
struct picture {
	FILE			*file;
	const struct view_context *context;
	struct data_picture_rows *rows;
	const struct data_layout *layout;
	int			offset_width;
	int			size_width;
	int			name_width;
	int			type_width;
	int			text_width;
	int			widths[NR_COLUMNS];
	int			width;
	double			hottest;
	bool			has_covered;
	bool			has_guesses;
	bool			has_guessed_fight;
};

/* Returns the columns that it took. */
static int print_name(const struct picture *p, const char *name, int width)
{
	char buf[DATA_TEXT_FIT_SIZE(PICTURE_WIDTH)];

	width = data_text__fit(buf, name, max(width, 2));
	fputs(buf, p->file);
	return width;
}

static double own_share(const struct picture *p, const struct data_layout_row *row)
{
	return data_count__heat(&row->own, &p->layout->count);
}

/* The share that the accesses which only cover @row would have. */
static double covered_share(const struct picture *p, const struct data_layout_row *row)
{
	return 100.0 * (data_row__touches(row) - row->own.samples) / p->layout->count.samples;
}

static int format_cell(char *cell, const struct data_layout_row *row, int column)
{
	const struct data_count *own = &row->own;

	if (column == COLUMN_MISSES && own->with_level)
		return scnprintf(cell, CELL_SIZE, "%" PRIu64, own->misses);
	if (column == COLUMN_LATENCY && own->with_latency)
		return scnprintf(cell, CELL_SIZE, "%.0f", (double)own->latency / own->with_latency);
	if (column >= DATA_ACCESS_NR_KINDS || !(row->by_kind[column] + row->covered[column]))
		return scnprintf(cell, CELL_SIZE, ".");
	if (!row->covered[column])
		return scnprintf(cell, CELL_SIZE, "%" PRIu64, row->by_kind[column]);
	if (!row->by_kind[column])
		return scnprintf(cell, CELL_SIZE, "(%" PRIu64 ")", row->covered[column]);
	return scnprintf(cell, CELL_SIZE, "%" PRIu64 "(%" PRIu64 ")", row->by_kind[column],
			 row->covered[column]);
}

static void widen(int *width, int needed)
{
	*width = max(*width, needed);
}

static const char *type_text(const struct data_layout_row *row)
{
	if (row->continued)
		return "(continued)";
	return row->type ? data_text__type_name(row->type) : "";
}

static void measure_row(struct picture *p, const struct data_layout_row *row)
{
	char cell[CELL_SIZE];

	widen(&p->offset_width, snprintf(NULL, 0, "%#" PRIx64, row->offset));
	if (!data_row__touches(row))
		return;

	widen(&p->name_width, data_text__width(row->name));
	widen(&p->type_width, data_text__width(type_text(row)));
	p->hottest = max(p->hottest, own_share(p, row) + covered_share(p, row));
	p->has_guesses |= data_count__is_mostly_guessed(&row->own);
	p->has_covered |= data_row__touches(row) > row->own.samples;

	for (int i = 0; i < NR_COLUMNS; i++) {
		int width = format_cell(cell, row, i);

		if (strcmp(cell, "."))
			widen(&p->widths[i], max_t(int, width, strlen(headings[i])));
	}
}

static void measure(struct picture *p)
{
	const struct data_layout *layout = p->layout;
	int room;

	p->offset_width = strlen("offset");
	p->size_width = strlen("size");
	p->name_width = USUAL_WIDTH;
	p->type_width = USUAL_WIDTH;
	for (int i = 0; i <= DATA_ACCESS_ATOMIC; i++)
		p->widths[i] = strlen(headings[i]);

	vector__for_each(&layout->rows, row)
		measure_row(p, row);
	vector__for_each(&layout->blocks, block) {
		u64 lines = block->last_line - block->first_line + 1;

		widen(&p->size_width, snprintf(NULL, 0, "%" PRIu64, lines * layout->line_size));
	}

	/* "| OFFSET SIZE  NAME TYPE BAR 100.0%" and the counts. */
	room = PICTURE_WIDTH - (2 + p->offset_width + 1 + p->size_width + 2 + 1 + BAR_WIDTH + 7);
	for (int i = 0; i < NR_COLUMNS; i++)
		room -= p->widths[i] ? p->widths[i] + 1 : 0;
	room -= p->has_guesses ? strlen(GUESS_MARK) : 0;

	/* Names come first; a long one may still push aside its own type. */
	room = max(room, MIN_TEXT_WIDTH);
	p->text_width = min(p->name_width + 1 + p->type_width, room);
	if (p->text_width - p->name_width <= USUAL_WIDTH)
		p->name_width = max(p->text_width - 1 - USUAL_WIDTH, USUAL_WIDTH);
	room -= p->text_width;
	p->width = PICTURE_WIDTH - room;
}

/* Returns the columns that it took. */
static int print_text(const struct picture *p, const char *name, const char *type)
{
	int used = print_name(p, name, p->text_width), start = max(used, p->name_width) + 1;

	if (!*type || p->text_width - start < min(data_text__width(type), MIN_TEXT_WIDTH) ||
	    p->text_width - p->name_width <= MIN_TEXT_WIDTH)
		return used;

	if (data_text__width(type) > p->text_width - start)
		type = data_text__bare(type);
	fprintf(p->file, "%*s", start - used, "");
	return start + print_name(p, type, p->text_width - start);
}

static void print_headings(const struct picture *p)
{
	fprintf(p->file, "  %*s %*s  ", p->offset_width, "offset", p->size_width, "size");
	fprintf(p->file, "%*s", p->text_width - print_text(p, "field", "type"), "");
	fprintf(p->file, " %-*s %6s", BAR_WIDTH, "heat", "share");
	for (int i = 0; i < NR_COLUMNS; i++) {
		if (p->widths[i])
			fprintf(p->file, " %*s", p->widths[i], headings[i]);
	}
	fprintf(p->file, "\n");
}

/* Returns the columns that are left. */
static int print_place(const struct picture *p, u64 offset, u64 size)
{
	return PICTURE_WIDTH - fprintf(p->file, "| %#*" PRIx64 " %*" PRIu64 "  ", p->offset_width,
				       offset, p->size_width, size);
}

static void print_heat(const struct picture *p, const struct data_layout_row *row)
{
	double own = own_share(p, row), all = own + covered_share(p, row);
	double scale = p->hottest ? BAR_WIDTH / p->hottest : 0;
	int filled = row->own.samples ? max((int)(own * scale + 0.5), 1) : 0;
	int marked = max((int)(all * scale + 0.5), filled + (all > own));
	char bar[BAR_WIDTH + 1] = "";

	for (int i = 0; i < BAR_WIDTH; i++)
		bar[i] = i < filled ? '#' : i < marked ? '+' : ' ';

	fprintf(p->file, " ");
	color_fprintf(p->file, get_percent_color(all), "%s", bar);
	if (row->own.samples)
		color_fprintf(p->file, get_percent_color(own), " %5.1f%%", own);
	else
		fprintf(p->file, " %6s", "");
}

static void print_hot_row(const struct picture *p, const struct data_layout_row *row)
{
	char cell[CELL_SIZE];

	if (p->rows)
		p->rows->visit(p->rows, row);

	print_place(p, row->offset, row->size);
	fprintf(p->file, "%*s", p->text_width - print_text(p, row->name, type_text(row)), "");
	print_heat(p, row);

	for (int i = 0; i < NR_COLUMNS; i++) {
		format_cell(cell, row, i);
		if (p->widths[i])
			fprintf(p->file, " %*s", p->widths[i], cell);
	}
	fprintf(p->file, "%s\n", data_count__is_mostly_guessed(&row->own) ? GUESS_MARK : "");
}

static void print_cold_row(const struct picture *p, const struct data_layout_row *row)
{
	print_place(p, row->offset, row->size);
	if (row->kind == DATA_LAYOUT_FIELD)
		print_text(p, row->name, type_text(row));
	else
		color_fprintf(p->file, PERF_COLOR_CYAN, "%s", row->name);
	fprintf(p->file, "\n");
}

struct census {
	u64	fields;
	u64	holes;
	u64	hole_bytes;
	u64	padding;
};

static struct census take_census(const struct data_layout_row *rows, size_t nr)
{
	struct census census = {};

	for (const struct data_layout_row *row = rows; row != rows + nr; row++) {
		census.fields += row->kind == DATA_LAYOUT_FIELD;
		census.holes += row->kind == DATA_LAYOUT_HOLE && (!row->continued || row == rows);
		census.hole_bytes += row->kind == DATA_LAYOUT_HOLE ? row->size : 0;
		census.padding += row->kind == DATA_LAYOUT_PADDING ? row->size : 0;
	}
	return census;
}

static int print_holes(const struct picture *p, const struct census *census)
{
	if (!census->holes)
		return 0;
	return fprintf(p->file, ", %" PRIu64 " hole%s (%" PRIu64 " byte%s)", census->holes,
		       plural(census->holes), census->hole_bytes, plural(census->hole_bytes));
}

/* It starts and ends with a field. */
static void print_run(const struct picture *p, const struct data_layout_row *rows, size_t nr,
		      const char *what)
{
	const struct data_layout_row *last = &rows[nr - 1];
	struct census census = take_census(rows, nr);
	int room = print_place(p, rows->offset, last->offset + last->size - rows->offset);

	room -= fprintf(p->file, "... %" PRIu64 " %s", census.fields, what);
	room -= print_holes(p, &census);
	room -= fprintf(p->file, ": ");
	room -= print_name(p, rows->name, (room - 4) / 2);
	room -= fprintf(p->file, census.fields == 2 ? ", " : " to ");
	print_name(p, last->name, room);
	fprintf(p->file, "\n");
}

/* How many rows fold into one.  In a line with samples, a hole is worth its own. */
static size_t cold_run(const struct data_layout_block *block, size_t first)
{
	size_t nr = 0;

	for (size_t i = first; i < block->nr_rows && !data_row__touches(&block->rows[i]); i++) {
		if (block->rows[i].kind == DATA_LAYOUT_FIELD)
			nr = i + 1 - first;
		else if (block->is_hot || !nr)
			break;
	}
	return nr;
}

/* How many bitfields lie in the byte of the row before, whose samples may be theirs. */
static size_t bitfield_run(const struct data_layout_block *block, size_t first)
{
	const struct data_layout_row *rows = block->rows;
	size_t end = first;

	while (first && end < block->nr_rows && rows[end].offset == rows[first - 1].offset &&
	       rows[end].size == 1 && !rows[end].own.samples && data_row__touches(&rows[end]))
		end++;
	return end - first;
}

static void print_rule(const struct picture *p, int used)
{
	while (used++ < p->width)
		fputc('-', p->file);
	fputc('\n', p->file);
}

static void print_block_title(const struct picture *p, const struct data_layout_block *block)
{
	char title[PICTURE_WIDTH];
	int len = scnprintf(title, sizeof(title), "cache line%s %" PRIu64,
			    plural(block->last_line - block->first_line + 1), block->first_line);

	if (block->last_line > block->first_line)
		len += scnprintf(title + len, sizeof(title) - len, "-%" PRIu64, block->last_line);

	if (block->is_hot)
		len += scnprintf(title + len, sizeof(title) - len, ": %.1f%%",
				 data_count__heat(&block->count, &p->layout->count));
	else
		len += scnprintf(title + len, sizeof(title) - len, ": cold");

	fprintf(p->file, "+- ");
	color_fprintf(p->file, block->is_hot ? PERF_COLOR_BOLD : PERF_COLOR_NORMAL, "%s", title);
	fprintf(p->file, " ");
	print_rule(p, len + 4);
}

static void print_block(struct picture *p, const struct data_layout_block *block)
{
	print_block_title(p, block);

	for (size_t i = 0, nr; i < block->nr_rows; i += nr ?: 1) {
		const struct data_layout_row *row = &block->rows[i];
		bool is_hot = data_row__touches(row);

		nr = is_hot ? bitfield_run(block, i) : cold_run(block, i);
		if (nr > 1)
			print_run(p, row, nr, is_hot ? "more in that byte" : "cold fields");
		else if (is_hot)
			print_hot_row(p, row);
		else
			print_cold_row(p, row);
	}

	p->has_guessed_fight |= data_picture__print_sharing(p->file, p->context, p->layout, block);
}

static void print_title(const struct picture *p, const struct selected_type *type,
			const struct evidence_event *event)
{
	const struct data_layout *layout = p->layout;
	struct census census = take_census(layout->rows.at, layout->rows.nr);
	u64 size = dtype__size(type->type), lines = DIV_ROUND_UP(size, layout->line_size);
	char name[DATA_TEXT_FIT_SIZE(PICTURE_WIDTH)];
	int used;

	data_text__fit(name, type->name, PICTURE_WIDTH);
	color_fprintf(p->file, PERF_COLOR_BOLD, "%s", name);
	fprintf(p->file, "\n");

	used = fprintf(p->file, "  %" PRIu64 " sample%s, %.1f%% of ", layout->count.samples,
		       plural(layout->count.samples),
		       data_count__share(&layout->count, &event->count));
	print_name(p, event->name ?: "", PICTURE_WIDTH - used);
	if (data_count__has_latency(&layout->count))
		fprintf(p->file, "\n  %.1f%% of the latency, which the heat and shares below are of",
			data_count__heat(&layout->count, &event->count));

	if (dtype__plain(type->type)->is_declaration) {
		fprintf(p->file,
			"\n  only declared: its size and fields are not in the debug info\n\n");
		return;
	}

	fprintf(p->file, "\n  %" PRIu64 " byte%s in %" PRIu64 " line%s of %u", size, plural(size),
		lines, plural(lines), layout->line_size);
	print_holes(p, &census);
	if (census.padding)
		fprintf(p->file, ", %" PRIu64 " byte%s of padding", census.padding,
			plural(census.padding));
	fprintf(p->file, "\n\n");
}

static void print_layout(struct picture *p)
{
	const struct data_layout *layout = p->layout;

	measure(p);
	print_headings(p);
	vector__for_each(&layout->blocks, block)
		print_block(p, block);
	print_rule(p, fprintf(p->file, "+"));

	if (p->has_covered)
		fprintf(p->file,
			"  + and (N): touched by a wider access that is counted in a field above\n");
	if (p->has_guesses)
		fprintf(p->file,
			"  ?: most of its samples are guesses, which --type-stat explains\n");
	if (p->has_guessed_fight)
		fprintf(p->file,
			"  guessed: with no data addresses, the threads may use different objects.\n     %s\n",
			SHARING_HOW_TO_RECORD);
	fprintf(p->file, "\n");
}

int data_picture__draw(FILE *file, const struct view_context *context,
		       const struct selected_type *type, const struct evidence_event *event,
		       struct data_picture_rows *rows)
{
	struct data_layout layout;
	struct picture p = { .file = file, .context = context, .rows = rows, .layout = &layout };
	int err = data_layout__init(&layout, type, event,
				    evidence__machine(context->evidence)->line_size);

	if (!err) {
		print_title(&p, type, event);
		print_layout(&p);
	}
	data_layout__exit(&layout);
	return err;
}

static int print_layouts(FILE *file, const struct view_context *context)
{
	const char *name = context->selection.name;
	const struct evidence_event *event;
	struct selected_types types;
	bool drew = false;
	int err = 0;

	evidence__for_each(context->evidence, EVIDENCE_EVENTS, event) {
		err = evidence__select(context->evidence, &context->selection, event, &types);
		vector__for_each(&types, type) {
			if (!err && dtype__is_aggregate(data_field__element(type->type))) {
				err = data_picture__draw(file, context, type, event, NULL);
				drew = true;
			}
		}
		selected_types__exit(&types);
		if (err)
			return err;
	}

	if (!drew && name)
		ui__warning("No struct named '%s' has enough samples to be drawn.\n", name);
	else if (!drew)
		ui__warning("No struct has enough samples to be drawn; --type-stat says why.\n");
	return 0;
}

const struct data_view layout_view = {
	.option	= "type-layout",
	.help	= "Draw the fields of each hot struct by cache line",
	.needs	= EVIDENCE_SHARING,
	.show	= print_layouts,
};
