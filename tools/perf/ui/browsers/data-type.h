/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_UI_BROWSERS_DATA_TYPE_H
#define __PERF_UI_BROWSERS_DATA_TYPE_H

#include <stdbool.h>
#include <linux/compiler.h>

struct hist_browser_timer;
struct hist_entry;

#ifdef HAVE_LIBDW_SUPPORT
/* Go from a row's type to its layout, fields and code.  False if it stands for no type. */
bool hist_entry__browse_data_type(struct hist_entry *he);
/* The table of its members.  False if the type is one of perf's older tracker. */
bool hist_entry__browse_data_table(struct hist_entry *he, struct hist_browser_timer *hbt);
#else
#define hist_entry__browse_data_table(he, hbt)	false

static inline bool hist_entry__browse_data_type(struct hist_entry *he __maybe_unused)
{
	return false;
}
#endif

#endif /* __PERF_UI_BROWSERS_DATA_TYPE_H */
