/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_MODULE_PLT_H
#define __PERF_MODULE_PLT_H

#include <libelf.h>

struct map;

/* Move the start of a module's @map past what the kernel has put before .text. */
void map__skip_module_plt(struct map *map, Elf *elf);

#endif /* __PERF_MODULE_PLT_H */
