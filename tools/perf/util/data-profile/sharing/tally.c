// SPDX-License-Identifier: GPL-2.0
/* Give each pair of fields that fought its kind, and add it up over all objects of their types. */
#include <linux/string.h>
#include <linux/zalloc.h>

#include "util/typeinfo/layout.h"
#include "../profile.h"
#include "tally.h"

/* A verdict needs this many sampled writes and waits. */
#define MIN_WRITES	3
#define MIN_WAITS	4
/* Objects that are handed on get a few collisions: too few, below this percentage of waits. */
#define MIN_OF_WAITS	5

enum { WRITTEN, DISTURBED, NR_SIDES };

/* What a tally counts the different values of.  The first two come once for each side. */
enum counted {
	COUNTED_SIDE_CPU,
	COUNTED_SITE = COUNTED_SIDE_CPU + NR_SIDES,
	COUNTED_CPU = COUNTED_SITE + NR_SIDES,
	COUNTED_THREAD,
	COUNTED_OBJECT,
};

/* A field as part of the object that the verdict is about; @start is relative to the line. */
struct member {
	struct sharing_side	side;
	s64			start;
	bool			is_exact;
};

/**
 * struct tally - a verdict in the making
 * @worst: the greatest charge of one episode
 * @misaligned: the samples in objects that would have been spared at the start of a line
 * @starts: the bits that are set in the objects' addresses
 * @heat: of each side's site
 * @waits: of the written type
 */
struct tally {
	struct sharing_verdict	verdict;
	struct sharing_cost	cost;
	u64			nr_writes;
	double			worst;
	double			misaligned;
	u64			starts[NR_SIDES];
	u64			heat[NR_SIDES];
	struct type_waits	*waits;
};

struct type_waits {
	double	all;
	double	explained;
};

/* Structs add up whatever variable they are; a bare number is nothing but its variable. */
static const char *identity(const struct sharing_side *side)
{
	return side->variable && object_part__is_whole(side->type) ? side->variable : "";
}

static int side_cmp(const struct sharing_side *a, const struct sharing_side *b)
{
	return compare_numbers(dtype__signature(a->type), dtype__signature(b->type)) ?:
	       compare_numbers(a->offset, b->offset) ?: strcmp(identity(a), identity(b));
}

static int pair_cmp(const struct sharing_verdict *a, const struct sharing_verdict *b)
{
	return compare_numbers(a->kind, b->kind) ?: side_cmp(&a->written, &b->written) ?:
	       side_cmp(&a->disturbed, &b->disturbed);
}

static size_t pair_hash(long key, void *ctx __maybe_unused)
{
	const struct sharing_verdict *v = (void *)key;

	return (dtype__signature(v->written.type) + v->written.offset +
		str_hash(identity(&v->written))) * 8191 + dtype__signature(v->disturbed.type) +
	       v->disturbed.offset + str_hash(identity(&v->disturbed));
}

static bool pair_equal(long a, long b, void *ctx __maybe_unused)
{
	return !pair_cmp((void *)a, (void *)b);
}

void tallies__init(struct tallies *tallies)
{
	hashmap__init(&tallies->by_pair, pair_hash, pair_equal, NULL);
	hashmap__init_by_number(&tallies->counts);
	hashmap__init_by_number(&tallies->by_type);
}

void tallies__exit(struct tallies *tallies)
{
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(&tallies->by_pair, entry, bucket)
		free(entry->pvalue);
	hashmap__for_each_entry(&tallies->by_type, entry, bucket)
		free(entry->pvalue);
	hashmap__clear(&tallies->by_type);
	hashmap__clear(&tallies->by_pair);
	hashmap__clear(&tallies->counts);
}

static struct type_waits *findnew_waits(struct tallies *tallies, struct dtype *type)
{
	struct type_waits *waits;

	if (hashmap__find(&tallies->by_type, dtype__signature(type), &waits))
		return waits;

