// SPDX-License-Identifier: GPL-2.0
/*
 *	let ast = self.parse(&pattern)?;	// -> Result<Ast, Error>
 *
 * Rust has no fixed calling convention, but a result of more than two scalars goes to
 * memory that the caller points to, in the register that C has for that.  For a
 * function that it has all to itself, LLVM may pass that pointer as the first
 * argument instead, and drop others; the callee's own variables say where they are.
 * Not for a register that has a parameter, or that the caller uses for something else.
 */
#include <string.h>
#include "../../typeinfo/lang/rust.h"
#include "../idiom.h"

/* To describe a callee costs as much as its code is long. */
#define MAX_CALLEE_SIZE	(16 << 10)

/* One word is returned in a register, and so are two scalars, in any variant of an enum. */
static bool is_returned_in_memory(struct dtype *type)
{
	u64 size = dtype__size(type), nr_scalars = 0;
	struct dtype_leaf leaf;

	if (size <= sizeof(u64) || size > 2 * sizeof(u64))
		return size > sizeof(u64);

	for (u64 offset = 0; offset < size; offset++) {
		dtype__leaf_at(type, offset, 1, &leaf);
		nr_scalars += !!leaf.type;
	}
	return nr_scalars > 2;
}

/* The register in which C would pass the address of the result; else TYPEFLOW_NO_REG. */
static u8 result_reg(struct typeflow *flow, struct dtype *function)
{
	return function && function->language == DTYPE_LANG_RUST &&
	       is_returned_in_memory(dtype__target(function)) ?
	       flow->input->arch->result_address : TYPEFLOW_NO_REG;
}

static bool is_stored_through(struct typeflow *flow, u32 reg)
{
	vector__for_each(&flow->accesses, access) {
		if (access->address.ssa == TYPEFLOW_ENTRY + reg &&
		    flow__insn(flow, access->insn)->access == DATA_ACCESS_STORE)
			return true;
	}
	return false;
}

static const struct typeinfo_location *parameter_in(const struct typeinfo_function *function,
						    u8 reg)
{
	for (u32 i = 0; i < function->nr_locations; i++) {
		const struct typeinfo_location *location = &function->locations[i];

		if (location->reg == reg && location->is_parameter && !location->depth &&
		    (location->at_entry || location->start == function->ranges[0].start))
			return location;
	}
	return NULL;
}

/* Whether @reg gets a value for the call at @insn, and for nothing else. */
static bool is_set_for(struct typeflow *flow, u32 insn, u8 reg)
{
	u32 first = flow->blocks[flow__block_of(flow, insn)].first;

	while (insn-- > first && !flow__insn(flow, insn)->callee) {
		if (flow__insn(flow, insn)->writes & TYPEFLOW_REG(reg))
			return !flow__insn(flow, insn)->has_access ||
			       flow__insn(flow, insn)->access == DATA_ACCESS_LOAD;
		if (flow__insn(flow, insn)->reads & TYPEFLOW_REG(reg))
			break;
	}
	return false;
}

static void add_result(struct typeflow *flow, struct typeflow_value pointer, struct dtype *function,
		       enum data_guess guess, u32 insn)
{
	struct flow_place place = {
		.type = dtype__target(function), .source = SOURCE_USE, .guess = guess,
	};

	flow__add_fact(flow, pointer, place, insn);
}

static void add_own_result(struct typeflow *flow)
{
	struct dtype *function = flow->input->function->prototype.type;
	u8 first = flow->input->arch->first_argument, reg = result_reg(flow, function);

	if (reg == TYPEFLOW_NO_REG || parameter_in(flow->input->function, reg))
		return;

	/* A register that passes nothing else has a value only if it passes this. */
	add_result(flow, typeflow__value(TYPEFLOW_ENTRY + reg, 0), function,
		   reg == first ? DATA_GUESS_RUST_CALL : DATA_PROVEN, 0);
	if (!is_stored_through(flow, reg) && !parameter_in(flow->input->function, first) &&
	    is_stored_through(flow, first))
		add_result(flow, typeflow__value(TYPEFLOW_ENTRY + first, 0), function,
			   DATA_GUESS_RUST_CALL, 0);
}

