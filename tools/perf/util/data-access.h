/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_ACCESS_H
#define __PERF_DATA_ACCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>
#include "typeflow/result.h"

struct arch;
struct dtype;
struct map_symbol;

/**
 * struct data_access - the answer for one instruction
 * @type: if typed; it lives as long as the dso that it came from
 * @offset: in @type, with an unknown index taken as 0.  It is past the type's
 *	size only in a flexible array, or if the type is only declared.
 * @variable: the variable that was touched or pointed there, if known
 * @next_variable: a static one of the same scalar type, if the access runs on into it
 * @mnemonic: of the instruction, if it was read
 * @function: the entry of the function in which @base has its meaning
 * @base: two answers of one @function and @type that have the same one touch the
 *	same object; 0 if that is not known
 * @stride: the step of an index that walks an array, of @type or within it; else 0
 * @width: bytes touched, 0 if unknown
 * @result: enum data_access_result
 * @kind: enum data_access_kind
 * @guess: enum data_guess
 * @storage: enum data_storage
 * @via_parameter: the address comes from a parameter, so callers may know more
 * @has_two: the instruction both loads and stores, at two addresses
 * @nr_callers: how many of the callers the answer rests on
 */
struct data_access {
	struct dtype	*type;
	u64		offset;
	const char	*variable, *next_variable;
	const char	*mnemonic;
	u64		function;
	u64		base;
	u32		stride;
	u16		width;
	u8		result;
	u8		kind;
	u8		guess;
	u8		storage;
	bool		via_parameter;
	bool		has_two;
	u8		nr_callers;
};

#define DATA_ACCESS_MAX_CALLERS	8

/**
 * struct data_access_frame - an instruction of a sample
 * @ip: in the space of ms->sym->start.  That of a caller is a return address.
 * @wants_second: of an instruction that has two accesses, the source of a copy or the
 *	stack slot of a call, push or pop
 */
struct data_access_frame {
	struct map_symbol	*ms;
	u64			ip;
	bool			wants_second;
};

/*
 * frames[0] is the instruction and the rest are its callers, innermost first.
 * A caller counts only if its call instruction leads to the frame before it.
 */
void data_access__find(const struct arch *arch, const struct data_access_frame *frames,
		       int nr_frames, struct data_access *access);

/**
 * struct data_sampled_code - where a recording has samples, in one file
 * @has_samples: in [@start, @end), in the space of a frame's ip
 * @may_miss_hot_code: the sampler has a filter, or only some of the samples were looked at
 */
struct data_sampled_code {
	bool	(*has_samples)(void *ctx, u64 start, u64 end);
	void	*ctx;
	bool	may_miss_hot_code;
};

/*
 * For an access of a helper with no types, whose caller is not known and whose data address
 * is in no static variable: the field that the calls of that helper agree on, if any.
 */
bool data_access__guess_by_call_sites(const struct arch *arch,
				      const struct data_access_frame *frame,
				      const struct data_sampled_code *sampled,
				      struct data_access *access);

typedef void (*data_access__visit_t)(const struct data_access *access, u64 ip, void *ctx);

/* Every access of the function that holds @frame, sampled or not, in the order of its code. */
void data_access__for_each(const struct arch *arch, const struct data_access_frame *frame,
			   data_access__visit_t visit, void *ctx);

/* What will be asked, given the addresses of some samples. */
enum data_expectation {
	DATA_EXPECT_THESE,
	DATA_EXPECT_MORE,	/* also other samples, or their callers */
	DATA_EXPECT_NEARBY,	/* the accesses around each, as the samples are imprecise */
};

/* @ips are in @ms's map, in rising order.  It only saves time. */
void data_access__expect(const struct arch *arch, struct map_symbol *ms, const u64 *ips,
			 size_t nr_ips, enum data_expectation expectation);

#endif /* __PERF_DATA_ACCESS_H */
