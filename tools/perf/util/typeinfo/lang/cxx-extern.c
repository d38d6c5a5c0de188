// SPDX-License-Identifier: GPL-2.0
/*
 * Only libstdc++'s own debug info defines its strings and streams, though their
 * inline code is in every program.  Their layout is a part of its ABI, and has not
 * changed since GCC 5.  These are the members that such code touches, on LP64.
 */
#include <string.h>
#include <linux/kernel.h>
#include "cxx.h"

#define MAX_MEMBERS	12

enum known {
	NONE,
	STRING_DATA, STRING, STREAMBUF, STRINGBUF, IOS_BASE, IOS, OSTREAM, ISTREAM, IOSTREAM,
	OSTRINGSTREAM, ISTRINGSTREAM, STRINGSTREAM, CTYPE,
	NR_CLASSES,
	VPTR, CHAR, INT, LONG, POINTER, BYTES,
	/* Added to any of those. */
	TO = 0x40,
};

/* A base has no name, but a virtual one has this. */
static const char virtual[] = "";

/* BYTES reach to the next member. */
struct known_class {
	const char	*scope, *tag;
	u16		size;
	struct {
		u16		offset;
		u8		type;
		const char	*name;
	} members[MAX_MEMBERS];
};

#define OF_CHAR(stem)	stem "<char, std::char_traits<char> >"
#define ALLOCATED(stem)	stem "<char, std::char_traits<char>, std::allocator<char> >"

static const struct known_class classes[NR_CLASSES] = {
	[STRING_DATA] = { "std::__cxx11::" ALLOCATED("basic_string") "::", "_Alloc_hider", 8, {
		{ 0, TO + CHAR, "_M_p" },
	} },
	[STRING] = { "std::__cxx11::", ALLOCATED("basic_string"), 32, {
		{ 0, STRING_DATA, "_M_dataplus" }, { 8, LONG, "_M_string_length" },
		{ 16, BYTES, "_M_local_buf" },
	} },
	[STREAMBUF] = { "std::", OF_CHAR("basic_streambuf"), 64, {
		{ 0, VPTR, "_vptr" }, { 8, TO + CHAR, "_M_in_beg" }, { 16, TO + CHAR, "_M_in_cur" },
		{ 24, TO + CHAR, "_M_in_end" }, { 32, TO + CHAR, "_M_out_beg" },
		{ 40, TO + CHAR, "_M_out_cur" }, { 48, TO + CHAR, "_M_out_end" },
		{ 56, POINTER, "_M_buf_locale" },
	} },
	[STRINGBUF] = { "std::__cxx11::", ALLOCATED("basic_stringbuf"), 104, {
		{ 0, STREAMBUF, NULL }, { 64, INT, "_M_mode" }, { 72, STRING, "_M_string" },
	} },
	[IOS_BASE] = { "std::", "ios_base", 216, {
		{ 0, VPTR, "_vptr" }, { 8, LONG, "_M_precision" }, { 16, LONG, "_M_width" },
		{ 24, INT, "_M_flags" }, { 28, INT, "_M_exception" },
		{ 32, INT, "_M_streambuf_state" }, { 40, POINTER, "_M_callbacks" },
		{ 48, BYTES, "_M_word_zero" }, { 64, BYTES, "_M_local_word" },
		{ 192, INT, "_M_word_size" }, { 200, POINTER, "_M_word" },
		{ 208, POINTER, "_M_ios_locale" },
	} },
	[IOS] = { "std::", OF_CHAR("basic_ios"), 264, {
		{ 0, IOS_BASE, NULL }, { 216, POINTER, "_M_tie" }, { 224, CHAR, "_M_fill" },
		{ 225, CHAR, "_M_fill_init" }, { 232, TO + STREAMBUF, "_M_streambuf" },
		{ 240, TO + CTYPE, "_M_ctype" }, { 248, POINTER, "_M_num_put" },
		{ 256, POINTER, "_M_num_get" },
	} },
	[OSTREAM] = { "std::", OF_CHAR("basic_ostream"), 272, {
		{ 0, VPTR, "_vptr" }, { 8, IOS, virtual },
	} },
	[ISTREAM] = { "std::", OF_CHAR("basic_istream"), 280, {
		{ 0, VPTR, "_vptr" }, { 8, LONG, "_M_gcount" }, { 16, IOS, virtual },
	} },
	[IOSTREAM] = { "std::", OF_CHAR("basic_iostream"), 288, {
		{ 0, ISTREAM, NULL }, { 16, OSTREAM, NULL }, { 24, IOS, virtual },
	} },
	[OSTRINGSTREAM] = { "std::__cxx11::", ALLOCATED("basic_ostringstream"), 376, {
		{ 0, OSTREAM, NULL }, { 8, STRINGBUF, "_M_stringbuf" }, { 112, IOS, virtual },
	} },
	[ISTRINGSTREAM] = { "std::__cxx11::", ALLOCATED("basic_istringstream"), 384, {
		{ 0, ISTREAM, NULL }, { 16, STRINGBUF, "_M_stringbuf" }, { 120, IOS, virtual },
	} },
	[STRINGSTREAM] = { "std::__cxx11::", ALLOCATED("basic_stringstream"), 392, {
		{ 0, IOSTREAM, NULL }, { 24, STRINGBUF, "_M_stringbuf" }, { 128, IOS, virtual },
	} },
	[CTYPE] = { "std::", "ctype<char>", 576, {
		{ 0, VPTR, "_vptr" }, { 8, INT, "_M_refcount" },
		{ 16, POINTER, "_M_c_locale_ctype" }, { 24, CHAR, "_M_del" },
		{ 32, POINTER, "_M_toupper" }, { 40, POINTER, "_M_tolower" },
		{ 48, POINTER, "_M_table" }, { 56, CHAR, "_M_widen_ok" }, { 57, BYTES, "_M_widen" },
		{ 313, BYTES, "_M_narrow" }, { 569, CHAR, "_M_narrow_ok" },
	} },
};

