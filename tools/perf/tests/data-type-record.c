// SPDX-License-Identifier: GPL-2.0
/* Build an evidence record by hand, so that verdicts and advice are tested with no recording. */
#include <stdlib.h>
#include <linux/log2.h>

#include "data-type-record.h"

#define MAX_MEMBERS	32
#define LINE		64

/* perf test runs each suite in a process of its own, and counts an abort as a failure. */
static void require(bool holds)
{
	if (!holds)
		abort();
}

static void *add(struct test_record *r, enum evidence_table_id table, void *row)
{
	row = evidence__add(r->evidence, table, row);
	require(row);
	return row;
}

void test_record__init(struct test_record *r)
{
	*r = (struct test_record){ .evidence = evidence__new() };
	require(r->evidence);
	r->sampler = add(r, EVIDENCE_SAMPLERS, &(struct evidence_sampler){
		.name = "test", .nr_threads = 2,
	});
	r->event = add(r, EVIDENCE_EVENTS, &(struct evidence_event){
		.position = 1, .name = "memory", .sampler = r->sampler,
	});
	r->file = add(r, EVIDENCE_FILES,
		      &(struct evidence_file){ .path = "/prog", .name = "prog" });
}

void test_record__exit(struct test_record *r)
{
	advice_report__exit(&r->advice);
	sharing_report__exit(&r->sharing);
	evidence__delete(r->evidence);
}

static struct dtype *add_type(struct test_record *r, struct dtype model)
{
	struct dtype *type;

	model.short_name = model.name;
	model.signature = evidence__mix(str_hash(model.name), model.size) | 1;
	type = evidence_types__add(r->evidence->types, &(struct evidence_type){ .dtype = model });
	require(type);
	return type;
}

static struct dtype *add_integer(struct test_record *r, u64 size)
{
	static const char * const names[] = { "char", "short", "int", "long" };

	return add_type(r, (struct dtype){
		.kind = DTYPE_INTEGER, .name = names[ilog2(size)], .size = size, .alignment = size,
	});
}

static struct dtype *add_member_type(struct test_record *r, u64 size)
{
	if (is_power_of_2(size) && size <= sizeof(u64))
		return add_integer(r, size);
	return add_type(r, (struct dtype){
		.kind = DTYPE_ARRAY, .name = "char[]", .size = size, .target = add_integer(r, 1),
	});
}

struct dtype *test_record__struct(struct test_record *r, const char *name,
				  const struct test_member *members)
{
	struct dtype_member placed[MAX_MEMBERS] = {}, *member = placed;
	struct dtype model = { .kind = DTYPE_STRUCT, .name = name, .tag = name, .members = placed };
	struct evidence_declaration declaration = {
		.program = r->file, .origin = { .name = name, .language = "C" },
	};

	for (; members->name; members++, member++) {
		require(++model.nr_members <= MAX_MEMBERS);
		member->name = members->name;
		member->type = add_member_type(r, members->size);
		member->offset = roundup(model.size, member->type->alignment);
		model.size = member->offset + members->size;
		model.alignment = max(model.alignment, member->type->alignment);
	}
	model.size = roundup(model.size, model.alignment);

	declaration.type = add_type(r, model);
	add(r, EVIDENCE_DECLARATIONS, &declaration);
	return declaration.type;
}

struct evidence_population *test_record__objects(struct test_record *r, struct dtype *type, u64 nr)
{
	struct evidence_population row = {
		.type = type, .nr_objects = nr, .samples = nr,
		.steps = nr - 1, .whole_steps = nr - 1, .steps_up = nr / 2,
	};

	for (u64 i = 0; i < nr; i++)
		row.starts[i * type->size % LINE * EVIDENCE_NR_STARTS / LINE]++;
	return add(r, EVIDENCE_POPULATIONS, &row);
}

static void add_touch(struct test_record *r, const struct evidence_site *site, u64 samples)
{
	if (!r->visit || r->visit->function != site->function ||
	    r->visit->access.type != site->access.type)
		r->visit = site;
	add(r, EVIDENCE_TOUCHES, &(struct evidence_touch){
		.visit = r->visit, .site = site, .offset = site->access.offset,
		.width = site->access.width, .is_write = site->access.kind != DATA_ACCESS_LOAD,
		.chance = EVIDENCE_PARTS, .samples = samples,
	});
}

