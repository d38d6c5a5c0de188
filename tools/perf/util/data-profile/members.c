// SPDX-License-Identifier: GPL-2.0
/*
 * Share out the samples of a type among its members.  The work follows the
 * number of members and of sampled instructions, never the size in bytes.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/string.h>

#include "util/debug.h"
#include "field.h"
#include "members.h"
#include "profile.h"

/* Every member of a union gets the union's hits, so those need a bound too. */
#define MEMBERS_MAX_HITS	(400 * MEMBERS_MAX)

struct walk {
	int	(*visit)(struct data_member *member, void *arg);
	void	*arg;
	size_t	nr_members;
	size_t	nr_hits;
	bool	only_hot;
	char	path[FIELD_NAME_MAX];
};

static int offset_cmp(const void *a, const void *b)
{
	const struct data_hit *x = a, *y = b;

	return (x->offset > y->offset) - (x->offset < y->offset);
}

int data_hits__of(struct data_hits *hits, struct data_site * const *sites, size_t nr)
{
	*hits = (struct data_hits){ .at = calloc(nr + 1, sizeof(*hits->at)) };
	if (!hits->at)
		return -ENOMEM;

	for (; hits->nr < nr; hits->nr++) {
		const struct data_site *site = sites[hits->nr];

		hits->at[hits->nr] = (struct data_hit){
			.site		= site,
			.offset		= site->access.offset,
			.width		= site->access.width ?: 1,
			.starts_here	= true,
		};
		hits->max_width = max(hits->max_width, hits->at[hits->nr].width);
	}
	qsort(hits->at, hits->nr, sizeof(*hits->at), offset_cmp);
	return 0;
}

int data_hits__collect(struct data_hits *hits, struct data_type *dt,
		       bool (*wanted)(const struct data_site *site, void *arg), void *arg)
{
	struct data_site *site, **sites = calloc(dt->nr_sites + 1, sizeof(*sites));
	size_t nr = 0;
	int err;

	*hits = (struct data_hits){};
	if (!sites)
		return -ENOMEM;

	list_for_each_entry(site, &dt->sites, type_node) {
		if (wanted(site, arg))
			sites[nr++] = site;
	}
	err = data_hits__of(hits, sites, nr);
	free(sites);
	return err;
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

	*part = (struct data_hits){ .max_width = hits->max_width };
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

/* Move the hits of an array to its first element. */
static int fold(const struct data_hits *hits, u64 size, struct data_hits *folded)
{
	folded->max_width = hits->max_width;
	folded->at = calloc(2 * hits->nr, sizeof(*folded->at));
	if (!folded->at)
		return -ENOMEM;

	for (size_t i = 0; i < hits->nr; i++) {
		struct data_hit hit = hits->at[i], next = { .site = hit.site };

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

static int walk_member(struct walk *w, const struct data_field_scope *outer,
		       struct data_member *self, size_t path_len);

static int walk_children(struct walk *w, const struct data_field_scope *scope,
			 const struct data_member *parent, const struct data_hits *hits,
			 size_t path_len)
{
	const struct dtype_member *members;
	u32 nr = dtype__members(scope->plain, &members);
	int err = 0;

	w->nr_members += nr;
	for (u32 i = 0; i < nr && !err; i++) {
		struct data_member child = {
			.member	= &members[i],
			.type	= dtype__member_type(scope->plain, &members[i]),
			.path	= w->path,
			.offset	= parent->offset + members[i].offset,
			.size	= dtype__member_size(scope->plain, &members[i]),
			.depth	= parent->depth + 1,
			.priv	= parent->priv,
		};
		size_t len = data_field__append(w->path, sizeof(w->path), path_len, child.member);
		bool is_open = hits->nr && data_field__is_open(scope->plain, i);

		err = clip(w, hits, members[i].offset,
			   is_open ? UINT64_MAX : data_field__end(scope->plain, i), &child.hits);
		if (!err)
			err = walk_member(w, scope, &child, len);
		free(child.hits.at);
	}
	return err;
}

static int walk_member(struct walk *w, const struct data_field_scope *outer,
		       struct data_member *self, size_t path_len)
{
	struct dtype *plain = data_field__element(self->type);
	struct data_hits folded = {};
	struct data_field_scope scope;
	int err = w->visit ? w->visit(self, w->arg) : 0;

	if (err || !dtype__is_aggregate(plain) || walk__is_spent(w) ||
	    (w->only_hot && !self->hits.nr) || !data_field_scope__enter(&scope, outer, plain))
		return err;

	if (plain == dtype__plain(self->type) || !plain->size || !self->hits.nr)
		return walk_children(w, &scope, self, &self->hits, path_len);

	err = fold(&self->hits, plain->size, &folded) ?:
	      walk_children(w, &scope, self, &folded, path_len);
	free(folded.at);
	return err;
}

void data_type__warn_of_limit(struct data_type *dt, const char *consequence)
{
	if (!dt->warned) {
		ui__warning("'%s' is past the limit of %d members, nested ones included: %s.\n",
			    dt->adt.self.type_name, MEMBERS_MAX, consequence);
	}
	dt->warned = true;
}

int data_type__walk(struct data_type *dt, const struct data_hits *hits,
		    int (*visit)(struct data_member *member, void *arg), void *arg)
{
	struct walk w = {};
	struct data_member whole = {
		.type	= dt->adt.type,
		.path	= w.path,
		.size	= dt->adt.self.size,
	};
	int err;

	/* A dry run, to see whether all of it can be shown. */
	walk_member(&w, NULL, &whole, 0);

	w.only_hot = walk__is_spent(&w);
	w.nr_members = 0;
	w.path[0] = '\0';
	w.visit = visit;
	w.arg = arg;
	whole.hits = *hits;
	err = walk_member(&w, NULL, &whole, 0);

	if (walk__is_spent(&w))
		data_type__warn_of_limit(dt, "the later ones are not opened");
	else if (w.only_hot)
		data_type__warn_of_limit(dt, "only those with samples are opened");
	return err;
}

static int variable_cmp(const void *a, const void *b)
{
	const char *x = ((const struct data_hit *)a)->site->access.variable;
	const char *y = ((const struct data_hit *)b)->site->access.variable;

	return x && y ? strcmp(x, y) : !x - !y;
}

int data_type__list_variables(struct data_type *dt, const struct data_hits *hits,
			      data_variable__visit_t visit, void *arg)
{
	struct data_hit *sorted;
	int err = 0;

	if (!hits->nr || dtype__is_aggregate(data_field__element(dt->adt.type)))
		return 0;

	sorted = memdup(hits->at, hits->nr * sizeof(*sorted));
	if (!sorted)
		return -ENOMEM;

	qsort(sorted, hits->nr, sizeof(*sorted), variable_cmp);
	/* The nameless sort last: if they come first, there is nothing to tell apart. */
	for (size_t i = 0; i < hits->nr && sorted[0].site->access.variable && !err;) {
		struct data_hits same = { .at = &sorted[i] };

		for (; i < hits->nr && !variable_cmp(same.at, &sorted[i]); i++)
			same.nr++;
		err = visit(same.at->site->access.variable, &same, arg);
	}
	free(sorted);
	return err;
}
