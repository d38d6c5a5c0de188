// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "util/debug.h"
#include "util/typeinfo/dtype.h"
#include "util/typeinfo/spell/spelling.h"
#include "text.h"

/* Not mbrtowc(): JSON is UTF-8 whatever the locale. */
u32 data_text__next(const char **text)
{
	static const u32 lowest[] = { 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)(*text)++;
	int more = (bytes[0] >= 0xc0) + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
	u32 c = bytes[0] & (0x3f >> more);

	if (bytes[0] < 0x80)
		return bytes[0];
	if (!more || bytes[0] >= 0xf8)
		return DATA_TEXT_INVALID;

	for (int i = 1; i <= more; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return DATA_TEXT_INVALID;
		c = c << 6 | (bytes[i] & 0x3f);
	}
	if (c < lowest[more] || c > 0x10ffff || (c >= 0xd800 && c < 0xe000))
		return DATA_TEXT_INVALID;

	*text += more;
	return c;
}

void data_text__make_printable(char *text)
{
	const char *next = text;

	while (*next) {
		const char *start = next;
		u32 c = data_text__next(&next);

		if (c == DATA_TEXT_INVALID || data_text__is_control(c)) {
			*text++ = '?';
		} else {
			while (start < next)
				*text++ = *start++;
		}
	}
	*text = '\0';
}

void data_text__print(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) >= 0) {
		data_text__make_printable(text);
		fputs(text, stdout);
		free(text);
	}
	va_end(args);
}

char *data_text__printable(const char *text)
{
	char *copy = strdup(text);

	if (copy)
		data_text__make_printable(copy);
	return copy;
}

const char *data_text__type_name(struct dtype *type)
{
	return verbose > 0 ? dtype__name(type) : dtype__short_name(type);
}

const char *data_text__bare(const char *name)
{
	static const char * const keywords[] = { "struct ", "class ", "union ", "enum " };

	for (size_t i = 0; i < ARRAY_SIZE(keywords); i++) {
		if (strstarts(name, keywords[i]))
			return name + strlen(keywords[i]);
	}
	return name;
}

/* wcwidth() would depend on the locale.  No wide character comes before U+1100. */
static int next_width(const char **text)
{
	u32 c = data_text__next(text);

	return c >= 0x1100 && c != DATA_TEXT_INVALID ? 2 : 1;
}

int data_text__width(const char *text)
{
	int width = 0;

	while (*text)
		width += next_width(&text);
	return width;
}

static int cut_middle(char *buf, const char *text, int width)
{
	const char *head_end = text, *tail = text;
	int left = data_text__width(text), head = 0;

	/* The end of a path says most, so it gets the larger part. */
	if (left > width) {
		while (head + 2 <= (width - 2) / 3)
			head += next_width(&head_end);
		while (*tail && head + 2 + left > width)
			left -= next_width(&tail);
	}

	scnprintf(buf, DATA_TEXT_FIT_SIZE(width), "%.*s%s%s", (int)(head_end - text), text,
		  tail != text ? ".." : "", tail);
	data_text__make_printable(buf);
	return data_text__width(buf);
}

int data_text__fit(char *buf, const char *text, int width)
{
	char *copy = data_text__width(text) > width ? strdup(text) : NULL;

	if (copy)
		spelling__drop_arguments(copy, width);
	width = cut_middle(buf, copy ?: text, width);
	free(copy);
	return width;
}
