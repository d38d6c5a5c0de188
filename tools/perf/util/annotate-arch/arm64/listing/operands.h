/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM64_OPERANDS_H
#define __PERF_ARM64_OPERANDS_H

#include "../decode/decode.h"

/* casp has five; the SME instructions that have most stop at six. */
#define A64_MAX_OPERANDS	8

/* A piece of the parsed text, without the spaces around it. */
struct a64_span {
	const char	*start;
	int		len;
};

/**
 * struct a64_address - a memory operand, in the terms of struct a64_insn
 * @text: from the opening bracket to the end of a post-index
 * @addressing: enum a64_addressing
 * @base: A64_NO_REG if it is a vector
 * @index: A64_NO_REG if there is none, or if it is a vector
 */
struct a64_address {
	struct a64_span	text;
	s64		offset;
	u8		addressing;
	u8		base, index;
	u8		extend, shift;
};

/**
 * struct a64_operands - what follows the mnemonic in a listing
 * @memory: the index of the first bracketed operand, or -1
 * @address: what that operand says
 * @symbol: what stands between < and > after the last operand, if anything
 */
struct a64_operands {
	struct a64_span		operand[A64_MAX_OPERANDS];
	int			nr;
	int			memory;
	struct a64_address	address;
	struct a64_span		symbol;
};

/* Takes the syntax of objdump, LLVM and Capstone.  False if @text is none of them. */
bool a64_parse_operands(const char *text, struct a64_operands *operands);
/* A64_NO_REG unless it names a general register. */
u8 a64_parse_register(struct a64_span span);
/* "#16", "#-0x10", or an address: "400", "0x400". */
bool a64_parse_number(struct a64_span span, u64 *value);
/* "lsl #3", "sxtw" */
bool a64_parse_extend(struct a64_span span, u8 *extend, u8 *shift);

#endif /* __PERF_ARM64_OPERANDS_H */
