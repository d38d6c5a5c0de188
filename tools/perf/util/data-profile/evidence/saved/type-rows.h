/* SPDX-License-Identifier: GPL-2.0 */
/* Types and their members as the rows of two more tables, which only a file has. */
#ifndef __PERF_DATA_PROFILE_TYPE_ROWS_H
#define __PERF_DATA_PROFILE_TYPE_ROWS_H

#include "../evidence.h"

/* These are bit fields of struct dtype and struct dtype_member, which a column cannot be. */
#define TYPE_FLAGS(X)									\
	X(is_enum) X(is_declaration) X(is_class) X(is_opaque) X(is_keyword_class)	\
	X(is_lambda) X(has_virtual_bases) X(has_variants) X(has_methods)		\
	X(is_synthetic) X(is_sealed) X(is_dynamic) X(omits_alignment)
#define MEMBER_FLAGS(X)	X(is_base) X(is_virtual) X(is_variant) X(is_wrapped)
#define DECLARE_FLAG(name)	bool name;

struct type_row {
	struct evidence_type	type;
	TYPE_FLAGS(DECLARE_FLAG)
};

/* Those of each type follow those of the type before it. */
struct member_row {
	struct dtype_member	member;
	MEMBER_FLAGS(DECLARE_FLAG)
};

extern const struct evidence_schema type_row_schema, member_row_schema;

struct type_row type_row__of(const struct evidence_type *type);
struct member_row member_row__of(const struct dtype_member *member);
struct evidence_type type_row__type(const struct type_row *row);
struct dtype_member member_row__member(const struct member_row *row);

#endif /* __PERF_DATA_PROFILE_TYPE_ROWS_H */
