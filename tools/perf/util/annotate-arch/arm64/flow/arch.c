// SPDX-License-Identifier: GPL-2.0
/* arm64's table of facts and callbacks. */
#include <elf.h>
#include <linux/bits.h>
#include <linux/kernel.h>
#include "../elf.h"
#include "flow.h"

#define perf_event_arm_regs perf_event_arm64_regs
#include "../../../../../arch/arm64/include/uapi/asm/perf_regs.h"
#undef perf_event_arm_regs

#define KERNEL_HALF		BIT_ULL(55)
#define THREAD_BLOCK_SIZE	16ULL

static enum typeflow_reloc_kind reloc_kind(u32 type)
{
	switch (type) {
	case R_AARCH64_ABS64:
	case R_AARCH64_RELATIVE:
	case R_AARCH64_GLOB_DAT:
	case R_AARCH64_JUMP_SLOT:
		return TYPEFLOW_RELOC_POINTER;
	case R_AARCH64_TLS_TPREL:
		return TYPEFLOW_RELOC_TLS_OFFSET;
	case R_AARCH64_TLS_DTPREL:
		return TYPEFLOW_RELOC_TLS_IN_MODULE;
	case R_AARCH64_TLSDESC:
		return TYPEFLOW_RELOC_TLS_DESCRIPTOR;
	default:
		return TYPEFLOW_RELOC_OTHER;
	}
}

static s64 thread_pointer(const struct objfile *binary)
{
	return -max_t(u64, THREAD_BLOCK_SIZE, objfile__tls_align(binary));
}

/* A signature lies above an address space whose size the recording does not tell. */
static u64 strip_return_address(u64 address, unsigned int attempt)
{
	static const u8 address_bits[] = { 52, 48, 47, 42, 39 };
	u64 mask;

	if (attempt >= ARRAY_SIZE(address_bits))
		return 0;

	mask = GENMASK_ULL(address_bits[attempt] - 1, 0);
	return address & KERNEL_HALF ? address | ~mask : address & mask;
}

const struct typeflow_arch arm64_typeflow = {
	.objfile		= &arm64_objfile,
	.sp			= A64_SP,
	.fp			= A64_FP,
	.first_argument		= 0,
	.result_address		= 8,
	.entry_sp		= 0,
	.stack_alignment	= 16,
	.insn_alignment		= A64_INSN_SIZE,
	.max_insn_length	= A64_INSN_SIZE,
	.call_length		= A64_INSN_SIZE,
	.link_regs		= TYPEFLOW_REG(A64_LR),
	.link_perf_reg		= PERF_REG_ARM64_LR,
	.nr_regs		= A64_NR_REGS,
	.tag_bits		= GENMASK_ULL(63, 56),
	.patch_tables		= a64_patch_tables,

	.decode			= a64_summarize,
	.review			= a64_review,
	.update_insn_state	= update_insn_state_arm64,
	.replay			= a64_replay,
	.abi_of			= a64_abi_of,
	.follow_stubs		= a64_follow_stubs,
	.builtin_of		= a64_builtin_of,
	.find_jump_table	= a64_find_jump_table,
	.reloc_kind		= reloc_kind,
	.strip_return_address	= strip_return_address,
	.thread_pointer		= thread_pointer,
	.is_page_array		= a64_is_page_array,
};
