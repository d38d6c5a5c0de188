/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_UTIL_DISASM_OBJDUMP_H
#define __PERF_UTIL_DISASM_OBJDUMP_H

#include <stdbool.h>

struct annotate_args;

/* The objdump for this function, to be freed.  NULL if arm64's is not installed. */
char *disasm__find_objdump(struct annotate_args *args);
/* Whether a disassembler that can run is configured after the one in use. */
bool disasm__has_fallback(struct annotate_args *args);

#endif /* __PERF_UTIL_DISASM_OBJDUMP_H */
