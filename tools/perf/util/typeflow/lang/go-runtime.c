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
#include "../../typeinfo/lang/habit.h"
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

/* The type whose descriptor is at @value, or its @element. */
struct dtype *flow__go_described(struct typeflow *flow, struct typeflow_value value, bool element)
{
	struct typeinfo *info = flow->input->function->prototype.type->info;

	if (!typeflow__is_at(value, TYPEFLOW_IMAGE) || !info->ops->described_at)
		return NULL;
	return info->ops->described_at(info, value.offset, element);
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
		type = flow__go_described(flow, flow__argument(flow, call, reg), element);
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

static void amend_call(struct typeflow *flow, const struct call *call, const char *name,
		       struct typeflow_convention *convention)
{
	struct dtype *pointer;

	if (is_typed_routine(name)) {
		pointer = pointer_to_described(flow, call, convention, false);
		replace_unsafe(convention->arguments, pointer);
		replace_unsafe(convention->results, pointer);
	} else if (strstarts(name, "mapaccess") || strstarts(name, "mapassign")) {
		/* That one returns the key too. */
		if (strcmp(name, "mapaccessK"))
			replace_unsafe(convention->results,
				       pointer_to_described(flow, call, convention, true));
	} else if (strstarts(name, "gcWriteBarrier") && hweight32(call->abi->results) == 1) {
		convention->results[__ffs(call->abi->results)] = pointer_into_buffer(flow);
	}
}

/* Go takes the address of code only to start a closure, as in the frame for a defer. */
void flow__go_closures(struct typeflow *flow)
{
	struct typeflow_input *input = flow->input;
	struct flow_place closure;

	if (!input->abi->go)
		return;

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

static bool calls_closure(struct typeflow *flow, const struct call *call)
{
	const struct ssa_def *target = flow__def(flow, call->target);

	return target->kind == SSA_LOAD && call->abi->closure &&
	       typeflow__equal(target->a, flow__argument(flow, call, __ffs(call->abi->closure)));
}

/* Add to @convention what the prototype of a call in Go code leaves out. */
void flow__go_convention(struct typeflow *flow, const struct call *call,
			 struct typeflow_convention *convention)
{
	const struct typeinfo_prototype *own = &flow->input->function->prototype;
	const struct typeflow_callee *callee = flow__insn(flow, call->insn)->callee;

	if (call->callee == own) {
		convention->arguments[__ffs(call->abi->goroutine)] = pointer_to_named(flow,
										      "runtime.g");
		convention->arguments[__ffs(call->abi->closure)] =
			own->closure ? dtype__pointer_to(own->closure) :
				       go__any_function(own->type);
	} else if (!callee && calls_closure(flow, call)) {
		convention->arguments[__ffs(call->abi->closure)] = go__any_function(own->type);
	} else if (callee && callee->symbol && strstarts(callee->symbol->name, "runtime.")) {
		amend_call(flow, call, callee->symbol->name + strlen("runtime."), convention);
	}
}