static struct dtype *type_of(struct dtype *like, u8 known, u64 room)
{
	struct dtype *target;

	switch (known) {
	case CHAR:
		return quirk__make_scalar(like, "char", 1);
	case INT:
		return quirk__make_scalar(like, "int", 4);
	case LONG:
		return quirk__make_word(like, "long");
	case BYTES:
		return quirk__make_bytes(like, room);
	case VPTR:
	case POINTER:
		return typeinfo__make_type(like->info, DTYPE_POINTER, sizeof(u64), NULL);
	case NONE ... NR_CLASSES - 1:
		return quirk__declare(like, classes[known].scope, classes[known].tag);
	default:
		target = type_of(like, known - TO, 0);
		return target ? dtype__pointer_to(target) : NULL;
	}
}

static struct dtype *define(struct dtype *declaration, const struct known_class *class)
{
	struct dtype *plain = quirk__make_struct(declaration, class->tag, class->size, MAX_MEMBERS);

	if (!plain)
		return NULL;

	plain->name = dtype__name(declaration);
	for (int i = 0; i < MAX_MEMBERS && class->members[i].type; i++) {
		const char *name = class->members[i].name;
		u64 offset = class->members[i].offset;
		u64 next = i + 1 < MAX_MEMBERS ? class->members[i + 1].offset : 0;

		quirk__insert(plain, (struct dtype_member) {
			.name = name == virtual ? NULL : name,
			.type = type_of(plain, class->members[i].type,
					(next ?: class->size) - offset),
			.offset = offset,
			.is_base = !name || name == virtual,
			.is_virtual = name == virtual,
		});
		plain->has_virtual_bases |= name == virtual;
	}
	cxx_language.reshape(plain);
	return plain;
}

struct dtype *cxx_extern__define(struct dtype *declaration)
{
	const char *name = dtype__qualified_name(declaration);

	for (const struct known_class *class = classes + 1; class < classes + NR_CLASSES; class++) {
		size_t length = strlen(class->scope);

		if (!strncmp(name, class->scope, length) && !strcmp(name + length, class->tag))
			return define(declaration, class);
	}
	return NULL;
}
