// SPDX-License-Identifier: GPL-2.0
/* Turn what was inferred into answers that outlive the analysis. */
#include "../../binary/objfile.h"
#include <linux/string.h>
#include "../flow.h"

#define MAX_CHAIN	8

/* Follow @address back to a parameter, through indices and tags. */
static void find_parameter(struct typeflow *flow, struct typeflow_value address,
			   struct typeflow_answer *answer)
{
	u32 stride = 0;

	answer->parameter = -1;
	for (int depth = 0; depth < MAX_CHAIN && address.scale == 1; depth++) {
		const struct ssa_def *def = flow__def(flow, address);
		struct flow_place index;

		if (flow__is_parameter(flow, address.ssa)) {
			if (address.offset != (s32)address.offset || stride != (u16)stride)
				return;
			answer->parameter = address.ssa - TYPEFLOW_ENTRY;
			answer->parameter_offset = address.offset;
			answer->parameter_stride = stride;
			return;
		}
		if (def->kind != SSA_SUM || !def->base)
			return;

		index = flow__number(flow, def->base == 1 ? def->b : def->a);
		stride = stride_of_sum(stride, index.stride);
		address = typeflow__plus(def->base == 1 ? def->a : def->b,
					 (u64)address.offset + index.offset);
	}
}

/* The value that the object's start is an offset from, and that offset, in one number. */
static u32 base_of(struct typeflow *flow, struct typeflow_value address,
		   const struct flow_place *place)
{
	const u32 golden_ratio = 0x9e3779b1;
	u64 size = dtype__size(place->type);

	/* An index that does not step over whole objects stays in this one. */
	for (int depth = 0; depth < MAX_CHAIN && address.scale == 1 && size; depth++) {
		const struct ssa_def *def = flow__def(flow, address);

		if (def->kind != SSA_SUM || !def->base ||
		    flow__number(flow, def->base == 1 ? def->b : def->a).stride % size == 0)
			break;
		address = typeflow__plus(def->base == 1 ? def->a : def->b, address.offset);
	}
	return address.ssa * golden_ratio + (address.offset - place->offset);
}

static void set_place(struct typeflow_answer *answer, const struct flow_place *place)
{
	answer->result = DATA_ACCESS_TYPED;
	answer->type = flow_place__is_aggregate(place) ? dtype__plain(place->type) : place->type;
	answer->offset = place->offset;
	answer->variable = place->variable;
	answer->source = place->source;
	answer->guess = place->guess;
	answer->stride = place->step < 1U << 24 ? place->step : 0;
}

/* A pointer to the outermost part that starts at @place. */
static struct dtype *pointer_to_part(const struct flow_place *place)
{
	struct dtype *type = place->type;
	u64 offset = place->offset;

	for (int depth = 0; type && offset && depth < DTYPE_MAX_DEPTH; depth++)
		type = dtype__descend(type, &offset);
	if (dtype__is_aggregate(dtype__plain(type)))
		type = dtype__plain(type);
	return type && !offset ? dtype__pointer_to(type) : NULL;
}

static bool is_in_union(const struct flow_place *place)
{
	struct dtype *type = place->type, *part;
	u64 offset = place->offset;

	for (int depth = 0; depth < DTYPE_MAX_DEPTH && (part = dtype__descend(type, &offset));
	     depth++)
		type = part;
	return dtype__plain(type) && dtype__plain(type)->kind == DTYPE_UNION;
}

/* A spill slot has the type of the value in it. */
static struct dtype *type_of_value(struct typeflow *flow, const struct transfer *transfer, u32 insn,
				   u8 *guess)
{
	struct typeflow_value value = transfer->value;
	const struct ssa_def *def = flow__def(flow, value);
	struct dtype *type = NULL;
	struct dtype_leaf leaf;
	struct flow_place place;

	if (transfer->size == sizeof(u64) && !flow__locate(flow, value, 0, insn, &place)) {
		type = pointer_to_part(&place);
		*guess = type ? place.guess : DATA_PROVEN;
	}
	if (type || value.scale != 1)
		return type;

	if (def->kind == SSA_NARROW && !def->declared)
		def = flow__def(flow, def->a);
	type = def->declared;
	if (!type && def->kind == SSA_LOAD &&
	    !flow__locate(flow, def->a, def->size, def->insn, &place) && !is_in_union(&place)) {
		dtype__leaf_at(place.type, place.offset, def->size, &leaf);
		type = leaf.type;
		*guess = place.guess;
	}
	if (value.offset && dtype__pointee(type))
		return NULL;
	return dtype__size(type) && dtype__size(type) <= transfer->size ? type : NULL;
}

