// SPDX-License-Identifier: GPL-2.0
/*
 * Cut a struct into rows that follow each other in memory, and group them by
 * cache line.  A member is opened only if it has samples, and of a union only
 * one member is followed, so that each byte is in one row, bitfields aside.
 */
#include "util/debug.h"
#include "util/typeinfo/layout.h"
#include "../fields/field.h"
#include "layout.h"

/**
 * struct cutter - the state of the walk
 * @next_hit: the first that no row has counted
 * @done: the rows reach this far
 */
struct cutter {
	struct data_layout		*layout;
	struct data_hits		hits;
	const struct evidence_event	*event;
	size_t				next_hit;
	u64				done;
	int				err;
};

/* The first byte from @offset on that was touched, or UINT64_MAX. */
static u64 next_touched(const struct cutter *c, u64 offset)
{
	for (size_t i = data_hits__first_near(&c->hits, offset); i < c->hits.nr; i++) {
		if (c->hits.at[i].offset + c->hits.at[i].width > offset)
			return max(c->hits.at[i].offset, offset);
	}
	return UINT64_MAX;
}

/* Where the block ends that holds @offset. */
static u64 block_end(const struct cutter *c, u64 offset, bool *is_hot)
{
	u32 line_size = c->layout->line_size;
	u64 start = offset - offset % line_size, touched = next_touched(c, start);

	*is_hot = touched - start < line_size;
	return *is_hot ? start + line_size : touched - touched % line_size;
}

static void count_row(struct cutter *c, struct data_layout_row *row)
{
	if (!row->size)
		return;

	for (size_t i = data_hits__first_near(&c->hits, row->offset); i < c->hits.nr; i++) {
		const struct data_hit *hit = &c->hits.at[i];
		struct data_count count = evidence_site__count(data_hit__site(hit), c->event);

		if (hit->offset >= row->offset + row->size)
			break;

		if (i >= c->next_hit) {
			data_count__add(&row->own, &count);
			row->by_kind[hit->access->kind] += count.samples;
			c->next_hit = i + 1;
		} else if (row->kind == DATA_LAYOUT_FIELD &&
			   hit->offset + hit->width > row->offset) {
			row->covered[hit->access->kind] += count.samples;
		}
	}
}

static void add_rows(struct cutter *c, enum data_layout_row_kind kind, const char *name,
		     struct dtype *type, u64 start, u64 end)
{
	struct data_layout_row *row;
	u64 offset = start;
	bool is_hot;

	do {
		row = vector__push(&c->layout->rows);
		if (!row) {
			c->err = -ENOMEM;
			return;
		}

		*row = (struct data_layout_row){
			.kind		= kind,
			.continued	= offset != start,
			.name		= strdup(name),
			.type		= type,
			.offset		= offset,
			.size		= min(end, block_end(c, offset, &is_hot)) - offset,
		};
		if (!row->name)
			c->err = -ENOMEM;
		count_row(c, row);
		offset += row->size;
	} while (offset < end && row->size);

	c->done = max(c->done, end);
}

static void add_gap(struct cutter *c, enum data_layout_row_kind kind, u64 end)
{
	if (c->done < end)
		add_rows(c, kind, kind == DATA_LAYOUT_HOLE ? "(hole)" : "(padding)", NULL,
			 c->done, end);
}

static void add_field(struct cutter *c, const struct field *field, u64 start, u64 end)
{
	add_gap(c, DATA_LAYOUT_HOLE, start);
	add_rows(c, DATA_LAYOUT_FIELD, field->path_len ? field__path(field) : "(no field)",
		 field->type, start, end);
}

static bool is_full(const struct cutter *c)
{
	return c->layout->rows.nr > MEMBERS_MAX;
}

static void cut(struct cutter *c, const struct field *field, u64 start, u64 end);

