/* SPDX-License-Identifier: GPL-2.0 */
/* Build an evidence record by hand, and judge it.  These abort if memory is short. */
#ifndef __PERF_TESTS_DATA_TYPE_RECORD_H
#define __PERF_TESTS_DATA_TYPE_RECORD_H

#include "util/data-profile/advice/advice.h"

/* In cycles. */
#define TEST_HIT	4
#define TEST_MISS	100

/**
 * struct test_record - one program, sampled with addresses and latencies
 * @sampler: a test may change it, to take away what another sampler lacks
 * @visit: the first site of the function that was last added to
 * @sharing: set by test_record__judge(), as is @advice
 */
struct test_record {
	struct evidence			*evidence;
	struct evidence_sampler		*sampler;
	struct evidence_event		*event;
	const struct evidence_file	*file;
	const struct evidence_site	*visit;
	struct sharing_report		sharing;
	struct advice_report		advice;
};

/* An integer if it has 1, 2, 4 or 8 bytes; else an array of char. */
struct test_member {
	const char	*name;
	u64		size;
};

void test_record__init(struct test_record *r);
void test_record__exit(struct test_record *r);

/* A C struct of the user's.  @members ends in one with no name. */
struct dtype *test_record__struct(struct test_record *r, const char *name,
				  const struct test_member *members);
/* So many objects of @type, in an array that starts a line and is used at random. */
struct evidence_population *test_record__objects(struct test_record *r, struct dtype *type, u64 nr);

/*
 * An instruction with @samples of @latency each; with no @type, one that has no debug info.
 * Those that are added in a row for one @function and @type run together, on one object.
 */
const struct evidence_site *test_record__access(struct test_record *r, const char *function,
						struct dtype *type, const char *member,
						enum data_access_kind kind, u64 samples,
						u64 latency);

/* So many samples of @disturbed waited for a line that another CPU's @written had taken. */
struct evidence_fight *test_record__fight(struct test_record *r, enum sharing_kind kind,
					  const struct evidence_site *written,
					  const struct evidence_site *disturbed, u64 waits);

/* Give verdicts, and advice for the type of this @name or, if that is NULL, for all. */
void test_record__judge(struct test_record *r, const char *name);

#endif /* __PERF_TESTS_DATA_TYPE_RECORD_H */
