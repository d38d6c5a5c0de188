// SPDX-License-Identifier: GPL-2.0
/*
 * Share out the samples of a type among its members.  The work follows the
 * number of members and of sampled instructions, never the size in bytes.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "util/debug.h"
#include "util/hashmap.h"
#include "field.h"
#include "members.h"
#include "text.h"

/* Every member of a union gets the union's hits, so those need a bound too. */
#define MEMBERS_MAX_HITS	(400 * MEMBERS_MAX)

/* What is kept of them for the members that are yet to come. */
#define MEMBERS_MAX_KEPT	(4 * MEMBERS_MAX)

/* The hits in one range of a union, which any number of its members may have. */
struct shared_hits {
	u64			parent, start, end;
	struct data_hits	hits;
	void			*note;
};

struct walk {
	int	(*visit)(struct data_member *member, void *arg);
	void	*arg;
	size_t	nr_members;
	size_t	nr_hits;
	size_t	nr_kept;
	u64	nr_sets;
	int	nr_unions;
	struct hashmap shared;
	bool	only_hot;
	char	path[FIELD_NAME_MAX];
	char	field[FIELD_NAME_MAX];
};

static int offset_cmp(const void *a, const void *b)
{
	const struct data_hit *x = a, *y = b;

	return (x->offset > y->offset) - (x->offset < y->offset);
}

void data_hits__add(struct data_hits *hits, const struct data_access *access)
{
	hits->at[hits->nr++] = (struct data_hit){
		access, access->offset, access->width ?: 1, .starts_here = true,
	};
	hits->max_width = max_t(u32, hits->max_width, access->width ?: 1);
}

