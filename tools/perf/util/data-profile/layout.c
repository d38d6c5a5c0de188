// SPDX-License-Identifier: GPL-2.0
/*
 * Cut a struct into rows that follow each other in memory, and group them by
 * cache line.  A member is opened only if it has samples, and of a union only
 * one member is followed, so that each byte is in one row, bitfields aside.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/zalloc.h>

#include "util/debug.h"
#include "util/typeinfo/layout.h"
#include "fields/field.h"
#include "layout.h"
#include "members.h"

/**
 * struct cutter - the state of the walk
 * @next_hit: the first that no row has counted
 * @done: the rows reach this far
 */
struct cutter {
	struct data_layout	*layout;
	struct data_hits	hits;
	int			event;
	size_t			next_hit;
	size_t			room;
	u64			done;
	int			err;
	char			path[FIELD_NAME_MAX];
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
		const struct data_count *count = data_site__count(hit->site, c->event);

		if (hit->offset >= row->offset + row->size)
			break;

		if (i >= c->next_hit) {
			data_count__add(&row->own, count);
			row->by_kind[hit->site->access.kind] += count->samples;
			c->next_hit = i + 1;
		} else if (row->kind == DATA_LAYOUT_FIELD &&
			   hit->offset + hit->width > row->offset) {
			row->covered[hit->site->access.kind] += count->samples;
		}
	}
}

static struct data_layout_row *new_row(struct cutter *c)
{
	struct data_layout *layout = c->layout;

	if (layout->nr_rows == c->room) {
		size_t room = 2 * c->room + 16;
		struct data_layout_row *rows = reallocarray(layout->rows, room, sizeof(*rows));

		if (!rows)
			return NULL;
		layout->rows = rows;
		c->room = room;
	}
	return &layout->rows[layout->nr_rows++];
}

static void add_rows(struct cutter *c, enum data_layout_row_kind kind, const char *name,
		     struct dtype *type, u64 start, u64 end)
{
	u64 offset = start;

	do {
		struct data_layout_row *row = new_row(c);
		bool is_hot;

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
	} while (offset < end && c->layout->rows[c->layout->nr_rows - 1].size);

	c->done = max(c->done, end);
}

static void add_gap(struct cutter *c, enum data_layout_row_kind kind, u64 end)
{
	if (c->done < end)
		add_rows(c, kind, kind == DATA_LAYOUT_HOLE ? "(hole)" : "(padding)", NULL,
			 c->done, end);
}

static void add_field(struct cutter *c, struct dtype *type, u64 start, u64 end, size_t path_len)
{
	c->path[path_len] = '\0';
	add_gap(c, DATA_LAYOUT_HOLE, start);
	add_rows(c, DATA_LAYOUT_FIELD, path_len ? c->path : "(no field)", type, start, end);
}

static void cut(struct cutter *c, const struct data_field_scope *outer, struct dtype *type,
		u64 start, u64 end, size_t path_len, bool is_named);

/* @start and @end are those of the aggregate; a flexible array runs to its end. */
static void cut_member(struct cutter *c, const struct data_field_scope *scope, u32 index, u64 start,
		       u64 end, size_t path_len)
{
	const struct dtype_member *members, *member;
	struct dtype *type;
	bool is_open = data_field__is_open(scope->plain, index);

	dtype__members(scope->plain, &members);
	member = &members[index];
	type = dtype__member_type(scope->plain, member);
	path_len = data_field__append(c->path, sizeof(c->path), path_len, member);

	if (member->offset > end - start)
		return;
	if (!is_open)
		end = start + min(end - start, data_field__end(scope->plain, index));
	start += member->offset;

	if (member->bit_size)
		add_field(c, type, start, end, path_len);
	else if (start >= c->done && (start < end || is_open))
		cut(c, scope, type, start, end, path_len, member->name);
}

static bool explains_every_hit(struct cutter *c, struct dtype *plain, u32 index, u64 start, u64 end)
{
	const struct dtype_member *members;
	struct dtype *type;
	char name[1];

	dtype__members(plain, &members);
	type = dtype__member_type(plain, &members[index]);
	for (size_t i = c->next_hit; i < c->hits.nr && c->hits.at[i].offset < end; i++) {
		u64 offset = c->hits.at[i].offset - start;

		if (c->hits.at[i].offset < start)
			continue;
		if ((offset >= data_field__end(plain, index) &&
		     !data_field__is_open(plain, index)) ||
		    !data_field__find(type, offset, name, sizeof(name)))
			return false;
	}
	return true;
}

/* Follow the first member that explains every sample, else the largest. */
static void cut_union(struct cutter *c, const struct data_field_scope *scope, u64 start, u64 end,
		      size_t path_len)
{
	const struct dtype_member *members;
	u32 nr = dtype__members(scope->plain, &members), chosen = 0, largest = 0;

	for (u32 i = 0; i < nr; i++) {
		if (data_field__end(scope->plain, i) > data_field__end(scope->plain, largest))
			largest = i;
	}
	while (chosen < nr && !explains_every_hit(c, scope->plain, chosen, start, end))
		chosen++;
	if (chosen == nr || next_touched(c, start) >= end)
		chosen = largest;

	cut_member(c, scope, chosen, start, end, path_len);

	/* What it leaves over is no hole: a larger member is there. */
	end = start + min(end - start, data_field__end(scope->plain, largest));
	if (c->done < end && chosen != largest) {
		path_len = data_field__append(c->path, sizeof(c->path), path_len,
					      &members[largest]);
		add_field(c, dtype__member_type(scope->plain, &members[largest]), c->done, end,
			  path_len);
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
		if (hit->offset + hit->width <= offset || type == hit->site->access.type)
			continue;

		data_field__find(hit->site->access.type, offset, type ? other : name,
				 FIELD_NAME_MAX);
		if (type && strcmp(name, other)) {
			type = type->original ?: type;
			data_field__find(type, offset, name, FIELD_NAME_MAX);
		} else if (!type) {
			type = hit->site->access.type;
		}
	}
	return type;
}

