// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <linux/kernel.h>
#include "spelling.h"

/* Past this, all levels of arguments go at once. */
#define MAX_LEVELS	16

/* Not that of the arrow in "fn() -> T". */
static bool is_closing_angle(const char *at)
{
	return *at == '>' && at[-1] != '-';
}

bool spelling__next_argument(const char **at, struct spelling *argument)
{
	const char *start = *at + 1, *end;
	int depth = 0;

	if (**at == '>')
		return false;

	start += strspn(start, " ");
	for (end = start; depth || (*end != ',' && !is_closing_angle(end)); end++) {
		if (!*end)
			return false;
		if (strchr("<([{", *end))
			depth++;
		else if (strchr(")]}", *end) || is_closing_angle(end))
			depth--;
	}

	*at = end;
	while (end > start && end[-1] == ' ')
		end--;
	*argument = (struct spelling) { start, end - start };
	return end > start;
}

bool spelling__argument(const char *open, u32 index, struct spelling *argument)
{
	do {
		if (!spelling__next_argument(&open, argument))
			return false;
	} while (index--);
	return true;
}

/* Keep @levels levels of arguments.  Returns the new length. */
static int keep_levels(char *name, int levels)
{
	char *to = name, *list = NULL;
	int depth = 0;

	for (const char *from = name; *from; from++) {
		if (depth && is_closing_angle(from) && --depth == levels && to - list > 2)
			to = mempcpy(list, "..", 2);
		*to++ = *from;
		if (*from == '<' && depth++ == levels)
			list = to;
	}
	*to = '\0';
	return to - name;
}

void spelling__drop_arguments(char *name, int length)
{
	int now = strlen(name);

	for (int levels = MAX_LEVELS; levels >= 0 && now > length; levels--)
		now = keep_levels(name, levels);
}
