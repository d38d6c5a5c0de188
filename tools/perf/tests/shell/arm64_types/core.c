// SPDX-License-Identifier: GPL-2.0
#include "kernel.h"

unsigned long __per_cpu_offset[64];
long memstart_addr;
struct S core_stats __percpu_data;
struct T core_global;
struct task_struct init_task;
void (*hook)(void);

void schedule(void)
{
	hook();
}

struct T *find_t(void)
{
	hook();
	return &core_global;
}

void consume(struct S *s)
{
	hook();
}
