// SPDX-License-Identifier: GPL-2.0
/* A browser for text in which some lines are links. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ttydefaults.h>
#include <linux/kernel.h>

#include "ui/browser.h"
#include "ui/helpline.h"
#include "ui/keysyms.h"
#include "page.h"

/* What ui_browser__input_window() may write. */
#define INPUT_SIZE	128
#define SCROLL_STEP	10

struct page_browser {
	struct ui_browser	b;
	struct ui_page		*page;
	DECLARE_VECTOR(lines, char *);
	char			search[INPUT_SIZE];
};

int ui_page__open(struct ui_page *page)
{
	page->file = open_memstream(&page->text, &page->size);
	return page->file ? 0 : -ENOMEM;
}

void ui_page__link(struct ui_page *page, struct ui_page_link link)
{
	link.position = ftell(page->file);
	if (vector__reserve(&page->links, page->links.nr + 1))
		free(link.name);
	else
		page->links.at[page->links.nr++] = link;
}

static struct ui_page_link *link_of(struct ui_page *page, const char *line)
{
	size_t rank = vector__rank(&page->links, position, line - page->text);

	return rank && page->links.at[rank - 1].position == line - page->text ?
	       &page->links.at[rank - 1] : NULL;
}

/* With color.ui set to always, the text has the colours of a terminal. */
static void drop_colors(char *line)
{
	for (char *start; (start = strstr(line, "\033["));) {
		char *end = start + strcspn(start, "m");

		end += !!*end;
		memmove(start, end, strlen(end) + 1);
	}
}

static int split_lines(struct page_browser *pb)
{
	char *rest = pb->page->text, *line;

	while ((line = strsep(&rest, "\n")) && (rest || *line)) {
		if (vector__reserve(&pb->lines, pb->lines.nr + 1))
			return -ENOMEM;
		drop_colors(line);
		pb->lines.at[pb->lines.nr++] = line;
	}
	pb->b.entries = pb->lines.at;
	pb->b.nr_entries = pb->lines.nr;
	return pb->lines.nr ? 0 : -ENOENT;
}

static void write_line(struct ui_browser *b, void *entry, int row)
{
	struct page_browser *pb = container_of(b, struct page_browser, b);
	const char *line = *(char **)entry;
	struct ui_page_link *link = link_of(pb->page, line);

	ui_browser__set_percent_color(b, link ? link->percent : 0,
				      ui_browser__is_current_entry(b, row));
	ui_browser__write_nstring(b, line + strnlen(line, SCROLL_STEP * b->horiz_scroll), b->width);
}

static void go_to(struct page_browser *pb, size_t index)
{
	struct ui_browser *b = &pb->b;

	b->index = index;
	if (index < b->top_idx || index >= b->top_idx + b->rows)
		b->top_idx = index - min_t(size_t, index, b->rows / 2);
	b->top = &pb->lines.at[b->top_idx];
}

static bool search_on(struct page_browser *pb)
{
	for (size_t i = 1; pb->search[0] && i <= pb->lines.nr; i++) {
		size_t index = (pb->b.index + i) % pb->lines.nr;

		if (strstr(pb->lines.at[index], pb->search)) {
			go_to(pb, index);
			return true;
		}
	}
	return false;
}

static void browse(struct page_browser *pb, const char *title, const char *enter_help, size_t first)
{
	struct ui_page *page = pb->page;
	struct ui_page_link *link;

	if (ui_browser__show(&pb->b, title, "ENTER: %s   /: search   n: next   ESC: back",
			     enter_help) < 0)
		return;

	for (size_t i = 0; first < page->links.nr && i < pb->lines.nr; i++) {
		if (link_of(page, pb->lines.at[i]) == &page->links.at[first])
			go_to(pb, i);
	}

	for (int key = 0; key != K_ESC && key != K_LEFT && key != 'q' && key != CTRL('c');) {
		key = ui_browser__run(&pb->b, 0);
		link = link_of(page, pb->lines.at[pb->b.index]);

		if (key == K_ENTER && link) {
			page->follow(page, link);
			ui_browser__handle_resize(&pb->b);
		} else if (key == '/' &&
			   ui_browser__input_window("Search", "Text: ", pb->search,
						    "ENTER: OK, ESC: Cancel", 0) == K_ENTER) {
			key = 'n';
		}
		ui_helpline__puts(key == 'n' && !search_on(pb) ? "Not found" : pb->b.helpline);
	}
	ui_browser__hide(&pb->b);
}

void ui_page__run(struct ui_page *page, const char *title, const char *enter_help, size_t first)
{
	struct page_browser pb = {
		.b = {
			.refresh	= ui_browser__argv_refresh,
			.seek		= ui_browser__argv_seek,
			.write		= write_line,
			.columns	= 100,
		},
		.page = page,
	};

	if (!fclose(page->file) && !split_lines(&pb))
		browse(&pb, title, enter_help, first);

	vector__for_each(&page->links, link)
		free(link->name);
	free(page->links.at);
	free(page->text);
	free(pb.lines.at);
}
