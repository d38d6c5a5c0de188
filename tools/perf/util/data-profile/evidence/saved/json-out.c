// SPDX-License-Identifier: GPL-2.0
/* JSON syntax, for strings that need not be UTF-8. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "json-out.h"
#include "../../fields/text.h"

void json_out__start(struct json_out *out, const char *key)
{
	if (out->depth)
		fputs_unlocked(out->needs_comma ? ",\n" : "\n", out->file);
	for (int i = 0; i < out->depth; i++)
		putc_unlocked(' ', out->file);
	if (key) {
		putc_unlocked('"', out->file);
		fputs_unlocked(key, out->file);
		fputs_unlocked("\": ", out->file);
	}
	out->needs_comma = true;
}

void json_out__open(struct json_out *out, const char *key, char bracket)
{
	json_out__start(out, key);
	fputc(bracket, out->file);
	out->depth++;
	out->needs_comma = false;
}

void json_out__close(struct json_out *out, char bracket)
{
	out->depth--;
	if (out->needs_comma)
		fprintf(out->file, "\n%*s", out->depth, "");
	fprintf(out->file, "%c%s", bracket, out->depth ? "" : "\n");
	out->needs_comma = true;
}

void json_out__string(struct json_out *out, const char *key, const char *value)
{
	const char *plain = value;

	json_out__start(out, key);
	if (!value) {
		fputs("null", out->file);
		return;
	}

	fputc('"', out->file);
	while (*value) {
		const char *start = value;
		u32 c = data_text__next(&value);
		bool is_quoted = c == '"' || c == '\\';

		if (is_quoted || c == DATA_TEXT_INVALID || data_text__is_control(c)) {
			fwrite(plain, 1, start - plain, out->file);
			fprintf(out->file, is_quoted ? "\\%c" : "\\u%04x", c);
			plain = value;
		}
	}
	fputs(plain, out->file);
	fputc('"', out->file);
}

void json_out__number(struct json_out *out, const char *key, u64 value)
{
	json_out__start(out, key);
	fprintf(out->file, "%" PRIu64, value);
}

void json_out__real(struct json_out *out, const char *key, double value)
{
	char text[32] = "null", *comma;

	if (isfinite(value))
		snprintf(text, sizeof(text), "%.9g", value);
	/* The locale may have a decimal comma. */
	comma = strchr(text, ',');
	if (comma)
		*comma = '.';

	json_out__start(out, key);
	fputs(text, out->file);
}

void json_out__bool(struct json_out *out, const char *key, bool value)
{
	json_out__start(out, key);
	fputs(value ? "true" : "false", out->file);
}
