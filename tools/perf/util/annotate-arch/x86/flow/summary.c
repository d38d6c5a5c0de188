// SPDX-License-Identifier: GPL-2.0
/* An instruction as it is once the binary is loaded, and its summary for shared code. */
#include <elf.h>
#include <string.h>
#include <linux/build_bug.h>
#include <linux/kernel.h>
#include "flow.h"

/* No linker puts a program below this, and smaller numbers are common. */
#define LOWEST_ADDRESS	0x10000

/* The decoder does not say where its fields lie, but the one at @offset follows its byte. */
static bool is_displacement(const struct typeflow_code *code, u8 length, size_t offset)
{
	u8 bytes[X86_MAX_INSN_LENGTH];
	struct x86_insn before, after;

	memcpy(bytes, code->bytes, length);
	x86_decode(bytes, length, 0, &before);
	bytes[offset] ^= 1;
	x86_decode(bytes, length, 0, &after);
	return before.disp != after.disp;
}

/* Those of a module.  A distance counts from its field, but the CPU adds it to the end. */
static void relocate(const struct typeflow_code *code, struct x86_insn *insn,
		     const struct objfile_reloc *reloc)
{
	size_t offset = reloc->address - code->address;
	u64 target = reloc->target;

	switch (reloc->type) {
	case R_X86_64_PC32:
	case R_X86_64_PLT32:
		target += insn->length - offset;
		break;
	case R_X86_64_32:
	case R_X86_64_32S:
	case R_X86_64_64:
		break;
	default:
		insn->base = X86_OTHER_REG;
		insn->disp_in_image = false;
		if (insn->op < X86_CMP && insn->op != X86_LEA)
			insn->op = X86_OTHER;
		return;
	}

	if (!x86_is_direct(insn) && is_displacement(code, insn->length, offset)) {
		insn->disp = target;
		insn->disp_in_image = true;
	} else {
		insn->imm = target;
		insn->imm_in_image = true;
	}
}

/* A kernel lies at the top.  Its per-CPU variables may not, but see x86_add(). */
static bool may_be_address(struct objfile *binary, s64 number)
{
	if (number > -LOWEST_ADDRESS && number < LOWEST_ADDRESS)
		return false;
	return objfile__is_fixed(binary) && (number < 0) == objfile__is_kernel(binary);
}

/* Code that is not position-independent writes an address like any number. */
static void find_addresses(struct objfile *binary, struct x86_insn *insn)
{
	const struct objfile_symbol *symbol;
	u64 start;

	/* That of array[i - 1], or of a switch's table, lies in no symbol. */
	if (!insn->disp_in_image && insn->segment != X86_FS && may_be_address(binary, insn->disp))
		insn->disp_in_image = objfile__section_at(binary, insn->disp, &start) ||
				      objfile__symbol_at(binary, insn->disp);

	if ((insn->op == X86_MOV || insn->op == X86_ADD) && may_be_address(binary, insn->imm)) {
		symbol = objfile__symbol_at(binary, insn->imm);
		insn->imm_in_image = symbol &&
				     (!symbol->is_function || symbol->start == (u64)insn->imm);
	}
}

static void decode(const struct typeflow_code *code, struct x86_insn *insn)
{
	x86_decode(code->bytes, code->size, code->address, insn);
	find_addresses(code->binary, insn);
	for (size_t i = 0; i < code->nr_relocs; i++) {
		if (code->relocs[i].address >= code->address + insn->length)
			break;
		relocate(code, insn, &code->relocs[i]);
	}
}

bool x86_read_insn(struct objfile *binary, u64 address, struct x86_insn *insn)
{
	u8 bytes[X86_MAX_INSN_LENGTH];
	struct typeflow_code code = { binary, address, bytes, sizeof(bytes), NULL, 0 };

	while (code.size && !objfile__read(binary, address, bytes, code.size))
		code.size--;
	if (!code.size)
		return false;

	code.nr_relocs = objfile__relocs(binary, address, address + code.size, &code.relocs);
	decode(&code, insn);
	return true;
}

static enum typeflow_control control_of(const struct x86_insn *insn)
{
	switch (insn->op) {
	case X86_JCC:
	case X86_LOOP:
		return TYPEFLOW_BRANCH;
	case X86_JMP:
		return x86_is_direct(insn) ? TYPEFLOW_JUMP : TYPEFLOW_JUMP_INDIRECT;
	case X86_CALL:
		return x86_is_direct(insn) ? TYPEFLOW_CALL : TYPEFLOW_CALL_INDIRECT;
	case X86_RET:
		return TYPEFLOW_RETURN;
	case X86_UD:
	case X86_INT3:
		return TYPEFLOW_TRAP;
	default:
		return TYPEFLOW_NEXT;
	}
}

/* Of two accesses, the one that an operand names is reported. */
static void note_access(const struct x86_insn *insn, struct typeflow_insn *summary)
{
	bool pushes = insn->op == X86_PUSH || insn->op == X86_CALL;
	bool pops = insn->op == X86_POP || insn->op == X86_LEAVE || insn->op == X86_RET;

	summary->has_access = insn->loads || insn->stores || pushes || pops;
	summary->has_second_access = insn->op == X86_STRING ? x86_is_string_copy(insn) :
				     (pushes && insn->loads) || (pops && insn->stores);
	summary->width = insn->width;
	if (insn->op == X86_PREFETCH)
		summary->access = DATA_ACCESS_PREFETCH;
	else if (insn->is_locked)
		summary->access = DATA_ACCESS_ATOMIC;
	else if (insn->stores || (pushes && !insn->loads))
		summary->access = DATA_ACCESS_STORE;
	else
		summary->access = DATA_ACCESS_LOAD;
}

static bool is_zeroing_idiom(const struct x86_insn *insn)
{
	return (insn->op == X86_XOR || insn->op == X86_SUB || insn->op == X86_SBB) &&
	       x86_is_reg(&insn->src[0]) && insn->dst.size >= sizeof(u32) &&
	       !memcmp(&insn->src[0], &insn->src[1], sizeof(insn->src[0]));
}

void x86_summarize(const struct typeflow_code *code, struct typeflow_insn *summary)
{
	struct x86_insn *insn = (struct x86_insn *)summary->native;

	BUILD_BUG_ON(sizeof(*insn) > sizeof(summary->native));
	decode(code, insn);
	x86_note_thunk(code->binary, insn, summary);

	summary->length = insn->length;
	summary->mnemonic = insn->name;
	summary->target = insn->op == X86_LEA ? insn->disp : insn->imm;
	summary->builds_address = insn->op == X86_LEA ? insn->disp_in_image :
							insn->op == X86_MOV && insn->imm_in_image;
	summary->reads = is_zeroing_idiom(insn) || insn->op == X86_NOP ? 0 : insn->reads;
	summary->writes = insn->writes;
	summary->control = control_of(insn);
	summary->is_unknown = insn->op == X86_UNKNOWN;
	summary->is_padding = insn->op == X86_NOP || insn->op == X86_INT3;
	summary->sets_flags = insn->sets_flags || summary->is_unknown ||
			      insn->op == X86_ENTER_KERNEL;
	summary->is_repeated = insn->op == X86_STRING && insn->is_repeated;
	summary->is_bug = insn->op == X86_UD;
	note_access(insn, summary);
}
