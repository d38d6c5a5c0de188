// SPDX-License-Identifier: GPL-2.0
/* A type's name as a programmer of its language writes it. */
#include <stdlib.h>
#include <string.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "../../strbuf.h"
#include "../../symbol.h"
#include "short-name.h"
#include "../typeinfo.h"

/* Pointers, arrays and typedefs that one name goes through. */
#define MAX_STEPS	16

#define RUST_LOWER	"abcdefghijklmnopqrstuvwxyz0123456789_"

/* The length of the first of @words that @text starts with, or 0. */
static size_t starts_with_one_of(const char *text, const char * const *words)
{
	while (*words && !strstarts(text, *words))
		words++;
	return *words ? strlen(*words) : 0;
}

/* "alloc::vec::Vec" is "Vec".  Many modules have an Error or an Iter: "fmt::Error". */
static const char *skip_rust_modules(const char *path)
{
	static const char * const crates[] = { "core::", "alloc::", "std::", "hashbrown::", NULL };
	static const char * const common[] = { "Error", "Iter", "IntoIter", "Drain", "{", NULL };
	const char *module = path;

	if (!starts_with_one_of(path, crates))
		return path;

	while (islower(*path) && strstarts(path + strspn(path, RUST_LOWER), "::")) {
		if (!strstarts(path, "error::"))
			module = path;
		path += strspn(path, RUST_LOWER) + strlen("::");
	}
	return starts_with_one_of(path, common) ? module : path;
}

static void put_rust(struct strbuf *text, const char *name)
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
			at = skip_rust_modules(at);
		if (*at)
			strbuf_addch(text, *at++);
	}
}

/* A package goes by the last part of its path: "[]go/ast.Expr" is "[]ast.Expr". */
static void put_go(struct strbuf *text, const char *name)
{
	while (*name) {
		size_t length = strcspn(name, "/*[](){}<>,; ");

		if (name[length] != '/')
			strbuf_add(text, name, length + !!name[length]);
		name += length + !!name[length];
	}
}

/* Add the first @length bytes of @symbol, demangled. */
static void put_symbol(struct strbuf *text, const char *symbol, size_t length, struct dtype *type)
{
	char *mangled = strndup(symbol, length);
	char *name = mangled && mangled[0] == '_' ? dso__demangle_sym(NULL, 0, mangled) : NULL;

	if (type->language == DTYPE_LANG_GO && mangled)
		put_go(text, mangled);
	else if (name)
		cxx_name__shorten(text, name, type);
	else
		strbuf_add(text, symbol, length);
	free(mangled);
	free(name);
}

/* A table that the compiler made is its own name: "vtable for Shape". */
static void put_typeof(struct strbuf *text, const char *variable, struct dtype *type)
{
	bool is_special = strstarts(variable, "_ZT") || strstarts(variable, "_ZG");

	strbuf_addstr(text, is_special ? "" : "typeof(");
	put_symbol(text, variable, strlen(variable) - strlen(")"), type);
	strbuf_addstr(text, is_special ? "" : ")");
}

static bool is_coroutine_frame(const char *tag)
{
	const char *suffix = tag ? strrchr(tag, '.') : NULL;

	return suffix && (!strcmp(suffix, ".Frame") || !strcmp(suffix, ".coro_frame_ty"));
}

static const char *scope_of(struct dtype *type)
{
	return type->ref && type->info->ops->scope_of ?
	       type->info->ops->scope_of(type->info, type) : "";
}

static void put_cxx(struct strbuf *text, struct dtype *type)
{
	const char *name = dtype__qualified_name(type);
	int keyword = name - dtype__name(type);

	if (is_coroutine_frame(type->tag)) {
		strbuf_addstr(text, "coroutine frame for ");
		put_symbol(text, type->tag, strrchr(type->tag, '.') - type->tag, type);
		return;
	}

	if (type->tag && (type->is_enum || type->kind == DTYPE_TYPEDEF))
		name = typeinfo__format(type->info, "%s%s", scope_of(type), name);
	if (keyword && type->is_keyword_class && !strstarts(name, "std::"))
		strbuf_addstr(text, "class ");
	else if (!strstarts(name, "std::"))
		strbuf_add(text, dtype__name(type), keyword);

	if (type->kind == DTYPE_INTEGER && !type->is_enum)
		strbuf_addstr(text, name);
	else
		cxx_name__shorten(text, name, type);
}

/* Such as "pointer" or "value_type", which says nothing outside its template. */
static bool is_member_of_template(struct dtype *type)
{
	return type->kind == DTYPE_TYPEDEF && type->language != DTYPE_LANG_C &&
	       (strchr(scope_of(type), '<') || (type->tag && type->tag[0] == '_' &&
						strstarts(scope_of(type), "std::")));
}

static void put_type(struct strbuf *text, struct dtype *type, int steps);

static void put_declarator(struct strbuf *text, struct dtype *type, int steps)
{
	bool is_array = type->kind == DTYPE_ARRAY;
	const char *before = "", *after = is_array ? "[]" : "*";

	if (type->language == DTYPE_LANG_RUST) {
		before = is_array ? "[" : "*const ";
		after = is_array ? "]" : "";
	} else if (type->language == DTYPE_LANG_GO) {
		before = after;
		after = "";
	}
	strbuf_addstr(text, before);
	put_type(text, dtype__described_target(type), steps + 1);
	strbuf_addstr(text, after);
}

static void put_type(struct strbuf *text, struct dtype *type, int steps)
{
	const char *name = dtype__name(type);

	if (type && type->original)
		type = type->original;

	if (!type || steps == MAX_STEPS || strstarts(name, "void ("))
		strbuf_addstr(text, name);
	else if (!strcmp(name, "__vtbl_ptr_type*"))
		strbuf_addstr(text, "vtable pointer");
	else if (!strcmp(name, "__vtbl_ptr_type"))
		strbuf_addstr(text, "vtable slot");
	else if (!type->tag && (type->kind == DTYPE_POINTER || type->kind == DTYPE_ARRAY))
		put_declarator(text, type, steps);
	else if (strstarts(name, "typeof("))
		put_typeof(text, name + strlen("typeof("), type);
	else if (type->language == DTYPE_LANG_RUST)
		put_rust(text, dtype__qualified_name(type));
	else if (type->language == DTYPE_LANG_GO)
		put_go(text, dtype__qualified_name(type));
	else if (type->language == DTYPE_LANG_C)
		strbuf_addstr(text, name);
	else if (is_member_of_template(type))
		put_type(text, dtype__described_target(type), steps + 1);
	else
		put_cxx(text, dtype__is_aggregate(type) ? dtype__plain(type) : type);
}

const char *dtype__short_name(struct dtype *type)
{
	struct strbuf text = STRBUF_INIT;

	if (!type)
		return dtype__name(type);

	if (!type->short_name) {
		put_type(&text, type, 0);
		type->short_name = !text.len || !strcmp(text.buf, dtype__name(type)) ?
				   dtype__name(type) :
				   typeinfo__format(type->info, "%s", text.buf);
		strbuf_release(&text);
	}
	return type->short_name;
}
