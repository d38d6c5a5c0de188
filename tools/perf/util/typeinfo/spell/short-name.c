// SPDX-License-Identifier: GPL-2.0
/* A type's name as a programmer of its language writes it. */
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "../../strbuf.h"
#include "../../symbol.h"
#include "short-name.h"
#include "../language.h"

/* Pointers, arrays and typedefs that one name goes through. */
#define MAX_STEPS	16

/* Add the first @length bytes of @symbol, demangled. */
static void put_symbol(struct strbuf *text, const char *symbol, size_t length, struct dtype *type)
{
	char *mangled = strndup(symbol, length);
	char *name = mangled && mangled[0] == '_' ? dso__demangle_sym(NULL, 0, mangled) : NULL;

	if (dtype__language(type)->put_symbol && mangled)
		dtype__language(type)->put_symbol(text, mangled);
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
	const struct language *language = dtype__language(type);
	bool is_array = type->kind == DTYPE_ARRAY;
	struct language_affixes affixes = is_array ? language->array : language->pointer;

	if (!affixes.before)
		affixes = (struct language_affixes) { "", is_array ? "[]" : "*" };
	strbuf_addstr(text, affixes.before);
	put_type(text, dtype__described_target(type), steps + 1);
	strbuf_addstr(text, affixes.after);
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
	else if (dtype__language(type)->put_name)
		dtype__language(type)->put_name(text, dtype__qualified_name(type));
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
