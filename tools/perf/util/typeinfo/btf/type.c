// SPDX-License-Identifier: GPL-2.0
/* From a BTF type to a struct dtype. */
#include <errno.h>
#include <bpf/btf.h>
#include "../../binary/objfile.h"
#include "provider.h"

static void btf_provider__damaged(struct btf_provider *bp, const char *what)
{
	objfile__warn(bp->info.binary, "its BTF is damaged (%s), so some types are missing", what);
}

static const char *name_or_null(const struct btf_provider *bp, u32 offset)
{
	const char *name = btf__name_by_offset(bp->btf, offset);

	return name && *name ? name : NULL;
}

uintptr_t btf_type__skip_qualifiers(struct typeinfo *info, uintptr_t ref)
{
	struct btf_provider *bp = btf_provider(info);

	for (int depth = 0; depth < DTYPE_MAX_DEPTH; depth++) {
		const struct btf_type *t = btf__type_by_id(bp->btf, ref);

		if (!t)
			break;
		if (!btf_is_mod(t))
			return ref;
		ref = t->type;
	}
	btf_provider__damaged(bp, "a reference leads to no type");
	return 0;
}

int btf_type__read(struct typeinfo *info, struct dtype *type)
{
	struct btf_provider *bp = btf_provider(info);
	const struct btf_type *t = btf__type_by_id(bp->btf, type->ref);

	type->tag = name_or_null(bp, t->name_off);
	type->omits_alignment = true;
	switch (btf_kind(t)) {
	case BTF_KIND_INT:
	case BTF_KIND_ENUM:
	case BTF_KIND_ENUM64:
	case BTF_KIND_FLOAT:
		type->kind = btf_is_float(t) ? DTYPE_FLOAT : DTYPE_INTEGER;
		type->is_enum = btf_is_any_enum(t);
		type->size = t->size;
		return 0;
	case BTF_KIND_PTR:
		type->kind = DTYPE_POINTER;
		type->size = sizeof(u64);
		type->target_ref = t->type;
		return 0;
	case BTF_KIND_ARRAY:
		type->kind = DTYPE_ARRAY;
		type->size = max_t(s64, btf__resolve_size(bp->btf, type->ref), 0);
		type->target_ref = btf_array(t)->type;
		return 0;
	case BTF_KIND_STRUCT:
	case BTF_KIND_UNION:
		type->kind = btf_is_union(t) ? DTYPE_UNION : DTYPE_STRUCT;
		type->size = t->size;
		return 0;
	case BTF_KIND_FWD:
		type->kind = btf_kflag(t) ? DTYPE_UNION : DTYPE_STRUCT;
		type->is_declaration = true;
		return 0;
	case BTF_KIND_FUNC_PROTO:
		type->kind = DTYPE_FUNCTION;
		type->target_ref = t->type;
		/* A last parameter of type void stands for the dots. */
		type->is_variadic = btf_vlen(t) && !btf_params(t)[btf_vlen(t) - 1].type;
		return 0;
	case BTF_KIND_TYPEDEF:
		type->kind = DTYPE_TYPEDEF;
		type->target_ref = t->type;
		return 0;
	default:
		btf_provider__damaged(bp, "a reference leads to no type");
		return -EINVAL;
	}
}

static struct dtype_member read_member(const struct btf_provider *bp, const struct btf_type *t,
				       u32 index)
{
	u32 bit = btf_member_bit_offset(t, index);

	return (struct dtype_member) {
		.name	   = name_or_null(bp, btf_members(t)[index].name_off),
		.ref	   = btf_members(t)[index].type,
		.offset	   = bit / 8,
		.first_bit = bit % 8,
		.bit_size  = btf_member_bitfield_size(t, index),
	};
}

int btf_type__read_members(struct typeinfo *info, struct dtype *type)
{
	struct btf_provider *bp = btf_provider(info);
	const struct btf_type *t = btf__type_by_id(bp->btf, type->ref);
	struct dtype_member *members;

	if (type->is_declaration)
		return 0;

	type->nr_members = btf_vlen(t) - type->is_variadic;
	type->members = members = typeinfo__alloc(info, type->nr_members * sizeof(*members));
	if (!members)
		return -ENOMEM;

	for (u32 i = 0; i < type->nr_members; i++) {
		if (type->kind == DTYPE_FUNCTION) {
			members[i].name = name_or_null(bp, btf_params(t)[i].name_off);
			members[i].ref = btf_params(t)[i].type;
			continue;
		}

		members[i] = read_member(bp, t, i);
		if (members[i].offset > type->size ||
		    (i && members[i].offset < members[i - 1].offset)) {
			btf_provider__damaged(bp, "a member is out of place");
			return -EINVAL;
		}
	}
	return 0;
}
