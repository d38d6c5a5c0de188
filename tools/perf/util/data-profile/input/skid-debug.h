/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SKID_DEBUG_H
#define __PERF_DATA_PROFILE_SKID_DEBUG_H

#include "skid.h"

/* A sample has those of @values that have a bit in @regs. */
struct skid_registers {
	const struct typeflow_arch	*arch;
	const u64			*values;
	u32				regs;
};

void skid_result__explain(const struct skid_result *result, const struct data_access_frame *frame,
			  const struct skid_registers *registers);

#endif /* __PERF_DATA_PROFILE_SKID_DEBUG_H */
