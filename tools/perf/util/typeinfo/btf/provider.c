// SPDX-License-Identifier: GPL-2.0
/*
 * Types from BTF.  It has no addresses and no local variables: functions and
 * globals are found by the names of their symbols, where those are not in doubt.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <bpf/btf.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include "../../binary/objfile.h"
#include "provider.h"

#define COLD_SUFFIX	".cold"

static void btf_provider__index_type(struct btf_provider *bp, u32 id)
{
	const struct btf_type *t = btf__type_by_id(bp->btf, id), *target;
	const char *name = t->name_off ? btf__name_by_offset(bp->btf, t->name_off) : NULL;
	long target_id;

	if (!name)
		return;
	if (btf_is_func(t) || btf_is_var(t) || btf_is_composite(t))
		name_index__add(&bp->names, name, id - bp->first_id);
	if (!btf_is_typedef(t))
		return;

	target_id = btf__resolve_type(bp->btf, id);
	target = target_id > 0 ? btf__type_by_id(bp->btf, target_id) : NULL;
	if (target && btf_is_composite(target))
		name_index__add(&bp->names, btf__name_by_offset(bp->btf, target->name_off) ?: "",
				id - bp->first_id);

	target_id = btf_type__skip_qualifiers(&bp->info, t->type);
	target = btf__type_by_id(bp->btf, target_id);
	if (!target->name_off && (btf_is_composite(target) || btf_is_any_enum(target)))
		hashmap__add(&bp->typedefs, target_id, (long)id);
}

/* How many of the provider's own entries have this kind and name; *@id is one of them. */
static int btf_provider__count(const struct btf_provider *bp, u16 kind, const char *name, u32 *id)
{
	int nr = 0;

	name_index__for_each(&bp->names, name, i) {
		const struct btf_type *t = btf__type_by_id(bp->btf, bp->first_id + i);

		if (btf_kind(t) == kind &&
		    !strcmp(btf__name_by_offset(bp->btf, t->name_off), name)) {
			*id = bp->first_id + i;
			nr++;
		}
	}
	return nr;
}

/* The type of the function or variable behind @symbol, if its name leaves no doubt. */
static struct dtype *type_of_symbol(struct btf_provider *bp, u16 kind,
				    const struct objfile_symbol *symbol)
{
	const struct btf_provider *owner = symbol->is_undefined && bp->base ? bp->base : bp;
	u32 id;

	if (btf_provider__count(owner, kind, symbol->name, &id) != 1 ||
	    objfile__name_is_shared(owner->info.binary, symbol->name))
		return NULL;
	return typeinfo__type(&bp->info, btf__type_by_id(bp->btf, id)->type);
}

/* GCC renames a function whose parameters or result it changes; Clang does not. */
static bool may_be_clone(const struct btf_provider *bp, const struct objfile_symbol *symbol)
{
	return strchr(symbol->name, '.') || (bp->is_from_clang && symbol->is_local);
}

static bool find_prototype(struct typeinfo *info, struct typeinfo_unit *unit __maybe_unused,
			   const struct objfile_symbol *symbol,
			   struct typeinfo_prototype *prototype)
{
	struct btf_provider *bp = btf_provider(info);
	struct dtype *type;

	type = may_be_clone(bp, symbol) ? NULL : type_of_symbol(bp, BTF_KIND_FUNC, symbol);
	if (!type || type->kind != DTYPE_FUNCTION)
		return false;

	*prototype = (struct typeinfo_prototype) { .type = type, .follows_abi = true };
	return true;
}

static const struct objfile_symbol *only_function(struct objfile *binary, const char *name,
						  int length, const char *suffix)
{
	const struct objfile_symbol *symbol = NULL;
	char *full;

	if (asprintf(&full, "%.*s%s", length, name, suffix) < 0)
		return NULL;
	if (!objfile__name_is_shared(binary, full))
		symbol = objfile__symbol_named(binary, full);
	free(full);
	return symbol && symbol->is_function && !symbol->is_undefined ? symbol : NULL;
}

