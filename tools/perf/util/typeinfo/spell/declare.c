// SPDX-License-Identifier: GPL-2.0
/*
 * Write a member's declaration, for a compiler to read.  A C declarator wraps
 * its name, so each type is walked twice: for what stands before the name, and
 * for what stands after it.
 */
#include <inttypes.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "slots.h"
#include "declare.h"
#include "../typeinfo.h"

/* In one member, with the bodies of unnamed types.  They also end cycles. */
#define MAX_PARTS	100000
#define MAX_DEPTH	128

struct speller {
	FILE		*file;
	struct typeinfo	*info;
	int		language;
	int		indent;
	int		nr_parts;
	bool		needs_space;
	bool		is_exact;
};

bool declare__omits_atomic(struct dtype *plain)
{
	const struct declare_ops *ops = plain->info->ops->declare;

	return plain->language == DTYPE_LANG_C && (!ops->omits_atomic || ops->omits_atomic(plain));
}

const char *declare__access(struct dtype *plain, const struct dtype_member *member)
{
	if (plain->language != DTYPE_LANG_CXX)
		return NULL;
	return plain->info->ops->declare->access(plain, member);
}

void declare__name(FILE *file, const char *name)
{
	for (; *name; name++)
		fputc((u8)*name < ' ' ? '?' : *name, file);
}

/* A token, apart from the word before it. */
static void put(struct speller *s, const char *text, bool is_word)
{
	if (s->needs_space)
		fputc(' ', s->file);
	declare__name(s->file, text);
	s->needs_space = is_word;
}

static void put_tight(struct speller *s, const char *text)
{
	s->needs_space = false;
	put(s, text, /*is_word=*/false);
}

static void new_line(struct speller *s)
{
	fputc('\n', s->file);
	for (int i = 0; i < s->indent; i++)
		fputc('\t', s->file);
	s->needs_space = false;
}

/* The first part from @ref on that is no qualifier, with the qualifiers before it. */
static struct declare_part read_part(struct speller *s, uintptr_t ref, int depth)
{
	struct declare_part part = { .next = ref };

	do {
		part = (struct declare_part) { .ref = part.next, .qualifiers = part.qualifiers };
		if (depth++ > MAX_DEPTH || s->nr_parts++ > MAX_PARTS) {
			s->is_exact = false;
			part.ref = 0;
		}
		if (part.ref)
			s->info->ops->declare->part(s->info, &part);
	} while (part.kind == DECLARE_QUALIFIER);
	return part;
}

static void put_qualifiers(struct speller *s, unsigned int qualifiers)
{
	static const char * const words[] = { "const", "volatile", "__restrict", "_Atomic" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		if (qualifiers & 1 << i)
			put(s, words[i], /*is_word=*/true);
	}
}

static void put_member(struct speller *s, struct dtype *plain, u32 index, u32 alignment, int depth);

static void put_body(struct speller *s, struct dtype *plain, int depth)
{
	const struct dtype_member *members;
	u32 nr = dtype__members(plain, &members), alignment = dtype__own_alignment(plain);
	u64 end = 0;

	put(s, plain->kind == DTYPE_UNION ? "union {" : "struct {", /*is_word=*/false);
	s->indent++;
	for (u32 i = 0; i < nr && s->nr_parts <= MAX_PARTS; i++) {
		new_line(s);
		put_member(s, plain, i, 0, depth + 1);
		end = max(end, members[i].offset + dtype__member_size(plain, &members[i]));
	}
	s->indent--;
	new_line(s);
	put(s, "}", /*is_word=*/true);
	if (dtype__packing(plain))
		put(s, "__attribute__((packed))", /*is_word=*/true);
	if (alignment)
		fprintf(s->file, " __attribute__((aligned(%u)))", alignment);

	s->is_exact &= dtype__packing(plain) <= 1 &&
		       (!nr || plain->size == ALIGN(end, (u64)dtype__alignment(plain)));
}

static void put_named(struct speller *s, const struct declare_part *part, int depth)
{
	struct dtype *type = part->text ? NULL : typeinfo__type(s->info, part->ref);

	if (type && !type->tag && dtype__is_aggregate(type)) {
		put_body(s, type, depth);
	} else if (type && !type->tag && type->is_enum) {
		put(s, "enum { ", /*is_word=*/false);
		s->info->ops->declare->enumerators(type, s->file);
		put(s, type->size < sizeof(int) ? " } __attribute__((packed))" : " }", true);
	} else {
		put(s, part->text ?: dtype__name(type), /*is_word=*/true);
	}
}

static bool binds_tighter(struct speller *s, uintptr_t ref, int depth)
{
	enum declare_kind kind = read_part(s, ref, depth).kind;

	return kind == DECLARE_ARRAY || kind == DECLARE_FUNCTION;
}

