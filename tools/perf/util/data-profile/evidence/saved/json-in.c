// SPDX-License-Identifier: GPL-2.0
/* Reading JSON, as RFC 8259 defines it. */
#include <errno.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "../../fields/text.h"
#include "json-in.h"

#define BYTE_ORDER_MARK	"\xef\xbb\xbf"
#define PIPE_SIZE	65536

/* Each letter of an escape stands for the character at the same place. */
static const char escapes[] = "\"\\/bfnrt", escaped[] = "\"\\/\b\f\n\r\t";

int json_in__fail(struct json_in *in, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (!in->error[0])
		vsnprintf(in->error, sizeof(in->error), format, args);
	va_end(args);
	data_text__make_printable(in->error);
	return -EINVAL;
}

/* The last three start the byte order marks of UTF-8 and UTF-16. */
bool json_in__starts(int byte)
{
	return byte > 0 && strchr("{[ \t\r\n\xef\xfe\xff", byte);
}

int json_in__read(struct json_in *in, int fd)
{
	size_t room = 0, expected;
	struct stat st;
	ssize_t got;

	*in = (struct json_in){};
	expected = fstat(fd, &st) ? 0 : min_t(u64, st.st_size, JSON_MAX_SIZE + 1);
	do {
		if (max(expected, in->size) > JSON_MAX_SIZE)
			return json_in__fail(in, "it is larger than the limit of %lu MiB",
					     JSON_MAX_SIZE >> 20);

		if (in->size == room) {
			char *grown;

			room = min_t(size_t, max(2 * room, expected), JSON_MAX_SIZE) + PIPE_SIZE;
			grown = realloc(in->text, room + 1);
			if (!grown)
				return -ENOMEM;
			in->text = grown;
		}
		got = read(fd, in->text + in->size, room - in->size);
		if (got < 0)
			return -errno;
		in->size += got;
	} while (got && json_in__starts((u8)in->text[0]));

	in->text[in->size] = '\0';
	return 0;
}

static const char *skip_space(const char *at)
{
	while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')
		at++;
	return at;
}

/* Each check moves *@at past what it accepts, and so leaves it at a mistake. */

static bool check_char(const char **at, char c)
{
	*at = skip_space(*at);
	if (**at != c)
		return false;

	*at = skip_space(*at + 1);
	return true;
}

static bool check_word(const char **at, const char *word)
{
	for (; *word && **at == *word; word++)
		++*at;
	return !*word;
}

static bool check_digits(const char **at)
{
	const char *start = *at;

	while (isdigit(**at))
		++*at;
	return *at != start;
}

static bool check_number(const char **at)
{
	*at += **at == '-';
	if (!check_word(at, "0") && !check_digits(at))
		return false;
	if (check_word(at, ".") && !check_digits(at))
		return false;
	if (!check_word(at, "e") && !check_word(at, "E"))
		return true;

	*at += **at == '+' || **at == '-';
	return check_digits(at);
}

static bool check_string(const char **at)
{
	const char *c = *at;

	if (*c != '"')
		return false;

	for (c++; *c != '"' && (u8)*c >= ' '; c++) {
		if (*c != '\\')
			continue;

		if (c[1] == 'u' ? !isxdigit(c[2]) || !isxdigit(c[3]) || !isxdigit(c[4]) ||
				  !isxdigit(c[5]) :
				  !c[1] || !strchr(escapes, c[1]))
			break;
		c++;
	}
	*at = c + (*c == '"');
	return *c == '"';
}

static bool check_value(struct json_in *in, const char **at, int depth)
{
	char close = **at == '{' ? '}' : ']';

	switch (**at) {
	case '"':
		return check_string(at);
	case 't':
		return check_word(at, "true");
	case 'f':
		return check_word(at, "false");
	case 'n':
		return check_word(at, "null");
	case '{':
	case '[':
		break;
	default:
		return check_number(at);
	}
	if (depth == JSON_MAX_DEPTH)
		return !json_in__fail(in, "it is nested deeper than the limit of %d levels", depth);

	++*at;
	if (check_char(at, close))
		return true;

	do {
		if (close == '}' && !depth)
			in->last_key = *at;
		if (close == '}' && !(check_string(at) && check_char(at, ':')))
			return false;
		if (!check_value(in, at, depth + 1))
			return false;
	} while (check_char(at, ','));
	return check_char(at, close);
}