/* @start and @end are those of the aggregate; a flexible array runs to its end. */
static void cut_member(struct cutter *c, const struct field *field, u64 start, u64 end)
{
	bool is_flexible = field__is_flexible(field);

	if (c->err || field->start > end - start)
		return;
	if (!is_flexible)
		end = start + min(end - start, field->end);
	start += field->start;

	if (field->member->bit_size)
		add_field(c, field, start, end);
	else if (start >= c->done && (start < end || is_flexible))
		cut(c, field, start, end);
}

static bool explains_every_hit(struct cutter *c, const struct field *field, u64 start, u64 end)
{
	char name[1];

	for (size_t i = c->next_hit; i < c->hits.nr && c->hits.at[i].offset < end; i++) {
		u64 offset = c->hits.at[i].offset - start;

		if (c->hits.at[i].offset < start)
			continue;
		if ((offset >= field->end && !field__is_flexible(field)) ||
		    !data_field__find(field->type, offset, name, sizeof(name)))
			return false;
	}
	return true;
}

/* Follow the first member that explains every sample, else the largest. */
static void cut_union(struct cutter *c, const struct field *outer, u64 start, u64 end)
{
	const struct dtype_member *members = outer->plain->members, *chosen = NULL;
	bool is_touched = next_touched(c, start) < end;
	struct field field, largest = {};

	field__for_each_member(member, outer) {
		if (!largest.member || member.end > largest.end)
			largest = member;
		if (!chosen && is_touched && explains_every_hit(c, &member, start, end))
			chosen = member.member;
	}
	field = field__member(outer, (chosen ?: largest.member) - members);
	cut_member(c, &field, start, end);

	/* What it leaves over is no hole: a larger member is there. */
	end = start + min(end - start, largest.end);
	if (c->done < end && field.member != largest.member) {
		field = field__member(outer, largest.member - members);
		add_field(c, &field, c->done, end);
	}
}

/* The enum as the samples at @offset know it: narrowed to a variant, if they agree on one. */
static struct dtype *type_as_hit(struct cutter *c, u64 offset, char *name, u64 *end)
{
	struct dtype *type = NULL;
	char other[FIELD_NAME_MAX];

	for (size_t i = data_hits__first_near(&c->hits, offset); i < c->hits.nr; i++) {
		const struct data_hit *hit = &c->hits.at[i];

		if (hit->offset > offset) {
			*end = min(*end, hit->offset);
			break;
		}
		if (hit->offset + hit->width <= offset || type == hit->access->type)
			continue;

		data_field__find(hit->access->type, offset, type ? other : name,
				 FIELD_NAME_MAX);
		if (type && strcmp(name, other)) {
			type = type->original ?: type;
			data_field__find(type, offset, name, FIELD_NAME_MAX);
		} else if (!type) {
			type = hit->access->type;
		}
	}
	return type;
}

/*
 * The variants of an enum leave no hole that a programmer could fill, and no one of
 * them is the enum's layout.  So each touched field is named as its samples are.
 */
static void cut_variants(struct cutter *c, const struct field *field, u64 start, u64 end)
{
	char name[FIELD_NAME_MAX];

	add_gap(c, DATA_LAYOUT_HOLE, start);
	for (u64 stop; start < end && !c->err; start = stop) {
		struct dtype_leaf leaf;
		struct dtype *type;

		stop = is_full(c) ? end : min(end, next_touched(c, start));
		if (stop > start) {
			scnprintf(name, sizeof(name), "%s%s(rest)", field__path(field),
				  field->path_len ? " " : "");
			add_rows(c, DATA_LAYOUT_FIELD, name, NULL, start, stop);
			continue;
		}

		stop = min_t(u64, end, round_up(start + 1, sizeof(u64)));
		type = type_as_hit(c, start, name, &stop);
		dtype__leaf_at(type, start, stop - start, &leaf);
		type = strpbrk(name, "{*") ? NULL : leaf.type;
		if (dtype__size(type))
			stop = min(stop, start + dtype__size(type));
		add_rows(c, DATA_LAYOUT_FIELD, *name ? name : "(rest)", type, start, stop);
	}
}