	waits = zalloc(sizeof(*waits));
	if (waits && !hashmap__add(&tallies->by_type, dtype__signature(type), waits))
		return waits;
	free(waits);
	return NULL;
}

int tallies__add_wait(struct tallies *tallies, struct dtype *type)
{
	struct type_waits *waits = findnew_waits(tallies, type);

	if (waits)
		waits->all++;
	return waits ? 0 : -ENOMEM;
}

static struct member as_member(const struct line_field *field, bool of_element)
{
	const struct object_part *part = &field->part;
	struct member member = {
		.side = {
			.type		= part->type,
			.variable	= field->variable,
			.offset		= part->first - part->lead,
			.size		= field->end - field->start,
		},
		.start		= field->highest,
		.is_exact	= field->lowest == field->highest,
	};

	if (of_element && part->element) {
		member.side.type = part->element;
		member.side.variable = NULL;
		member.side.offset = part->element_first - part->lead;
		member.start = field->byte - part->element_offset;
		member.is_exact = true;
	}
	return member;
}

/* Whether the objects of @a and @b overlap, wherever they start. */
static bool objects_overlap(const struct line_field *a, const struct line_field *b)
{
	return a->highest < b->lowest + (s64)dtype__size(b->part.type) &&
	       b->highest < a->lowest + (s64)dtype__size(a->part.type);
}

/* Whether @outer has room for any object where @inner lies, as make_shared()'s block has. */
static bool stores(const struct member *outer, const struct member *inner)
{
	struct dtype *plain = dtype__plain(outer->side.type);
	u64 offset = inner->start - outer->start;
	struct dtype_leaf leaf;

	if (inner->start <= outer->start || !dtype__is_aggregate(plain))
		return false;

	dtype__leaf_at(plain, offset, 1, &leaf);
	return leaf.in_bytes || dtype__users_part(plain, &offset) != plain;
}

/* False if the answers disagree, as when memory has had two uses. */
static bool classify(const struct line_field *written, const struct line_field *disturbed,
		     struct member members[NR_SIDES], enum sharing_kind *kind)
{
	const struct object_part *a = &written->part, *b = &disturbed->part;
	bool in_elements, is_one_object;

	/* In an array of structs it is the element that one would align or reorder. */
	in_elements = (a->element || b->element) &&
		      dtype__same(a->element ?: dtype__plain(a->type),
				  b->element ?: dtype__plain(b->type));
	members[WRITTEN] = as_member(written, in_elements);
	members[DISTURBED] = as_member(disturbed, in_elements);

	if (in_elements)
		is_one_object = members[WRITTEN].start == members[DISTURBED].start;
	else
		is_one_object = dtype__same(a->type, b->type) &&
				written->lowest <= disturbed->highest &&
				disturbed->lowest <= written->highest;

	if (is_one_object) {
		*kind = line_field__overlaps(written, disturbed) ? SHARING_TRUE : SHARING_FALSE;
		return true;
	}

	*kind = SHARING_NEIGHBOUR;
	if (in_elements || !objects_overlap(written, disturbed))
		return !line_field__overlaps(written, disturbed);

	return !line_field__overlaps(written, disturbed) &&
	       (stores(&members[WRITTEN], &members[DISTURBED]) ||
		stores(&members[DISTURBED], &members[WRITTEN]));
}

static struct tally *findnew_tally(struct tallies *tallies, const struct sharing_verdict *verdict)
{
	struct tally *tally, new = { .verdict = *verdict };

	if (hashmap__find(&tallies->by_pair, verdict, &tally))
		return tally;

	new.waits = findnew_waits(tallies, verdict->written.type);
	tally = new.waits ? memdup(&new, sizeof(new)) : NULL;
	if (tally && !hashmap__add(&tallies->by_pair, &tally->verdict, tally))
		return tally;
	free(tally);
	return NULL;
}