static enum data_storage storage_of(struct typeflow *flow, struct typeflow_value address)
{
	struct objfile *binary = flow->input->binary;
	const struct ssa_def *def = flow__def(flow, address);
	u64 start, size;

	for (int depth = 0; depth < MAX_CHAIN && address.scale == 1; depth++) {
		if (def->kind != SSA_SUM || !def->base || def->is_per_cpu)
			break;
		address = typeflow__plus(def->base == 1 ? def->a : def->b, address.offset);
		def = flow__def(flow, address);
	}

	if (typeflow__is_at(address, TYPEFLOW_FRAME))
		return DATA_ON_STACK;
	if (!typeflow__is_at(address, TYPEFLOW_IMAGE))
		return def->is_per_cpu && objfile__is_kernel(binary) ? DATA_PER_CPU : DATA_ANYWHERE;
	if (objfile__is_kernel(binary) &&
	    objfile__section(binary, ".data..percpu", &start, &size) &&
	    address.offset - start < size)
		return DATA_PER_CPU;
	return DATA_STATIC;
}

/* One instruction may load two neighbours. */
static const char *next_variable(struct typeflow *flow, const struct access *access,
				 const struct flow_place *place)
{
	u64 size = dtype__size(place->type), address = access->address.offset + size;
	struct typeinfo_variable next;

	if (access->width <= size || place->source != SOURCE_OBJECT ||
	    flow_place__is_aggregate(place) || !typeflow__is_at(access->address, TYPEFLOW_IMAGE) ||
	    !flow->input->scope->variable_at(flow->input, address, &next))
		return NULL;
	return next.address == address && dtype__same(next.type, place->type) ? next.name : NULL;
}

/* The innermost member at @offset that has a name, else @name. */
static const char *member_name(struct dtype *type, u64 offset, const char *name)
{
	for (int depth = 0; type && depth < DTYPE_MAX_DEPTH; depth++) {
		struct dtype *plain = dtype__plain(type);
		u64 outer = offset;

		type = dtype__descend(plain, &offset);
		for (u32 i = 0; type && dtype__is_aggregate(plain) && i < plain->nr_members; i++) {
			if (plain->members[i].offset == outer - offset &&
			    plain->members[i].type == type)
				name = plain->members[i].name ?: name;
		}
	}
	return name;
}

/* A bare number has no field to go by, so it is named after the field that points to it. */
static const char *leading_field(struct typeflow *flow, struct typeflow_value address)
{
	for (int depth = 0; depth < MAX_CHAIN && address.scale == 1; depth++) {
		const struct ssa_def *def = flow__def(flow, address);
		struct flow_place holder;

		if (def->kind == SSA_LOAD && flow__pointer_at(flow, def->a, def->insn, &holder))
			return member_name(holder.type, holder.offset, NULL);
		if (def->kind != SSA_SUM || !def->base)
			break;
		address = def->base == 1 ? def->a : def->b;
	}
	return NULL;
}

/* Compilers give no symbol to the constants that they keep in memory. */
static bool is_literal(struct typeflow *flow, struct typeflow_value address)
{
	struct objfile *binary = flow->input->binary;
	const char *section;
	u64 start;

	if (!typeflow__is_at(address, TYPEFLOW_IMAGE))
		return false;

	section = objfile__section_at(binary, address.offset, &start);
	return section &&
	       (strstarts(section, ".rodata") || objfile__is_code(binary, address.offset));
}

static void answer_access(struct typeflow *flow, u32 insn, u32 index,
			  struct typeflow_answer *answer)
{
	const struct access *access;
	struct flow_place place;

	*answer = (struct typeflow_answer) { .result = DATA_ACCESS_NO_OFFSET, .parameter = -1 };
	if (index == TYPEFLOW_NONE)
		return;

	access = &flow->accesses.at[index];
	if (typeflow__is_at(access->address, TYPEFLOW_IMAGE) && !access->result &&
	    typeflow_input__is_in_got(flow->input, access->address.offset)) {
		answer->result = DATA_ACCESS_GOT;
		return;
	}

