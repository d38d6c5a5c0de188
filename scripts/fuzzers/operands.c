// SPDX-License-Identifier: GPL-2.0
/* Any text is refused, or parsed into pieces that lie inside it. */
#include <stdlib.h>
#include <string.h>
#include "annotate-arch/arm64/listing/operands.h"
#include "fuzzer.h"

static void check_span(const char *text, struct a64_span span)
{
	u8 extend, shift;
	u64 number;

	assert(span.len >= 0 && span.start >= text && span.start + span.len <= text + strlen(text));
	assert(a64_parse_register(span) <= A64_NO_REG);
	assert(!a64_parse_number(span, &number) || span.len);
	assert(!a64_parse_extend(span, &extend, &shift) || shift < 64);
}

static void check(const char *text, const struct a64_operands *operands)
{
	assert(operands->nr <= A64_MAX_OPERANDS && operands->memory < operands->nr);
	for (int i = 0; i < operands->nr; i++)
		check_span(text, operands->operand[i]);
	if (operands->symbol.start)
		check_span(text, operands->symbol);
	if (operands->memory >= 0) {
		check_span(text, operands->address.text);
		assert(*operands->address.text.start == '[');
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	struct a64_operands operands;

	if (text && a64_parse_operands(text, &operands))
		check(text, &operands);
	free(text);
	return 0;
}
