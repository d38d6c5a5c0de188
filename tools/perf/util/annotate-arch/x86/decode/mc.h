/* SPDX-License-Identifier: GPL-2.0 */
/* LLVM's x86-64 decoder, for C.  Its own C interface gives only text. */
#ifndef __PERF_X86_MC_H
#define __PERF_X86_MC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The general registers by their DWARF numbers, then all the others. */
enum x86_reg {
	X86_RAX, X86_RDX, X86_RCX, X86_RBX, X86_RSI, X86_RDI, X86_RBP, X86_RSP,
	X86_R8, X86_R9, X86_R10, X86_R11, X86_R12, X86_R13, X86_R14, X86_R15,
	X86_NR_REGS,
	X86_RIP = X86_NR_REGS,
	X86_FS,
	X86_GS,
	X86_OTHER_REG,		/* also r16 to r31 */
	X86_NO_REG = 0xff,
};

enum x86_operand_kind {
	X86_NONE,
	X86_REGISTER,
	X86_IMMEDIATE,
	X86_MEMORY,
};

/**
 * struct x86_operand - where a value comes from, or goes
 * @size: in bytes; 0 for an immediate, and for a register that is not general
 * @is_high: ah, bh, ch or dh
 */
struct x86_operand {
	uint8_t	kind, reg, size;
	bool	is_high;
};

/**
 * struct x86_form - what all instructions of one of LLVM's opcodes share
 * @name: as Intel spells it, less a condition
 * @implied_source: the first general register that it reads without naming it
 * @implied_result: the first that it writes so
 * @reads: a bit for each register that it reads without naming it
 * @writes: the same for those that it writes
 * @width: of its memory operand, 0 if that has none
 * @nr_results: how many of its first operands are written
 * @op: what x86_op_named() makes of @name
 */
struct x86_form {
	char			name[24];
	struct x86_operand	implied_source, implied_result;
	uint32_t		reads, writes;
	uint16_t		width;
	uint8_t			nr_results;
	uint8_t			op;
	bool			may_load, may_store, sets_flags;
};

#define X86_MC_MAX_OPERANDS	12

/* An address takes several operands, each @in_address. */
struct x86_mc_insn {
	const struct x86_form	*form;
	unsigned int		nr_operands;
	struct x86_mc_operand {
		int64_t			value;
		struct x86_operand	as;
		bool			in_address;
	} operands[X86_MC_MAX_OPERANDS];
};

/* Returns its length, or 0 if it is no instruction.  Safe in several threads. */
size_t x86_mc_decode(const uint8_t *bytes, size_t size, struct x86_mc_insn *insn);

/* In names.c, and asked once for each form. */
uint8_t x86_op_named(const char *name);

#ifdef __cplusplus
}
#endif

#endif /* __PERF_X86_MC_H */
