/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_MODULE_PLT_H
#define __PERF_MODULE_PLT_H

#include <libelf.h>
#include <linux/types.h>

struct map;
struct perf_env;

/* Move the start of a module's @map past what the kernel has put before .text. */
void map__skip_module_plt(struct map *map, Elf *elf);
/*
 * For each section of a module, how far from the module's start the kernel of @env puts
 * it, or -1 unless it is code that stays loaded.  To be freed; NULL if memory is short.
 */
s64 *module__code_offsets(Elf *elf, const struct perf_env *env, u64 *text_offset);

#endif /* __PERF_MODULE_PLT_H */
