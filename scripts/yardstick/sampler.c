// SPDX-License-Identifier: GPL-2.0
/*
 * QEMU 7.2 plugin: stop the guest at about one kernel load or store in PERIOD,
 * send its addresses down a socket, and go on once the other end has looked.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include "qemu_plugin.h"

#define PERIOD		1500
#define MEM_RW		3
#define NO_REGS		0

int qemu_plugin_version = 1;

static int peer;
static long countdown = PERIOD;
static void *running_pc;

static void on_insn(unsigned int cpu, void *pc)
{
	running_pc = pc;
}

static void on_access(unsigned int cpu, uint32_t info, uint64_t addr, void *pc)
{
	uint64_t sample[] = { (uintptr_t)pc, addr };
	char ack;

	/* Like Arm SPE, report a pair or an atomic once, by its first address. */
	if (pc != running_pc)
		return;
	running_pc = NULL;
	if (--countdown)
		return;
	countdown = PERIOD / 2 + random() % PERIOD;
	if (write(peer, sample, sizeof(sample)) < 0 || read(peer, &ack, 1) != 1)
		_exit(0);
}

static void on_translate(uint64_t id, void *tb)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(tb); i++) {
		void *insn = qemu_plugin_tb_get_insn(tb, i);
		void *pc = (void *)qemu_plugin_insn_vaddr(insn);

		if ((intptr_t)pc >= 0)
			return;
		qemu_plugin_register_vcpu_insn_exec_cb(insn, on_insn, NO_REGS, pc);
		qemu_plugin_register_vcpu_mem_cb(insn, on_access, NO_REGS, MEM_RW, pc);
	}
}

int qemu_plugin_install(uint64_t id, void *info, int argc, char **argv)
{
	peer = atoi(getenv("SAMPLER_FD"));
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
	return 0;
}