	answer->result = access->result ?:
			 flow__locate(flow, access->address, access->width, insn, &place);
	if (answer->result == DATA_ACCESS_TYPED) {
		set_place(answer, &place);
		if (!answer->variable && !flow_place__is_aggregate(&place))
			answer->variable = leading_field(flow, access->address);
		answer->base = base_of(flow, access->address, &place);
		answer->next_variable = next_variable(flow, access, &place);
	} else if (!access->result && typeflow__is_at(access->address, TYPEFLOW_FRAME)) {
		u8 guess = DATA_PROVEN;

		if (access->nr_transfers && !access->transfers[0].offset)
			answer->type = type_of_value(flow, &access->transfers[0], insn, &guess);
		answer->guess = guess;
		answer->source = SOURCE_DEFINITION;
		answer->result = answer->type ? DATA_ACCESS_TYPED : DATA_ACCESS_SPILL;
	} else if (answer->result == DATA_ACCESS_NO_TYPE && is_literal(flow, access->address)) {
		answer->result = DATA_ACCESS_CONSTANT;
	}
	answer->storage = access->result ? DATA_ANYWHERE : storage_of(flow, access->address);
	find_parameter(flow, access->address, answer);
}

void typeflow__answer(struct typeflow *flow, u32 insn, struct typeflow_answer *answer)
{
	answer_access(flow, insn, flow->steps[insn].access, answer);
}

void typeflow__second_answer(struct typeflow *flow, u32 insn, struct typeflow_answer *answer)
{
	u32 last = flow->steps[insn].access;

	while (last != TYPEFLOW_NONE && last + 1 < flow->accesses.nr &&
	       flow->accesses.at[last + 1].insn == insn)
		last++;
	answer_access(flow, insn, last, answer);
}

bool typeflow__argument(struct typeflow *flow, u32 insn, u8 reg, struct typeflow_answer *answer)
{
	u32 index = flow->steps[insn].call;
	struct typeflow_value value;
	struct flow_place place;

	if (index == TYPEFLOW_NONE)
		return false;

	value = flow__argument(flow, &flow->calls.at[index], reg);
	if (typeflow__is_constant(value) || value.ssa == TYPEFLOW_LOST)
		return false;

	*answer = (struct typeflow_answer) { .result = DATA_ACCESS_NO_TYPE };
	if (!flow__locate(flow, value, 0, insn, &place) && !place.is_doubtful) {
		set_place(answer, &place);
		answer->base = base_of(flow, value, &place);
	}
	answer->storage = storage_of(flow, value);
	find_parameter(flow, value, answer);
	return answer->type || answer->parameter >= 0;
}

/* Whether the caller's view takes in the callee's, and adds to it. */
static bool is_owner(const struct flow_place *outer, const struct typeflow_answer *answer)
{
	struct flow_place inner = { .type = answer->type, .offset = answer->offset };

	if (!answer->type)
		return true;
	if (!flow_place__is_aggregate(&inner))
		return flow_place__is_aggregate(outer) || outer->source == SOURCE_OBJECT;
	return !dtype__same(outer->type, inner.type) && flow_place__contains(outer, &inner);
}

bool typeflow__lift(struct typeflow_answer *answer, const struct typeflow_answer *argument,
		    u32 width)
{
	s64 offset = (s64)answer->parameter_offset + argument->parameter_offset;
	struct flow_place place = {
		.type = argument->type,
		.variable = argument->variable,
		.offset = argument->offset + answer->parameter_offset,
		.stride = answer->parameter_stride,
		.source = argument->source,
		.guess = argument->guess,
		.step = argument->stride,
	};
	bool is_better = place.type && !flow_place__settle(&place, width) &&
			 is_owner(&place, answer);

	if (is_better) {
		set_place(answer, &place);
		/* One value of the callee may be parts of different objects. */
		answer->base = 0;
	}

	answer->storage = answer->storage ?: argument->storage;
	answer->parameter = offset == (s32)offset ? argument->parameter : -1;
	answer->parameter_offset = offset;
	answer->parameter_stride = stride_of_sum(answer->parameter_stride,
						 argument->parameter_stride);
	return is_better;
}
