// SPDX-License-Identifier: GPL-2.0
/* Have the architecture decode a function, and hold its instructions and edges. */
#include <errno.h>
#include "function.h"

/* Decode one instruction, and move @code past it. */
static void decode_next(const struct typeflow_arch *arch, struct typeflow_code *code,
			struct typeflow_insn *insn)
{
	arch->decode(code, insn);
	insn->address = code->address;
	insn->length = min_t(size_t, insn->length, code->size);

	code->address += insn->length;
	code->bytes += insn->length;
	code->size -= insn->length;
	for (; code->nr_relocs && code->relocs->address < code->address; code->nr_relocs--)
		code->relocs++;
}

static bool read_code(struct objfile *binary, u64 address, u8 *bytes, size_t size,
		      struct typeflow_code *code)
{
	if (!objfile__read(binary, address, bytes, size))
		return false;

	*code = (struct typeflow_code) { binary, address, bytes, size, NULL, 0 };
	code->nr_relocs = objfile__relocs(binary, address, address + size, &code->relocs);
	return true;
}

bool access_solver__read_insn(const struct access_solver *solver, u64 address,
			      struct typeflow_insn *insn)
{
	const struct typeflow_arch *arch = solver->arch;
	u8 bytes[TYPEFLOW_MAX_INSN_LENGTH];
	struct typeflow_code code;

	if (address % arch->insn_alignment)
		return false;

	/* A short one may be the last of its section. */
	for (size_t size = arch->max_insn_length; size; size -= arch->insn_alignment) {
		if (read_code(solver->binary, address, bytes, size, &code)) {
			*insn = (struct typeflow_insn) {};
			decode_next(arch, &code, insn);
			return true;
		}
	}
	return false;
}

u32 access_function__add_insn(struct access_function *function)
{
	if (vector__push(&function->input.insns))
		return function->input.insns.nr - 1;

	function->err = -ENOMEM;
	return TYPEFLOW_NONE;
}

static int decode_range(struct access_function *function, const struct typeinfo_range *range)
{
	struct typeflow_input *input = &function->input;
	size_t size = range->end - range->start;
	struct typeflow_code code;
	u8 *bytes = malloc(size);

	if (!bytes)
		return -ENOMEM;
	if (!read_code(input->binary, range->start, bytes, size, &code))
		function->err = -EIO;

	while (!function->err && code.size && access_function__add_insn(function) != TYPEFLOW_NONE)
		decode_next(input->arch, &code, &input->insns.at[input->insns.nr - 1]);
	free(bytes);
	return function->err;
}

int access_function__decode(struct access_function *function)
{
	const struct typeinfo_function *described = &function->described;
	struct typeflow_input *input = &function->input;
	int err = 0;

	input->range_starts = calloc(described->nr_ranges + 1, sizeof(*input->range_starts));
	if (!input->range_starts)
		return -ENOMEM;

	for (u32 i = 0; i < described->nr_ranges && !err; i++) {
		err = decode_range(function, &described->ranges[i]);
		input->range_starts[i + 1] = input->insns.nr;
	}
	function->nr_real = input->insns.nr;
	if (!err && input->arch->review)
		input->arch->review(input);
	return err;
}

void access_function__add_edge(struct access_function *function, u32 from, u32 to)
{
	struct typeflow_edge *edge = vector__push(&function->input.edges);

	if (edge)
		*edge = (struct typeflow_edge) { from, to };
	else
		function->err = -ENOMEM;
}

bool access_function__add_jump(struct access_function *function, u32 from, u64 target)
{
	u32 to = typeflow_input__insn_at(&function->input, target);

	if (to != TYPEFLOW_NONE)
		access_function__add_edge(function, from, to);
	return to != TYPEFLOW_NONE;
}

bool access_function__has_next(struct access_function *function, u32 index)
{
	const struct typeflow_insn *insn = access_function__insn(function, index);

	return index + 1 < function->nr_real && insn[1].address == insn->address + insn->length;
}
