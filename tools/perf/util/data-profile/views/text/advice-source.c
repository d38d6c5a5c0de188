// SPDX-License-Identifier: GPL-2.0
/* Advice as text for a compiler and for a shell. */
#include <stdio.h>
#include <linux/string.h>
#include <linux/zalloc.h>

#include "util/typeinfo/spell/declare.h"
#include "../../advice/advice.h"
#include "../../fields/text.h"
#include "advice-source.h"

#define COMMENT_COLUMN	40

/* @text holds what was written, once @file is flushed. */
struct source {
	const struct advice	*advice;
	const struct shape	*shape;
	FILE			*file;
	char			*text;
	size_t			size;
};

static int source__close(struct source *s, char **text)
{
	bool failed = ferror(s->file);

	if (fclose(s->file) || failed)
		zfree(&s->text);
	*text = s->text;
	return s->text ? 0 : -ENOMEM;
}

static int column(struct source *s)
{
	const char *line;
	size_t tabs;

	fflush(s->file);
	line = strrchr(s->text, '\n') + 1;
	tabs = strspn(line, "\t");
	return 8 * tabs + data_text__width(line + tabs);
}

/* A name in it, such as "operator*" before a "/", must neither end it nor open another. */
static void put_comment(struct source *s, const char *lead, const char *text)
{
	fprintf(s->file, "%*s/* %s", max(COMMENT_COLUMN - column(s), 1), "", lead);
	for (; *text; text++) {
		fputc((u8)*text < ' ' ? '?' : *text, s->file);
		if (strstarts(text, "*/") || strstarts(text, "/*"))
			fputc(' ', s->file);
	}
	fputs(" */", s->file);
}

/* Without its keyword and the scopes that it is declared in. */
static const char *short_name(struct dtype *type)
{
	const char *name = type->tag ?: dtype__name(type), *scope;

	if (!type->tag && (type->is_unnamed || strstarts(name, "typeof(")))
		return NULL;
	while (!type->tag && (scope = strstr(name, "::")))
		name = scope + 2;
	return name;
}

static void put_rust_head(struct source *s)
{
	const struct order *order = &s->advice->after;
	u32 alignment = order->alignment > s->shape->alignment ? order->alignment :
			dtype__own_alignment(s->shape->type);

	for (u32 i = 1; i < s->shape->nr_units; i++) {
		if (order->starts_line[order->units[i]]) {
			fprintf(s->file, "#[repr(align(%u))]\nstruct CacheLine;\n\n",
				s->shape->line_size);
			break;
		}
	}
	if (alignment)
		fprintf(s->file, "#[repr(C, align(%u))]\nstruct ", alignment);
	else
		fputs("#[repr(C)]\nstruct ", s->file);
	declare__name(s->file, s->shape->type->tag);
	fputs(" {", s->file);
}

static void put_head(struct source *s, bool is_class)
{
	struct dtype *type = s->shape->type;
	const char *separator = " :";

	if (declare__is_generic(type))
		fputs("template <>\n", s->file);
	if (!type->tag && short_name(type))
		fputs("typedef ", s->file);
	fputs(is_class ? "class" : "struct", s->file);
	if (type->tag) {
		fputc(' ', s->file);
		declare__name(s->file, type->tag);
	}

	for (u32 i = 0; i < s->shape->nr_members; i++) {
		const struct dtype_member *base = &s->shape->members[i];

		if (base->is_base) {
			fprintf(s->file, "%s %s ", separator, declare__access(type, base) ?: "");
			declare__member(s->file, type, i, 0);
			separator = ",";
		}
	}
	fputs(" {", s->file);
}

static void put_tail(struct source *s)
{
	struct dtype *type = s->shape->type;
	u32 alignment = max(s->advice->alignment, dtype__own_alignment(type));

	if (type->language == DTYPE_LANG_RUST) {
		fputs("\n}\n", s->file);
		return;
	}

	if (type->language == DTYPE_LANG_CXX)
		fputs("\n\t/* its functions, types and static members stay */", s->file);
	fputs("\n}", s->file);
	if (alignment)
		fprintf(s->file, " __attribute__((aligned(%u)))", alignment);
	if (!type->tag && short_name(type)) {
		fputc(' ', s->file);
		declare__name(s->file, short_name(type));
	}
	fputs(";\n", s->file);
}