/* Add @nr to a count and return the sum.  Two counts that get one key only lose precision. */
static u64 count(struct tallies *tallies, const struct tally *tally, int counted, u64 value, u64 nr)
{
	long key = ((uintptr_t)tally + counted) * 0x9e3779b97f4a7c15ULL + value, sum = 0;

	if (!hashmap__find(&tallies->counts, key, &sum) || nr)
		hashmap__set(&tallies->counts, key, sum + (nr ?: 1), NULL, NULL);
	return sum + nr;
}

static bool is_new(struct tallies *tallies, const struct tally *tally, int counted, u64 value)
{
	return !count(tallies, tally, counted, value, 0);
}

static void add_side(struct tallies *tallies, struct tally *tally, const struct line *line,
		     u32 field, int which, const struct member *member, bool is_worst)
{
	struct sharing_verdict *verdict = &tally->verdict;
	struct sharing_side *side = which == WRITTEN ? &verdict->written : &verdict->disturbed;

	if (side->variable && strcmp(side->variable, member->side.variable ?: ""))
		side->variable = NULL;
	if (member->is_exact)
		tally->starts[which] |= member->start | line->size;
	if (member->is_exact && is_worst)
		side->line_offset = member->start & (line->size - 1);

	vector__for_each(&line->uses, use) {
		if (use->field != field || (which == WRITTEN && !use->nr[true]))
			continue;
		side->nr_cpus += is_new(tallies, tally, COUNTED_SIDE_CPU + which, use->by->cpu);
		verdict->nr_cpus += is_new(tallies, tally, COUNTED_CPU, use->by->cpu);
		verdict->nr_threads += is_new(tallies, tally, COUNTED_THREAD, use->by->tid);
	}

	/* On the disturbed side, one wait outweighs the hits of a whole episode. */
	vector__for_each(&line->accesses, access) {
		const struct data_site *site = access->touch->site;
		u64 heat = access->nr + (which == DISTURBED) * access->nr_paid * EPISODE_MAX;

		if (access->field != field || (which == WRITTEN && !access->touch->is_write))
			continue;
		heat = count(tallies, tally, COUNTED_SITE + which, (uintptr_t)site, heat);
		if (heat > tally->heat[which]) {
			tally->heat[which] = heat;
			side->site = site;
		}
	}
}

/* Whether the two would lie in different lines, if the written object started one. */
static bool is_by_alignment(const struct line *line, enum sharing_kind kind,
			    const struct line_field *written, const struct line_field *disturbed,
			    const struct member *member)
{
	s64 size = line->size, start = member->start;

	if (!member->is_exact || start % size == 0)
		return false;
	if (kind == SHARING_NEIGHBOUR)
		return dtype__size(member->side.type) % size == 0;
	return (written->byte - start) / size != (disturbed->byte - start) / size;
}

static int add_pair(struct tallies *tallies, const struct line *line, u32 w, u32 d,
		    struct sharing_cost cost)
{
	const struct line_field *written = &line->fields.at[w], *disturbed = &line->fields.at[d];
	const struct touch *touch = written->first_touch;
	struct sharing_verdict key = {}, *verdict;
	struct member members[NR_SIDES];
	struct tally *tally;
	u64 object;

	if (line__is_imagined(line, written, disturbed)) {
		tallies->predicted.samples += cost.samples;
		tallies->predicted.cycles += cost.cycles;
	}
	if (!written->part.type || !disturbed->part.type) {
		tallies->unexplained.samples += cost.samples;
		tallies->unexplained.cycles += cost.cycles;
		return 0;
	}
	if (!classify(written, disturbed, members, &key.kind))
		return 0;

	key.written = members[WRITTEN].side;
	key.disturbed = members[DISTURBED].side;
	tally = findnew_tally(tallies, &key);
	if (!tally)
		return -ENOMEM;