/* The kernel's early boot code borrows its assembly string routines under another name. */
static bool has_boot_alias(struct objfile *binary, const struct objfile_symbol *symbol)
{
	const struct objfile_symbol *alias;
	char name[64];

	snprintf(name, sizeof(name), "__pi_%s", symbol->name + strspn(symbol->name, "_"));
	alias = objfile__symbol_named(binary, name);
	return alias && alias->start == symbol->start;
}

/*
 * pahole lists assembly with no parameters, if at all.  The names of source files
 * tell best, but kallsyms and a stripped file have none.
 */
static bool is_assembly(struct objfile *binary, const struct objfile_symbol *symbol,
			struct dtype *prototype)
{
	const struct dtype_member *parameters;
	u64 start, size;

	if (prototype && dtype__members(prototype, &parameters))
		return false;
	if (objfile__between(binary, "__entry_text_start", "__entry_text_end", &start, &size) &&
	    symbol->start - start < size)
		return true;
	return has_boot_alias(binary, symbol) || objfile__is_assembly(binary, symbol->start);
}

static int find_function(struct typeinfo *info, u64 address, struct typeinfo_function *function)
{
	const struct objfile_symbol *parts[2] = { objfile__symbol_at(info->binary, address) };
	const char *name, *cold;

	*function = (struct typeinfo_function) { .frame_reg = TYPEINFO_REG_CFA };
	if (!parts[0] || !parts[0]->is_function || parts[0]->is_undefined)
		return objfile__is_assembly(info->binary, address) ? -ENOEXEC : -ENOENT;

	name = parts[0]->name;
	cold = strstr(name, COLD_SUFFIX);
	if (cold) {
		parts[1] = parts[0];
		parts[0] = only_function(info->binary, name, cold - name, "");
		if (!parts[0])
			return -ENOENT;
	} else if (!objfile__name_is_shared(info->binary, name)) {
		parts[1] = only_function(info->binary, name, strlen(name), COLD_SUFFIX);
	}

	find_prototype(info, NULL, parts[0], &function->prototype);
	if (is_assembly(info->binary, parts[0], function->prototype.type))
		return -ENOEXEC;

	function->ranges = calloc(ARRAY_SIZE(parts), sizeof(*function->ranges));
	if (!function->ranges)
		return -ENOMEM;
	for (size_t i = 0; i < ARRAY_SIZE(parts) && parts[i]; i++) {
		function->ranges[i].start = parts[i]->start;
		function->ranges[i].end = parts[i]->start + parts[i]->size;
		function->nr_ranges++;
	}
	return 0;
}

static bool find_variable(struct typeinfo *info, struct typeinfo_unit *unit __maybe_unused,
			  const struct objfile_symbol *symbol, u64 address __maybe_unused,
			  struct typeinfo_variable *variable)
{
	struct btf_provider *bp = btf_provider(info);
	struct dtype *type = symbol ? type_of_symbol(bp, BTF_KIND_VAR, symbol) : NULL;

	if (!dtype__plain(type))
		return false;

	*variable = (struct typeinfo_variable) { type, symbol->name, symbol->start };
	return true;
}

/* A module's own definition hides the kernel's. */
static struct dtype *only_aggregate(struct btf_provider *bp, u16 kind, const char *tag)
{
	u32 id;
	int nr = btf_provider__count(bp, kind, tag, &id);

	if (!nr && bp->base)
		nr = btf_provider__count(bp->base, kind, tag, &id);
	return nr == 1 ? typeinfo__type(&bp->info, id) : NULL;
}

static struct dtype *find_struct(struct typeinfo *info, struct typeinfo_unit *unit __maybe_unused,
				 const char *tag)
{
	return only_aggregate(btf_provider(info), BTF_KIND_STRUCT, tag);
}

static struct dtype *find_definition(struct typeinfo *info, struct dtype *declaration)
{
	u16 kind = declaration->kind == DTYPE_UNION ? BTF_KIND_UNION : BTF_KIND_STRUCT;

