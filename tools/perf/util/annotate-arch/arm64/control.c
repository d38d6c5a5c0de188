// SPDX-License-Identifier: GPL-2.0
/* Decode a function, and say where each instruction leads and what it uses. */
#include <endian.h>
#include <errno.h>
#include <linux/kernel.h>
#include "function.h"

/* A hypervisor or firmware call returns in x0-x3, a system call in x0. */
#define KERNEL_TRAP_RESULTS	0xfU

void a64_add_edge(struct a64_function *function, u32 from, u32 to)
{
	struct typeflow_edge *edge = vector__push(&function->edges);

	if (edge)
		*edge = (struct typeflow_edge) { from, to };
	else
		function->err = -ENOMEM;
}

/* False if @target is outside the function. */
bool a64_add_jump(struct a64_function *function, u32 from, u64 target)
{
	u32 to = typeflow__insn_at(&function->input, target);

	if (to != TYPEFLOW_NONE)
		a64_add_edge(function, from, to);
	return to != TYPEFLOW_NONE;
}

/* A new last instruction that does nothing and leads nowhere. */
u32 a64_add_insn(struct a64_function *function, u64 address)
{
	struct typeflow_insn *insn = vector__push(&function->insns);
	struct a64_code *code = vector__push(&function->code);

	if (!insn || !code) {
		function->err = -ENOMEM;
		return TYPEFLOW_NONE;
	}
	*insn = (struct typeflow_insn) { .address = address };
	*code = (struct a64_code) { .insn = { .op = A64_OTHER, .rd = A64_NO_REG } };
	return function->code.nr - 1;
}

static int decode_range(struct a64_function *function, const struct typeinfo_range *range)
{
	struct objfile *binary = function->owner->binary;
	size_t size = range->end - range->start, first = function->code.nr, nr_relocs;
	const struct objfile_reloc *relocs;
	u32 *words = malloc(size);

	if (!words)
		return -ENOMEM;
	if (vector__reserve(&function->code, first + size / A64_INSN_SIZE) ||
	    vector__reserve(&function->insns, first + size / A64_INSN_SIZE))
		function->err = -ENOMEM;
	else if (!objfile__read(binary, range->start, words, size))
		function->err = -EIO;

	for (size_t i = 0; i < size / A64_INSN_SIZE && !function->err; i++) {
		u64 address = range->start + i * A64_INSN_SIZE;
		u32 index = a64_add_insn(function, address);

		if (index == TYPEFLOW_NONE)
			break;
		function->code.at[index].word = le32toh(words[i]);
		a64_decode(le32toh(words[i]), address, &function->code.at[index].insn);
	}
	free(words);

	nr_relocs = function->err ? 0 : objfile__relocs(binary, range->start, range->end, &relocs);
	for (size_t i = 0; i < nr_relocs; i++) {
		size_t index = first + (relocs[i].address - range->start) / A64_INSN_SIZE;

		a64_relocate(&function->code.at[index].insn, &relocs[i]);
	}
	return function->err;
}

static void link_call(struct a64_function *function, u32 index)
{
	struct typeflow_insn *insn = &function->insns.at[index];
	struct a64_code *code = &function->code.at[index];

	if (code->insn.op == A64_BLR) {
		insn->reads |= A64_ARGUMENT_REGS;
		code->is_tls_call = a64_user__is_tls_call(function, index);
	} else {
		code->callee = a64_callee(function, code->insn.target);
		if (!code->callee)
			return;
		insn->reads |= a64_argument_regs(&code->callee->prototype);
		insn->falls_through = !code->callee->never_returns &&
				      !code->callee->prototype.no_return;
		function->is_recursive |= code->callee->symbol &&
			code->callee->symbol->start == function->described.ranges[0].start;
	}
	insn->writes |= code->is_tls_call ? A64_REG(0) : A64_CALLER_SAVED;
}

static void link_insn(struct a64_function *function, u32 index)
{
	struct typeflow_insn *insn = &function->insns.at[index];
	struct a64_code *code = &function->code.at[index];

	insn->reads = code->insn.reads;
	insn->writes = code->insn.writes;
	insn->falls_through = true;

	switch (code->insn.op) {
	case A64_B ... A64_TBNZ:
		insn->falls_through = code->insn.op != A64_B;
		if (!a64_add_jump(function, index, code->insn.target) && code->insn.op == A64_B) {
			code->callee = a64_callee(function, code->insn.target);
			insn->reads |= A64_ARGUMENT_REGS;
		}
		break;
	case A64_BL:
	case A64_BLR:
		link_call(function, index);
		break;
	case A64_SVC:
		insn->writes |= objfile__is_kernel(function->owner->binary) ? KERNEL_TRAP_RESULTS :
									     A64_REG(0);
		break;
	case A64_RET:
		insn->reads |= A64_REG(0);
		fallthrough;
	case A64_BR:
	case A64_BRK:
	case A64_UDF:
		insn->falls_through = false;
		break;
	default:
		break;
	}
}