const struct evidence_site *test_record__access(struct test_record *r, const char *function,
						struct dtype *type, const char *member,
						enum data_access_kind kind, u64 samples,
						u64 latency)
{
	struct evidence_count row = { .event = r->event, .count = {
		.samples = samples, .period = samples, .cost = samples * latency,
		.with_level = samples, .misses = latency > TEST_HIT ? samples : 0,
		.with_latency = samples, .latency = samples * latency,
	} };
	struct evidence_site site = {
		.file = r->file, .ip = evidence__nr(r->evidence, EVIDENCE_SITES),
			.function = function,
		.access = {
			.result = type ? DATA_ACCESS_TYPED : DATA_ACCESS_NO_DEBUG_INFO,
			.type = type, .kind = kind,
		},
	};

	for (u32 i = 0; type && i < type->nr_members; i++) {
		if (!strcmp(type->members[i].name, member)) {
			site.access.offset = type->members[i].offset;
			site.access.width = type->members[i].type->alignment;
		}
	}
	require(!type || site.access.width);

	row.site = add(r, EVIDENCE_SITES, &site);
	if (type)
		add_touch(r, row.site, samples);
	if (samples)
		add(r, EVIDENCE_COUNTS, &row);

	data_count__add(&r->event->count, &row.count);
	data_count__add(&r->sampler->count, &row.count);
	r->sampler->with_address += samples;
	r->sampler->with_time += samples;
	r->sampler->with_cost += samples;
	r->sampler->writes += kind == DATA_ACCESS_LOAD ? 0 : samples;
	return row.site;
}

struct evidence_fight *test_record__fight(struct test_record *r, enum sharing_kind kind,
					  const struct evidence_site *written,
					  const struct evidence_site *disturbed, u64 waits)
{
	const struct evidence_site *sites[] = { written, disturbed };
	struct evidence_fight *fight, row = {
		.sampler = r->sampler, .kind = kind, .cost = waits * (TEST_MISS - TEST_HIT),
		.waits = waits * EVIDENCE_PARTS, .writes = waits,
		.stride = kind == SHARING_NEIGHBOUR ? written->access.type->size : 0,
		.nr_objects = 1, .nr_cpus = 2, .nr_threads = 2,
	};

	row.cycles = row.cost * EVIDENCE_PARTS;
	for (int i = 0; i < EVIDENCE_NR_SIDES; i++) {
		row.sides[i] = (struct evidence_side){
			.type = sites[i]->access.type, .offset = sites[i]->access.offset,
			.size = sites[i]->access.width, .starts = LINE, .nr_cpus = 1,
		};
	}
	fight = add(r, EVIDENCE_FIGHTS, &row);

	for (int i = 0; i < EVIDENCE_NR_SIDES; i++) {
		add(r, EVIDENCE_FIGHTERS, &(struct evidence_fighter){
			.fight = fight, .side = i, .site = sites[i], .weight = waits,
		});
		add(r, EVIDENCE_TURNS, &(struct evidence_turn){
			.sites = { sites[i], sites[i] }, .nr = waits,
		});
	}
	if (kind != SHARING_NEIGHBOUR)
		add(r, EVIDENCE_TURNS, &(struct evidence_turn){
			.sites = { written, disturbed }, .nr = waits, .nr_apart = waits,
		});
	add(r, EVIDENCE_WAITS, &(struct evidence_waits){
		.sampler = r->sampler, .type = written->access.type, .all = row.cost,
		.explained = row.cost,
	});
	return fight;
}

void test_record__judge(struct test_record *r, const char *name)
{
	struct data_selection selection = { .name = name };
	int err;

	advice_report__exit(&r->advice);
	sharing_report__exit(&r->sharing);
	evidence__sort(r->evidence);
	err = sharing_report__init(&r->sharing, r->evidence) ?:
	      advice_report__init(&r->advice, r->evidence, &r->sharing, &selection);
	require(!err);
}