/* A closure has no parameter for its captures, only a variable for each where it lies. */
static void add_captures(struct typeflow *flow)
{
	const struct typeinfo_function *function = flow->input->function;
	struct flow_place place = { .source = SOURCE_DEFINITION };
	const struct dtype_member *member;

	if (function->prototype.type && function->prototype.type->language == DTYPE_LANG_RUST)
		place.type = rust__captures_of(function->prototype.type);

	for (u32 nr = place.type ? dtype__members(place.type, &member) : 0; nr--; member++) {
		for (u32 i = 0; member->name && i < function->nr_locations; i++) {
			const struct typeinfo_location *at = &function->locations[i];

			if (at->in_memory && at->start == function->ranges[0].start &&
			    flow__is_parameter(flow, TYPEFLOW_ENTRY + at->reg) &&
			    at->offset == (s64)(member->offset + at->piece_offset) &&
			    dtype__same(at->type, dtype__member_type(place.type, member)) &&
			    !strcmp(at->name ?: "", member->name))
				flow__add_fact(flow, typeflow__value(TYPEFLOW_ENTRY + at->reg, 0),
					       place, 0);
		}
	}
}

static void add_argument(struct typeflow *flow, const struct call *call, u8 reg,
			 const struct typeinfo_location *parameter)
{
	struct flow_place place = { .type = parameter->type, .source = SOURCE_USE };
	struct dtype_leaf leaf;

	if (parameter->offset || parameter->addend || parameter->index_scale)
		return;

	if (!parameter->in_memory) {
		dtype__leaf_at(parameter->type, parameter->piece_offset, sizeof(u64), &leaf);
		place = flow_place__behind(leaf.pointer, SOURCE_USE);
	} else if (parameter->piece_size) {
		return;
	}
	if (flow_place__is_aggregate(&place))
		flow__add_fact(flow, flow__argument(flow, call, reg), place, call->insn);
}

/* Only a temporary is worth it: what else is passed mostly has a type of its own. */
static bool passes_frame(struct typeflow *flow, const struct call *call)
{
	for_each_reg(reg, call->regs) {
		if (typeflow__is_at(flow__argument(flow, call, reg), TYPEFLOW_FRAME) &&
		    is_set_for(flow, call->insn, reg))
			return true;
	}
	return false;
}

static void add_call(struct typeflow *flow, const struct call *call, struct dtype *function)
{
	const struct typeflow_callee *callee = flow__insn(flow, call->insn)->callee;
	const struct objfile_symbol *symbol = callee ? callee->symbol : NULL;
	u8 first = flow->input->arch->first_argument, result = result_reg(flow, function);
	struct typeinfo *info = function->info;
	struct typeinfo_function described;

	if (result != TYPEFLOW_NO_REG && is_set_for(flow, call->insn, result)) {
		add_result(flow, flow__argument(flow, call, result), function, DATA_GUESS_RUST_CALL,
			   call->insn);
		result = TYPEFLOW_NO_REG;
	}

	if (!symbol || symbol->is_undefined || symbol->size > MAX_CALLEE_SIZE ||
	    !passes_frame(flow, call) || info->ops->function(info, symbol->start, &described))
		return;

	for_each_reg(reg, call->regs) {
		const struct typeinfo_location *parameter = parameter_in(&described, reg);

		if (parameter)
			add_argument(flow, call, reg, parameter);
		else if (reg == first && result != TYPEFLOW_NO_REG && symbol->is_local &&
			 is_set_for(flow, call->insn, reg))
			add_result(flow, flow__argument(flow, call, reg), function,
				   DATA_GUESS_RUST_CALL, call->insn);
	}
	typeinfo_function__exit(&described);
}

static void add_rust_facts(struct typeflow *flow)
{
	add_own_result(flow);
	add_captures(flow);
	vector__for_each(&flow->calls, call) {
		struct dtype *function = call->callee && !call->is_return ? call->callee->type :
									    NULL;

		if (function && function->language == DTYPE_LANG_RUST)
			add_call(flow, call, function);
	}
}

const struct idiom rust_call_idiom = {
	.name		= "rust_call",
	.meaning	= "a Rust function is taken to put its result there",
	.start		= add_rust_facts,
};
