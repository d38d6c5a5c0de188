// SPDX-License-Identifier: GPL-2.0
/* Whether a type is the one that the user has named. */
#include <stdlib.h>
#include <string.h>
#include <linux/string.h>

#include "util/string2.h"
#include "names.h"
#include "text.h"

char *type_name__next(const char **list)
{
	const char *start = *list, *end;
	int depth = 0;

	if (!start)
		return NULL;

	start = skip_spaces(start);
	for (end = start; *end && (*end != ',' || depth > 0); end++) {
		depth += !!strchr("<([{", *end);
		/* Not the arrow of Rust's "fn() -> T". */
		depth -= strchr(">)]}", *end) && (end == start || end[-1] != '-');
	}
	*list = *end ? end + 1 : NULL;
	return strndup(start, end - start);
}

/* Compilers and people differ in where they put spaces. */
static bool is_spelled(const char *wanted, const char *name)
{
	while (*(wanted = skip_spaces(wanted)) == *(name = skip_spaces(name))) {
		if (!*wanted++)
			return true;
		name++;
	}
	return false;
}

bool type_name__is(const char *wanted, const char *name)
{
	return is_spelled(wanted, name) || is_spelled(wanted, data_text__bare(name));
}

/* Past one character, or past the bracket that closes it. */
static const char *step(const char *name)
{
	int depth = 0;

	do {
		depth += (*name == '<' || *name == '(') - (*name == '>' || *name == ')');
	} while (*++name && depth > 0);
	return name;
}

/* "struct svc::Shard<long>" is also "Shard<long>", "svc::Shard" and "Shard". */
static bool is_abridged(const char *wanted, const char *name)
{
	size_t len = strlen(wanted = data_text__bare(wanted));

	for (name = data_text__bare(name); *name; name += *name ? strlen("::") : 0) {
		if (is_spelled(wanted, name) ||
		    (!strncmp(name, wanted, len) && name[len] == '<' && !*step(name + len)))
			return true;
		while (*name && !strstarts(name, "::"))
			name = step(name);
	}
	return false;
}

static bool is_glob_for(const char *wanted, const char *name)
{
	return strpbrk(wanted, "*?") &&
	       (strlazymatch(data_text__bare(name), wanted) ||
		(data_text__bare(wanted) != wanted && strlazymatch(name, wanted)));
}

bool type_name__matches(const char *wanted, const char *name)
{
	return is_abridged(wanted, name) || is_glob_for(wanted, name);
}

void type_part__next(struct type_part *part)
{
	do {
		part->type = ++part->depth < DTYPE_MAX_DEPTH ?
			     dtype__descend(part->type, &part->offset) : NULL;
	} while (part->type && !dtype__is_aggregate(dtype__plain(part->type)));
}
