/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_CALLERS_H
#define __PERF_DATA_PROFILE_CALLERS_H

#include "util/data-access.h"

struct arch;
struct perf_sample;
struct thread;

/**
 * struct callers - the return addresses of a sample, as it ran
 * @link: what the link register holds, or 0
 * @ips: innermost first, with room for the sample's own while they are read
 * @hash: of these, and of the process
 */
struct callers {
	u64	link;
	u64	ips[DATA_ACCESS_MAX_CALLERS + 1];
	u64	hash;
	int	nr;
	u8	cpumode;
};

void callers__read(struct callers *callers, const struct arch *arch, struct thread *thread,
		   struct perf_sample *sample);
/* Make them those of the function that the sample's returns to, at @address. */
void callers__leave(struct callers *callers, u64 address);

/*
 * Ask about the instruction at @own[0], whose callers are the rest of @own, no more
 * than DATA_ACCESS_MAX_CALLERS, and then @callers.  False if they add nothing.
 */
bool callers__ask(const struct callers *callers, const struct arch *arch,
		  const struct data_access_frame *own, int nr_own, struct data_access *access);

/* The same for @self, with the callers of @sample, which may be NULL. */
bool callers__find_access(const struct arch *arch, const struct data_access_frame *self,
			  struct perf_sample *sample, struct data_access *access);

#endif /* __PERF_DATA_PROFILE_CALLERS_H */
