/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_COLUMNS_H
#define __PERF_DATA_PROFILE_COLUMNS_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/compiler.h>

struct annotated_data_type;
struct evlist;
struct hist_entry;
struct hists;

typedef int data_columns__printer_t(struct hist_entry *he, char *buf, size_t size,
				    unsigned int width);

#ifdef HAVE_LIBDW_SUPPORT

/* The type under which the "type" key adds up @he. */
struct annotated_data_type *data_columns__row_type(struct hist_entry *he);
/* The name of @adt.  On a terminal it leaves room for what follows it. */
const char *data_columns__type_name(struct annotated_data_type *adt);

void data_columns__measure(struct hists *hists, struct hist_entry *he);
/* The bytes by which a row may be longer than its columns are wide. */
size_t data_columns__overhang(struct hists *hists);
/* Have @print fill a column, and make that safe for a terminal or a spreadsheet. */
int data_columns__print(data_columns__printer_t *print, struct hist_entry *he, char *buf,
			size_t size, unsigned int width);
/* Its columns are then not padded. */
bool data_columns__is_csv(struct hist_entry *he);

/* Once nothing needs them as they were, keep the names of events from driving the terminal. */
void data_columns__clean_events(struct evlist *evlist);
/* The same for a path, in place. */
char *data_columns__clean(char *text);

#else /* HAVE_LIBDW_SUPPORT */

#define data_columns__row_type(he)	((he)->mem_type)
#define data_columns__type_name(adt)	((adt)->self.type_name)

static inline void data_columns__measure(struct hists *hists __maybe_unused,
					 struct hist_entry *he __maybe_unused)
{
}

static inline size_t data_columns__overhang(struct hists *hists __maybe_unused)
{
	return 0;
}

static inline int data_columns__print(data_columns__printer_t *print, struct hist_entry *he,
				      char *buf, size_t size, unsigned int width)
{
	return print(he, buf, size, width);
}

static inline bool data_columns__is_csv(struct hist_entry *he __maybe_unused)
{
	return false;
}

static inline char *data_columns__clean(char *text)
{
	return text;
}

#endif /* HAVE_LIBDW_SUPPORT */

#endif /* __PERF_DATA_PROFILE_COLUMNS_H */
