/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM64_BRANCH_OPS_H
#define __PERF_ARM64_BRANCH_OPS_H

#include <linux/types.h>

struct ins_ops;
struct map_symbol;
struct symbol;

extern const struct ins_ops arm64_call_ops;
extern const struct ins_ops arm64_jump_ops;

/* The symbol around an address in the listing of @ms, and how far into it that is. */
struct symbol *arm64_listing__symbol_at(struct map_symbol *ms, u64 address, u64 *offset);

#endif /* __PERF_ARM64_BRANCH_OPS_H */
