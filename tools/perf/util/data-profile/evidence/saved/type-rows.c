// SPDX-License-Identifier: GPL-2.0
/* The columns of types and members: all that evidence_types__add() keeps. */
#include "util/typeinfo/language.h"
#include "type-rows.h"

#define NAMED(member, name, format, ...)	\
	EVIDENCE_COLUMN(ROW_TYPE, member, name, format, KEY, __VA_ARGS__)
#define TYPE(name, ...)		NAMED(dtype.name, #name, __VA_ARGS__)
#define MEMBER(name, ...)	NAMED(name, #name, __VA_ARGS__)
#define TYPE_BIT(name)		EVIDENCE_BIT(struct dtype, name)
#define MEMBER_BIT(name)	EVIDENCE_BIT(struct dtype_member, name)

static EVIDENCE_NAMES(kind_name,
	[DTYPE_INTEGER] = "integer", [DTYPE_FLOAT] = "float", [DTYPE_POINTER] = "pointer",
	[DTYPE_ARRAY] = "array", [DTYPE_STRUCT] = "struct", [DTYPE_UNION] = "union",
	[DTYPE_FUNCTION] = "function", [DTYPE_TYPEDEF] = "typedef")

static const char *language_name(unsigned int value)
{
	return value < DTYPE_NR_LANGUAGES ? languages[value]->name ?: "other" : NULL;
}

#define ROW_TYPE struct evidence_type
static const struct evidence_column types[] = {
	NAMED(dtype.signature, "id", NUMBER),
	TYPE(name, TEXT), TYPE(short_name, TEXT), TYPE(tag, TEXT), TYPE(payload, TEXT),
	TYPE(kind, NUMBER, .value_name = kind_name),
	TYPE(language, NUMBER, .value_name = language_name),
	TYPE(size, NUMBER), TYPE(alignment, NUMBER), TYPE(stated_alignment, NUMBER),
	TYPE(packing, NUMBER), TYPE(nr_members, NUMBER),
	TYPE(target, TYPE, .is_optional = true), TYPE(original, TYPE, .is_optional = true),
	NAMED(file, "file", TEXT), NAMED(line, "line", NUMBER),
	TYPE_BIT(is_enum), TYPE_BIT(is_declaration), TYPE_BIT(is_class), TYPE_BIT(is_opaque),
	TYPE_BIT(is_keyword_class), TYPE_BIT(is_lambda), TYPE_BIT(has_virtual_bases),
	TYPE_BIT(has_variants), TYPE_BIT(has_methods), TYPE_BIT(is_synthetic),
	TYPE_BIT(is_sealed), TYPE_BIT(is_dynamic), TYPE_BIT(omits_alignment),
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct dtype_member
static const struct evidence_column members[] = {
	MEMBER(name, TEXT), MEMBER(type, TYPE, .is_optional = true), MEMBER(offset, NUMBER),
	MEMBER(alignment, NUMBER), MEMBER(bit_size, NUMBER), MEMBER(first_bit, NUMBER),
	MEMBER_BIT(is_base), MEMBER_BIT(is_virtual), MEMBER_BIT(is_variant), MEMBER_BIT(is_wrapped),
	{}
};
#undef ROW_TYPE

const struct evidence_schema type_row_schema = { "types", sizeof(struct evidence_type), types };
const struct evidence_schema member_row_schema = {
	"type_members", sizeof(struct dtype_member), members
};
