// SPDX-License-Identifier: GPL-2.0
/* Parse the operands of a disassembled A64 instruction. */
#include <stdlib.h>
#include <string.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include "operands.h"

static struct a64_span trimmed(const char *start, const char *end)
{
	while (start < end && isspace(*start))
		start++;
	while (start < end && isspace(end[-1]))
		end--;
	return (struct a64_span) { start, end - start };
}

static const char *end_of(struct a64_span span)
{
	return span.start + span.len;
}

static bool starts_with(struct a64_span span, const char *prefix)
{
	return span.len >= (int)strlen(prefix) && !memcmp(span.start, prefix, strlen(prefix));
}

static bool equals(struct a64_span span, const char *text)
{
	return span.len == (int)strlen(text) && starts_with(span, text);
}

u8 a64_parse_register(struct a64_span span)
{
	static const struct {
		const char *name;
		u8 reg;
	} named[] = {
		{ "sp", A64_SP }, { "wsp", A64_SP }, { "xzr", A64_ZR }, { "wzr", A64_ZR },
		{ "fp", A64_FP }, { "lr", A64_LR },
	};
	int reg = 0;

	for (size_t i = 0; i < ARRAY_SIZE(named); i++) {
		if (equals(span, named[i].name))
			return named[i].reg;
	}

	if (span.len < 2 || span.len > 3 || (span.start[0] != 'x' && span.start[0] != 'w'))
		return A64_NO_REG;
	for (int i = 1; i < span.len; i++) {
		if (!isdigit(span.start[i]))
			return A64_NO_REG;
		reg = reg * 10 + span.start[i] - '0';
	}
	return reg <= A64_LR ? reg : A64_NO_REG;
}

bool a64_parse_number(struct a64_span span, u64 *value)
{
	bool is_immediate = starts_with(span, "#");
	char *end;

	if (span.len <= is_immediate)
		return false;

	*value = strtoull(span.start + is_immediate, &end, is_immediate ? 0 : 16);
	return end == end_of(span);
}

bool a64_parse_extend(struct a64_span span, u8 *extend, u8 *shift)
{
	static const struct {
		const char *name;
		u8 extend;
	} extends[] = {
		{ "lsl", A64_LSL }, { "lsr", A64_LSR }, { "asr", A64_ASR }, { "ror", A64_ROR },
		{ "uxtb", A64_UXTB }, { "uxth", A64_UXTH }, { "uxtw", A64_UXTW },
		{ "sxtb", A64_SXTB }, { "sxth", A64_SXTH }, { "sxtw", A64_SXTW },
		{ "uxtx", A64_LSL }, { "sxtx", A64_LSL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(extends); i++) {
		struct a64_span rest;
		u64 amount = 0;

		if (!starts_with(span, extends[i].name))
			continue;

		rest = trimmed(span.start + strlen(extends[i].name), end_of(span));
		if (rest.len && (!a64_parse_number(rest, &amount) || amount > 63))
			return false;
		*extend = extends[i].extend;
		*shift = amount;
		return true;
	}
	return false;
}

/* At the commas outside brackets and braces.  Returns the number of parts, or -1. */
static int split(struct a64_span text, struct a64_span *parts)
{
	const char *start = text.start, *end = end_of(text);
	int nr = 0, depth = 0;

	if (!text.len)
		return 0;

	for (const char *p = start; p <= end; p++) {
		if (p == end || (*p == ',' && !depth)) {
			if (nr == A64_MAX_OPERANDS)
				return -1;
			parts[nr++] = trimmed(start, p);
			start = p + 1;
		} else if (*p == '[' || *p == '{') {
			depth++;
		} else if ((*p == ']' || *p == '}') && !depth--) {
			return -1;
		}
	}
	return depth ? -1 : nr;
}

static bool is_vector(struct a64_span span)
{
	return span.len > 1 && span.start[0] == 'z' && isdigit(span.start[1]);
}

static bool parse_displacement(struct a64_span span, struct a64_address *address)
{
	if (starts_with(span, "#"))
		return a64_parse_number(span, (u64 *)&address->offset);

	if (is_vector(span)) {
		address->addressing = A64_OPAQUE;
		return true;
	}

	address->index = a64_parse_register(span);
	return address->index != A64_NO_REG;
}

/* BASE[, DISPLACEMENT[, MODIFIER]] */
static bool parse_inside_brackets(struct a64_span text, struct a64_address *address)
{
	struct a64_span parts[A64_MAX_OPERANDS];
	int nr = split(text, parts);

	if (nr < 1 || nr > 3)
		return false;

	address->base = a64_parse_register(parts[0]);
	if (is_vector(parts[0]))
		address->addressing = A64_OPAQUE;
	else if (address->base == A64_NO_REG)
		return false;

	if (nr > 1 && !parse_displacement(parts[1], address))
		return false;
	if (nr < 3)
		return true;
	if (!equals(parts[2], "mul vl"))
		return a64_parse_extend(parts[2], &address->extend, &address->shift);

	if (address->offset)
		address->addressing = A64_OPAQUE;
	return true;
}

/* @next is the operand after the brackets, if there is one. */
static bool parse_address(struct a64_span operand, const struct a64_span *next,
			  struct a64_address *address)
{
	bool is_pre_index = end_of(operand)[-1] == '!';
	const char *bracket = end_of(operand) - 1 - is_pre_index;

	*address = (struct a64_address) {
		.text = operand,
		.addressing = is_pre_index ? A64_PRE_INDEX : A64_OFFSET,
		.index = A64_NO_REG,
	};
	if (*bracket != ']' || !parse_inside_brackets(trimmed(operand.start + 1, bracket), address))
		return false;
	if (is_pre_index || !next)
		return true;

	address->addressing = A64_POST_INDEX;
	address->text.len = end_of(*next) - operand.start;
	return parse_displacement(*next, address);
}

/* One slash is part of a predicate, as in "p0/z", and "#" of an immediate. */
static bool ends_operands(const char *p)
{
	return !*p || *p == '<' || *p == ';' || !strncmp(p, "//", 2) || !strncmp(p, "# ", 2);
}

bool a64_parse_operands(const char *text, struct a64_operands *operands)
{
	const char *end = text;

	memset(operands, 0, sizeof(*operands));
	operands->memory = -1;

	while (!ends_operands(end))
		end++;
	/* A C++ name can hold anything, even angle brackets that do not pair up. */
	if (*end == '<' && strrchr(end, '>'))
		operands->symbol = trimmed(end + 1, strrchr(end, '>'));

	operands->nr = split(trimmed(text, end), operands->operand);
	for (int i = 0; i < operands->nr; i++) {
		const struct a64_span *operand = &operands->operand[i];

		if (starts_with(*operand, "[")) {
			operands->memory = i;
			return parse_address(*operand, i + 1 < operands->nr ? operand + 1 : NULL,
					     &operands->address);
		}
	}
	return operands->nr >= 0;
}