static void cut_aggregate(struct cutter *c, const struct field *field, u64 start, u64 end)
{
	if (field->plain->has_variants) {
		cut_variants(c, field, start, end);
	} else if (field->plain->kind == DTYPE_UNION) {
		cut_union(c, field, start, end);
	} else {
		field__for_each_member(member, field)
			cut_member(c, &member, start, end);
	}
}

/* Open the elements that have samples; those between them stay one field. */
static void cut_array(struct cutter *c, struct field array, u64 start, u64 end)
{
	u64 size = array.plain->size;

	array.path_len += scnprintf(array.walk->path + array.path_len,
				    array.walk->size - array.path_len, "[]");

	while (start < end && !c->err) {
		u64 touched = next_touched(c, start), stop;

		if (touched >= end || is_full(c)) {
			stop = end;
			add_field(c, &array, start, stop);
		} else if (touched - start >= size) {
			stop = touched - (touched - start) % size;
			add_field(c, &array, start, stop);
		} else {
			stop = start + min(size, end - start);
			cut_aggregate(c, &array, start, stop);
		}
		start = stop;
	}
}

static void cut(struct cutter *c, const struct field *field, u64 start, u64 end)
{
	bool is_named = field->member && field->member->name;
	struct dtype *plain = field->plain;

	if (!plain || !plain->size || is_full(c) ||
	    (is_named && (next_touched(c, start) >= end || (plain->is_sealed && verbose <= 0))) ||
	    !field__open(field) || !plain->nr_members)
		add_field(c, field, start, end);
	else if (field__is_array(field))
		cut_array(c, *field, start, end);
	else
		cut_aggregate(c, field, start, end);
}

u64 data_row__touches(const struct data_layout_row *row)
{
	u64 sum = 0;

	for (int kind = 0; kind < DATA_ACCESS_NR_KINDS; kind++)
		sum += row->by_kind[kind] + row->covered[kind];
	return sum;
}

static int make_blocks(struct cutter *c)
{
	struct data_layout *layout = c->layout;
	struct data_layout_block *block = NULL;
	u64 end = 0;

	vector__for_each(&layout->rows, row) {
		/* A flexible array with no samples opens no line of its own. */
		if (!block || (row->offset >= end && row->size)) {
			block = vector__push(&layout->blocks);
			if (!block)
				return -ENOMEM;

			block->first_line = row->offset / layout->line_size;
			block->last_line = block->first_line;
			block->rows = row;
			end = block_end(c, row->offset, &block->is_hot);
		}
		if (row->size)
			block->last_line = (row->offset + row->size - 1) / layout->line_size;
		block->nr_rows++;
		data_count__add(&block->count, &row->own);
		data_count__add(&layout->count, &row->own);
	}
	return 0;
}

int data_layout__init(struct data_layout *layout, const struct selected_type *type,
		      const struct evidence_event *event, u32 line_size)
{
	char path[FIELD_NAME_MAX];
	struct field_walk walk = { .path = path, .size = sizeof(path) };
	struct field whole = field__whole(&walk, type->type);
	struct cutter c = { .layout = layout, .event = event };
	u64 end = whole.end;

	*layout = (struct data_layout){ .type = type->type, .line_size = line_size };
	if (selected_type__hits(type, event, &c.hits))
		return -ENOMEM;

	/* A flexible array is as long as it was seen to be. */
	for (size_t i = 0; i < c.hits.nr; i++) {
		if (c.hits.at[i].offset >= whole.end)
			end = max(end, c.hits.at[i].offset + c.hits.at[i].width);
	}

	cut(&c, &whole, 0, end);
	add_gap(&c, DATA_LAYOUT_PADDING, whole.end);
	if (c.done < end)
		add_rows(&c, DATA_LAYOUT_FIELD, "(no field)", NULL, c.done, end);
	if (is_full(&c))
		data_type__warn_of_limit(type->type, "the later ones are not opened");

	c.err = c.err ?: make_blocks(&c);
	free(c.hits.at);
	return c.err;
}

void data_layout__exit(struct data_layout *layout)
{
	vector__for_each(&layout->rows, row)
		free(row->name);
	free(layout->rows.at);
	free(layout->blocks.at);
}