static size_t first_from(const struct data_hits *hits, u64 offset)
{
	size_t low = 0, high = hits->nr;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (hits->at[middle].offset < offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

size_t data_hits__first_near(const struct data_hits *hits, u64 offset)
{
	return first_from(hits, offset - min_t(u64, offset, hits->max_width));
}

/* What of @hits lies in [@start, @end), relative to @start. */
static int clip(struct walk *w, const struct data_hits *hits, u64 start, u64 end,
		struct data_hits *part)
{
	size_t first = data_hits__first_near(hits, start), last = first_from(hits, end);

	*part = (struct data_hits){ .max_width = hits->max_width, .id = ++w->nr_sets };
	if (end <= start || first == last)
		return 0;

	part->at = calloc(last - first, sizeof(*part->at));
	if (!part->at)
		return -ENOMEM;

	w->nr_hits += last - first;
	for (size_t i = first; i < last; i++) {
		struct data_hit hit = hits->at[i];
		u64 from = max(hit.offset, start), to = min(hit.offset + hit.width, end);

		if (from >= to)
			continue;

		hit.starts_here &= from == hit.offset;
		hit.offset = from - start;
		hit.width = to - from;
		part->at[part->nr++] = hit;
	}
	return 0;
}

static size_t shared_hash(long key, void *ctx __maybe_unused)
{
	const struct shared_hits *shared = (void *)key;

	return (shared->parent * 31 + shared->start) * 31 + shared->end;
}

static bool shared_equal(long key1, long key2, void *ctx __maybe_unused)
{
	return !memcmp((void *)key1, (void *)key2, offsetof(struct shared_hits, hits));
}

/* Like clip(), but once for each range: else a union costs its members times its hits. */
static int clip_shared(struct walk *w, const struct data_hits *hits, u64 start, u64 end,
		       struct data_member *child)
{
	struct shared_hits *shared, key = {
		.parent	= hits->id,
		.start	= start,
		.end	= min(end, hits->at[hits->nr - 1].offset + hits->max_width),
	};

	if (!hashmap__find(&w->shared, &key, &shared)) {
		if (w->nr_kept > MEMBERS_MAX_KEPT)
			return clip(w, hits, start, end, &child->hits);

		shared = memdup(&key, sizeof(key));
		if (!shared || hashmap__add(&w->shared, shared, shared)) {
			free(shared);
			return -ENOMEM;
		}
		if (clip(w, hits, start, end, &shared->hits))
			return -ENOMEM;
		w->nr_kept += shared->hits.nr + 1;
	}
	child->hits = shared->hits;
	child->note = &shared->note;
	return 0;
}

static void forget_shared(struct walk *w)
{
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(&w->shared, entry, bucket) {
		struct shared_hits *shared = entry->pvalue;

		free(shared->hits.at);
		free(shared->note);
		free(shared);
	}
	hashmap__clear(&w->shared);
}

/* Drop the hits that are on the tag, or known to be in another variant than @variant. */
static void keep_variant(struct walk *w, struct data_member *variant)
{
	struct data_hits *hits = &variant->hits;
	size_t nr = 0;

	for (size_t i = 0; i < hits->nr; i++) {
		const struct data_access *access = hits->at[i].access;

		if (hits->at[i].starts_here &&
		    !data_field__find(variant->field->type, hits->at[i].offset, w->field,
				      sizeof(w->field)))
			continue;
		if (access->type->original)
			data_field__find(access->type, access->offset, w->field, sizeof(w->field));
		if (!access->type->original || !hits->at[i].starts_here ||
		    data_field__may_be_in(w->field, w->path))
			hits->at[nr++] = hits->at[i];
	}
	hits->nr = nr;
}

/* Move the hits of an array to its first element. */
static int fold(const struct data_hits *hits, u64 size, struct data_hits *folded)
{
	folded->max_width = hits->max_width;
	folded->at = calloc(2 * hits->nr, sizeof(*folded->at));
	if (!folded->at)
		return -ENOMEM;

	for (size_t i = 0; i < hits->nr; i++) {
		struct data_hit hit = hits->at[i], next = { .access = hit.access };

		hit.offset %= size;
		if (hit.width > size - hit.offset) {
			/* It runs on into the start of the next element. */
			next.width = min(hit.width - (size - hit.offset), hit.offset);
			hit.width = size - hit.offset;
		}
		folded->at[folded->nr++] = hit;
		if (next.width)
			folded->at[folded->nr++] = next;
	}
	qsort(folded->at, folded->nr, sizeof(*folded->at), offset_cmp);
	return 0;
}

static bool walk__is_spent(const struct walk *w)
{
	return w->nr_members > MEMBERS_MAX || w->nr_hits > MEMBERS_MAX_HITS;
}

static int walk_member(struct walk *w, struct data_member *self);

static int walk_children(struct walk *w, const struct data_member *parent,
			 const struct data_hits *hits)
{
	struct dtype *plain = parent->field->plain;
	int err = 0;

	w->nr_members += plain->nr_members;
	w->nr_unions += plain->kind == DTYPE_UNION;
	field__for_each_member(field, parent->field) {
		struct data_member child = {
			.field	= &field,
			.offset	= parent->offset + field.start,
			.size	= dtype__member_size(plain, field.member),
			.priv	= parent->priv,
		};
		u64 end = hits->nr && field__is_flexible(&field) ? UINT64_MAX : field.end;

		if (w->nr_unions && hits->nr > 1 && !plain->has_variants)
			err = clip_shared(w, hits, field.start, end, &child);
		else
			err = clip(w, hits, field.start, end, &child.hits);
		if (plain->has_variants)
			keep_variant(w, &child);
		err = err ?: walk_member(w, &child);
		if (!child.note)
			free(child.hits.at);
		if (err)
			break;
	}
	w->nr_unions -= plain->kind == DTYPE_UNION;
	return err;
}

static int walk_member(struct walk *w, struct data_member *self)
{
	const struct field *field = self->field;
	struct data_hits folded = { .id = ++w->nr_sets };
	int err = w->visit ? w->visit(self, w->arg) : 0;

	if (err || walk__is_spent(w) || (w->only_hot && !self->hits.nr) || !field__open(field))
		return err;

	if (!field__is_array(field) || !field->plain->size || !self->hits.nr)
		return walk_children(w, self, &self->hits);

	err = fold(&self->hits, field->plain->size, &folded) ?: walk_children(w, self, &folded);
	free(folded.at);
	return err;
}

void data_type__warn_of_limit(struct dtype *type, const char *consequence)
{
	char *name = data_text__printable(data_text__type_name(type));
	static u64 latest;

	if (name && latest != dtype__signature(type))
		ui__warning("'%s' is past the limit of %d members, nested ones included: %s.\n",
			    name, MEMBERS_MAX, consequence);
	latest = dtype__signature(type);
	free(name);
}

int data_type__walk(struct dtype *type, const struct data_hits *hits,
		    int (*visit)(struct data_member *member, void *arg), void *arg)
{
	struct walk w = { .shared = { .hash_fn = shared_hash, .equal_fn = shared_equal } };
	struct field_walk walk = { .path = w.path, .size = sizeof(w.path) };
	struct field field = field__whole(&walk, type);
	struct data_member whole = { .field = &field, .size = field.end };
	int err;

	/* A dry run, to see whether all of it can be shown. */
	walk_member(&w, &whole);

	w.only_hot = walk__is_spent(&w);
	w.nr_members = 0;
	w.visit = visit;
	w.arg = arg;
	whole.hits = *hits;
	err = walk_member(&w, &whole);
	forget_shared(&w);

	if (walk__is_spent(&w))
		data_type__warn_of_limit(type, "the later ones are not opened");
	else if (w.only_hot)
		data_type__warn_of_limit(type, "only those with samples are opened");
	return err;
}

/* A hit that does not start here is that of the next variable. */
static const char *variable_of(const struct data_hit *hit)
{
	return hit->starts_here ? hit->access->variable : hit->access->next_variable;
}

static int variable_cmp(const void *a, const void *b)
{
	const char *x = variable_of(a), *y = variable_of(b);

	return x && y ? strcmp(x, y) : !x - !y;
}

int data_type__list_variables(struct dtype *type, const struct data_hits *hits,
			      data_variable__visit_t visit, void *arg)
{
	struct data_hit *sorted;
	size_t nr = 0;
	int err = 0;

	if (!hits->nr || dtype__is_aggregate(data_field__element(type)))
		return 0;

	sorted = calloc(2 * hits->nr, sizeof(*sorted));
	if (!sorted)
		return -ENOMEM;

	for (const struct data_hit *hit = hits->at; hit != hits->at + hits->nr; hit++) {
		sorted[nr++] = *hit;
		if (hit->access->next_variable)
			sorted[nr++] = (struct data_hit){ .access = hit->access, .width = 1 };
	}
	qsort(sorted, nr, sizeof(*sorted), variable_cmp);
	/* The nameless sort last: if they come first, there is nothing to tell apart. */
	for (size_t i = 0; i < nr && variable_of(sorted) && !err;) {
		struct data_hits same = { .at = &sorted[i] };

		for (; i < nr && !variable_cmp(same.at, &sorted[i]); i++)
			same.nr++;
		err = visit(variable_of(same.at), &same, arg);
	}
	free(sorted);
	return err;
}
