// SPDX-License-Identifier: GPL-2.0
/* What BTF says of how the source declares a type. */
#include <inttypes.h>
#include <bpf/btf.h>
#include "provider.h"
#include "../spell/declare.h"

static void read_part(struct typeinfo *info, struct declare_part *part)
{
	const struct btf_type *t = btf__type_by_id(btf_provider(info)->btf, part->ref);

	if (!t)
		return;

	part->next = t->type;
	if (btf_is_mod(t)) {
		part->kind = DECLARE_QUALIFIER;
		part->qualifiers |= btf_is_const(t) * DECLARE_CONST |
				    btf_is_volatile(t) * DECLARE_VOLATILE |
				    btf_is_restrict(t) * DECLARE_RESTRICT;
	} else if (btf_is_ptr(t)) {
		part->kind = DECLARE_POINTER;
		part->text = "*";
	} else if (btf_is_array(t)) {
		part->kind = DECLARE_ARRAY;
		part->text = typeinfo__format(info, "[%u]", btf_array(t)->nelems);
		part->next = btf_array(t)->type;
	} else if (btf_is_func_proto(t)) {
		part->kind = DECLARE_FUNCTION;
		part->text = "void";
	}
}

static void put_enumerators(struct dtype *type, FILE *file)
{
	const struct btf *btf = btf_provider(type->info)->btf;
	const struct btf_type *t = btf__type_by_id(btf, type->ref);

	for (u32 i = 0; i < btf_vlen(t); i++) {
		u32 name = btf_is_enum(t) ? btf_enum(t)[i].name_off : btf_enum64(t)[i].name_off;
		s64 value = !btf_is_enum(t) ? (s64)btf_enum64_value(&btf_enum64(t)[i]) :
			    btf_kflag(t) ? (s64)btf_enum(t)[i].val : (s64)(u32)btf_enum(t)[i].val;

		fputs(i ? ", " : "", file);
		declare__name(file, btf__name_by_offset(btf, name) ?: "?");
		fprintf(file, " = %" PRId64, value);
	}
}

/* BTF has no units. */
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

const struct declare_ops btf_declare = {
	.part		= read_part,
	.enumerators	= put_enumerators,
	.visit_peers	= visit_peers,
};
