/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM64_MEMORY_OPS_H
#define __PERF_ARM64_MEMORY_OPS_H

struct ins_ops;

extern const struct ins_ops arm64_memory_ops;

#endif /* __PERF_ARM64_MEMORY_OPS_H */
