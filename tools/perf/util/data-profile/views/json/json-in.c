// SPDX-License-Identifier: GPL-2.0
/* Reading JSON, as RFC 8259 defines it. */
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <linux/ctype.h>
#include <linux/string.h>
#include <linux/zalloc.h>

#include "../../fields/text.h"
#include "json-in.h"

/* Each letter of an escape stands for the character at the same place. */
static const char escapes[] = "\"\\/bfnrt", escaped[] = "\"\\/\b\f\n\r\t";

/* Each of these returns what follows, or NULL if there is a mistake. */

static const char *skip_space(const char *at)
{
	while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')
		at++;
	return at;
}

static const char *skip_char(const char *at, char c)
{
	at = at ? skip_space(at) : NULL;
	return at && *at == c ? skip_space(at + 1) : NULL;
}

static const char *skip_digits(const char *at)
{
	return isdigit(*at) ? at + strspn(at, "0123456789") : NULL;
}

static const char *skip_number(const char *at)
{
	at += *at == '-';
	at = *at == '0' ? at + 1 : skip_digits(at);
	if (at && *at == '.')
		at = skip_digits(at + 1);
	if (at && tolower(*at) == 'e')
		at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
	return at;
}

static const char *skip_string(const char *at)
{
	if (*at++ != '"')
		return NULL;

	for (; *at != '"'; at++) {
		if ((unsigned char)*at < ' ')
			return NULL;
		if (*at != '\\')
			continue;

		at++;
		if (*at == 'u' ? !isxdigit(at[1]) || !isxdigit(at[2]) || !isxdigit(at[3]) ||
				 !isxdigit(at[4]) :
				 !*at || !strchr(escapes, *at))
			return NULL;
	}
	return at + 1;
}

static const char *skip_value(const char *at, int depth)
{
	char close = *at == '{' ? '}' : ']';

	if (*at == '"')
		return skip_string(at);
	if (*at == 'f')
		return strstarts(at, "false") ? at + 5 : NULL;
	if (*at == 't' || *at == 'n')
		return strstarts(at, "true") || strstarts(at, "null") ? at + 4 : NULL;
	if (*at != '{' && *at != '[')
		return skip_number(at);
	if (depth == JSON_MAX_DEPTH)
		return NULL;

	at = skip_space(at + 1);
	if (*at == close)
		return at + 1;

	while (at) {
		if (close == '}')
			at = skip_char(skip_string(at), ':');
		at = at ? skip_value(at, depth + 1) : NULL;
		if (skip_char(at, close))
			return skip_space(at) + 1;
		at = skip_char(at, ',');
	}
	return NULL;
}

static bool is_document(const char *text, size_t size)
{
	const char *end = skip_value(text, 0);

	return end && skip_space(end) == text + size;
}

int json_in__load(const char *path, char **text)
{
	FILE *file = fopen(path, "r");
	ssize_t size = -1;
	size_t room = 0;
	char first;

	*text = NULL;
	if (!file)
		return -errno;

	/* A recording may be too large to be read just to see that it is not JSON. */
	if (fscanf(file, " %c", &first) == 1 && (first == '{' || first == '[')) {
		ungetc(first, file);
		size = getdelim(text, &room, '\0', file);
	}
	fclose(file);

	if (size > 0 && is_document(*text, size))
		return 0;
	zfree(text);
	return -EINVAL;
}

const char *json_in__get(const char *object, const char *key)
{
	size_t len = strlen(key);

	for (const char *at = skip_char(object, '{'); at && *at == '"';) {
		const char *value = skip_char(skip_string(at), ':');

		if (!strncmp(at + 1, key, len) && at[len + 1] == '"')
			return *value == 'n' ? NULL : value;
		at = json_in__next(value);
	}
	return NULL;
}

const char *json_in__first(const char *array)
{
	const char *at = skip_char(array, '[');

	return at && *at != ']' ? at : NULL;
}

const char *json_in__next(const char *element)
{
	return element ? skip_char(skip_value(element, 0), ',') : NULL;
}

double json_in__number(const char *object, const char *key)
{
	const char *value = json_in__get(object, key);
	/* The user's locale may have a decimal comma. */
	locale_t c = newlocale(LC_ALL_MASK, "C", NULL);
	double number = value && c ? strtod_l(value, NULL, c) : 0;

	if (c)
		freelocale(c);
	return number;
}

static u32 read_code_unit(const char **at)
{
	char digits[5] = {};

	memcpy(digits, *at + strlen("\\u"), 4);
	*at += strlen("\\uXXXX");
	return strtoul(digits, NULL, 16);
}

static char *put_utf8(char *out, u32 c)
{
	int more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);

	*out++ = more ? (0xff80 >> more) | c >> 6 * more : c;
	while (more--)
		*out++ = 0x80 | (c >> 6 * more & 0x3f);
	return out;
}

char *json_in__string(const char *object, const char *key)
{
	const char *at = json_in__get(object, key), *end = at ? skip_string(at) : NULL;
	char *text = end ? malloc(end - at) : NULL, *out = text;

	if (!text)
		return NULL;

	for (at++; at < end - 1;) {
		if (*at != '\\') {
			*out++ = *at++;
		} else if (at[1] != 'u') {
			*out++ = escaped[strchr(escapes, at[1]) - escapes];
			at += 2;
		} else {
			u32 c = read_code_unit(&at);

			if (c >> 10 == 0xd800 >> 10 && strstarts(at, "\\u"))
				c = 0x10000 + ((c & 0x3ff) << 10) + (read_code_unit(&at) & 0x3ff);
			out = put_utf8(out, c ?: DATA_TEXT_INVALID);
		}
	}
	*out = '\0';
	return text;
}
