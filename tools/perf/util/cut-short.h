/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CUT_SHORT_H
#define __PERF_CUT_SHORT_H

#include <stdbool.h>
#include <sys/types.h>
#include <linux/types.h>

struct machine;
struct perf_data;
struct perf_header;

/* Before each recording, by a command that can do without the features at its end. */
void cut_short__allow(void);
/* Its output was then incomplete, which its exit status should say. */
bool cut_short__happened(void);

/* These two fail, with a message, if too little of the file is left. */
int cut_short__check_start(struct perf_data *data);
/* Reduce @header, which has just been read, to what the file still holds. */
int cut_short__salvage(struct perf_data *data, struct perf_header *header);

/* Reduce each file that perf_data__open_dir() found to its whole records. */
int cut_short__salvage_dir(struct perf_data *data, struct perf_header *header);

/* Read from a pipe, and return how much there was.  It @may_end between records. */
ssize_t cut_short__read(struct perf_data *data, void *buf, size_t size, bool may_end);

/* With its architecture lost, perf takes a recording for the host's.  Look for arm64. */
void cut_short__note_mapping(struct machine *machine, const char *name, u64 start);

/* How much is left of the @size bytes of AUX trace at @offset in the file. */
u64 cut_short__trace_size(const struct perf_header *header, u64 offset, u64 size);

#endif /* __PERF_CUT_SHORT_H */
