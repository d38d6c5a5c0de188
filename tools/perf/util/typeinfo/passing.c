// SPDX-License-Identifier: GPL-2.0
/* Whether a class is "non-trivial for the purposes of calls", as the Itanium C++ ABI puts it. */
#include "passing.h"
#include "typeinfo.h"

static enum dtype_passing passing_of(struct dtype *type, int depth);

static enum dtype_passing passing_of_parts(struct dtype *plain, int depth)
{
	enum dtype_passing passing = DTYPE_PASSED_BY_VALUE;

	dtype__read_members(plain);
	for (u32 i = 0; i < plain->nr_described; i++) {
		struct dtype *type = dtype__member_type(plain, &plain->described[i]);
		enum dtype_passing part = passing_of(type, depth + 1);

		if (part == DTYPE_PASSED_BY_REFERENCE)
			return part;
		if (part == DTYPE_PASSED_SOMEHOW)
			passing = part;
	}
	return passing;
}

static enum dtype_passing passing_of(struct dtype *type, int depth)
{
	struct dtype *plain = dtype__plain(type);
	enum dtype_passing passing;

	if (!plain || plain->is_declaration || depth == DTYPE_MAX_DEPTH)
		return DTYPE_PASSED_SOMEHOW;
	if (plain->kind == DTYPE_ARRAY)
		return passing_of(dtype__target(plain), depth + 1);
	if (!plain->is_class || plain->is_synthetic)
		return DTYPE_PASSED_BY_VALUE;

	plain = plain->original ?: plain;
	if (!plain->passing) {
		/* This ends a cycle. */
		plain->passing = DTYPE_PASSED_SOMEHOW;
		passing = plain->info->ops->passing(plain->info, plain);
		plain->passing = passing == DTYPE_PASSED_AS_ITS_PARTS ?
				 passing_of_parts(plain, depth) : passing;
	}
	return plain->passing;
}

enum dtype_passing dtype__passing(struct dtype *type)
{
	return passing_of(type, 0);
}
