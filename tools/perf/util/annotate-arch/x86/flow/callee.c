// SPDX-License-Identifier: GPL-2.0
/* Calls and jumps that are more than they seem: thunks, stubs and TLS descriptors. */
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "flow.h"

#define NEAR_JUMP_LENGTH	5
#define TLS_CALL_WINDOW		16
#define STACK_PROBE_STEP	4096

/* Inline assembly or the compiler calls these, and knows that they change no more. */
static const struct routine {
	const char	*prefix;
	u32		writes;
} routines[] = {
	{ "__get_user_1",		X86_BIT(RAX) | X86_BIT(RDX) },
	{ "__get_user_2",		X86_BIT(RAX) | X86_BIT(RDX) },
	{ "__get_user_4",		X86_BIT(RAX) | X86_BIT(RDX) },
	{ "__get_user_8",		X86_BIT(RAX) | X86_BIT(RDX) },
	{ "__get_user_nocheck_",	X86_BIT(RAX) | X86_BIT(RDX) },
	{ "__put_user_1",		X86_BIT(RCX) },
	{ "__put_user_2",		X86_BIT(RCX) },
	{ "__put_user_4",		X86_BIT(RCX) },
	{ "__put_user_8",		X86_BIT(RCX) },
	{ "__put_user_nocheck_",	X86_BIT(RCX) },
	{ "__raw_callee_save_",		X86_BIT(RAX) },
	{ "__sw_hweight",		X86_BIT(RAX) },
	{ "this_cpu_cmpxchg16b_emu",	X86_BIT(RAX) | X86_BIT(RDX) },
	{ "__SCT__preempt_schedule",	0 },
	{ "preempt_schedule_thunk",	0 },
	{ "preempt_schedule_notrace_thunk", 0 },
	{ "__fentry__",			0 },
	{ "mcount",			0 },
};

/* A thunk may be a label with no size, inside an array of them. */
static const char *name_at(struct objfile *binary, u64 address)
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

static void note_routine(const char *name, struct x86_insn *insn, struct typeflow_insn *outline)
{
	for (size_t i = 0; i < ARRAY_SIZE(routines); i++) {
		if (name[0] == routines[i].prefix[0] && strstarts(name, routines[i].prefix)) {
			outline->keeps_registers = true;
			insn->writes = routines[i].writes;
		}
	}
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
	    x86_name_ends_in(name_at(binary, target), "_queued_spin_unlock"))
		make_unlock(insn);
}

/* Make @insn the instruction that it stands for. */
void x86_note_thunk(struct objfile *binary, struct x86_insn *insn, struct typeflow_insn *outline)
{
	const char *name;
	u8 reg;

	if (insn->op == X86_CALL && insn->disp_in_image && objfile__is_kernel(binary))
		note_paravirt(binary, insn);
	if ((insn->op != X86_CALL && insn->op != X86_JMP) || !x86_is_direct(insn) ||
	    (insn->length < NEAR_JUMP_LENGTH && objfile__is_kernel(binary)))
		return;

	name = name_at(binary, insn->imm);
	reg = retpoline_reg(name);
	if (reg != X86_NO_REG) {
		insn->src[0] = (struct x86_operand) { X86_REGISTER, reg, sizeof(u64), false };
		insn->reads |= TYPEFLOW_REG(reg);
	} else if (insn->op == X86_JMP && x86_name_ends_in(name, "_return_thunk")) {
		insn->op = X86_RET;
		insn->width = sizeof(u64);
	} else if (insn->op == X86_CALL && !strcmp(name, "__SCT__queued_spin_unlock")) {
		make_unlock(insn);
	} else if (insn->op == X86_CALL) {
		note_routine(name, insn, outline);
		/* The kernel makes this call a nop, unless the function is traced. */
		if (objfile__is_kernel(binary) && !strcmp(name, "__fentry__"))
			insn->op = X86_OTHER;
	}
}

static bool names_got_slot(const struct typeflow_input *input, const struct x86_insn *insn)
{
	return insn->disp_in_image && insn->base == X86_NO_REG && insn->index == X86_NO_REG &&
	       typeflow_input__is_in_got(input, insn->disp);
}

