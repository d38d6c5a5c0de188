// SPDX-License-Identifier: GPL-2.0
/* QEMU 7.2 user-mode plugin: write each access of each thread but the first to trace.N. */
#include <stdio.h>

#include "access.h"
#include "qemu_plugin.h"

#define MEM_RW	3
#define NO_REGS	0

int qemu_plugin_version = 1;

static __thread FILE *trace;
static __thread void *running_pc;

static void on_insn(unsigned int cpu, void *pc)
{
	running_pc = pc;
}

static void on_access(unsigned int cpu, uint32_t info, uint64_t addr, void *pc)
{
	struct access access = { (uintptr_t)pc, qemu_plugin_mem_is_store(info), addr };
	char name[32];

	/* Like Arm SPE, report a pair once, by its first address. */
	if (!cpu || pc != running_pc)
		return;
	running_pc = NULL;
	if (!trace) {
		snprintf(name, sizeof(name), "trace.%u", cpu - 1);
		trace = fopen(name, "w");
	}
	fwrite_unlocked(&access, sizeof(access), 1, trace);
}

static void on_translate(uint64_t id, void *tb)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(tb); i++) {
		void *insn = qemu_plugin_tb_get_insn(tb, i);
		void *pc = (void *)qemu_plugin_insn_vaddr(insn);

		qemu_plugin_register_vcpu_insn_exec_cb(insn, on_insn, NO_REGS, pc);
		qemu_plugin_register_vcpu_mem_cb(insn, on_access, NO_REGS, MEM_RW, pc);
	}
}

static void on_end(uint64_t id, void *unused)
{
	fflush(NULL);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
	qemu_plugin_register_atexit_cb(id, on_end, NULL);
	return 0;
}
