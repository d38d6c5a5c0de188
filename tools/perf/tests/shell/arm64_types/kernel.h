/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KERNEL_H
#define KERNEL_H

#include "types.h"

#define __percpu_data	__attribute__((section(".data..percpu")))

struct atomic64 {
	long counter;
};

struct thread_info {
	unsigned long flags;
	int preempt_count, cpu;
};

struct task_struct {
	struct thread_info thread_info;
	struct S *s;
	unsigned long stack_canary;
	int pid;
};

struct page {
	unsigned long flags;
	unsigned long compound_head;
	unsigned long unused[4];
	int mapcount, refcount;
	unsigned long memcg;
};

struct folio {
	union {
		struct {
			unsigned long flags;
			struct list_head lru;
			struct T *mapping;
		};
		struct page page;
	};
	unsigned long order;
};

struct percpu_counter {
	long count;
	int *counters;
	struct S *stats;
};

/* These are in core.c, so a module finds them in vmlinux. */
extern unsigned long __per_cpu_offset[64];
extern long memstart_addr;
extern struct S core_stats;
extern struct T core_global;
void schedule(void);
struct T *find_t(void);
void consume(struct S *s);

#endif /* KERNEL_H */
