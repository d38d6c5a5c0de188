/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_ACCESS_PASSES_H
#define __PERF_DATA_ACCESS_PASSES_H

#include "../data-access.h"

/**
 * struct data_pass - an object that a function hands to one that it calls
 * @base: of the object in the caller, as in struct data_access
 * @call: the instruction, in the space of the caller's ip
 * @callee: its entry, in the same
 * @callee_base: of the same object there
 */
struct data_pass {
	struct dtype	*type;
	u64		base;
	u64		call, callee;
	u64		callee_base;
};

typedef void (*data_pass__visit_t)(const struct data_pass *pass, void *ctx);

/*
 * Those of the function that holds @frame, to functions of its file.  Without @solves_callees,
 * which takes time, only to those that were asked about.
 */
void data_access__visit_passes(const struct arch *arch, const struct data_access_frame *frame,
			       bool solves_callees, data_pass__visit_t visit, void *ctx);

#endif /* __PERF_DATA_ACCESS_PASSES_H */
