/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_ACCESS_H
#define __PERF_DATA_ACCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct map_symbol;
struct dtype;

/* What is known of an access: the first three are answers, the rest say why not. */
enum data_access_result {
	DATA_ACCESS_TYPED,
	DATA_ACCESS_STACK_OP,
	DATA_ACCESS_CANARY,
	DATA_ACCESS_NO_MEMORY,		/* the instruction touches none */
	DATA_ACCESS_NO_CODE,		/* the binary could not be read */
	DATA_ACCESS_NO_INSN,		/* unaligned, data among code, or not decoded */
	DATA_ACCESS_NO_DEBUG_INFO,	/* none for the binary, or for this function */
	DATA_ACCESS_ASSEMBLY,
	DATA_ACCESS_TOO_LARGE,		/* the function is past a limit */
	DATA_ACCESS_NO_TYPE,		/* nothing says what the address points to */
	DATA_ACCESS_NO_OFFSET,		/* an unknown distance into a known object */
	DATA_ACCESS_OUTSIDE,		/* outside the only object that is known */
	DATA_ACCESS_CONFLICT,		/* the evidence disagrees */
	DATA_ACCESS_SPILL,		/* a stack slot of no known variable */
	DATA_ACCESS_NR_RESULTS,
};

const char *data_result__name(enum data_access_result result);
/* Why there is no answer; NULL if there is one. */
const char *data_result__meaning(enum data_access_result result);

enum data_access_kind {
	DATA_ACCESS_LOAD,
	DATA_ACCESS_STORE,
	DATA_ACCESS_ATOMIC,		/* also both halves of an exclusive pair */
	DATA_ACCESS_PREFETCH,
	DATA_ACCESS_NR_KINDS,
};

/**
 * struct data_access - the answer for one instruction
 * @type: if typed; it lives as long as the dso that it came from
 * @offset: in @type, with an unknown index taken as 0.  It is past the type's
 *	size only in a flexible array, or if the type is only declared.
 * @variable: the variable that was touched or pointed there, if known
 * @mnemonic: of the instruction, if it was read
 * @width: bytes touched, 0 if unknown
 * @result: enum data_access_result
 * @kind: enum data_access_kind
 * @via_parameter: the address comes from a parameter, so callers may know more
 * @nr_callers: how many of the callers the answer rests on
 */
struct data_access {
	struct dtype	*type;
	u64		offset;
	const char	*variable;
	const char	*mnemonic;
	u16		width;
	u8		result;
	u8		kind;
	bool		via_parameter;
	u8		nr_callers;
};

#define DATA_ACCESS_MAX_CALLERS	8

/* @ip is in the space of ms->sym->start.  That of a caller is a return address. */
struct data_access_frame {
	struct map_symbol	*ms;
	u64			ip;
};

/*
 * frames[0] is the instruction and the rest are its callers, innermost first.
 * A caller counts only if its call instruction leads to the frame before it.
 */
void find_data_access_arm64(const struct data_access_frame *frames, int nr_frames,
			    struct data_access *access);
/* Those of @ms's map that will be asked about, in rising order.  It only saves time. */
void expect_data_accesses_arm64(struct map_symbol *ms, const u64 *ips, size_t nr_ips);

#endif /* __PERF_DATA_ACCESS_H */