	verdict = &tally->verdict;
	add_side(tallies, tally, line, w, WRITTEN, &members[WRITTEN], cost.samples > tally->worst);
	add_side(tallies, tally, line, d, DISTURBED, &members[DISTURBED],
		 cost.samples > tally->worst);
	tally->worst = max(tally->worst, cost.samples);
	tally->cost.samples += cost.samples;
	tally->cost.cycles += cost.cycles;
	tally->waits->explained += cost.samples;
	tally->nr_writes += written->nr_writes;
	if (is_by_alignment(line, key.kind, written, disturbed, &members[WRITTEN]))
		tally->misaligned += cost.samples;

	/* An object that is not placed counts once for its line. */
	object = touch->address - touch->address % line->size +
		 (members[WRITTEN].is_exact ? members[WRITTEN].start : 0);
	verdict->nr_objects += is_new(tallies, tally, COUNTED_OBJECT,
				      object + (uintptr_t)touch->space * 8191);
	verdict->is_predicted |= line->size < line->real_size ||
				 line__is_imagined(line, written, disturbed);

	if (key.kind == SHARING_NEIGHBOUR && members[WRITTEN].is_exact &&
	    members[DISTURBED].is_exact) {
		u64 stride = llabs(members[WRITTEN].start - members[DISTURBED].start);

		verdict->stride = min(verdict->stride ?: stride, stride);
	}
	return 0;
}

int tallies__add(struct tallies *tallies, const struct line *line)
{
	size_t nr = line->fields.nr;
	int err = 0;

	for (size_t i = 0; i < nr * nr && !err; i++) {
		if (line->charges.at[i].samples > 0)
			err = add_pair(tallies, line, i / nr, i % nr, line->charges.at[i]);
	}
	return err;
}

static double share(struct sharing_cost part, struct sharing_cost total)
{
	if (total.cycles)
		return 100 * part.cycles / total.cycles;
	return total.samples ? 100 * part.samples / total.samples : 0;
}

static int cost_cmp(const void *a, const void *b)
{
	const struct sharing_verdict *x = a, *y = b;

	return compare_numbers(y->cycles, x->cycles) ?: compare_numbers(y->samples, x->samples) ?:
	       pair_cmp(x, y);
}

int tallies__report(const struct tallies *tallies, struct sharing_cost total,
		    struct sharing_report *report)
{
	struct hashmap_entry *entry;
	size_t bucket;

	free(report->verdicts);
	report->nr_verdicts = 0;
	report->verdicts = calloc(hashmap__size(&tallies->by_pair) + 1, sizeof(*report->verdicts));
	if (!report->verdicts)
		return -ENOMEM;

	/* The shares of a prediction are of what the run would then have cost. */
	total.cycles += tallies->predicted.cycles;
	report->latency = total.cycles;
	report->unexplained = share(tallies->unexplained, total);

	hashmap__for_each_entry(&tallies->by_pair, entry, bucket) {
		const struct tally *tally = entry->pvalue;
		struct sharing_verdict *verdict = &report->verdicts[report->nr_verdicts];

		*verdict = tally->verdict;
		verdict->samples = tally->cost.samples + 0.5;
		verdict->cycles = tally->cost.cycles + 0.5;
		verdict->share = share(tally->cost, total);
		verdict->by_alignment = 2 * tally->misaligned > tally->cost.samples;
		verdict->written.alignment = tally->starts[WRITTEN] & -tally->starts[WRITTEN];
		verdict->disturbed.alignment = tally->starts[DISTURBED] & -tally->starts[DISTURBED];
		if (tally->nr_writes >= MIN_WRITES && verdict->samples >= MIN_WAITS &&
		    verdict->share >= SHARING_MIN_SHARE &&
		    100 * tally->waits->explained >= MIN_OF_WAITS * tally->waits->all)
			report->nr_verdicts++;
	}
	qsort(report->verdicts, report->nr_verdicts, sizeof(*report->verdicts), cost_cmp);
	return 0;
}
