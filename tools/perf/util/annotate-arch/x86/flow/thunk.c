// SPDX-License-Identifier: GPL-2.0
/* Calls and jumps that stand for another instruction, or keep nearly all registers. */
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "../../../string2.h"
#include "flow.h"

#define NEAR_JUMP_LENGTH	5

/* Inline assembly or the compiler calls these, and knows that they change no more. */
static const struct routine {
	const char	*glob;
	u32		writes;
} kernel_routines[] = {
	{ "__get_user_[1248]",			X86_BIT(RAX) | X86_BIT(RDX) },
	{ "__get_user_nocheck_[1248]",		X86_BIT(RAX) | X86_BIT(RDX) },
	{ "__put_user_[1248]",			X86_BIT(RCX) },
	{ "__put_user_nocheck_[1248]",		X86_BIT(RCX) },
	{ "__raw_callee_save_*",		X86_BIT(RAX) },
	{ "__sw_hweight32",			X86_BIT(RAX) },
	{ "__sw_hweight64",			X86_BIT(RAX) },
	{ "this_cpu_cmpxchg16b_emu",		X86_BIT(RAX) | X86_BIT(RDX) },
	{ "__SCT__preempt_schedule",		0 },
	{ "__SCT__preempt_schedule_notrace",	0 },
	{ "preempt_schedule_thunk",		0 },
	{ "preempt_schedule_notrace_thunk",	0 },
};

/* A thunk may be a label with no size, inside an array of them. */
const char *x86_name_at(struct objfile *binary, u64 address)
{
	const struct objfile_symbol *symbol = objfile__symbol_at(binary, address);

	if (!symbol || symbol->start != address)
		symbol = objfile__symbol_near(binary, address);
	return symbol && symbol->start == address ? symbol->name : "";
}

/* The register that a retpoline such as __x86_indirect_thunk_r11 goes through. */
static u8 retpoline_reg(const char *name)
{
	static const char * const regs[X86_NR_REGS] = {
		"rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp",
		"r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
	};

	if (!strstarts(name, "__x86_indirect_") && !strstarts(name, "__llvm_retpoline_"))
		return X86_NO_REG;

	name = strrchr(name, '_') + 1;
	for (u8 reg = 0; reg < X86_NR_REGS; reg++) {
		if (!strcmp(name, regs[reg]))
			return reg;
	}
	return strcmp(name, "array") ? X86_NO_REG : X86_RAX;
}

static void note_routine(struct objfile *binary, const char *name, struct x86_insn *insn,
			 struct typeflow_insn *summary)
{
	/* A profiler's hook comes before a function has read its arguments. */
	if (!strcmp(name, "mcount") || !strcmp(name, "__fentry__")) {
		summary->keeps_registers = true;
		insn->writes = 0;
	}

	for (size_t i = 0; i < ARRAY_SIZE(kernel_routines) && objfile__is_kernel(binary); i++) {
		const struct routine *routine = &kernel_routines[i];

		if (name[0] == routine->glob[0] && strglobmatch(name, routine->glob)) {
			summary->keeps_registers = true;
			insn->writes = routine->writes;
		}
	}
}

/* A kernel has several, one for each flaw that it works around. */
static bool is_return_thunk(struct objfile *binary, const char *name)
{
	return objfile__is_kernel(binary) ? x86_name_ends_in(name, "_return_thunk") :
					    !strcmp(name, "__x86_return_thunk");
}

/* On bare metal it becomes this store, and in a guest it calls for the same. */
static void make_unlock(struct x86_insn *insn)
{
	static const u8 clear_byte_at_rdi[] = { 0xc6, 0x07, 0x00 };
	u8 length = insn->length;

	x86_decode(clear_byte_at_rdi, sizeof(clear_byte_at_rdi), 0, insn);
	insn->length = length;
	insn->writes = X86_BIT(RAX);
}

/*
 * When it boots, the kernel puts a direct call or a few plain instructions in
 * the place of each call through pv_ops.  The compiler expects some to change
 * only rax, and after the others it reads no register that they may change.
 */
static void note_paravirt(struct objfile *binary, struct x86_insn *insn)
{
	const struct objfile_symbol *symbol = objfile__symbol_at(binary, insn->disp);
	u64 target;

	if (!symbol || !strstarts(symbol->name, "pv_ops"))
		return;

	insn->op = X86_OTHER;
	insn->loads = false;
	insn->writes = X86_BIT(RAX);
	if (typeflow_arch__read_pointer(&x86_typeflow, binary, insn->disp, &target) &&
	    x86_name_ends_in(x86_name_at(binary, target), "_queued_spin_unlock"))
		make_unlock(insn);
}

/* Make @insn the instruction that it stands for. */
void x86_note_thunk(struct objfile *binary, struct x86_insn *insn, struct typeflow_insn *summary)
{
	const char *name;
	u8 reg;

	if (insn->op == X86_CALL && insn->disp_in_image && objfile__is_kernel(binary))
		note_paravirt(binary, insn);
	if ((insn->op != X86_CALL && insn->op != X86_JMP) || !x86_is_direct(insn) ||
	    (insn->length < NEAR_JUMP_LENGTH && objfile__is_kernel(binary)))
		return;

	name = x86_name_at(binary, insn->imm);
	reg = retpoline_reg(name);
	if (reg != X86_NO_REG) {
		insn->src[0] = (struct x86_operand) { X86_REGISTER, reg, sizeof(u64), false };
		insn->reads |= TYPEFLOW_REG(reg);
	} else if (insn->op == X86_JMP && is_return_thunk(binary, name)) {
		insn->op = X86_RET;
		insn->width = sizeof(u64);
	} else if (insn->op == X86_CALL && objfile__is_kernel(binary) &&
		   !strcmp(name, "__SCT__queued_spin_unlock")) {
		make_unlock(insn);
	} else if (insn->op == X86_CALL) {
		note_routine(binary, name, insn, summary);
		/* The kernel makes this call a nop, unless the function is traced. */
		if (objfile__is_kernel(binary) && !strcmp(name, "__fentry__"))
			insn->op = X86_OTHER;
	}
}
