// SPDX-License-Identifier: GPL-2.0
/* Verdicts on sharing and advice on layout, from records that are built by hand. */
#include <math.h>

#include "util/debug.h"
#include "data-type-record.h"
#include "tests.h"

#define STRUCT(r, name, ...) \
	test_record__struct(r, name, (const struct test_member []){ __VA_ARGS__, {} })

static const struct evidence_site *load(struct test_record *r, const char *function,
					struct dtype *type, const char *member, u64 samples,
					u64 latency)
{
	return test_record__access(r, function, type, member, DATA_ACCESS_LOAD, samples, latency);
}

static const struct evidence_site *store(struct test_record *r, const char *function,
					 struct dtype *type, const char *member, u64 samples)
{
	return test_record__access(r, function, type, member, DATA_ACCESS_STORE, samples,
				   TEST_MISS);
}

/* The plan as "a b 56 c |d": padding by its bytes, and an alignment by a bar.  Else why not. */
static int expect(const struct test_record *r, u32 index, const char *wanted)
{
	const struct advice *advice = r->advice.at[0];
	const struct source_plan *plan = &advice->plans[index].source;
	char text[256] = "";
	int len = 0;

	for (u32 i = 0; index < advice->nr_plans && i < advice->shape.nr_members; i++) {
		const struct source_step *step = &plan->steps[i];

		if (step->pad_before)
			len += scnprintf(text + len, sizeof(text) - len, " %u", step->pad_before);
		len += scnprintf(text + len, sizeof(text) - len, " %s%s",
				 step->align || (!i && plan->align) ? "|" : "",
				 advice->shape.members[step->member].name);
		if (step->pad_after)
			len += scnprintf(text + len, sizeof(text) - len, " %u", step->pad_after);
	}
	if (len ? !strcmp(text + 1, wanted) : !!strstr(advice->why, wanted))
		return 0;

	pr_debug("Expected '%s', but the advice is '%s'\n", wanted, len ? text + 1 : advice->why);
	return TEST_FAIL;
}

/* One thread writes "hits", and another reads "mask".  Both wait. */
static struct dtype *add_table(struct test_record *r, u64 samples)
{
	struct dtype *type = STRUCT(r, "table", { "mask", 8 }, { "hits", 8 });
	const struct evidence_site *written = store(r, "count", type, "hits", samples);

	test_record__fight(r, SHARING_FALSE, written,
			   load(r, "find", type, "mask", samples, TEST_MISS),
			   2 * samples);
	return type;
}

static int false_sharing(struct test_record *r)
{
	const struct advice_plan *plan;

	test_record__objects(r, add_table(r, 500), 1);
	load(r, "rest", NULL, NULL, 1000, TEST_MISS);
	test_record__judge(r, NULL);

	plan = r->advice.at[0]->plans;
	TEST_ASSERT_VAL("one verdict", r->sharing.nr_verdicts == 1);
	TEST_ASSERT_VAL("padding, as malloc() does not align", !expect(r, 0, "mask 56 hits"));
	TEST_ASSERT_VAL("it ends the fight",
			advice__mends(r->advice.at[0], plan, r->sharing.verdicts, true));
	TEST_ASSERT_VAL("two thirds of its part of the run", fabs(plan->run_gain - 0.32) < 0.01);
	TEST_ASSERT_VAL("a range", plan->low < plan->run_gain && plan->run_gain < plan->high);
	return TEST_OK;
}

static int weak_evidence(struct test_record *r)
{
	struct dtype *type = STRUCT(r, "job", { "input", 8 }, { "result", 8 });
	struct evidence_waits handed_on = { .sampler = r->sampler, .type = type, .all = 1000000 };
	struct evidence_fight *fight;

	fight = test_record__fight(r, SHARING_FALSE, store(r, "run", type, "result", 100),
				   load(r, "poll", type, "input", 100, TEST_MISS), 200);
	fight->writes = 2;
	test_record__judge(r, NULL);
	TEST_ASSERT_VAL("two writes are too few", !r->sharing.nr_verdicts);

	fight->writes = 3;
	test_record__judge(r, NULL);
	TEST_ASSERT_VAL("three are enough", r->sharing.nr_verdicts == 1);

	evidence__add(r->evidence, EVIDENCE_WAITS, &handed_on);
	test_record__judge(r, NULL);
	TEST_ASSERT_VAL("a few collisions of objects that are handed on", !r->sharing.nr_verdicts);
	return TEST_OK;
}

static int one_finding(struct test_record *r)
{
	struct dtype *type = STRUCT(r, "pipe", { "head", 8 }, { "tail", 8 });
	const struct evidence_site *head = store(r, "put", type, "head", 100);
	const struct evidence_site *tail = store(r, "get", type, "tail", 100);

	test_record__fight(r, SHARING_FALSE, head, tail, 90);
	test_record__fight(r, SHARING_FALSE, tail, head, 80);
	test_record__fight(r, SHARING_TRUE, tail, tail, 30);
	test_record__judge(r, NULL);
	TEST_ASSERT_VAL("each pair", r->sharing.nr_verdicts == 3);
	TEST_ASSERT_VAL("one cause", r->sharing.verdicts[1].lead == &r->sharing.verdicts[0]);
	TEST_ASSERT_VAL("another", r->sharing.verdicts[2].lead == &r->sharing.verdicts[2]);
	return TEST_OK;
}

