// SPDX-License-Identifier: GPL-2.0
/* What x86-64's kernel has beside that of any other. */
#include "kernel.h"

char fixed_percpu_data[48] __attribute__((section(".data..percpu..first")));
struct task_struct *current_task __percpu_data;
unsigned long this_cpu_off __percpu_data;
unsigned long __stack_chk_guard __percpu_data;
unsigned long vmemmap_base;

#define ROUTINE(name, code) \
	asm(".globl " name "; .type " name ", @function; " name ": " code ";" \
	    ".size " name ", . - " name)

ROUTINE("__fentry__", "ret");
ROUTINE("__get_user_8", "ret");
ROUTINE("__x86_return_thunk", "ret");
ROUTINE("__x86_indirect_thunk_array",
	".globl __x86_indirect_thunk_rax; __x86_indirect_thunk_rax: ret");
ROUTINE("__SCT__queued_spin_unlock", "ret");

void __raw_callee_save___native_queued_spin_unlock(void)
{
}

void (*pv_ops[])(void) = { schedule, __raw_callee_save___native_queued_spin_unlock };
