/* SPDX-License-Identifier: GPL-2.0 */
/* The answers for the accesses around imprecise samples, each kept once and numbered. */
#ifndef __PERF_DATA_PROFILE_ANSWERS_H
#define __PERF_DATA_PROFILE_ANSWERS_H

#include "util/data-access.h"
#include "util/hashmap.h"

struct dso;
struct symbol;

/**
 * struct skid_answer - an instruction with one answer
 * @sym: the function that holds it, or NULL
 * @next: another answer of the same instruction
 * @is_own: it is what the instruction's function says by itself
 */
struct skid_answer {
	struct dso		*dso;
	u64			ip;
	struct symbol		*sym;
	struct data_access	access;
	struct skid_answer	*next;
	u32			id;
	bool			is_own;
};

struct skid_answers {
	const struct arch	*arch;
	struct hashmap		by_instruction;
	u32			nr;
};

void skid_answers__init(struct skid_answers *answers, const struct arch *arch);
void skid_answers__exit(struct skid_answers *answers);

/* These return NULL if memory is short. */
const struct skid_answer *skid_answers__own(struct skid_answers *answers,
					    const struct data_access_frame *frame);
const struct skid_answer *skid_answers__findnew(struct skid_answers *answers,
						const struct data_access_frame *frame,
						const struct data_access *access);

/* Whether a view would count the two on one row. */
bool data_access__is_same_field(const struct data_access *a, const struct data_access *b);

#endif /* __PERF_DATA_PROFILE_ANSWERS_H */