static void put_unit(struct source *s, u32 position, const char **access)
{
	u32 index = s->advice->after.units[position];
	const struct advice_unit *advised = &s->advice->units[index];
	const struct shape_unit *unit = &s->shape->units[index];
	struct dtype *type = s->shape->type;

	if (type->language == DTYPE_LANG_RUST && advised->alignment && position)
		fprintf(s->file, "\n\t_line%u: [CacheLine; 0],", position);

	for (u32 i = unit->first; i < unit->first + unit->nr_members; i++) {
		const char *own = declare__access(type, &s->shape->members[i]);

		if (!shape__is_field(s->shape, i))
			continue;
		if (own && strcmp(own, *access)) {
			fprintf(s->file, "\n%s:", own);
			*access = own;
		}

		fputs("\n\t", s->file);
		declare__member(s->file, type, i, i == unit->first ? advised->alignment : 0);
		if (i == unit->first && advised->reason)
			put_comment(s, advised->is_moved ? "moved: " : "aligned: ",
				    advised->reason);
		else if (i == unit->first && unit->stays)
			put_comment(s, "stays: ", unit->stays);
	}
}

int advice__declaration(const struct advice *advice, char **text)
{
	struct source s = { .advice = advice, .shape = &advice->shape };
	bool is_class = s.shape->type->is_keyword_class;
	const char *access = is_class ? "private" : "public";

	s.file = open_memstream(&s.text, &s.size);
	if (!s.file)
		return -ENOMEM;

	if (s.shape->type->language == DTYPE_LANG_RUST)
		put_rust_head(&s);
	else
		put_head(&s, is_class);
	for (u32 i = 0; i < s.shape->nr_units; i++)
		put_unit(&s, i, &access);
	put_tail(&s);
	return source__close(&s, text);
}

static void put_word(FILE *file, const char *word)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+,./:@-";
	const char *quote = word[strspn(word, plain)] ? "'" : "";

	fputs(quote, file);
	for (; *word; word++) {
		if (*word == '\'')
			fputs("'\\''", file);
		else
			fputc(*word, file);
	}
	fputs(quote, file);
}

/* The tool finds a struct and its fields by name, and moves none past an access specifier. */
static bool can_reorder(const struct advice *advice)
{
	const struct shape *shape = &advice->shape;
	struct dtype *type = shape->type;
	u32 place = 0;

	if (type->language == DTYPE_LANG_RUST || !type->tag || !advice->file ||
	    declare__is_generic(type) || !order__nr_moved(&advice->after))
		return false;

	for (u32 position = 0; position < shape->nr_units; position++) {
		const struct shape_unit *unit = &shape->units[advice->after.units[position]];

		for (u32 i = unit->first; i < unit->first + unit->nr_members; i++, place++) {
			if (shape__is_field(shape, i) &&
			    (!shape->members[i].name || shape->slots[i].starts_unit ||
			     shape->slots[i].padding ||
			     declare__access(type, &shape->members[i]) !=
			     declare__access(type, &shape->members[place])))
				return false;
		}
	}
	return true;
}

int advice__command(const struct advice *advice, char **text)
{
	const struct shape *shape = &advice->shape;
	const char *separator = " -fields-order=";
	struct source s = {};

	*text = NULL;
	if (!can_reorder(advice))
		return 0;

	s.file = open_memstream(&s.text, &s.size);
	if (!s.file)
		return -ENOMEM;

	fputs("clang-reorder-fields -i -record-name=", s.file);
	if (shape->type->language == DTYPE_LANG_CXX)
		fputs("::", s.file);
	put_word(s.file, dtype__qualified_name(shape->type));

	for (u32 position = 0; position < shape->nr_units; position++) {
		const struct shape_unit *unit = &shape->units[advice->after.units[position]];

		for (u32 i = unit->first; i < unit->first + unit->nr_members; i++) {
			if (shape__is_field(shape, i)) {
				fputs(separator, s.file);
				put_word(s.file, shape->members[i].name);
				separator = ",";
			}
		}
	}

	fputs(advice->file[0] == '-' ? " ./" : " ", s.file);
	put_word(s.file, advice->file);
	fputs(shape->type->language == DTYPE_LANG_CXX ? " -- -x c++" : " --", s.file);
	return source__close(&s, text);
}
