/* SPDX-License-Identifier: GPL-2.0 */
/* From the sample of a timer or an imprecise counter to the accesses behind it. */
#ifndef __PERF_DATA_PROFILE_SKID_H
#define __PERF_DATA_PROFILE_SKID_H

#include "util/data-access.h"

struct arch;
struct evsel;
struct perf_sample;

#define SKID_MAX_NEARBY	32

/**
 * struct skid_access - one access of the code around a sample
 * @frame: its instruction, which may be in a caller or a callee of the sampled function
 * @access: what it touches, with the sample's callers applied
 * @id: counts up from 0.  Two accesses with one id have the same file, instruction and
 *	@access, so it can index a cache.
 * @address: the data address, if it @has_address
 * @is_sure: it runs whenever the sampled instruction does; else only on some paths
 * @may_hold_up: a store that ran shortly before the sample, and may be what it waited for
 */
struct skid_access {
	struct data_access_frame	frame;
	const struct data_access	*access;
	u32				id;
	u64				address;
	bool				has_address;
	bool				is_sure;
	bool				may_hold_up;
};

/**
 * struct skid_result - what is behind one sample
 * @stalled: the access that ran just before the sampled instruction.  If there is none its
 *	result is DATA_ACCESS_NO_MEMORY, and if several may have, DATA_ACCESS_SKID.  Its frame
 *	is then the sample's.
 * @follows_store: another store ran shortly before, so @stalled may be innocent.  That
 *	store is among @nearby if its address is known.
 * @nearby: the other accesses that run along with the sample and have an address, nearest
 *	first.  Saves and restores of registers, constants and the GOT are left out.
 */
struct skid_result {
	struct skid_access	stalled;
	bool			follows_store;
	u32			nr_nearby;
	struct skid_access	nearby[SKID_MAX_NEARBY];
};

/* Whether @sample may have been taken after the instruction that caused it. */
bool skid__applies(const struct arch *arch, struct evsel *evsel, const struct perf_sample *sample);

/*
 * Whether the registers of an exact @sample give addresses.  Its own instruction is then the
 * one that has stalled.
 */
bool skid__has_exact_registers(const struct perf_sample *sample);

/* The caches of one session.  NULL if memory is short. */
struct skid *skid__new(const struct arch *arch);
void skid__delete(struct skid *skid);

/*
 * @frame is the sampled instruction.  Unless the caller @wants_nearby, only result->stalled
 * is filled in, which takes less time.  Each access lasts as long as @skid, and
 * each frame until the next call.  Returns 0 or -ENOMEM.
 */
int skid__find(struct skid *skid, const struct data_access_frame *frame,
	       struct perf_sample *sample, bool wants_nearby, struct skid_result *result);

#endif /* __PERF_DATA_PROFILE_SKID_H */
