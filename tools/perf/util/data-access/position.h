/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_ACCESS_POSITION_H
#define __PERF_DATA_ACCESS_POSITION_H

#include "../data-access.h"
#include "solver.h"

/* One frame, in the addresses of its binary.  @is_second: of the accesses of @insn. */
struct access_position {
	struct access_solver		*solver;
	const struct access_solution	*solution;
	u64				address;
	struct typeflow_insn		insn;
	bool				is_second;
};

/* Of the instruction @back bytes before @frame, all but the solution; or why there is none. */
enum data_access_result access_position__locate(struct access_position *at,
						const struct typeflow_arch *arch,
						const struct data_access_frame *frame, u64 back);

/* helper.c: replace the untyped @answer of the access @at, which is that of @frame. */
bool access_position__ask_call_sites(const struct access_position *at,
				     const struct data_access_frame *frame,
				     const struct data_sampled_code *sampled,
				     struct typeflow_answer *answer);

#endif /* __PERF_DATA_ACCESS_POSITION_H */