/* Whether the report says that a fight may not have shown, for want of @what. */
static bool doubts(struct test_record *r, const char *what)
{
	test_record__judge(r, NULL);
	return strstr(r->sharing.lacks ?: r->sharing.doubt ?: "", what);
}

static int blind_spots(struct test_record *r)
{
	struct dtype *type = STRUCT(r, "counter", { "count", 8 });
	struct evidence_sampler *sampler = r->sampler;
	struct evidence_waits handed_on = { .sampler = sampler, .type = type, .all = 1000000 };

	store(r, "count", type, "count", 1000);
	test_record__judge(r, NULL);
	TEST_ASSERT_VAL("all clear", !r->sharing.lacks && !r->sharing.doubt);

	evidence__add(r->evidence, EVIDENCE_WAITS, &handed_on);
	TEST_ASSERT_VAL("a hand-off is no fight", !doubts(r, "filter"));
	sampler->min_latency = 30;
	TEST_ASSERT_VAL("unless a filter hides the difference", doubts(r, "filter"));
	sampler->nr_threads = 2;
	sampler->unplaced = sampler->count.cost / 2;
	TEST_ASSERT_VAL("stalls with no address", doubts(r, "registers"));
	sampler->hides_shared_memory = true;
	TEST_ASSERT_VAL("several processes", doubts(r, "processes share"));
	sampler->with_address = 10;
	TEST_ASSERT_VAL("a short run", doubts(r, "record for longer"));
	load(r, "library", NULL, NULL, 2000, TEST_MISS);
	TEST_ASSERT_VAL("no debug info", doubts(r, "no type"));
	sampler->writes = 0;
	TEST_ASSERT_VAL("only loads", doubts(r, "stores"));
	return TEST_OK;
}

static int static_object(struct test_record *r)
{
	test_record__objects(r, add_table(r, 500), 1)->unallocated = 1;
	test_record__judge(r, NULL);
	TEST_ASSERT_VAL("an alignment is offered", r->advice.at[0]->nr_plans == 2 &&
			r->advice.at[0]->plans[0].order.aligns !=
			r->advice.at[0]->plans[1].order.aligns);
	return TEST_OK;
}

static int pair_of_lines(struct test_record *r)
{
	struct evidence_machine x86 = { .arch = "x86_64", .line_size = 64, .real_line_size = 64 };
	const struct advice *advice;

	evidence__add(r->evidence, EVIDENCE_MACHINES, &x86);
	test_record__objects(r, add_table(r, 500), 1)->unallocated = 1;
	test_record__judge(r, NULL);
	advice = r->advice.at[0];
	TEST_ASSERT_VAL("x86 aligns to two lines",
			advice->plans[!advice->plans->order.aligns].order.alignment == 128);
	return TEST_OK;
}

static int two_neighbours(struct test_record *r)
{
	struct dtype *a = STRUCT(r, "counter", { "count", 8 });
	struct dtype *b = STRUCT(r, "limit", { "most", 8 });

	test_record__fight(r, SHARING_NEIGHBOUR, store(r, "count", a, "count", 1000),
			   store(r, "raise", b, "most", 1000), 1000);
	test_record__objects(r, a, 1);
	test_record__objects(r, b, 1);
	test_record__judge(r, NULL);
	TEST_ASSERT_VAL("either of two neighbours may be padded",
			r->advice.at[0]->nr_plans && r->advice.at[1]->nr_plans);
	return TEST_OK;
}

static int small_share(struct test_record *r)
{
	add_table(r, 500);
	load(r, "rest", NULL, NULL, 200000, TEST_MISS);
	test_record__judge(r, NULL);
	TEST_ASSERT_VAL("not offered", !expect(r, 0, "1% of the run"));
	test_record__judge(r, "table");
	return expect(r, 0, "mask 56 hits");
}

/* At least 1.5% of the run is saved, but another draw of six samples may well give under 1%. */
static int few_samples(struct test_record *r)
{
	add_table(r, 3);
	load(r, "rest", NULL, NULL, 120, TEST_MISS);
	test_record__judge(r, NULL);
	return expect(r, 0, "record for longer");
}

static int many_objects(struct test_record *r)
{
	struct dtype *type = add_table(r, 50);

	load(r, "scan", type, "mask", 10000, 11);
	test_record__objects(r, type, 60000);
	test_record__judge(r, NULL);
	TEST_ASSERT_VAL("a verdict", r->sharing.nr_verdicts == 1);
	TEST_ASSERT_VAL("padded, they would not fit the cache", !r->advice.at[0]->nr_plans);
	TEST_ASSERT_VAL("a note says so", r->advice.at[0]->plans->notes.nr &&
			!strcmp(r->advice.at[0]->plans->notes.at->kind, "false_sharing"));
	return TEST_OK;
}

