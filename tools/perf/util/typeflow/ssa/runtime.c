// SPDX-License-Identifier: GPL-2.0
/*
 * Values that the loader, the C library and the kernel set up: the GOT,
 * thread-local storage, the canary, the running task and per-CPU offsets.
 *
 * The thread pointer is taken to lie as it would if the binary were the
 * executable.  An offset from it, in any of the TLS models, then gives an
 * ordinary address in the image.
 */
#include <endian.h>
#include <string.h>
#include <linux/bitops.h>
#include <linux/string.h>
#include "../flow.h"

bool typeflow_arch__read_pointer(const struct typeflow_arch *arch, struct objfile *binary,
				 u64 address, u64 *pointer)
{
	const struct objfile_reloc *reloc = typeflow__reloc_at(binary, address);

	if (reloc) {
		*pointer = reloc->target;
		return arch->reloc_kind(reloc->type) == TYPEFLOW_RELOC_POINTER;
	}
	if (!objfile__read(binary, address, pointer, sizeof(*pointer)))
		return false;

	*pointer = le64toh(*pointer);
	return true;
}

bool typeflow__is_in_symbol(struct typeflow *flow, struct typeflow_value address, const char *name)
{
	const struct objfile_symbol *symbol;
	size_t length = strlen(name);

	address = typeflow__first_turn(flow, address);
	if (!typeflow__is_based_on(flow, address, TYPEFLOW_IMAGE))
		return false;

	symbol = objfile__symbol_at(flow->input->binary, address.offset);
	return symbol && !strncmp(symbol->name, name, length) &&
	       (!symbol->name[length] || symbol->name[length] == '@');
}

struct typeflow_value typeflow__task(struct typeflow *flow)
{
	const struct dtype_member *members;
	u32 nr = 0;

	if (!flow->has_task) {
		flow->has_task = true;
		flow->canary_offset = -1;
		flow->task = flow->input->scope->struct_named(flow->input, "task_struct");
		nr = flow->task ? dtype__members(flow->task, &members) : 0;
	}
	for (u32 i = 0; i < nr; i++) {
		if (members[i].name && !strcmp(members[i].name, "stack_canary"))
			flow->canary_offset = members[i].offset;
	}
	return typeflow__value(TYPEFLOW_TASK, 0);
}

struct typeflow_value typeflow__thread_pointer(struct typeflow *flow)
{
	const struct typeflow_input *input = flow->input;

	return typeflow__value(TYPEFLOW_IMAGE,
			       OBJFILE_TLS_BASE + input->arch->thread_pointer(input->binary));
}

/* The thread-local variable of the relocation at @slot, if that is of this kind. */
static bool tls_target(struct typeflow *flow, struct typeflow_value slot,
		       enum typeflow_reloc_kind kind, u64 *address)
{
	const struct objfile_reloc *reloc = NULL;

	if (typeflow__is_at(slot, TYPEFLOW_IMAGE))
		reloc = typeflow__reloc_at(flow->input->binary, slot.offset);
	if (!reloc || flow->input->arch->reloc_kind(reloc->type) != kind)
		return false;

	/* A relocation with no symbol has the offset in the segment as its addend. */
	*address = reloc->target + (reloc->target < OBJFILE_UNDEFINED_BASE ? OBJFILE_TLS_BASE : 0);
	return true;
}

struct typeflow_value typeflow__tls_offset(struct typeflow *flow, struct typeflow_value descriptor)
{
	u64 address;

	if (!tls_target(flow, descriptor, TYPEFLOW_RELOC_TLS_DESCRIPTOR, &address))
		return typeflow__unknown(flow);
	return typeflow__constant(address - typeflow__thread_pointer(flow).offset);
}

/* The large code model keeps addresses in a pool behind the function. */
static bool is_literal(struct typeflow *flow, u64 address)
{
	struct objfile *binary = flow->input->binary;
	const struct objfile_symbol *symbol = objfile__symbol_at(binary, address);

	if (symbol)
		return objfile__is_data(binary, address) &&
		       (symbol->is_function || flow__insn(flow, flow->insn)->reads_literal);
	return flow__insn(flow, flow->insn)->reads_literal || objfile__is_code(binary, address);
}

