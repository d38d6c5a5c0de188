// SPDX-License-Identifier: GPL-2.0
/* A provider of types that have been cut loose from their debug info. */
#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/zalloc.h>

#include "util/binary/objfile.h"
#include "types.h"

static const char *declared_at(struct typeinfo *info __maybe_unused, struct dtype *type,
			       unsigned int *line)
{
	*line = evidence_type__of(type)->line;
	return evidence_type__of(type)->file;
}

static void delete_provider(struct typeinfo *info)
{
	struct evidence_types *types = container_of(info, struct evidence_types, info);

	hashmap__clear(&types->by_hash);
	hashmap__clear(&types->texts);
	free(types);
}

static const struct typeinfo_ops ops = {
	.name		= "evidence",
	.declared_at	= declared_at,
	.delete		= delete_provider,
};

/* By words, as the names of C++ types add up to megabytes. */
static u64 mix_string(u64 hash, const char *text)
{
	size_t len = strlen(text);
	u64 word;

	hash = evidence__mix(hash, len + 1);
	for (; len >= sizeof(word); len -= sizeof(word), text += sizeof(word)) {
		memcpy(&word, text, sizeof(word));
		hash = evidence__mix(hash, le64toh(word));
	}
	while (len--)
		hash = evidence__mix(hash, (u8)*text++);
	return hash;
}

static size_t hash_text(long key, void *ctx __maybe_unused)
{
	return mix_string(0, (const char *)key);
}

static bool equal_texts(long a, long b, void *ctx __maybe_unused)
{
	return !strcmp((const char *)a, (const char *)b);
}

struct evidence_types *evidence_types__new(void)
{
	struct evidence_types *types = zalloc(sizeof(*types));

	if (!types || typeinfo__init(&types->info, &ops, NULL)) {
		free(types);
		return NULL;
	}
	hashmap__init(&types->by_hash, typeinfo__hash_number, typeinfo__equal_numbers, NULL);
	hashmap__init(&types->texts, hash_text, equal_texts, NULL);
	return types;
}

void evidence_types__delete(struct evidence_types *types)
{
	if (types)
		typeinfo__delete(&types->info);
}

int evidence_types__keep_text(struct evidence_types *types, const char **text)
{
	char *kept;

	if (!*text)
		return 0;

	if (!hashmap__find(&types->texts, *text, &kept)) {
		kept = typeinfo__alloc(&types->info, strlen(*text) + 1);
		if (kept)
			strcpy(kept, *text);
		if (!kept || hashmap__add(&types->texts, kept, kept))
			return -ENOMEM;
	}
	*text = kept;
	return 0;
}

static void mix_numbers(struct evidence_type *type, const u64 *numbers, size_t nr)
{
	while (nr--)
		type->hash = evidence__mix(type->hash, *numbers++);
}

static void mix_text(struct evidence_type *type, const char *text)
{
	type->hash = text ? mix_string(type->hash, text) : evidence__mix(type->hash, 0);
}

static void mix_part(struct evidence_type *type, const struct dtype *part)
{
	type->hash = evidence__mix(type->hash, part ? evidence_type__of(part)->hash : 0);
	if (part)
		type->height = max(type->height, evidence_type__of(part)->height + 1);
}

static void set_hash(struct evidence_type *type)
{
	const struct dtype *t = &type->dtype;
	u64 numbers[] = {
		t->signature, t->size, t->kind, t->language, t->alignment, t->stated_alignment,
		t->packing, t->is_enum, t->is_declaration, t->is_class, t->is_opaque,
		t->is_keyword_class, t->is_lambda, t->has_virtual_bases, t->has_variants,
		t->has_methods, t->is_synthetic, t->is_sealed, t->is_dynamic, t->omits_alignment,
		t->nr_members,
	};

	mix_numbers(type, numbers, ARRAY_SIZE(numbers));
	mix_text(type, t->name);
	mix_text(type, t->short_name);
	mix_text(type, t->tag);
	mix_text(type, t->payload);
	mix_part(type, t->target);
	mix_part(type, t->original);

	for (u32 i = 0; i < t->nr_members; i++) {
		const struct dtype_member *m = &t->members[i];
		u64 place[] = {
			m->offset, m->alignment, m->bit_size, m->first_bit, m->is_base,
			m->is_virtual, m->is_variant, m->is_wrapped,
		};

		mix_numbers(type, place, ARRAY_SIZE(place));
		mix_text(type, m->name);
		mix_part(type, m->type);
	}
}

static int keep_parts(struct evidence_types *types, struct evidence_type *type)
{
	struct dtype *t = &type->dtype;
	const struct dtype_member *model = t->members;
	int err = evidence_types__keep_text(types, &t->name) ?:
		  evidence_types__keep_text(types, &t->short_name) ?:
		  evidence_types__keep_text(types, &t->tag) ?:
		  evidence_types__keep_text(types, &t->payload) ?:
		  evidence_types__keep_text(types, &type->file);

	t->members = typeinfo__alloc(&types->info, (t->nr_members + 1) * sizeof(*model));
	if (!t->members)
		return -ENOMEM;

	for (u32 i = 0; i < t->nr_members && !err; i++) {
		t->members[i] = model[i];
		t->members[i].ref = 0;
		err = evidence_types__keep_text(types, &t->members[i].name);
	}
	t->described = t->members;
	t->nr_described = t->nr_members;
	return err;
}