static int neighbours(struct test_record *r)
{
	struct dtype *type = STRUCT(r, "counter", { "count", 8 });
	const struct evidence_site *site = store(r, "count", type, "count", 1000);

	test_record__fight(r, SHARING_NEIGHBOUR, site, site, 1000);
	test_record__objects(r, type, 1);
	test_record__judge(r, NULL);
	return expect(r, 0, "count 56");
}

static int true_sharing(struct test_record *r)
{
	struct dtype *type = STRUCT(r, "counter", { "count", 8 }, { "id", 8 });
	const struct evidence_site *site = store(r, "count", type, "count", 1000);

	test_record__fight(r, SHARING_TRUE, site, site, 1000);
	test_record__judge(r, NULL);
	TEST_ASSERT_VAL("a note", r->advice.at[0]->plans->notes.nr &&
			!strcmp(r->advice.at[0]->plans->notes.at->kind, "true_sharing"));
	return expect(r, 0, "no other layout");
}

static void add_entries(struct test_record *r, u64 latency, u64 samples_of_next)
{
	struct dtype *type = STRUCT(r, "entry", { "key", 8 }, { "next", 8 }, { "name", 168 },
				    { "value", 8 });

	load(r, "find", type, "key", 1000, latency);
	load(r, "find", type, "next", samples_of_next, TEST_HIT);
	load(r, "find", type, "value", 1000, latency);
	test_record__objects(r, type, 100000);
}

static int misses(struct test_record *r)
{
	add_entries(r, TEST_MISS, 1000);
	test_record__judge(r, NULL);
	return expect(r, 0, "key next value name");
}

/* In an array of objects of 4 lines, one hot line takes as much of a cache as two. */
static void time_entries(struct test_record *r, u64 nr_objects)
{
	struct evidence_machine machine = {
		.line_size = 64, .cache_sizes = { 64 << 10, 1 << 20, 32 << 20 },
	};
	struct dtype *type = STRUCT(r, "entry", { "key", 8 }, { "name", 120 }, { "value", 8 },
				    { "note", 120 });

	evidence__add(r->evidence, EVIDENCE_MACHINES, &machine);
	r->sampler->measures_time = true;
	load(r, "find", type, "key", 1000, TEST_MISS);
	load(r, "find", type, "value", 1000, TEST_MISS);
	test_record__objects(r, type, nr_objects);
	test_record__judge(r, NULL);
}

static int within_last_cache(struct test_record *r)
{
	time_entries(r, 60000);
	TEST_ASSERT_VAL("a move alone saves no time",
			!r->advice.at[0]->nr_plans || r->advice.at[0]->plans->order.size != 256);
	return TEST_OK;
}

static int beyond_last_cache(struct test_record *r)
{
	time_entries(r, 600000);
	return expect(r, 0, "key value name note");
}

static int hits(struct test_record *r)
{
	add_entries(r, TEST_HIT, 1000);
	test_record__judge(r, NULL);
	return expect(r, 0, "no other layout");
}

/* "next" hits the line that "key" has fetched, so it has no samples.  It is not cold. */
static int latency_filter(struct test_record *r)
{
	r->sampler->min_latency = 30;
	add_entries(r, TEST_MISS, 0);
	test_record__judge(r, NULL);
	return expect(r, 0, "key next value name");
}

/* The source may allow no move, so a plan that keeps the order comes next. */
static int only_padding(struct test_record *r)
{
	struct dtype *type = STRUCT(r, "table", { "mask", 8 }, { "hits", 8 }, { "seed", 8 },
				    { "name", 56 }, { "id", 8 });
	const struct evidence_site *written = store(r, "count", type, "hits", 500);

	test_record__fight(r, SHARING_FALSE, written, load(r, "find", type, "mask", 500, TEST_MISS),
			   1000);
	load(r, "find", type, "seed", 500, TEST_HIT);
	test_record__judge(r, NULL);
	return expect(r, 0, "mask seed name id hits") ?: expect(r, 1, "mask 56 hits 56 seed name id");
}

static int (* const cases[])(struct test_record *r) = {
	weak_evidence, one_finding, blind_spots,
	false_sharing, static_object, small_share, few_samples, many_objects, neighbours,
	true_sharing, misses, hits, latency_filter, only_padding, pair_of_lines, two_neighbours,
	within_last_cache, beyond_last_cache,
};

static int test__data_type_advice(struct test_suite *test __maybe_unused,
				  int subtest __maybe_unused)
{
	int ret = TEST_OK;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct test_record r;

		test_record__init(&r);
		if (cases[i](&r)) {
			pr_debug("Case %zu failed\n", i);
			ret = TEST_FAIL;
		}
		test_record__exit(&r);
	}
	return ret;
}

DEFINE_SUITE("data types: verdicts and advice from records built by hand", data_type_advice);