static void mark_literals(struct a64_function *function)
{
	vector__for_each(&function->code, code) {
		if (code->insn.op != A64_MEMORY || code->insn.mem.addressing != A64_LITERAL ||
		    code->is_data || code->insn.mem.access == A64_PREFETCH)
			continue;

		for (u32 at = 0; at < code->insn.mem.width; at += A64_INSN_SIZE) {
			u32 index = typeflow__insn_at(&function->input, code->insn.target + at);

			if (index != TYPEFLOW_NONE && index > code - function->code.at)
				function->code.at[index].is_data = true;
		}
	}
}

static void link_insns(struct a64_function *function)
{
	bool may_be_data = false;

	for (u32 i = 0; i < function->nr_real; i++) {
		struct typeflow_insn *insn = &function->insns.at[i];
		struct a64_code *code = &function->code.at[i];

		/* Data starts only where the code may have stopped. */
		if (may_be_data && objfile__is_data(function->owner->binary, insn->address))
			code->is_data = true;
		if (code->is_data)
			code->insn = (struct a64_insn) { .op = A64_UDF };

		link_insn(function, i);
		if (i + 1 == function->nr_real || insn[1].address != insn->address + A64_INSN_SIZE)
			insn->falls_through = false;
		may_be_data = !insn->falls_through || code->insn.op == A64_BL;
	}
}

/*
 * A compiler that knows the callee may leave a value in a caller-saved register.
 * A variable that is there after the call shows it.
 */
static void keep_across_calls(struct a64_function *function, const struct typeinfo_location *at)
{
	bool may_be_result = at->reg < TYPEFLOW_NR_RESULTS;
	u32 index = typeflow__insn_at(&function->input, at->start);

	if (index == TYPEFLOW_NONE || (may_be_result && at->is_scoped))
		return;
	if (index && !may_be_result)
		index--;

	for (; index < function->nr_real; index++) {
		struct typeflow_insn *insn = &function->insns.at[index];
		const struct a64_code *code = &function->code.at[index];

		if (insn->address + A64_INSN_SIZE < at->start ||
		    insn->address + A64_INSN_SIZE >= at->end)
			break;
		if (code->insn.op == A64_BL && (at->reg || code->is_trusted))
			insn->writes &= ~A64_REG(at->reg);
	}
}

/* The compiler reads after such a call only what it knows to be a result or intact. */
static void trust_compiler(struct a64_function *function, u64 return_address)
{
	u32 index = typeflow__insn_at(&function->input, return_address - A64_INSN_SIZE);
	const struct a64_callee *callee;
	u32 lost = A64_REG(A64_LR) | A64_REG(0) | A64_REG(1);

	if (index == TYPEFLOW_NONE || function->code.at[index].insn.op != A64_BL)
		return;

	callee = function->code.at[index].callee;
	if (!callee || !callee->prototype.is_in_unit || !callee->prototype.type)
		return;

	if (dtype__size(dtype__target(callee->prototype.type)) <= sizeof(u64) &&
	    !dtype__is_aggregate(dtype__plain(dtype__target(callee->prototype.type))))
		lost &= ~A64_REG(1);
	function->insns.at[index].writes &= lost;
	function->code.at[index].is_trusted = true;
}

int a64_read_function(struct a64_function *function)
{
	const struct typeinfo_function *described = &function->described;

	for (u32 i = 0; i < described->nr_ranges && !function->err; i++)
		function->err = decode_range(function, &described->ranges[i]);
	if (function->err)
		return function->err;

	function->nr_real = function->code.nr;
	mark_literals(function);
	link_insns(function);
	for (u32 i = 0; i < described->nr_returns; i++)
		trust_compiler(function, described->returns[i]);
	for (u32 i = 0; i < described->nr_locations; i++) {
		const struct typeinfo_location *location = &described->locations[i];

		if (!location->at_entry && location->reg < A64_FP &&
		    A64_REG(location->reg) & A64_CALLER_SAVED)
			keep_across_calls(function, location);
	}
	a64_sites__add_edges(function);

	return function->err;
}
