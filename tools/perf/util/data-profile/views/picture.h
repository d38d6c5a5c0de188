/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_PICTURE_H
#define __PERF_DATA_PROFILE_PICTURE_H

#include <stdio.h>

#define DATA_PICTURE_WIDTH	100

struct data_layout;
struct data_layout_block;
struct data_layout_row;
struct data_type;
struct evsel;

/* @visit is called before the line of each row that was touched is printed. */
struct data_picture_rows {
	void	(*visit)(struct data_picture_rows *rows, const struct data_layout_row *row);
};

/* Draw a struct or union as @evsel saw it.  @rows may be NULL. */
int data_picture__draw(FILE *file, struct data_type *dt, struct evsel *evsel,
		       struct data_picture_rows *rows);

/* The lines that end the picture of @block, and those under the whole picture. */
void data_picture__print_sharing(FILE *file, const struct data_layout *layout,
				 const struct data_layout_block *block);
void data_picture__explain_sharing(FILE *file, const struct data_layout *layout);

#endif /* __PERF_DATA_PROFILE_PICTURE_H */
