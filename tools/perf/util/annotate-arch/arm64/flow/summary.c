// SPDX-License-Identifier: GPL-2.0
/* An instruction as it is once the binary is loaded, and its summary for shared code. */
#include <elf.h>
#include <endian.h>
#include <linux/build_bug.h>
#include <linux/kernel.h>
#include <linux/unaligned.h>
#include "flow.h"

#define PAGE_OFFSET_MASK	0xfffULL
#define NOP			0xd503201f
#define BUG_BRK_IMM		0x800
/* A hypervisor or firmware call returns in x0-x3, a system call in x0. */
#define KERNEL_TRAP_RESULTS	0xfU

static void relocate(struct a64_insn *insn, const struct objfile_reloc *reloc)
{
	switch (reloc->type) {
	case R_AARCH64_ADR_PREL_PG_HI21:
	case R_AARCH64_ADR_PREL_PG_HI21_NC:
		insn->target = reloc->target & ~PAGE_OFFSET_MASK;
		break;
	case R_AARCH64_ADD_ABS_LO12_NC:
	case R_AARCH64_LDST8_ABS_LO12_NC:
	case R_AARCH64_LDST16_ABS_LO12_NC:
	case R_AARCH64_LDST32_ABS_LO12_NC:
	case R_AARCH64_LDST64_ABS_LO12_NC:
	case R_AARCH64_LDST128_ABS_LO12_NC:
		insn->imm = reloc->target & PAGE_OFFSET_MASK;
		break;
	case R_AARCH64_ADR_PREL_LO21:
	case R_AARCH64_LD_PREL_LO19:
	case R_AARCH64_TSTBR14:
	case R_AARCH64_CONDBR19:
	case R_AARCH64_JUMP26:
	case R_AARCH64_CALL26:
		insn->target = reloc->target;
		break;
	default:
		/* Its immediate is still to be filled in, so its result is unknown. */
		if (insn->op == A64_MEMORY)
			insn->mem.addressing = A64_OPAQUE;
		else
			insn->op = A64_OTHER;
	}
}

bool a64_read_insn(struct objfile *binary, u64 address, struct a64_insn *insn)
{
	const struct objfile_reloc *reloc;
	u32 word;

	if (address % A64_INSN_SIZE || !objfile__read(binary, address, &word, sizeof(word)))
		return false;

	a64_decode(le32toh(word), address, insn);
	reloc = typeflow__reloc_at(binary, address);
	if (reloc)
		relocate(insn, reloc);
	return true;
}

static enum typeflow_control control_of(const struct a64_insn *insn)
{
	switch (insn->op) {
	case A64_B:
		return TYPEFLOW_JUMP;
	case A64_B_COND ... A64_TBNZ:
		return TYPEFLOW_BRANCH;
	case A64_BL:
		return TYPEFLOW_CALL;
	case A64_BLR:
		return TYPEFLOW_CALL_INDIRECT;
	case A64_BR:
		return TYPEFLOW_JUMP_INDIRECT;
	case A64_RET:
		return TYPEFLOW_RETURN;
	case A64_BRK:
	case A64_UDF:
		return TYPEFLOW_TRAP;
	default:
		return TYPEFLOW_NEXT;
	}
}

static enum data_access_kind kind_of(const struct a64_memory *mem)
{
	switch (mem->access) {
	case A64_LOAD:
		return mem->is_exclusive ? DATA_ACCESS_ATOMIC : DATA_ACCESS_LOAD;
	case A64_STORE:
		return mem->is_exclusive ? DATA_ACCESS_ATOMIC : DATA_ACCESS_STORE;
	case A64_PREFETCH:
		return DATA_ACCESS_PREFETCH;
	default:
		return DATA_ACCESS_ATOMIC;
	}
}

void a64_summarize(const struct typeflow_code *code, struct typeflow_insn *summary)
{
	struct a64_code *native = (struct a64_code *)summary->native;
	struct a64_insn *insn = &native->insn;

	BUILD_BUG_ON(sizeof(*native) > sizeof(summary->native));
	native->word = get_unaligned_le32(code->bytes);
	a64_decode(native->word, code->address, insn);
	for (size_t i = 0; i < code->nr_relocs; i++) {
		if (code->relocs[i].address >= code->address + A64_INSN_SIZE)
			break;
		relocate(insn, &code->relocs[i]);
	}

	summary->length = A64_INSN_SIZE;
	summary->mnemonic = insn->name;
	summary->target = insn->target;
	summary->reads = insn->reads;
	summary->writes = insn->writes;
	summary->control = control_of(insn);
	summary->is_unknown = insn->op == A64_UNKNOWN;
	summary->sets_flags = insn->sets_flags || summary->is_unknown || insn->op == A64_SVC;
	summary->is_padding = native->word == NOP;
	summary->is_bug = insn->op == A64_BRK && insn->imm == BUG_BRK_IMM;
	/* BTI lets only these two jump to the start of a function. */
	summary->is_tail_call = insn->op == A64_BR && (insn->rn == 16 || insn->rn == 17);

	if (insn->op == A64_ADD && insn->rm == A64_NO_REG)
		summary->target = insn->imm;
	summary->builds_address = insn->op == A64_ADR ||
				  (insn->op == A64_ADD && insn->rm == A64_NO_REG &&
				   insn->rn < A64_FP);

	if (insn->op == A64_SVC)
		summary->writes |= objfile__is_kernel(code->binary) ? KERNEL_TRAP_RESULTS :
								      TYPEFLOW_REG(0);
	if (insn->op == A64_MEMORY) {
		summary->has_access = true;
		summary->access = kind_of(&insn->mem);
		summary->width = insn->mem.width;
		summary->reads_literal = insn->mem.addressing == A64_LITERAL &&
					 insn->mem.access != A64_PREFETCH;
	}
}