int json_in__check(struct json_in *in)
{
	const char *at = in->text, *end = at + in->size;
	size_t line = 1;

	if (strstarts(at, "\xff\xfe") || strstarts(at, "\xfe\xff"))
		return json_in__fail(in, "it is in UTF-16, and JSON must be in UTF-8");
	if (strstarts(at, BYTE_ORDER_MARK))
		at += strlen(BYTE_ORDER_MARK);

	in->top = at = skip_space(at);
	if (at == end)
		return json_in__fail(in, "it is empty");
	if (*at != '{' && *at != '[')
		return json_in__fail(in, "it is not JSON");
	if (check_value(in, &at, 0)) {
		if (at == end)
			return 0;
		if (*at == '{')
			return json_in__fail(in, "it has several documents; give each its own -i");
	}
	if (at == end)
		return json_in__fail(in, "it is cut short");

	for (const char *c = in->text; c < at; c++)
		line += *c == '\n';
	return json_in__fail(in, "its JSON is damaged in line %zu", line);
}

/* The rest trusts the text, and takes NULL. */

static const char *skip_string(const char *at)
{
	for (at = strpbrk(at + 1, "\"\\"); *at != '"'; at = strpbrk(at + 2, "\"\\"))
		;
	return at + 1;
}

static const char *skip_value(const char *at)
{
	int depth = 0;

	if (*at != '{' && *at != '[' && *at != '"') {
		while (*at > ' ' && *at != ',' && *at != ']' && *at != '}')
			at++;
		return at;
	}
	do {
		at = strpbrk(at, "\"[]{}");
		depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
		at = *at == '"' ? skip_string(at) : at + 1;
	} while (depth);
	return at;
}

static const char *after(const char *at, char c)
{
	return at && check_char(&at, c) && *at != ']' && *at != '}' ? at : NULL;
}

const char *json_in__first(const char *array)
{
	return after(array, '[');
}

const char *json_in__next(const char *value)
{
	return value ? after(skip_value(value), ',') : NULL;
}

const char *json_in__first_key(const char *object)
{
	return after(object, '{');
}

const char *json_in__value(const char *key)
{
	return key ? after(skip_string(key), ':') : NULL;
}

bool json_in__is(const char *value, const char *text)
{
	return value && *value++ == '"' && check_word(&value, text) && *value == '"';
}

const char *json_in__get(const char *object, const char *key)
{
	const char *at = json_in__first_key(object);

	while (at && !json_in__is(at, key))
		at = json_in__next(json_in__value(at));
	at = json_in__value(at);
	return at && *at != 'n' ? at : NULL;
}

bool json_in__integer(const char *value, u64 *number)
{
	bool is_hex = value && strstarts(value, "\"0x") && isxdigit(value[3]);
	char *end;

	*number = value && *value == 't';
	if (!value || (!is_hex && !isdigit(*value)))
		return value && (*value == 't' || *value == 'f');

	errno = 0;
	*number = strtoull(value + is_hex, &end, is_hex ? 16 : 10);
	return !errno && (is_hex ? *end == '"' : *end != '.' && tolower(*end) != 'e');
}

double json_in__real(const char *value)
{
	/* The user's locale may have a decimal comma. */
	locale_t c = value ? newlocale(LC_ALL_MASK, "C", NULL) : NULL;
	double number = c ? strtod_l(value, NULL, c) : 0;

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

char *json_in__string(const char *value)
{
	const char *at = value, *end = at && *at == '"' ? skip_string(at) : NULL;
	char *text = end ? malloc(end - at) : NULL, *out = text;

	if (!text)
		return NULL;

	for (at++; at < end - 1;) {
		if (*at != '\\') {
			size_t len = strcspn(at, "\"\\");

			out = mempcpy(out, at, len);
			at += len;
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
