// SPDX-License-Identifier: GPL-2.0
/* Keep each answer of each instruction once. */
#include <stdlib.h>
#include <string.h>

#include "util/dso.h"
#include "util/map.h"
#include "util/map_symbol.h"
#include "util/typeinfo/dtype.h"
#include "answers.h"

static size_t hash_instruction(long key, void *ctx __maybe_unused)
{
	const struct skid_answer *answer = (void *)key;

	return (size_t)RC_CHK_ACCESS(answer->dso) + answer->ip;
}

static bool is_same_instruction(long key1, long key2, void *ctx __maybe_unused)
{
	const struct skid_answer *a = (void *)key1, *b = (void *)key2;

	return RC_CHK_EQUAL(a->dso, b->dso) && a->ip == b->ip;
}

void skid_answers__init(struct skid_answers *answers, const struct arch *arch)
{
	*answers = (struct skid_answers) { .arch = arch };
	hashmap__init(&answers->by_instruction, hash_instruction, is_same_instruction, NULL);
}

void skid_answers__exit(struct skid_answers *answers)
{
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(&answers->by_instruction, entry, bucket) {
		for (struct skid_answer *answer = entry->pvalue, *next; answer; answer = next) {
			next = answer->next;
			dso__put(answer->dso);
			free(answer);
		}
	}
	hashmap__clear(&answers->by_instruction);
}

static struct skid_answer key_of(const struct data_access_frame *frame)
{
	return (struct skid_answer) {
		.dso = frame->ms->map ? map__dso(frame->ms->map) : NULL,
		.ip = frame->ms->map ? frame->ip : 0,
		.sym = frame->ms->sym,
	};
}

static struct skid_answer *first_of(struct skid_answers *answers,
				    const struct data_access_frame *frame)
{
	struct skid_answer key = key_of(frame), *first = NULL;

	hashmap__find(&answers->by_instruction, &key, &first);
	return first;
}

bool data_access__is_same_field(const struct data_access *a, const struct data_access *b)
{
	if (a->result != DATA_ACCESS_TYPED || b->result != DATA_ACCESS_TYPED)
		return a->result == b->result;
	return a->offset == b->offset && dtype__same(a->type, b->type) &&
	       (dtype__is_aggregate(dtype__plain(a->type)) ||
		!strcmp(a->variable ?: "", b->variable ?: ""));
}

static bool is_same_answer(const struct data_access *a, const struct data_access *b)
{
	return a->result == b->result && a->type == b->type && a->offset == b->offset &&
	       a->variable == b->variable && a->guess == b->guess && a->base == b->base &&
	       a->storage == b->storage && a->nr_callers == b->nr_callers &&
	       a->stride == b->stride && a->kind == b->kind && a->width == b->width;
}

static struct skid_answer *findnew(struct skid_answers *answers,
				   const struct data_access_frame *frame,
				   const struct data_access *access)
{
	struct skid_answer *first = first_of(answers, frame), *answer;

	for (answer = first; answer; answer = answer->next) {
		if (is_same_answer(&answer->access, access))
			return answer;
	}

	answer = malloc(sizeof(*answer));
	if (!answer)
		return NULL;

	*answer = key_of(frame);
	if (first) {
		answer->next = first->next;
		first->next = answer;
	} else if (hashmap__add(&answers->by_instruction, answer, answer)) {
		free(answer);
		return NULL;
	}
	answer->dso = dso__get(answer->dso);
	answer->access = *access;
	answer->id = answers->nr++;
	return answer;
}

const struct skid_answer *skid_answers__findnew(struct skid_answers *answers,
						const struct data_access_frame *frame,
						const struct data_access *access)
{
	return findnew(answers, frame, access);
}

const struct skid_answer *skid_answers__own(struct skid_answers *answers,
					    const struct data_access_frame *frame)
{
	struct data_access access = {};
	struct skid_answer *answer;

	for (answer = first_of(answers, frame); answer; answer = answer->next) {
		if (answer->is_own)
			return answer;
	}

	data_access__find(answers->arch, frame, 1, &access);
	answer = findnew(answers, frame, &access);
	if (answer)
		answer->is_own = true;
	return answer;
}
