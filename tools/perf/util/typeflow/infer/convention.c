// SPDX-License-Identifier: GPL-2.0
/* The types of the values that a call passes and returns. */
#include <string.h>
#include <linux/bitops.h>
#include "../../typeinfo/passing.h"
#include "../flow.h"

static struct dtype *function_behind(struct typeflow *flow, const struct call *call, u8 *guess)
{
	struct flow_places set;

	flow__gather(flow, call->target, call->insn, &set);
	for (u32 i = 0; i < set.nr; i++) {
		struct dtype *type = dtype__plain(set.at[i].type);

		if (type->kind == DTYPE_FUNCTION && !set.at[i].offset && !set.at[i].is_doubtful) {
			*guess = set.at[i].guess;
			return type;
		}
	}
	return NULL;
}

/* Whether the locations of its parameters show that a function keeps another convention. */
static bool is_contradicted(const struct typeflow_convention *convention,
			    const struct typeinfo_prototype *prototype,
			    const struct typeflow_abi *abi)
{
	for (u32 i = 0; i < prototype->nr_located; i++) {
		const struct typeinfo_argument *argument = &prototype->located[i];
		struct dtype *placed, *located = dtype__plain(dtype__pointee(argument->type));

		if (argument->reg >= TYPEFLOW_NR_REGS || !argument->type)
			continue;

		placed = dtype__plain(dtype__pointee(convention->arguments[argument->reg]));
		if (placed && !dtype__same(placed, located))
			return true;
		/* GCC also locates a parameter in a register that it is about to be copied to. */
		if (!placed && located && argument->is_first && abi->rival_home_size &&
		    abi->arguments & TYPEFLOW_REG(argument->reg))
			return true;
	}
	return false;
}

/* Whether the caller has left room on the stack that only a rival convention has a use for. */
static bool has_home_area(struct typeflow *flow, const struct call *call, u32 size)
{
	struct typeflow_value sp;

	if (!size || call->is_return || !call->regs)
		return false;

	sp = typeflow__value_before(flow, call->insn, flow->input->arch->sp);
	return typeflow__is_at(sp, TYPEFLOW_FRAME) && !flow__is_realigned(sp) &&
	       sp.offset + size <= flow->lowest_used;
}

/*
 * LLVM may make the address of a result the first argument, and the first parameter's
 * register shows whether it did.  A function itself reads no register that holds nothing.
 */
static u8 find_result_address(struct typeflow *flow, const struct typeinfo_prototype *prototype,
			      u8 usual)
{
	u8 first = flow->input->arch->first_argument;

	for (u32 i = 0; i < prototype->nr_located; i++) {
		if (prototype->located[i].is_first && prototype->located[i].reg != first)
			return first;
		if (prototype->located[i].is_first)
			return usual != first ? usual : TYPEFLOW_NO_REG;
	}
	return prototype == &flow->input->function->prototype && usual != first ? usual :
										  TYPEFLOW_NO_REG;
}

/* Keep what holds wherever the compiler has put the parameters. */
static void distrust(struct typeflow *flow, const struct typeinfo_prototype *prototype,
		     const struct typeflow_abi *abi, struct typeflow_convention *convention)
{
	u8 reg = convention->result_address;
	struct dtype *result = reg != TYPEFLOW_NO_REG ? convention->arguments[reg] : NULL;
	u32 nr_pointers = 0;

	memset(convention->arguments, 0, sizeof(convention->arguments));
	if (result && prototype->type->convention != DTYPE_CALL_UNKNOWN) {
		reg = find_result_address(flow, prototype, reg);
		if (reg != TYPEFLOW_NO_REG)
			convention->arguments[reg] = result;
	}

	/* If no caller reads the first half of a pair, the second may take its register. */
	for_each_reg(each, abi->results)
		nr_pointers += !!dtype__pointee(convention->results[each]);
	if (result || (nr_pointers > 1 && prototype->type->convention != DTYPE_CALL_OWN))
		convention->results[__ffs(abi->results)] = NULL;
}

/* Fill in @convention for @call.  Returns the guess that this rests on. */
enum data_guess flow__convention(struct typeflow *flow, const struct call *call,
				 struct typeflow_convention *convention)
{
	const struct typeinfo_prototype *prototype = call->callee;
	const struct typeflow_abi *abi = call->abi;
	struct typeinfo_prototype indirect = {};
	u8 guess = DATA_PROVEN;

	if (!prototype) {
		indirect.type = function_behind(flow, call, &guess);
		indirect.follows_abi = indirect.type && dtype__has_fixed_places(indirect.type);
		prototype = &indirect;
		abi = flow->input->arch->abi_of(prototype, &flow->input->function->prototype);
	}

	*convention = (struct typeflow_convention) { .result_address = TYPEFLOW_NO_REG };
	if (prototype->type && abi->place) {
		abi->place(prototype->type, convention);
		if (!prototype->follows_abi || is_contradicted(convention, prototype, abi) ||
		    has_home_area(flow, call, abi->rival_home_size))
			distrust(flow, prototype, abi, convention);
		else
			convention->function = prototype->type;
	}
	for (u32 i = 0; i < prototype->nr_located; i++) {
		const struct typeinfo_argument *argument = &prototype->located[i];

		if (argument->reg < TYPEFLOW_NR_REGS &&
		    abi->arguments & TYPEFLOW_REG(argument->reg) &&
		    !convention->arguments[argument->reg])
			convention->arguments[argument->reg] = argument->type;
	}
	if (flow->input->abi->runtime)
		flow->input->abi->runtime->amend_call(flow, call, convention);
	return guess;
}
