/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_X86_ARCH_H
#define __PERF_X86_ARCH_H

extern const struct typeflow_arch x86_typeflow;

/* That, or NULL if annotate.data_type_tracker asks for the one in annotate-data.c. */
const struct typeflow_arch *x86_chosen_typeflow(void);

#endif /* __PERF_X86_ARCH_H */
