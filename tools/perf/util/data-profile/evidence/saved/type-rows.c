// SPDX-License-Identifier: GPL-2.0
/* The columns of types and members: all that evidence_types__add() keeps. */
#include "util/typeinfo/language.h"
#include "type-rows.h"

#define NAMED(member, name, format, ...)	\
	EVIDENCE_COLUMN(ROW_TYPE, member, name, format, KEY, __VA_ARGS__)
#define TYPE(name, ...)		NAMED(type.dtype.name, #name, __VA_ARGS__)
#define MEMBER(name, ...)	NAMED(member.name, #name, __VA_ARGS__)
#define FLAG(name)		NAMED(name, #name, NUMBER),

static EVIDENCE_NAMES(kind_name,
	[DTYPE_INTEGER] = "integer", [DTYPE_FLOAT] = "float", [DTYPE_POINTER] = "pointer",
	[DTYPE_ARRAY] = "array", [DTYPE_STRUCT] = "struct", [DTYPE_UNION] = "union",
	[DTYPE_FUNCTION] = "function", [DTYPE_TYPEDEF] = "typedef")

static const char *language_name(unsigned int value)
{
	return value < DTYPE_NR_LANGUAGES ? languages[value]->name ?: "other" : NULL;
}

#define ROW_TYPE struct type_row
static const struct evidence_column types[] = {
	NAMED(type.dtype.signature, "id", NUMBER),
	TYPE(name, TEXT), TYPE(short_name, TEXT), TYPE(tag, TEXT), TYPE(payload, TEXT),
	TYPE(kind, NUMBER, .value_name = kind_name),
	TYPE(language, NUMBER, .value_name = language_name),
	TYPE(size, NUMBER), TYPE(alignment, NUMBER), TYPE(stated_alignment, NUMBER),
	TYPE(packing, NUMBER), TYPE(nr_members, NUMBER),
	TYPE(target, TYPE, .is_optional = true), TYPE(original, TYPE, .is_optional = true),
	NAMED(type.file, "file", TEXT), NAMED(type.line, "line", NUMBER),
	TYPE_FLAGS(FLAG)
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct member_row
static const struct evidence_column members[] = {
	MEMBER(name, TEXT), MEMBER(type, TYPE, .is_optional = true), MEMBER(offset, NUMBER),
	MEMBER(alignment, NUMBER), MEMBER(bit_size, NUMBER), MEMBER(first_bit, NUMBER),
	MEMBER_FLAGS(FLAG)
	{}
};
#undef ROW_TYPE

const struct evidence_schema type_row_schema = { "types", sizeof(struct type_row), types };
const struct evidence_schema member_row_schema = {
	"type_members", sizeof(struct member_row), members
};

#define COPY_FLAG(name)	to->name = from->name;

struct type_row type_row__of(const struct evidence_type *type)
{
	struct type_row row = { .type = *type }, *to = &row;
	const struct dtype *from = &type->dtype;

	TYPE_FLAGS(COPY_FLAG)
	return row;
}

struct member_row member_row__of(const struct dtype_member *from)
{
	struct member_row row = { .member = *from }, *to = &row;

	MEMBER_FLAGS(COPY_FLAG)
	return row;
}

struct evidence_type type_row__type(const struct type_row *from)
{
	struct evidence_type type = from->type;
	struct dtype *to = &type.dtype;

	TYPE_FLAGS(COPY_FLAG)
	return type;
}

struct dtype_member member_row__member(const struct member_row *from)
{
	struct dtype_member member = from->member, *to = &member;

	MEMBER_FLAGS(COPY_FLAG)
	return member;
}
