// SPDX-License-Identifier: GPL-2.0
/* Record how the structs that have enough samples are declared. */
#include <string.h>

#include "util/binary/objfile.h"
#include "util/typeinfo/layout.h"
#include "util/typeinfo/typeinfo.h"
#include "collectors.h"

/* Each takes a pass over the types of its compile unit.  The costliest come first. */
#define MAX_DECLARATIONS	64

/*
 *	#define HEADER	struct object *next; u8 tag
 *	struct object { HEADER; };
 *	struct table { HEADER; ... };
 *
 * Code casts between structs that start alike.  One common member is chance,
 * unless it is all that the other struct has, or is named as a tag is.
 */
static void compare_header(struct dtype *peer, void *ctx)
{
	struct evidence_declaration *row = ctx;
	const struct dtype_member *own, *members;
	u32 nr = dtype__members(peer, &members), common = 0;
	u32 most = min(nr, dtype__members(row->type, &own));

	if (peer->kind != DTYPE_STRUCT)
		return;

	while (common < most && members[common].name && own[common].name &&
	       !strcmp(members[common].name, own[common].name) &&
	       members[common].offset == own[common].offset &&
	       dtype__same(dtype__member_type(peer, &members[common]),
			   dtype__member_type(row->type, &own[common])))
		common++;

	if (common == 1 && nr > 1 && !strcasestr(members->name, "type") &&
	    !strcasestr(members->name, "kind") && !strcasestr(members->name, "tag"))
		return;
	if (common > row->nr_in_header && !dtype__same(peer, row->type)) {
		row->nr_in_header = common;
		row->header_peer = dtype__name(peer);
	}
}

static int add_program_files(struct evidence *evidence, const struct evidence_file *program,
			     struct objfile *binary)
{
	size_t nr;
	const char * const *paths = objfile__source_files(binary, &nr);

	for (size_t i = 0; i < nr; i++) {
		struct evidence_program_file row = { .program = program, .path = paths[i] };

		if (!evidence__add(evidence, EVIDENCE_PROGRAM_FILES, &row))
			return -ENOMEM;
	}
	return 0;
}

/* @programs has those whose files are in the record. */
static int add_declaration(struct evidence_copier *copier, struct dtype *plain,
			   const struct data_site *site, struct hashmap *programs)
{
	const struct evidence_site *copy = evidence_copier__site(copier, site);
	struct evidence_declaration *kept, row = { .type = plain };
	const struct dtype_member *members;

	dtype__origin(plain, &row.origin);
	if (!row.origin.is_library && plain->info->ops->for_each_peer)
		plain->info->ops->for_each_peer(plain, compare_header, &row);
	if (!copy || evidence_copier__type(copier, &row.type))
		return -ENOMEM;
	if (!row.type)
		return 0;

	row.program = copy->file;
	kept = evidence__add(copier->evidence, EVIDENCE_DECLARATIONS, &row);
	if (!kept || row.origin.is_library)
		return kept ? 0 : -ENOMEM;

	for (u32 i = 0, nr = dtype__members(plain, &members); i < nr; i++) {
		struct evidence_member member = { .declaration = kept, .index = i };

		dtype__member_origin(plain, &members[i], &member.origin);
		if (!evidence__add(copier->evidence, EVIDENCE_MEMBERS, &member))
			return -ENOMEM;
	}

	if (!plain->info->binary || hashmap__add(programs, row.program, 0) == -EEXIST)
		return 0;
	return add_program_files(copier->evidence, row.program, plain->info->binary);
}

struct sampled_struct {
	struct dtype		*plain;
	const struct data_site	*site;
	double			cost;
};

struct sampled_structs {
	struct sampled_struct	*at;
	size_t			nr, room;
	struct hashmap		indexes;
};

/* An access is one to each struct on the way to its bytes. */
static int count_structs(struct sampled_structs *structs, const struct sampled_site *sampled)
{
	struct dtype *type = sampled->site->access.type;
	u64 offset = sampled->site->access.offset;

	for (int depth = 0; type && depth < DTYPE_MAX_DEPTH;
	     depth++, type = dtype__descend(type, &offset)) {
		struct dtype *plain = dtype__plain(type);
		long index = structs->nr;

		if (!plain || plain->kind != DTYPE_STRUCT)
			continue;

		if (!hashmap__find(&structs->indexes, dtype__signature(plain), &index)) {
			if (!vector__push(structs) ||
			    hashmap__add(&structs->indexes, dtype__signature(plain), index))
				return -ENOMEM;
			/* A habit of the language may have changed what its pointers point to. */
			structs->at[index].plain = plain->original ?: plain;
			structs->at[index].site = sampled->site;
		}
		structs->at[index].cost += sampled->cost;
	}
	return 0;
}

static int compare_costs(const void *a, const void *b)
{
	const struct sampled_struct *x = a, *y = b;

	return compare_numbers(y->cost, x->cost) ?:
	       compare_numbers(dtype__signature(x->plain), dtype__signature(y->plain));
}

int declarations__collect(struct evidence_copier *copier, const struct sampled_sites *sites)
{
	struct sampled_structs structs = {};
	struct hashmap programs;
	int err = 0;

	hashmap__init_by_number(&structs.indexes);
	hashmap__init_by_number(&programs);
	vector__for_each(sites, sampled) {
		if (!err && sampled->site->access.result == DATA_ACCESS_TYPED)
			err = count_structs(&structs, sampled);
	}

	vector__sort(&structs, compare_costs);
	for (size_t i = 0; i < structs.nr && i < MAX_DECLARATIONS && !err; i++)
		err = add_declaration(copier, structs.at[i].plain, structs.at[i].site, &programs);

	hashmap__clear(&programs);
	hashmap__clear(&structs.indexes);
	free(structs.at);
	return err;
}
