/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that shared code knows of a language.  A language is its files in lang/ and a
 * row in language-table.h.
 */
#ifndef __PERF_TYPEINFO_LANGUAGE_H
#define __PERF_TYPEINFO_LANGUAGE_H

#include <elfutils/libdw.h>
#include "passing.h"
#include "typeinfo.h"

struct dtype_clue;
struct dwarf_provider;
struct strbuf;

/* What goes before and after the name of the pointee or the element. */
struct language_affixes {
	const char *before, *after;
};

/**
 * struct language_layout - how a struct's layout may be changed
 * @library: what the qualified names of its library's types start with; up to a NULL
 * @can_change: perf knows how
 * @is_cast: code may cast a struct to its first members, or use memory past its last
 * @is_chosen_by_compiler: the members need not lie in their declared order
 * @has_alignment: a member can be given one
 * @allocator_aligns: and every allocation honours it
 */
struct language_layout {
	const char * const	*library;
	bool			can_change, is_cast, is_chosen_by_compiler;
	bool			has_alignment, allocator_aligns;
};

/* What destroying one of a library's types does. */
enum library_role {
	LIBRARY_BORROWS,	/* nothing, whatever its template arguments are */
	LIBRARY_HOLDS,		/* it destroys objects of its template arguments */
	LIBRARY_FREES,		/* it does that, and frees memory */
};

/**
 * struct library_type - types of a library whose destructors are known
 * @scope: what their qualified names start with
 * @stems: names without template arguments, each between spaces; NULL for all in @scope
 */
struct library_type {
	const char		*scope;
	enum library_role	role;
	const char		*stems;
};

struct language {
	const char *name;
	/* Its values of DW_AT_language, up to a 0. */
	const u16 *codes;
	/* If its functions get no types, the message that says so. */
	const char *refusal;
	/* Where its library's source lies, wherever the toolchain is installed; up to a NULL. */
	const char * const *system_folders;
	/* Optional; up to one with no scope.  The first that matches counts. */
	const struct library_type *library_types;
	enum dtype_convention convention;
	struct language_layout layout;

	/* A compile unit that has lost its language, as dwz's have, gets this one's quirks. */
	bool is_fallback;
	/* Its enums may have data, so a type that has variants is of this language. */
	bool has_variants;
	/* A type's name has its generic arguments already. */
	bool has_whole_names;
	/* No code of a type's own runs when it is copied. */
	bool copies_bytes;
	/* Its debug info does not say which types have a destructor. */
	bool hides_destructors;
	/* Its code moves values through stack slots that the debug info does not describe. */
	bool moves_values;
	/* Its code seldom casts a pointer, and its variables' locations are often out of date. */
	bool has_stale_locations;
	/* All its types are in one compile unit, and only functions in the others. */
	bool keeps_types_apart;
	/* Its compiler merges equal functions, and describes only one of them. */
	bool merges_functions;

	/* Spelling.  What is NULL is as in C++. */
	const char *byte_name;
	struct language_affixes pointer, array;
	void (*put_name)(struct strbuf *text, const char *name);
	void (*put_symbol)(struct strbuf *text, const char *symbol);

	/* Give a struct the members that it really has.  This and the rest are optional. */
	void (*reshape)(struct dtype *plain);
	/* A library's class that no compile unit defines, or NULL. */
	struct dtype *(*define)(struct dtype *declaration);
	/* As dtype__narrow(). */
	struct dtype *(*narrow)(struct dtype *type, u64 offset, const struct dtype_clue *clue);

	/* Amend @type, which has just been read from @die. */
	void (*read_type)(Dwarf_Die *die, struct dtype *type);
	/* Amend a parameter, which comes after @previous, if any.  False to leave it out. */
	bool (*read_parameter)(Dwarf_Die *die, const struct dtype_member *previous,
			       struct dtype_member *member);
	/* True if it has filled in @prototype, in place of the usual rules. */
	bool (*read_prototype)(struct dwarf_provider *dp, Dwarf_Die *die,
			       const struct objfile_symbol *symbol,
			       struct typeinfo_prototype *prototype);
	/* The struct of what the function @die has captured, or NULL. */
	struct dtype *(*read_closure)(struct dwarf_provider *dp, Dwarf_Die *die,
				      struct dtype *function);
	/* A variable that its compiler makes and does not describe.  True if @symbol is one. */
	bool (*made_variable)(struct typeinfo *info, const struct objfile_symbol *symbol,
			      struct typeinfo_variable *variable);
};

#define LANGUAGE(ID, name) extern const struct language name##_language;
#include "language-table.h"
#undef LANGUAGE

/* By enum dtype_language. */
extern const struct language * const languages[DTYPE_NR_LANGUAGES];

#define for_each_language(id)	for (int id = 0; id < DTYPE_NR_LANGUAGES; id++)

/* The language with this value of DW_AT_language. */
enum dtype_language language__of_code(int code);
/* The language whose quirks apply to a type or function of language @id. */
const struct language *language__for_quirks(enum dtype_language id);

static inline const struct language *dtype__language(const struct dtype *type)
{
	return languages[type->language];
}

#endif /* __PERF_TYPEINFO_LANGUAGE_H */
