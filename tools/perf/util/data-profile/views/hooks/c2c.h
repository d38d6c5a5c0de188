/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_C2C_H
#define __PERF_DATA_PROFILE_C2C_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/compiler.h>
#include <linux/types.h>

struct addr_location;
struct data_site;
struct perf_sample;

/**
 * struct data_c2c_row - the answer of a row of perf c2c report; starts as zeroes
 * @site: has that of most typed samples, if there is a majority
 * @lead: its votes that no other answer has cancelled
 * @is_mixed: the samples name more than one field
 */
struct data_c2c_row {
	const struct data_site	*site;
	u64			lead;
	bool			is_mixed;
};

#ifdef HAVE_LIBDW_SUPPORT

/* 1 if @sample has a type, 0 if not, or a negative errno. */
int data_c2c_row__add(struct data_c2c_row *row, struct perf_sample *sample,
		      struct addr_location *al);
/* The type's name and the field's are each cut to @name_width, unless that is 0. */
int data_c2c_row__scnprintf(const struct data_c2c_row *row, char *buf, size_t size, int name_width);

#else /* HAVE_LIBDW_SUPPORT */

static inline int data_c2c_row__add(struct data_c2c_row *row __maybe_unused,
				    struct perf_sample *sample __maybe_unused,
				    struct addr_location *al __maybe_unused)
{
	return 0;
}

static inline int data_c2c_row__scnprintf(const struct data_c2c_row *row __maybe_unused, char *buf,
					  size_t size __maybe_unused, int name_width __maybe_unused)
{
	buf[0] = '\0';
	return 0;
}

#endif /* HAVE_LIBDW_SUPPORT */

#endif /* __PERF_DATA_PROFILE_C2C_H */