/* Two builds may be in different folders.  The choice must not depend on which came first. */
static int merge_place(struct evidence_types *types, struct evidence_type *kept,
		       const struct evidence_type *other)
{
	if (!other->file || (kept->file && (strcmp(other->file, kept->file) ?:
					    other->line < kept->line ? -1 : 1) > 0))
		return 0;

	kept->file = other->file;
	kept->line = other->line;
	return evidence_types__keep_text(types, &kept->file);
}

struct dtype *evidence_types__add(struct evidence_types *types, const struct evidence_type *model)
{
	const struct dtype *m = &model->dtype;
	struct evidence_type *kept, type = {
		.file	= model->file,
		.line	= model->line,
		.dtype	= {
			.info = &types->info, .ref = 1, .is_read = true, .has_members = true,
			.has_target = true,
			.signature = m->signature, .name = m->name, .short_name = m->short_name,
			.tag = m->tag, .payload = m->payload, .size = m->size, .kind = m->kind,
			.language = m->language, .alignment = m->alignment ?: 1,
			.stated_alignment = m->stated_alignment, .packing = m->packing,
			.is_enum = m->is_enum, .is_declaration = m->is_declaration,
			.is_class = m->is_class, .is_opaque = m->is_opaque,
			.is_keyword_class = m->is_keyword_class, .is_lambda = m->is_lambda,
			.has_virtual_bases = m->has_virtual_bases, .has_variants = m->has_variants,
			.has_methods = m->has_methods, .is_synthetic = m->is_synthetic,
			.is_sealed = m->is_sealed, .is_dynamic = m->is_dynamic,
			.omits_alignment = m->omits_alignment,
			.target = m->target, .original = m->original,
			.members = m->members, .nr_members = m->nr_members,
		},
	};

	set_hash(&type);
	if (hashmap__find(&types->by_hash, type.hash, &kept))
		return merge_place(types, kept, &type) ? NULL : &kept->dtype;

	kept = typeinfo__alloc(&types->info, sizeof(*kept));
	if (!kept)
		return NULL;

	*kept = type;
	if (keep_parts(types, kept) || hashmap__add(&types->by_hash, type.hash, kept))
		return NULL;
	return &kept->dtype;
}

struct copier {
	struct evidence_types	*types;
	struct hashmap		*copies;
	int			depth;
	int			err;
};

static struct dtype *copy_type(struct copier *copier, struct dtype *type);

static struct dtype *copy_parts(struct copier *copier, struct dtype *type)
{
	const struct dtype_member *members = NULL;
	u32 nr = dtype__is_aggregate(type) ? dtype__members(type, &members) : 0;
	struct dtype_member *copied = calloc(nr + 1, sizeof(*copied));
	struct evidence_type model = {};
	struct dtype *copy = NULL;

	/* These fill in what @type has left for later. */
	dtype__alignment(type);
	dtype__short_name(type);
	model.dtype = *type;
	model.dtype.name = dtype__name(type);
	model.dtype.signature = dtype__signature(type);
	model.dtype.members = copied;
	model.dtype.nr_members = nr;
	model.dtype.original = copy_type(copier, type->original);
	model.dtype.target = type->kind == DTYPE_TYPEDEF || type->kind == DTYPE_ARRAY ?
			     copy_type(copier, dtype__target(type)) : NULL;
	model.file = dtype__declared_at(type, &model.line);
	model.line = model.file ? model.line : 0;

	for (u32 i = 0; copied && i < nr; i++) {
		copied[i] = members[i];
		copied[i].type = copy_type(copier, dtype__member_type(type, &members[i]));
	}
	if (copied)
		copy = evidence_types__add(copier->types, &model);
	if (!copy)
		copier->err = -ENOMEM;
	free(copied);
	return copy;
}

static struct dtype *copy_type(struct copier *copier, struct dtype *type)
{
	struct dtype *copy = NULL;
	long key;

	if (dtype__is_aggregate(type))
		type = dtype__plain(type);
	if (!type || copier->err)
		return NULL;

	/* Each compile unit has its own struct, of which one is enough.  A signature is odd. */
	key = dtype__is_aggregate(type) && !type->original ? dtype__signature(type) :
							      (uintptr_t)type;
	if (hashmap__find(copier->copies, key, &copy) && copy)
		return copy;

	if (copier->depth == DTYPE_MAX_DEPTH || hashmap__add(copier->copies, (long)type + 2, 0)) {
		objfile__warn(type->info->binary,
			      "'%s' contains itself, or is nested more than %d deep",
			      dtype__name(type), DTYPE_MAX_DEPTH);
		return NULL;
	}

	copier->depth++;
	copy = copy_parts(copier, type);
	copier->depth--;
	if (hashmap__set(copier->copies, key, copy, NULL, NULL))
		copier->err = -ENOMEM;
	return copy;
}

int evidence_types__copy(struct evidence_types *types, struct hashmap *copies, struct dtype **type)
{
	struct copier copier = { .types = types, .copies = copies };

	*type = copy_type(&copier, *type);
	return copier.err;
}
