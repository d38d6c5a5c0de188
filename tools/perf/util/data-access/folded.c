// SPDX-License-Identifier: GPL-2.0
/*
 * A compiler or linker may keep one copy of functions that have the same code,
 * whatever their types.  An answer stands only if it holds for each of them.
 */
#include <string.h>
#include "function.h"
#include "solution.h"

/* Leave in @answer what @other, of the same instruction in another function, says too. */
void access_answer__share(struct typeflow_answer *answer, const struct typeflow_answer *other)
{
	/* Two reasons for having none. */
	if (data_result__meaning(answer->result) && data_result__meaning(other->result))
		return;

	if (answer->result != other->result ||
	    (answer->result == DATA_ACCESS_TYPED &&
	     (answer->offset != other->offset || !dtype__same(answer->type, other->type)))) {
		answer->result = DATA_ACCESS_SHARED_CODE;
		answer->type = NULL;
		answer->variable = NULL;
		answer->guess = DATA_PROVEN;
		return;
	}
	answer->guess = answer->guess ?: other->guess;
	if (answer->stride != other->stride)
		answer->stride = 0;
	if (answer->variable && (!other->variable || strcmp(answer->variable, other->variable)))
		answer->variable = NULL;
}

/* Leave in @solution what @other, which is of the same code, says too. */
void access_solution__share(struct access_solution *solution, const struct access_solution *other)
{
	static const struct typeflow_answer none = { .result = DATA_ACCESS_NO_TYPE };

	vector__for_each(&solution->answers, kept) {
		size_t rank = vector__rank(&other->answers, key, kept->key);
		const struct kept_answer *found = rank ? &other->answers.at[rank - 1] : NULL;

		access_answer__share(&kept->answer,
				     found && found->key == kept->key ? &found->answer : &none);
	}
}
