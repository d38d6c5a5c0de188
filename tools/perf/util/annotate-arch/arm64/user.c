// SPDX-License-Identifier: GPL-2.0
/*
 * A program's ways to a variable: the GOT and thread-local storage.
 *
 * The thread pointer is taken to point just before the binary's TLS segment, as
 * it does for an executable.  An offset from it, in any of the TLS models, then
 * gives an ordinary address in the image.
 */
#include <elf.h>
#include <linux/kernel.h>
#include "function.h"

#define TPIDR_EL0		A64_SYSREG(3, 3, 13, 0, 2)
#define THREAD_BLOCK_SIZE	16ULL
#define TLS_CALL_WINDOW		4

static u64 thread_pointer(const struct a64_binary *owner)
{
	return OBJFILE_TLS_BASE - max_t(u64, THREAD_BLOCK_SIZE, objfile__tls_align(owner->binary));
}

void a64_user__prepare(struct a64_binary *owner)
{
	static const char * const sections[] = { ".got", ".got.plt" };

	for (size_t i = 0; i < ARRAY_SIZE(sections); i++) {
		u64 start, size;

		if (objfile__section(owner->binary, sections[i], &start, &size))
			owner->got[i] = (struct typeinfo_range) { start, start + size };
	}
	if (owner->info)
		owner->got_entry = typeinfo__make_type(owner->info, DTYPE_POINTER,
						       sizeof(u64), NULL);
}

bool a64_user__is_in_got(const struct a64_binary *owner, u64 address)
{
	for (size_t i = 0; i < ARRAY_SIZE(owner->got); i++) {
		if (address >= owner->got[i].start && address < owner->got[i].end)
			return true;
	}
	return false;
}

/* ldr xN, [x0, #slot]; add x0, x0, #slot; blr xN: the callee keeps all but x0. */
bool a64_user__is_tls_call(const struct a64_function *function, u32 index)
{
	const struct a64_insn *call = &function->code.at[index].insn, *add = NULL, *load = NULL;

	for (u32 back = 1; back <= min_t(u32, index, TLS_CALL_WINDOW); back++) {
		const struct a64_insn *insn = &function->code.at[index - back].insn;

		if (!add && insn->op == A64_ADD && insn->rd == 0 && insn->rm == A64_NO_REG)
			add = insn;
		else if (!load && insn->op == A64_MEMORY && insn->mem.rt == call->rn)
			load = insn;
	}
	if (!add || !load || add->rn != load->rn || add->imm != load->imm)
		return false;

	/* A method of an embedded object is called the same way, but from no page address. */
	for (u32 back = 1; back <= min_t(u32, index, TLS_CALL_WINDOW); back++) {
		const struct a64_insn *insn = &function->code.at[index - back].insn;

		if (insn->op == A64_ADRP && insn->rd == add->rn)
			return a64_user__is_in_got(function->owner, insn->target + add->imm);
	}
	return false;
}

bool a64_user__system_register(struct a64_binary *owner, u32 reg, struct typeflow_value *value)
{
	*value = typeflow__value(TYPEFLOW_IMAGE, thread_pointer(owner));
	return reg == TPIDR_EL0;
}

/* A relocation with no symbol has the offset in the segment as its addend. */
static u64 tls_target(const struct objfile_reloc *reloc)
{
	return reloc->target < OBJFILE_UNDEFINED_BASE ? OBJFILE_TLS_BASE + reloc->target :
						       reloc->target;
}

/* The value of a GOT slot or of a literal, which no code changes. */
bool a64_user__load(struct a64_binary *owner, struct typeflow_value address, bool is_literal,
		    struct typeflow_value *value)
{
	const struct objfile_reloc *reloc;
	u64 pointer;

	if (!typeflow__is_at(address, TYPEFLOW_IMAGE) ||
	    !(a64_user__is_in_got(owner, address.offset) ||
	      (is_literal && !objfile__symbol_at(owner->binary, address.offset)) ||
	      (is_literal && objfile__is_data(owner->binary, address.offset))))
		return false;

	reloc = a64_reloc_at(owner->binary, address.offset);
	if (reloc && reloc->type == R_AARCH64_TLS_TPREL) {
		*value = typeflow__constant(tls_target(reloc) - thread_pointer(owner));
		return true;
	}
	if (!a64_read_pointer(owner->binary, address.offset, &pointer))
		return false;

	*value = reloc || objfile__symbol_at(owner->binary, pointer) ?
		 typeflow__value(TYPEFLOW_IMAGE, pointer) : typeflow__constant(pointer);
	return true;
}

static const struct objfile_reloc *slot_reloc(struct a64_binary *owner, struct typeflow_value slot)
{
	return typeflow__is_at(slot, TYPEFLOW_IMAGE) ?
	       a64_reloc_at(owner->binary, slot.offset) : NULL;
}

/* What the call through a TLS descriptor returns. */
struct typeflow_value a64_user__tls_offset(struct a64_binary *owner, struct typeflow *flow,
					   struct typeflow_value descriptor)
{
	const struct objfile_reloc *reloc = slot_reloc(owner, descriptor);

	if (!reloc || reloc->type != R_AARCH64_TLSDESC)
		return typeflow__unknown(flow);
	return typeflow__constant(tls_target(reloc) - thread_pointer(owner));
}

/* What __tls_get_addr() returns for a module and an offset in the GOT. */
struct typeflow_value a64_user__tls_address(struct a64_binary *owner, struct typeflow *flow,
					    struct typeflow_value index)
{
	struct typeflow_value slot = typeflow__plus(index, sizeof(u64));
	const struct objfile_reloc *reloc = slot_reloc(owner, slot);
	u64 offset;

	if (reloc && reloc->type == R_AARCH64_TLS_DTPREL)
		return typeflow__value(TYPEFLOW_IMAGE, tls_target(reloc));
	if (!reloc && typeflow__is_at(slot, TYPEFLOW_IMAGE) &&
	    a64_user__is_in_got(owner, slot.offset) &&
	    a64_read_pointer(owner->binary, slot.offset, &offset))
		return typeflow__value(TYPEFLOW_IMAGE, OBJFILE_TLS_BASE + offset);
	return typeflow__unknown(flow);
}
