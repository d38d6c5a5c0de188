// SPDX-License-Identifier: GPL-2.0
/* Read code and pointers as they are once the binary is loaded. */
#include <elf.h>
#include <endian.h>
#include "function.h"

#define PAGE_OFFSET_MASK	0xfffULL

void a64_relocate(struct a64_insn *insn, const struct objfile_reloc *reloc)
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

const struct objfile_reloc *a64_reloc_at(struct objfile *binary, u64 address)
{
	const struct objfile_reloc *reloc;

	return objfile__relocs(binary, address, address + 1, &reloc) ? reloc : NULL;
}

bool a64_read_insn(struct objfile *binary, u64 address, struct a64_insn *insn)
{
	const struct objfile_reloc *reloc;
	u32 word;

	if (address % A64_INSN_SIZE || !objfile__read(binary, address, &word, sizeof(word)))
		return false;

	a64_decode(le32toh(word), address, insn);
	reloc = a64_reloc_at(binary, address);
	if (reloc)
		a64_relocate(insn, reloc);
	return true;
}

bool a64_read_pointer(struct objfile *binary, u64 address, u64 *pointer)
{
	const struct objfile_reloc *reloc = a64_reloc_at(binary, address);

	if (reloc) {
		*pointer = reloc->target;
		return reloc->type == R_AARCH64_ABS64 || reloc->type == R_AARCH64_RELATIVE ||
		       reloc->type == R_AARCH64_GLOB_DAT || reloc->type == R_AARCH64_JUMP_SLOT;
	}
	if (!objfile__read(binary, address, pointer, sizeof(*pointer)))
		return false;

	*pointer = le64toh(*pointer);
	return true;
}