/*
 * The variants of a Rust enum leave no hole that a programmer could fill, and no one of
 * them is the enum's layout.  So each touched field is named as its samples are.
 */
static void cut_variants(struct cutter *c, u64 start, u64 end, size_t path_len)
{
	char name[FIELD_NAME_MAX];

	c->path[path_len] = '\0';
	add_gap(c, DATA_LAYOUT_HOLE, start);
	for (u64 stop; start < end && !c->err; start = stop) {
		struct dtype_leaf leaf;
		struct dtype *type;

		stop = c->layout->nr_rows > MEMBERS_MAX ? end : min(end, next_touched(c, start));
		if (stop > start) {
			scnprintf(name, sizeof(name), "%s%s(rest)", c->path, path_len ? " " : "");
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

static void cut_aggregate(struct cutter *c, const struct data_field_scope *scope, u64 start,
			  u64 end, size_t path_len)
{
	const struct dtype_member *members;
	u32 nr = dtype__members(scope->plain, &members);

	if (scope->plain->has_variants) {
		cut_variants(c, start, end, path_len);
		return;
	}
	if (scope->plain->kind == DTYPE_UNION) {
		cut_union(c, scope, start, end, path_len);
		return;
	}

	for (u32 i = 0; i < nr && !c->err; i++)
		cut_member(c, scope, i, start, end, path_len);
}

/* Open the elements that have samples; those between them stay one field. */
static void cut_array(struct cutter *c, const struct data_field_scope *scope, struct dtype *type,
		      u64 start, u64 end, size_t path_len)
{
	u64 size = scope->plain->size;

	path_len += scnprintf(c->path + path_len, sizeof(c->path) - path_len, "[]");

	while (start < end && !c->err) {
		u64 touched = next_touched(c, start), stop;

		if (touched >= end || c->layout->nr_rows > MEMBERS_MAX) {
			stop = end;
			add_field(c, type, start, stop, path_len);
		} else if (touched - start >= size) {
			stop = touched - (touched - start) % size;
			add_field(c, type, start, stop, path_len);
		} else {
			stop = start + min(size, end - start);
			cut_aggregate(c, scope, start, stop, path_len);
		}
		start = stop;
	}
}

static void cut(struct cutter *c, const struct data_field_scope *outer, struct dtype *type,
		u64 start, u64 end, size_t path_len, bool is_named)
{
	struct dtype *plain = data_field__element(type);
	const struct dtype_member *members;
	struct data_field_scope scope;

	if (!dtype__is_aggregate(plain) || !plain->size || !dtype__members(plain, &members) ||
	    (is_named && (next_touched(c, start) >= end || (plain->is_sealed && verbose <= 0))) ||
	    c->layout->nr_rows > MEMBERS_MAX ||
	    !data_field_scope__enter(&scope, outer, plain))
		add_field(c, type, start, end, path_len);
	else if (plain != dtype__plain(type))
		cut_array(c, &scope, type, start, end, path_len);
	else
		cut_aggregate(c, &scope, start, end, path_len);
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

	layout->blocks = calloc(layout->nr_rows + 1, sizeof(*layout->blocks));
	if (!layout->blocks)
		return -ENOMEM;

	for (size_t i = 0; i < layout->nr_rows; i++) {
		struct data_layout_row *row = &layout->rows[i];

		/* A flexible array with no samples opens no line of its own. */
		if (!block || (row->offset >= end && row->size)) {
			block = &layout->blocks[layout->nr_blocks++];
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

static bool has_event(const struct data_site *site, void *event)
{
	return data_site__count(site, *(int *)event);
}

int data_layout__init(struct data_layout *layout, struct data_type *dt, int event)
{
	struct cutter c = { .layout = layout, .event = event };
	u64 size = dt->adt.self.size, end = size;

	*layout = (struct data_layout){
		.type		= dt->adt.type,
		.line_size	= data_profile__line_size(dt->profile),
	};
	if (data_hits__collect(&c.hits, dt, has_event, &event))
		return -ENOMEM;

	/* A flexible array is as long as it was seen to be. */
	for (size_t i = 0; i < c.hits.nr; i++) {
		if (c.hits.at[i].offset >= size)
			end = max(end, c.hits.at[i].offset + c.hits.at[i].width);
	}

	cut(&c, NULL, dt->adt.type, 0, end, 0, /*is_named=*/false);
	add_gap(&c, DATA_LAYOUT_PADDING, size);
	if (c.done < end)
		add_field(&c, NULL, c.done, end, 0);

	if (layout->nr_rows > MEMBERS_MAX)
		data_type__warn_of_limit(dt, "the later ones are not opened");

	c.err = c.err ?: make_blocks(&c) ?: data_layout__find_candidates(layout, dt, event);
	free(c.hits.at);
	if (c.err)
		data_layout__exit(layout);
	return c.err;
}

void data_layout__exit(struct data_layout *layout)
{
	while (layout->nr_rows)
		free(layout->rows[--layout->nr_rows].name);
	zfree(&layout->rows);
	zfree(&layout->blocks);
}
