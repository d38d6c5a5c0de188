/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_VIEWS_LAYOUT_H
#define __PERF_DATA_PROFILE_VIEWS_LAYOUT_H

#include "../../evidence/layout.h"
#include "../view.h"

#define DATA_PICTURE_WIDTH	100

/* @visit is called before the line of each row that was touched is printed. */
struct data_picture_rows {
	void	(*visit)(struct data_picture_rows *rows, const struct data_layout_row *row);
};

/* Draw a struct or union as @event saw it.  @rows may be NULL. */
int data_picture__draw(FILE *file, const struct view_context *context,
		       const struct selected_type *type, const struct evidence_event *event,
		       struct data_picture_rows *rows);

/* The lines that end the picture of @block.  True if one of them is a guess. */
bool data_picture__print_sharing(FILE *file, const struct view_context *context,
				 const struct data_layout *layout,
				 const struct data_layout_block *block);

#endif /* __PERF_DATA_PROFILE_VIEWS_LAYOUT_H */
