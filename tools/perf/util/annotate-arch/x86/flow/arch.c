// SPDX-License-Identifier: GPL-2.0
/* x86-64's table of facts and callbacks, from the System V AMD64 psABI. */
#include <elf.h>
#include <string.h>
#include <linux/align.h>
#include <linux/kernel.h>
#include "../../../config.h"
#include "../../../debug.h"
#include "flow.h"
#include "../../../../../arch/x86/include/uapi/asm/perf_regs.h"

#define DIRECT_CALL_LENGTH	5

static bool is_tls_reloc(u32 type)
{
	return (type >= R_X86_64_DTPMOD64 && type <= R_X86_64_TPOFF64) || type == R_X86_64_TLSDESC;
}

static int absolute_size(u32 type)
{
	return type == R_X86_64_64 ? 8 : type == R_X86_64_32 ? 4 : 0;
}

static const struct objfile_arch x86_objfile = {
	.name		= "x86-64",
	.e_machine	= EM_X86_64,
	.is_tls_reloc	= is_tls_reloc,
	.absolute_size	= absolute_size,
};

static enum typeflow_reloc_kind reloc_kind(u32 type)
{
	switch (type) {
	case R_X86_64_64:
	case R_X86_64_RELATIVE:
	case R_X86_64_GLOB_DAT:
	case R_X86_64_JUMP_SLOT:
		return TYPEFLOW_RELOC_POINTER;
	case R_X86_64_TPOFF64:
		return TYPEFLOW_RELOC_TLS_OFFSET;
	case R_X86_64_DTPOFF64:
		return TYPEFLOW_RELOC_TLS_IN_MODULE;
	case R_X86_64_TLSDESC:
		return TYPEFLOW_RELOC_TLS_DESCRIPTOR;
	default:
		return TYPEFLOW_RELOC_OTHER;
	}
}

/* It points just past the segment. */
static s64 thread_pointer(const struct objfile *binary)
{
	return ALIGN(objfile__tls_size(binary), objfile__tls_align(binary) ?: 1);
}

static const u8 perf_regs[X86_NR_REGS] = {
	PERF_REG_X86_AX, PERF_REG_X86_DX, PERF_REG_X86_CX, PERF_REG_X86_BX,
	PERF_REG_X86_SI, PERF_REG_X86_DI, PERF_REG_X86_BP, PERF_REG_X86_SP,
	PERF_REG_X86_R8, PERF_REG_X86_R9, PERF_REG_X86_R10, PERF_REG_X86_R11,
	PERF_REG_X86_R12, PERF_REG_X86_R13, PERF_REG_X86_R14, PERF_REG_X86_R15,
};

const struct typeflow_arch x86_typeflow = {
	.objfile		= &x86_objfile,
	.sp			= X86_RSP,
	.fp			= X86_RBP,
	.first_argument		= X86_RDI,
	.result_address		= X86_RDI,
	.entry_sp		= -(s8)sizeof(u64),
	/* The kernel keeps no more than this. */
	.stack_alignment	= 8,
	.insn_alignment		= 1,
	.max_insn_length	= X86_MAX_INSN_LENGTH,
	.call_length		= DIRECT_CALL_LENGTH,
	.link_perf_reg		= -1,
	.nr_regs		= X86_NR_REGS,
	.perf_regs		= perf_regs,
	.flags_perf_reg		= PERF_REG_X86_FLAGS,
	.honours_precise_ip	= true,
	.has_late_watchpoints	= true,
	.patch_tables		= x86_patch_tables,

	.decode			= x86_summarize,
	.review			= x86_review_calls,
	.update_insn_state	= x86_update_insn_state,
	.replay			= x86_replay,
	.conditions_of		= x86_conditions_of,
	.abi_of			= x86_abi_of,
	.follow_stubs		= x86_follow_stubs,
	.find_jump_table	= x86_find_jump_table,
	.reloc_kind		= reloc_kind,
	.thread_pointer		= thread_pointer,
	.is_page_array		= x86_is_page_array,
};

static int read_config(const char *name, const char *value, void *arg)
{
	const struct typeflow_arch **chosen = arg;

	if (strcmp(name, "annotate.data_type_tracker"))
		return 0;

	if (!strcmp(value, "stock"))
		*chosen = NULL;
	else if (strcmp(value, "flow"))
		pr_warning("%s is neither 'flow' nor 'stock': using 'flow'\n", name);
	return 0;
}

const struct typeflow_arch *x86_chosen_typeflow(void)
{
	const struct typeflow_arch *chosen = &x86_typeflow;

	perf_config(read_config, &chosen);
	return chosen;
}