static void put_before(struct speller *s, uintptr_t ref, unsigned int qualifiers, int depth)
{
	struct declare_part part = read_part(s, ref, depth);

	qualifiers |= part.qualifiers;
	if (part.kind == DECLARE_NAMED) {
		put_qualifiers(s, qualifiers);
		put_named(s, &part, depth);
		return;
	}

	/* What qualifies an array qualifies its elements. */
	put_before(s, part.next, part.kind == DECLARE_ARRAY ? qualifiers : 0, depth + 1);
	if (part.kind == DECLARE_POINTER) {
		if (binds_tighter(s, part.next, depth + 1))
			put(s, "(", /*is_word=*/false);
		put(s, part.text, /*is_word=*/false);
		put_qualifiers(s, qualifiers);
	}
}

static void put_after(struct speller *s, uintptr_t ref, int depth);

static void put_parameters(struct speller *s, const struct declare_part *part, int depth)
{
	struct dtype *function = typeinfo__type(s->info, part->ref);
	const struct dtype_member *parameters;
	u32 nr = function ? dtype__members(function, &parameters) : 0, first = part->is_method;

	put_tight(s, "(");
	for (u32 i = first; i < nr && s->nr_parts <= MAX_PARTS; i++) {
		put_tight(s, i > first ? ", " : "");
		put_before(s, parameters[i].ref, 0, depth + 1);
		put_after(s, parameters[i].ref, depth + 1);
	}
	if (nr <= first)
		put_tight(s, part->text);
	else if (function->is_variadic)
		put_tight(s, ", ...");
	put_tight(s, ")");

	if (nr && part->is_method) {
		uintptr_t object = read_part(s, parameters[0].ref, depth + 1).next;

		s->needs_space = true;
		put_qualifiers(s, read_part(s, object, depth + 1).qualifiers);
	}
}

static void put_after(struct speller *s, uintptr_t ref, int depth)
{
	struct declare_part part = read_part(s, ref, depth);

	if (part.kind == DECLARE_NAMED)
		return;

	if (part.kind == DECLARE_FUNCTION)
		put_parameters(s, &part, depth);
	else if (part.kind == DECLARE_ARRAY)
		put_tight(s, part.text);
	else if (binds_tighter(s, part.next, depth + 1))
		put_tight(s, ")");
	put_after(s, part.next, depth + 1);
}

static void put_member(struct speller *s, struct dtype *plain, u32 index, u32 alignment, int depth)
{
	const struct dtype_member *member;
	struct dtype_slot slot;

	/* The caller places the members of the outermost type. */
	s->is_exact &= dtype_slot__init(&slot, plain, index) || !depth;
	dtype__members(plain, &member);
	member += index;
	alignment = alignment ?: slot.stated_alignment;

	if (slot.starts_unit || slot.padding) {
		put_before(s, member->ref, 0, depth);
		fprintf(s->file, " :%u;", slot.padding);
		new_line(s);
	}
	if (alignment && !slot.is_bitfield && !dtype__packing(plain)) {
		fprintf(s->file, "%s(%u) ", s->language == DTYPE_LANG_C ? "_Alignas" : "alignas",
			alignment);
		alignment = 0;
	}

	put_before(s, member->ref, 0, depth);
	if (member->name)
		put(s, member->name, /*is_word=*/true);
	put_after(s, member->ref, depth);
	if (slot.is_bitfield)
		fprintf(s->file, ":%u", member->bit_size);
	if (alignment)
		fprintf(s->file, " __attribute__((aligned(%u)))", alignment);
	put_tight(s, ";");
}

/* rustc names every type as the source would, but for arrays. */
static void put_rust_type(struct speller *s, uintptr_t ref, int depth)
{
	struct declare_part part = read_part(s, ref, depth);
	struct dtype *type = typeinfo__type(s->info, part.ref);

	if (part.kind == DECLARE_ARRAY) {
		put_tight(s, "[");
		put_rust_type(s, part.next, depth + 1);
		put_tight(s, "; ");
		put_tight(s, part.text + 1);
	} else if (type && type->tag) {
		const char *name = dtype__short_name(type);

		put_tight(s, strstarts(name, "struct ") || strstarts(name, "enum ") ||
			     strstarts(name, "union ") ? strchr(name, ' ') + 1 : name);
	} else {
		s->is_exact = false;
	}
}

bool declare__member(FILE *file, struct dtype *plain, u32 index, u32 alignment)
{
	struct speller s = {
		.file		= file,
		.info		= plain->info,
		.language	= plain->language,
		.indent		= 1,
		.is_exact	= true,
	};
	const struct dtype_member *member;

	dtype__members(plain, &member);
	member += index;

	if (member->is_base) {
		put_before(&s, member->ref, 0, 0);
	} else if (plain->language == DTYPE_LANG_RUST) {
		put_tight(&s, member->name ?: "_");
		put_tight(&s, ": ");
		put_rust_type(&s, member->ref, 0);
		put_tight(&s, ",");
	} else {
		put_member(&s, plain, index, alignment, 0);
	}
	return s.is_exact;
}
