// SPDX-License-Identifier: GPL-2.0
/*
 * What the pointers of Go's runtime point to.  It declares them as unsafe.Pointer,
 * but the compiler passes a descriptor of the type along with them.
 */
#include <string.h>
#include <linux/bitops.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "../../binary/objfile.h"
#include "../../typeinfo/lang/go.h"
#include "../flow.h"
#include "go.h"

/* Each unsafe.Pointer that these take or return points to what their descriptor describes. */
static const char * const typed_routines[] = {
	"newobject", "newarray", "mallocgc", "makeslice", "makeslice64", "makeslicecopy",
	"growslice", "convT", "convTnoptr", "typedmemmove", "typedmemclr", "typedslicecopy",
	"wbMove", "wbZero",
};

static bool is_typed_routine(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(typed_routines); i++) {
		if (!strcmp(name, typed_routines[i]))
			return true;
	}
	return false;
}

static bool is_unsafe_pointer(struct dtype *type)
{
	struct dtype *plain = dtype__plain(type);

	return plain && plain->kind == DTYPE_POINTER && !dtype__pointee(plain);
}

/* The descriptor is the first argument that is a pointer with a type. */
static struct dtype *pointer_to_described(struct typeflow *flow, const struct call *call,
					  const struct typeflow_convention *convention,
					  bool element)
{
	for_each_reg(reg, call->regs) {
		struct dtype *type;

		if (!dtype__pointee(convention->arguments[reg]))
			continue;
		type = go_descriptor__type(flow, flow__argument(flow, call, reg), element);
		return type ? dtype__pointer_to(type) : NULL;
	}
	return NULL;
}

static void replace_unsafe(struct dtype **regs, struct dtype *pointer)
{
	for (u32 reg = 0; pointer && reg < TYPEFLOW_NR_REGS; reg++) {
		if (is_unsafe_pointer(regs[reg]))
			regs[reg] = pointer;
	}
}

static struct dtype *pointer_to_named(struct typeflow *flow, const char *tag)
{
	struct dtype *type = flow->input->scope->struct_named(flow->input, tag);

	return type ? dtype__pointer_to(type) : NULL;
}

/* A write barrier returns room in the array of its processor's buffer. */
static struct dtype *pointer_into_buffer(struct typeflow *flow)
{
	struct dtype *buffer = flow->input->scope->struct_named(flow->input, "runtime.wbBuf");
	const struct dtype_member *members;
	u32 nr = buffer ? dtype__members(buffer, &members) : 0;

	for (u32 i = 0; i < nr; i++) {
		struct dtype *pointer;

		if (!members[i].name || strcmp(members[i].name, "buf"))
			continue;
		pointer = typeinfo__make_type(buffer->info, DTYPE_POINTER, sizeof(u64), NULL);
		if (pointer) {
			pointer->target = buffer;
			pointer->target_offset = members[i].offset;
		}
		return pointer;
	}
	return NULL;
}

static void amend_routine(struct typeflow *flow, const struct call *call, const char *name,
		       struct typeflow_convention *convention)
{
	struct dtype *pointer;

	if (is_typed_routine(name)) {
		pointer = pointer_to_described(flow, call, convention, false);
		replace_unsafe(convention->arguments, pointer);
		replace_unsafe(convention->results, pointer);
	} else if (strstarts(name, "mapaccess") || strstarts(name, "mapassign")) {
		/* mapaccessK() returns the key too. */
		if (strcmp(name, "mapaccessK"))
			replace_unsafe(convention->results,
				       pointer_to_described(flow, call, convention, true));
	} else if (strstarts(name, "gcWriteBarrier") && hweight32(call->abi->results) == 1) {
		convention->results[__ffs(call->abi->results)] = pointer_into_buffer(flow);
	}
}

/* Go takes the address of code only to start a closure, as in the frame for a defer. */
static void add_closures(struct typeflow *flow)
{
	struct typeflow_input *input = flow->input;
	struct flow_place closure;

	closure = flow_place__behind(go__any_function(input->function->prototype.type),
				     SOURCE_VARIABLE);
	vector__for_each(&flow->accesses, access) {
		struct typeflow_value code = access->transfers[0].value;

		if (access->nr_transfers && !access->transfers[0].offset &&
		    typeflow__is_at(access->address, TYPEFLOW_FRAME) &&
		    typeflow__is_at(code, TYPEFLOW_IMAGE) &&
		    flow__insn(flow, access->insn)->access == DATA_ACCESS_STORE &&
		    objfile__is_code(input->binary, code.offset))
			flow__add_fact(flow, access->address, closure, access->insn);
	}
}

static void add_facts(struct typeflow *flow)
{
	go_assertion__add_facts(flow);
	add_closures(flow);
}

static bool calls_closure(struct typeflow *flow, const struct call *call)
{
	const struct ssa_def *target = flow__def(flow, call->target);

	return target->kind == SSA_LOAD &&
	       typeflow__equal(target->a, flow__argument(flow, call, go_abi__of(flow)->closure));
}

static void amend_call(struct typeflow *flow, const struct call *call,
		       struct typeflow_convention *convention)
{
	const struct typeinfo_prototype *own = &flow->input->function->prototype;
	const struct typeflow_callee *callee = flow__insn(flow, call->insn)->callee;
	const struct go_abi *go = go_abi__of(flow);

	if (call->callee == own) {
		convention->arguments[go->goroutine] = pointer_to_named(flow, "runtime.g");
		convention->arguments[go->closure] = own->closure ?
			dtype__pointer_to(own->closure) : go__any_function(own->type);
	} else if (!callee && calls_closure(flow, call)) {
		convention->arguments[go->closure] = go__any_function(own->type);
	} else if (callee && callee->symbol && strstarts(callee->symbol->name, "runtime.")) {
		amend_routine(flow, call, callee->symbol->name + strlen("runtime."), convention);
	}
}

/* morestack() does come back, but to start its caller anew with the same arguments. */
static bool never_returns(const char *name)
{
	if (!strstarts(name, "runtime."))
		return false;

	name += strlen("runtime.");
	return (strstarts(name, "panic") && !strstarts(name, "panicCheck")) ||
	       strstarts(name, "goPanic") || !strcmp(name, "gopanic") || !strcmp(name, "throw") ||
	       strstarts(name, "morestack");
}

/* A function saves its arguments around the call that makes its stack grow. */
static void mark_stack_growth(struct typeflow_input *input, u32 nr)
{
	struct typeflow_insn *insns = input->insns.at;

	for (u32 call = 0; call < nr; call++) {
		const struct typeflow_callee *callee = insns[call].callee;

		if (!callee || !callee->symbol ||
		    !strstarts(callee->symbol->name, "runtime.morestack"))
			continue;

		for (u32 i = call; i-- && insns[i].control == TYPEFLOW_NEXT;)
			insns[i].is_frame_op = true;
		for (u32 i = call + 1; i < nr && insns[i].control == TYPEFLOW_NEXT; i++)
			insns[i].is_frame_op = true;
	}
}

const struct typeflow_runtime go_runtime = {
	.never_returns	= never_returns,
	.review		= mark_stack_growth,
	.add_facts	= add_facts,
	.amend_call	= amend_call,
	.find_pieces	= go_abi__find_pieces,
};