/* No code changes a GOT slot or a literal. */
static bool load_constant(struct typeflow *flow, struct typeflow_value address,
			  struct typeflow_value *value)
{
	const struct typeflow_input *input = flow->input;
	struct objfile *binary = input->binary;
	u64 at = address.offset, word;

	if (!typeflow__is_at(address, TYPEFLOW_IMAGE))
		return false;
	if (!typeflow_input__is_in_got(input, at) && !is_literal(flow, at))
		return false;

	if (tls_target(flow, address, TYPEFLOW_RELOC_TLS_OFFSET, &word)) {
		*value = typeflow__constant(word - typeflow__thread_pointer(flow).offset);
		return true;
	}
	if (!typeflow_arch__read_pointer(input->arch, binary, at, &word))
		return false;

	*value = typeflow__reloc_at(binary, at) || objfile__symbol_at(binary, word) ?
		 typeflow__value(TYPEFLOW_IMAGE, word) : typeflow__constant(word);
	return true;
}

/* True if the runtime sets up the word at @address, whose value is then in *@value. */
bool flow__load_runtime(struct typeflow *flow, struct typeflow_value address,
			struct typeflow_value *value)
{
	*value = typeflow__value(TYPEFLOW_CANARY, 0);
	if (typeflow__is_in_symbol(flow, address, "__stack_chk_guard") ||
	    (flow->has_task &&
	     typeflow__equal(address, typeflow__value(TYPEFLOW_TASK, flow->canary_offset))))
		return true;

	*value = TYPEFLOW_PER_CPU_OFFSET;
	if (objfile__is_kernel(flow->input->binary) &&
	    typeflow__is_in_symbol(flow, address, "__per_cpu_offset"))
		return true;
	return load_constant(flow, address, value);
}

/* __tls_get_addr() takes the address of a module's number and an offset, in the GOT. */
static struct typeflow_value tls_address(struct typeflow *flow, struct typeflow_value index)
{
	const struct typeflow_input *input = flow->input;
	struct typeflow_value slot = typeflow__plus(index, sizeof(u64));
	u64 word;

	if (tls_target(flow, slot, TYPEFLOW_RELOC_TLS_IN_MODULE, &word))
		return typeflow__value(TYPEFLOW_IMAGE, word);
	if (typeflow__is_at(slot, TYPEFLOW_IMAGE) &&
	    typeflow_input__is_in_got(input, slot.offset) &&
	    !typeflow__reloc_at(input->binary, slot.offset) &&
	    typeflow_arch__read_pointer(input->arch, input->binary, slot.offset, &word))
		return typeflow__value(TYPEFLOW_IMAGE, OBJFILE_TLS_BASE + word);
	return typeflow__unknown(flow);
}

/* The scope takes the control block __emutls_v.NAME for the variable that it stands for. */
static struct typeflow_value emulated_tls_address(struct typeflow *flow,
						  struct typeflow_value control)
{
	struct typeflow_value value = typeflow__unknown(flow);
	struct typeinfo_variable variable;

	if (typeflow__is_at(control, TYPEFLOW_IMAGE) &&
	    flow->input->scope->variable_at(flow->input, control.offset, &variable)) {
		flow__def(flow, value)->meaning = MEANS_POINTER;
		flow__def(flow, value)->place = (struct flow_place) {
			.type = variable.type, .variable = variable.name, .source = SOURCE_OBJECT,
		};
	}
	return value;
}

/* True if @callee is a routine whose result is known. */
bool flow__call_runtime(struct typeflow *flow, const struct typeflow_callee *callee,
			struct typeflow_value *result)
{
	struct typeflow_value argument = flow->cells[flow->input->arch->first_argument];
	const char *name = callee->symbol ? callee->symbol->name : "";

	if (strstarts(name, "__tls_get_addr"))
		*result = tls_address(flow, argument);
	else if (strstarts(name, "__emutls_get_address"))
		*result = emulated_tls_address(flow, argument);
	else
		return false;
	return true;
}
