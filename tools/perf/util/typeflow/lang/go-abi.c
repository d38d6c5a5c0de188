// SPDX-License-Identifier: GPL-2.0
/*
 * Go's register assignment, from src/cmd/compile/abi-internal.md in its source.
 * A value is taken apart down to scalars, each of which gets the next register
 * of its kind.  One that does not fit whole, or has a longer array, goes on the stack.
 */
#include "go.h"

#define MAX_NESTING	32

/* @types and @pieces are by position in go->regs.  @whole is the value that is being assigned. */
struct assignment {
	const struct go_abi		*go;
	struct dtype			*types[TYPEFLOW_NR_REGS];
	struct typeflow_piece		pieces[TYPEFLOW_NR_REGS];
	struct dtype			*whole;
	u32				nr_integers, nr_floats;
};

static bool assign(struct assignment *to, struct dtype *type, u64 offset, int depth)
{
	struct dtype *plain = dtype__plain(type);
	const struct dtype_member *members;

	if (!plain || depth == MAX_NESTING)
		return false;
	if (!plain->size)
		return true;

	switch (plain->kind) {
	case DTYPE_FLOAT:
		to->nr_floats += 1 + plain->is_pair;
		return to->nr_floats <= to->go->nr_floats;
	case DTYPE_ARRAY:
		return plain->size == dtype__size(dtype__target(plain)) &&
		       assign(to, dtype__target(plain), offset, depth + 1);
	case DTYPE_STRUCT:
		for (u32 i = 0, nr = dtype__members(plain, &members); i < nr; i++) {
			if (!assign(to, dtype__member_type(plain, &members[i]),
				    offset + members[i].offset, depth + 1))
				return false;
		}
		return true;
	default:
		if (to->nr_integers == to->go->nr_regs)
			return false;
		if (depth)
			to->pieces[to->nr_integers] = (struct typeflow_piece) { to->whole, offset };
		to->types[to->nr_integers++] = type;
		return true;
	}
}

static void assign_all(const struct go_abi *go, struct dtype *function, bool results,
		       struct dtype **regs, struct typeflow_piece *pieces)
{
	struct assignment to = { .go = go };
	const struct dtype_member *parameters;

	for (u32 i = 0, nr = dtype__members(function, &parameters); i < nr; i++) {
		u32 nr_integers = to.nr_integers, nr_floats = to.nr_floats;
		struct dtype *type = dtype__member_type(function, &parameters[i]);

		if (parameters[i].is_result != results)
			continue;
		if (!dtype__plain(type))
			break;
		to.whole = type;
		if (!assign(&to, type, 0, 0)) {
			while (to.nr_integers > nr_integers)
				to.pieces[--to.nr_integers].whole = NULL;
			to.nr_floats = nr_floats;
		}
	}
	for (u32 i = 0; i < to.nr_integers; i++) {
		if (regs)
			regs[go->regs[i]] = to.types[i];
		if (pieces)
			pieces[go->regs[i]] = to.pieces[i];
	}
}

void go_abi__place(const struct go_abi *go, struct dtype *function,
		   struct typeflow_convention *convention)
{
	assign_all(go, function, false, convention->arguments, NULL);
	assign_all(go, function, true, convention->results, NULL);
}

void go_abi__find_pieces(const struct typeflow_abi *abi, struct dtype *function, bool results,
			 struct typeflow_piece *pieces)
{
	assign_all(container_of(abi, struct go_abi, abi), function, results, NULL, pieces);
}

u32 go_abi__arguments(const struct go_abi *go, const struct typeinfo_prototype *prototype)
{
	struct dtype *types[TYPEFLOW_NR_REGS] = {};
	const struct dtype_member *parameters;
	u32 regs = 0;

	/* One in assembly is described as if it had none. */
	if (!prototype->follows_abi || !dtype__members(prototype->type, &parameters))
		return ~0U;

	assign_all(go, prototype->type, false, types, NULL);
	for (u32 i = 0; i < go->nr_regs && types[go->regs[i]]; i++)
		regs |= TYPEFLOW_REG(go->regs[i]);
	return regs;
}
