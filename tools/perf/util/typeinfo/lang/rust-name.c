// SPDX-License-Identifier: GPL-2.0
/* A name as a Rust programmer writes it. */
#include <string.h>
#include <linux/ctype.h>
#include <linux/string.h>
#include "../../strbuf.h"
#include "rust.h"

#define LOWER	"abcdefghijklmnopqrstuvwxyz0123456789_"

/* The length of the first of @words that @text starts with, or 0. */
static size_t starts_with_one_of(const char *text, const char * const *words)
{
	while (*words && !strstarts(text, *words))
		words++;
	return *words ? strlen(*words) : 0;
}

/* "alloc::vec::Vec" is "Vec".  Many modules have an Error or an Iter: "fmt::Error". */
static const char *skip_modules(const char *path)
{
	static const char * const crates[] = { "core::", "alloc::", "std::", "hashbrown::", NULL };
	static const char * const common[] = { "Error", "Iter", "IntoIter", "Drain", "{", NULL };
	const char *module = path;

	if (!starts_with_one_of(path, crates))
		return path;

	while (islower(*path) && strstarts(path + strspn(path, LOWER), "::")) {
		if (!strstarts(path, "error::"))
			module = path;
		path += strspn(path, LOWER) + strlen("::");
	}
	return starts_with_one_of(path, common) ? module : path;
}

void rust__put_name(struct strbuf *text, const char *name)
{
	static const char * const unsaid[] = {
		", alloc::alloc::Global", ", std::hash::random::RandomState",
		", std::collections::hash::map::RandomState", "_env#", NULL,
	};

	for (const char *at = name; *at;) {
		size_t length = starts_with_one_of(at, unsaid);

		/* "{closure_env#0}" is the closure itself. */
		if (length) {
			strbuf_addstr(text, *at == '_' ? "#" : "");
			at += length;
			continue;
		}
		if (at == name || !(isalnum(at[-1]) || strchr("_:", at[-1])))
			at = skip_modules(at);
		if (*at)
			strbuf_addch(text, *at++);
	}
}