	return declaration->tag ? only_aggregate(btf_provider(info), kind, declaration->tag) : NULL;
}

static const char *typedef_name(struct typeinfo *info, struct dtype *type)
{
	struct btf_provider *bp = btf_provider(info);
	long id;

	if (type->tag || !((bp->base && hashmap__find(&bp->base->typedefs, type->ref, &id)) ||
			   hashmap__find(&bp->typedefs, type->ref, &id)))
		return NULL;
	return btf__name_by_offset(bp->btf, btf__type_by_id(bp->btf, id)->name_off);
}

static void visit_typedefs(struct typeinfo *info, u64 address __maybe_unused, const char *tag,
			   void (*visit)(struct dtype *type, void *ctx), void *ctx)
{
	for (struct btf_provider *bp = btf_provider(info); bp; bp = bp->base) {
		name_index__for_each(&bp->names, tag, i) {
			if (btf_is_typedef(btf__type_by_id(bp->btf, bp->first_id + i)))
				visit(typeinfo__type(info, bp->first_id + i), ctx);
		}
	}
}

/* The BTF and its indexes are only read, so they are shared; a base's types are not. */
static struct typeinfo *copy_for_worker(struct typeinfo *info)
{
	struct btf_provider *bp = btf_provider(info);
	struct btf_provider *copy = bp->base ? NULL : memdup(bp, sizeof(*bp));

	if (!copy || typeinfo__init(&copy->info, info->ops, info->binary)) {
		free(copy);
		return NULL;
	}
	copy->info.original = info;
	return &copy->info;
}

static void delete_provider(struct typeinfo *info)
{
	struct btf_provider *bp = btf_provider(info);

	if (info->original == info) {
		name_index__exit(&bp->names);
		hashmap__clear(&bp->typedefs);
		btf__free(bp->btf);
	}
	free(bp);
}

/* BTF has no compile units. */
static void visit_peers(struct dtype *plain, void (*visit)(struct dtype *peer, void *ctx),
			void *ctx)
{
	const struct btf *btf = btf_provider(plain->info)->btf;

	for (u32 id = 1; id < btf__type_cnt(btf); id++) {
		struct dtype *peer = btf_is_struct(btf__type_by_id(btf, id)) ?
				     typeinfo__type(plain->info, id) : NULL;

		if (peer)
			visit(peer, ctx);
	}
}

static const struct typeinfo_ops btf_ops = {
	.name		 = "BTF",
	.read_type	 = btf_type__read,
	.read_members	 = btf_type__read_members,
	.skip_qualifiers = btf_type__skip_qualifiers,
	.name_of	 = typedef_name,
	.definition	 = find_definition,
	.function	 = find_function,
	.prototype	 = find_prototype,
	.variable	 = find_variable,
	.struct_named	 = find_struct,
	.for_each_typedef = visit_typedefs,
	.for_each_peer	 = visit_peers,
	.for_worker	 = copy_for_worker,
	.delete		 = delete_provider,
};

struct typeinfo *typeinfo__from_btf(struct btf *btf, struct typeinfo *base, struct objfile *binary)
{
	struct btf_provider *bp = zalloc(sizeof(*bp));

	if (!bp || typeinfo__init(&bp->info, &btf_ops, binary)) {
		btf__free(btf);
		free(bp);
		return NULL;
	}
	bp->btf = btf;
	bp->is_from_clang = objfile__is_from_clang(binary);
	bp->base = base ? btf_provider(base) : NULL;
	bp->first_id = base ? btf__type_cnt(bp->base->btf) : 1;
	hashmap__init(&bp->typedefs, typeinfo__hash_number, typeinfo__equal_numbers, NULL);
	if (name_index__init(&bp->names, btf__type_cnt(btf) - bp->first_id)) {
		typeinfo__delete(&bp->info);
		return NULL;
	}

	for (u32 id = bp->first_id; id < btf__type_cnt(btf); id++)
		btf_provider__index_type(bp, id);
	return &bp->info;
}
