// SPDX-License-Identifier: GPL-2.0
/* Telling the user, once, why a file's samples have no types. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include "../debug.h"
#include "../strlist.h"
#include "internal.h"

/* Several dsos can stand for one file, and many for one cause. */
static struct strlist *told;
static void (*message_sink)(struct dso *dso, const char *text);

void objfile__hide_control_characters(char *text)
{
	for (u8 *c = (u8 *)text; *c; c++) {
		bool is_utf8_c1 = c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0;

		if (is_utf8_c1)
			c[0] = c[1] = '?';
		else if ((*c < ' ' && *c != '\n') || *c == 0x7f)
			*c = '?';
	}
}

static __printf(1, 0) char *format_message(const char *fmt, va_list args)
{
	char *text;

	if (vasprintf(&text, fmt, args) < 0)
		return NULL;

	objfile__hide_control_characters(text);
	return text;
}

char *objfile__message(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = format_message(fmt, args);
	va_end(args);
	return text;
}

void objfile__divert_messages(void (*sink)(struct dso *dso, const char *text))
{
	message_sink = sink;
}

void objfile__tell(struct dso *dso, const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = format_message(fmt, args);
	va_end(args);
	if (!text)
		return;

	if (!told)
		told = strlist__new(NULL, NULL);
	if (!told || strlist__add(told, text) != -EEXIST) {
		if (message_sink)
			message_sink(dso, text);
		else
			ui__warning("%s\n", text);
	}
	free(text);
}

const char *objfile__types_path(const struct objfile *binary)
{
	if (binary->dwarf_types)
		return binary->debug->path;
	return binary->btf_path ?: binary->name;
}

void objfile__warn(struct objfile *binary, const char *fmt, ...)
{
	va_list args;
	char *text;

	/* Of several threads, only one goes on. */
	if (__atomic_exchange_n(&binary->told, true, __ATOMIC_RELAXED))
		return;

	va_start(args, fmt);
	text = format_message(fmt, args);
	va_end(args);

	objfile__tell(binary->dso, "%s: %s", objfile__types_path(binary), text ?: fmt);
	free(text);
}

void objfile__tell_no_code(struct objfile *binary, const char *problem)
{
	binary->told = true;
	if (binary->is_kernel && !binary->module_name)
		objfile__tell(binary->dso,
			      "%s, so its samples have no data types.\nName the recorded kernel's vmlinux with -k, or report as root where it runs, or record with --kcore.",
			      problem ?: binary->debug_problem ?:
			      "The kernel's vmlinux was not found");
	else
		objfile__tell(binary->dso,
			      "%s, so its samples have no data types.\nPut the recorded file there, or under --symfs, or add it with 'perf buildid-cache -a'.",
			      problem ?: binary->name);
}
