/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM64_ARCH_H
#define __PERF_ARM64_ARCH_H

extern const struct typeflow_arch arm64_typeflow;

#endif /* __PERF_ARM64_ARCH_H */