/* lea x@tlsdesc(%rip), %rax; call *(%rax) */
static bool is_tls_call(const struct typeflow_input *input, const struct typeflow_insn *call)
{
	int window = min_t(long, (call - input->insns.at), TLS_CALL_WINDOW);

	if (x86_insn(call)->base != X86_RAX || x86_insn(call)->disp)
		return false;

	for (int back = 1; back <= window; back++) {
		const struct x86_insn *insn = x86_insn(call - back);

		if (insn->writes & X86_BIT(RAX))
			return insn->op == X86_LEA && names_got_slot(input, insn);
	}
	return false;
}

/* With -fno-plt, a call of a known function goes through the GOT. */
static void make_direct(const struct typeflow_input *input, struct typeflow_insn *outline,
			enum typeflow_control control)
{
	const struct x86_insn *insn = x86_insn(outline);

	if (names_got_slot(input, insn) &&
	    typeflow_arch__read_pointer(input->arch, input->binary, insn->disp, &outline->target))
		outline->control = control;
}

/*
 * Beside its saves, a prologue takes the frame in one step, or a page at a time,
 * or by a push of rax.  Later steps are for the arguments of a call.
 */
static void mark_arguments(const struct typeflow_input *input)
{
	u32 unsaved = input->abi->saved;
	bool has_frame = false;

	vector__for_each(&input->insns, outline) {
		const struct x86_insn *insn = x86_insn(outline);

		if (insn->op == X86_PUSH) {
			outline->makes_room_for_call = has_frame && !(insn->reads & unsaved);
			has_frame |= insn->src[0].reg == X86_RAX && x86_is_reg(&insn->src[0]);
			unsaved &= ~insn->reads;
		} else if (insn->op == X86_SUB && insn->writes & X86_BIT(RSP)) {
			outline->makes_room_for_call = has_frame;
			has_frame |= insn->imm != STACK_PROBE_STEP;
		}
	}
}

/* See typeflow_abi.fakes_frame_records. */
static bool moves_frame_pointer(const struct x86_insn *insn)
{
	return insn->op == X86_MOV && (insn->dst.reg == X86_RBP || insn->src[0].reg == X86_RBP);
}

void x86_review_calls(const struct typeflow_input *input)
{
	bool pushes = false;

	mark_arguments(input);
	vector__for_each(&input->insns, outline) {
		pushes |= x86_insn(outline)->op == X86_PUSH;
		if (outline->control == TYPEFLOW_JUMP_INDIRECT) {
			/* This counts only where the frame is down. */
			outline->is_tail_call = pushes;
			make_direct(input, outline, TYPEFLOW_JUMP);
		} else if (outline->control == TYPEFLOW_CALL_INDIRECT) {
			outline->keeps_registers = is_tls_call(input, outline);
			outline->writes |= X86_BIT(RAX);
			make_direct(input, outline, TYPEFLOW_CALL);
		} else if (outline->has_access && input->abi->fakes_frame_records) {
			outline->is_frame_op = moves_frame_pointer(x86_insn(outline));
		}
	}
}

/* A trampoline jumps to the first function that it is given, whose prototype is that of all. */
static u64 follow_static_call(struct objfile *binary, u64 address)
{
	struct x86_insn insn;
	const char *name;

	if (!strstarts(name_at(binary, address), "__SCT__") ||
	    !x86_read_insn(binary, address, &insn) || insn.op != X86_JMP || !x86_is_direct(&insn))
		return address;

	/* These stand for no function. */
	name = name_at(binary, insn.imm);
	if (strstarts(name, "__static_call") || x86_name_ends_in(name, "_thunk"))
		return address;
	return insn.imm;
}

/* A PLT entry jumps through the GOT. */
u64 x86_follow_stubs(struct objfile *binary, u64 address)
{
	struct x86_insn insn;
	u64 start, target;

	if (objfile__is_kernel(binary))
		return follow_static_call(binary, address);

	if (!strstarts(objfile__section_at(binary, address, &start) ?: "", ".plt") ||
	    !x86_read_insn(binary, address, &insn) ||
	    (!strcmp(insn.name, "endbr64") && !x86_read_insn(binary, address + insn.length, &insn)))
		return address;

	return insn.op == X86_JMP && insn.disp_in_image &&
	       typeflow_arch__read_pointer(&x86_typeflow, binary, insn.disp, &target) ?
	       target : address;
}
