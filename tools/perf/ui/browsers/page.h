/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_UI_BROWSERS_PAGE_H
#define __PERF_UI_BROWSERS_PAGE_H

#include <stdio.h>
#include <linux/types.h>
#include "util/binary/vector.h"

/**
 * struct ui_page_link - a line on which Enter leads somewhere
 * @position: of its start in the text
 * @percent: gives its colour
 * @target: for the page's owner, as are @start, @end and @name
 */
struct ui_page_link {
	long		position;
	double		percent;
	const void	*target;
	u64		start, end;
	char		*name;
};

/* A text to scroll and search through.  Print it to @file, between open and run. */
struct ui_page {
	FILE		*file;
	char		*text;
	size_t		size;
	DECLARE_VECTOR(links, struct ui_page_link);
	void		(*follow)(struct ui_page *page, const struct ui_page_link *link);
};

int ui_page__open(struct ui_page *page);
/* Make the line that is printed next a link.  Its name is freed with the page. */
void ui_page__link(struct ui_page *page, struct ui_page_link link);
/* Show it until the user leaves, and free it.  The cursor starts on link @first. */
void ui_page__run(struct ui_page *page, const char *title, const char *enter_help, size_t first);

#endif /* __PERF_UI_BROWSERS_PAGE_H */
