// SPDX-License-Identifier: GPL-2.0
/*
 *	static int compare(const void *a, const void *b) { return ((struct item *)a)->key - ...; }
 *	qsort(items, nr, sizeof(*items), compare);
 *
 * A callback's void pointers are to the struct that is passed as a void pointer
 * along with its address.  Not if that call passes anything else as one, such as
 * a key of another type.
 */
#include "../idiom.h"

static bool is_void_pointer(struct dtype *type)
{
	struct dtype *plain = dtype__plain(type);

	return plain && plain->kind == DTYPE_POINTER && !dtype__pointee(plain);
}

static bool find_callback(struct typeflow *flow, const struct call *call,
			  const struct typeflow_convention *convention,
			  struct typeflow_callback *callback)
{
	for_each_reg(reg, call->regs) {
		struct dtype *function = dtype__plain(dtype__pointee(convention->arguments[reg]));
		struct typeflow_value value = flow__argument(flow, call, reg);
		struct typeflow_convention own = {};

		if (!function || function->kind != DTYPE_FUNCTION ||
		    !typeflow__is_at(value, TYPEFLOW_IMAGE))
			continue;

		*callback = (struct typeflow_callback) { .address = value.offset };
		call->abi->place(function, &own);
		for_each_reg(parameter, call->abi->arguments) {
			if (is_void_pointer(own.arguments[parameter]))
				callback->regs |= TYPEFLOW_REG(parameter);
		}
		return callback->regs;
	}
	return false;
}

static bool passes_address(struct typeflow *flow, const struct call *call)
{
	for_each_reg(reg, call->regs) {
		struct typeflow_value value = flow__argument(flow, call, reg);

		if (typeflow__is_at(value, TYPEFLOW_IMAGE) &&
		    objfile__is_code(flow->input->binary, value.offset))
			return true;
	}
	return false;
}

bool typeflow__callback(struct typeflow *flow, u32 insn, struct typeflow_callback *callback)
{
	struct typeflow_convention convention;
	const struct call *call;

	if (flow->steps[insn].call == TYPEFLOW_NONE)
		return false;

	call = &flow->calls.at[flow->steps[insn].call];
	if (call->is_return || !passes_address(flow, call))
		return false;

	flow__convention(flow, call, &convention);
	if (!find_callback(flow, call, &convention, callback))
		return false;

	for_each_reg(reg, call->regs) {
		struct typeflow_value value = flow__argument(flow, call, reg);
		struct flow_place place;

		if (!is_void_pointer(convention.arguments[reg]) || typeflow__is_constant(value) ||
		    typeflow__is_integer(flow, value))
			continue;

		if (flow__locate(flow, value, 0, insn, &place) ||
		    !flow_place__is_aggregate(&place) || place.offset ||
		    (callback->data && !dtype__same(callback->data, place.type))) {
			callback->data = NULL;
			break;
		}
		callback->data = dtype__plain(place.type);
	}
	return true;
}

bool typeflow__takes_void_pointer(struct typeflow *flow)
{
	for_each_reg(reg, flow->input->abi->arguments) {
		if (is_void_pointer(flow->defs.at[TYPEFLOW_ENTRY + reg].declared))
			return true;
	}
	return false;
}

void typeflow__lift_callback(struct typeflow_answer *answer,
			     const struct typeflow_callback *callback, u32 width)
{
	struct typeflow_answer argument = {
		.type = callback->data, .source = SOURCE_HINT, .guess = DATA_GUESS_CALLBACK,
		.parameter = -1,
	};

	if (callback->regs & TYPEFLOW_REG(answer->parameter))
		typeflow__lift(answer, &argument, width);
}

const struct idiom callback_idiom = {
	.name		= "callback",
	.meaning	= "the call that registers this callback passes that type",
};
