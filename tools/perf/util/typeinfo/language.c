// SPDX-License-Identifier: GPL-2.0
/* The table of the languages. */
#include <dwarf.h>
#include "language.h"
#include "layout.h"

/* Of DWARF 6, and newer than some of the libdw headers in use. */
#define LANG_C17	0x2c

static const struct language c_language = {
	.name = "C",
	.codes = (const u16[]) { DW_LANG_C89, DW_LANG_C, DW_LANG_C99, DW_LANG_C11, LANG_C17, 0 },
	.system_folders = (const char * const[]) {
		"/usr/include/", "/lib/gcc/", "/lib/clang/", NULL
	},
	.layout = { .can_change = true, .is_cast = true, .has_alignment = true },
};

static const struct language other_language = {
	.convention = DTYPE_CALL_LOOSE,
};

const struct language * const languages[DTYPE_NR_LANGUAGES] = {
	[DTYPE_LANG_C]		= &c_language,
#define LANGUAGE(ID, name) \
	[DTYPE_LANG_##ID] = &name##_language,
#include "language-table.h"
#undef LANGUAGE
	[DTYPE_LANG_OTHER]	= &other_language,
};

enum dtype_language language__of_code(int code)
{
	for_each_language(id) {
		for (const u16 *each = languages[id]->codes; each && *each; each++) {
			if (*each == code)
				return id;
		}
	}
	return DTYPE_LANG_OTHER;
}

const struct language *language__for_quirks(enum dtype_language id)
{
	for_each_language(each) {
		if (id == DTYPE_LANG_OTHER && languages[each]->is_fallback)
			return languages[each];
	}
	return languages[id];
}

struct dtype *dtype__narrow(struct dtype *type, u64 offset, const struct dtype_clue *clue)
{
	const struct language *language = dtype__language(type);

	return language->narrow ? language->narrow(type, offset, clue) : type;
}
