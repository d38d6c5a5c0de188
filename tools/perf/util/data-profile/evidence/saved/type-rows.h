/* SPDX-License-Identifier: GPL-2.0 */
/* Types and their members as the rows of two more tables, which only a file has. */
#ifndef __PERF_DATA_PROFILE_TYPE_ROWS_H
#define __PERF_DATA_PROFILE_TYPE_ROWS_H

#include "../evidence.h"

/*
 * A row is a struct evidence_type, or a struct dtype_member.  The members of each type follow
 * those of the type before it.
 */
extern const struct evidence_schema type_row_schema, member_row_schema;

#endif /* __PERF_DATA_PROFILE_TYPE_ROWS_H */
