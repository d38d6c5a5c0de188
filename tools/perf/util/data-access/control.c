// SPDX-License-Identifier: GPL-2.0
/* Say where each instruction of a function leads, and what its calls use and change. */
#include <linux/string.h>
#include "function.h"
#include "solution.h"

static u32 lowest_of(u32 regs)
{
	return regs & -regs;
}

static const struct typeflow_abi *usual_abi(struct access_function *function)
{
	return typeflow_arch__usual_abi(function->input.arch, &function->described);
}

static void link_call(struct access_function *function, struct typeflow_insn *insn)
{
	const struct typeflow_abi *abi = usual_abi(function);
	const struct typeflow_callee *callee = NULL;

	if (insn->control == TYPEFLOW_CALL)
		callee = access_scope__callee_at(&function->input, insn->target);
	if (callee) {
		abi = callee->abi;
		insn->callee = callee;
		insn->falls_through = !callee->never_returns && !callee->prototype.no_return;
		function->is_recursive |= callee->symbol &&
			callee->symbol->start == function->described.ranges[0].start;
	}
	insn->reads |= callee && abi->arguments_of ? abi->arguments_of(&callee->prototype) :
						     abi->arguments;
	if (!insn->keeps_registers)
		insn->writes |= abi->clobbered;
	/* It may set any register, which matters if it cannot be copied. */
	if (callee && access_symbol__is_outlined(callee->symbol))
		insn->writes |= abi->saved & ~TYPEFLOW_REG(function->input.arch->fp);
}

void access_function__link_insn(struct access_function *function, u32 index)
{
	struct typeflow_insn *insn = access_function__insn(function, index);

	insn->falls_through = insn->control == TYPEFLOW_NEXT || insn->control == TYPEFLOW_BRANCH;
	switch (insn->control) {
	case TYPEFLOW_BRANCH:
		access_function__add_jump(function, index, insn->target);
		break;
	case TYPEFLOW_JUMP:
		if (!access_function__add_jump(function, index, insn->target))
			insn->callee = access_scope__callee_at(&function->input, insn->target);
		if (insn->callee)
			insn->reads |= insn->callee->abi->arguments;
		break;
	case TYPEFLOW_CALL:
	case TYPEFLOW_CALL_INDIRECT:
		insn->falls_through = true;
		link_call(function, insn);
		break;
	case TYPEFLOW_RETURN:
		insn->reads |= function->returned;
		break;
	default:
		break;
	}
}

static void mark_literals(struct access_function *function)
{
	struct typeflow_input *input = &function->input;

	vector__for_each(&input->insns, insn) {
		if (!insn->reads_literal || insn->is_data)
			continue;

		for (u32 at = 0; at < insn->width; at += input->arch->insn_alignment) {
			u32 index = typeflow_input__insn_at(input, insn->target + at);

			if (index != TYPEFLOW_NONE && &input->insns.at[index] > insn)
				input->insns.at[index].is_data = true;
		}
	}
}

static void link_insns(struct access_function *function)
{
	bool may_be_data = false;

	for (u32 i = 0; i < function->nr_real; i++) {
		struct typeflow_insn *insn = access_function__insn(function, i);

		/* Data starts only where the code may have stopped. */
		if (insn->is_data ||
		    (may_be_data && objfile__is_data(function->input.binary, insn->address)))
			*insn = (struct typeflow_insn) {
				.address = insn->address, .length = insn->length,
				.control = TYPEFLOW_TRAP, .is_data = true,
			};

		access_function__link_insn(function, i);
		if (!access_function__has_next(function, i))
			insn->falls_through = false;
		may_be_data = !insn->falls_through || insn->control == TYPEFLOW_CALL;
	}
}

/*
 * A compiler that knows the callee may leave a value in a caller-saved register.
 * A variable that is there after the call shows it.
 */
static void keep_across_calls(struct access_function *function, const struct typeinfo_location *at)
{
	u32 index = typeflow_input__insn_at(&function->input, at->start);
	u32 reg = TYPEFLOW_REG(at->reg), results = function->input.abi->results;

	if (index == TYPEFLOW_NONE || (reg & results && at->is_scoped))
		return;
	if (index && !(reg & results))
		index--;

	for (; index < function->nr_real; index++) {
		struct typeflow_insn *insn = access_function__insn(function, index);
		u64 next = insn->address + insn->length;

		if (next < at->start || next >= at->end)
			break;
		if (insn->control == TYPEFLOW_CALL &&
		    (reg != lowest_of(results) || insn->is_trusted))
			insn->writes &= ~reg;
	}
}

/* The compiler reads after such a call only what it knows to be a result or intact. */
static void trust_compiler(struct access_function *function, u64 return_address)
{
	u32 index = typeflow_input__insn_at(&function->input, return_address - 1), results;
	struct typeflow_insn *insn;
	struct dtype *result;

	if (index == TYPEFLOW_NONE)
		return;

	insn = access_function__insn(function, index);
	if (insn->control != TYPEFLOW_CALL || !insn->callee ||
	    access_symbol__is_outlined(insn->callee->symbol) ||
	    insn->callee->abi != usual_abi(function) ||
	    !insn->callee->prototype.is_in_unit || !insn->callee->prototype.type)
		return;

	result = dtype__plain(dtype__target(insn->callee->prototype.type));
	results = insn->callee->abi->results;
	if (dtype__size(result) <= sizeof(u64) && !dtype__is_aggregate(result))
		results = lowest_of(results);
	insn->writes &= results | function->input.arch->link_regs;
	insn->is_trusted = true;
}

static u32 returned_regs(struct access_function *function)
{
	struct dtype *type = function->described.prototype.type;
	const struct typeflow_abi *abi = function->input.abi;
	struct typeflow_convention convention = {};
	u32 regs = lowest_of(abi->results);

	if (type)
		abi->place(type, &convention);
	/* A language's own convention may return a struct in pieces, which all tell of it. */
	for_each_reg(reg, abi->results) {
		struct dtype *result = convention.results[reg];

		if (abi->runtime ? result : dtype__pointee(result))
			regs |= TYPEFLOW_REG(reg);
	}
	return regs;
}

/* What a compiler that knows its callees has left in registers. */
static void find_kept_regs(struct access_function *function)
{
	const struct typeinfo_function *described = &function->described;
	u32 at_risk = function->input.abi->clobbered & ~function->input.arch->link_regs;

	for (u32 i = 0; i < described->nr_returns; i++)
		trust_compiler(function, described->returns[i]);
	for (u32 i = 0; i < described->nr_locations; i++) {
		const struct typeinfo_location *location = &described->locations[i];

		if (!location->at_entry && location->reg < TYPEFLOW_NR_REGS &&
		    TYPEFLOW_REG(location->reg) & at_risk)
			keep_across_calls(function, location);
	}
}

void access_function__link(struct access_function *function)
{
	function->returned = returned_regs(function);
	mark_literals(function);
	link_insns(function);
	if (function->input.abi->runtime)
		function->input.abi->runtime->review(&function->input, function->nr_real);
	else
		find_kept_regs(function);
}
