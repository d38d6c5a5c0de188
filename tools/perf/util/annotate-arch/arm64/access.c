// SPDX-License-Identifier: GPL-2.0
/* From a sample and its callers to the data that it touched. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include "../../annotate-data.h"
#include "../../data-access.h"
#include "../../debug.h"
#include "../../map_symbol.h"
#include "elf.h"
#include "solve.h"

/* One frame, in the addresses of its binary. */
struct position {
	struct a64_binary		*owner;
	const struct a64_solution	*solution;
	u64				address;
	struct a64_insn			insn;
};

static enum data_access_result locate(const struct data_access_frame *frame, u64 back,
				      struct position *at)
{
	struct objfile *binary = objfile__of(frame->ms, &arm64_objfile);

	at->owner = binary ? a64_binary(binary) : NULL;
	if (!at->owner)
		return DATA_ACCESS_NO_CODE;

	at->address = objfile__address(binary, frame->ms, frame->ip) - back;
	if (at->address % A64_INSN_SIZE && at->address + back != OBJFILE_NO_ADDRESS)
		return DATA_ACCESS_NO_INSN;
	if (!a64_read_insn(binary, at->address, &at->insn))
		return DATA_ACCESS_NO_CODE;
	if (at->insn.op == A64_UNKNOWN || objfile__is_data(binary, at->address))
		return DATA_ACCESS_NO_INSN;
	return DATA_ACCESS_TYPED;
}

static enum data_access_kind kind_of(const struct a64_memory *mem)
{
	switch (mem->access) {
	case A64_LOAD:
		return mem->is_exclusive ? DATA_ACCESS_ATOMIC : DATA_ACCESS_LOAD;
	case A64_STORE:
		return mem->is_exclusive ? DATA_ACCESS_ATOMIC : DATA_ACCESS_STORE;
	case A64_PREFETCH:
		return DATA_ACCESS_PREFETCH;
	default:
		return DATA_ACCESS_ATOMIC;
	}
}

/* A tail call or a leaf leaves frames in a chain that called somebody else. */
static bool calls(const struct position *caller, const struct position *callee)
{
	struct objfile *binary = caller->owner->binary;
	const struct objfile_symbol *symbol;
	u64 target;

	if (caller->insn.op != A64_BL)
		return false;

	target = a64_follow_stubs(binary, caller->insn.target);
	if (caller->owner != callee->owner) {
		symbol = objfile__symbol_at(binary, target);
		if (!symbol || !symbol->is_undefined || symbol->start != target)
			return false;
		symbol = objfile__symbol_named(callee->owner->binary, symbol->name);
		if (!symbol)
			return false;
		target = symbol->start;
	}
	return target == a64_solution__entry(callee->solution);
}

/* Returns how many callers the answer rests on. */
static int ask_callers(const struct data_access_frame *frames, int nr_frames,
		       struct position callee, struct typeflow_answer *answer)
{
	u32 width = callee.insn.mem.width;
	int used = 0;

	/* Until it has a frame of its own, the chain shows the activation before. */
	if (a64_solution__is_recursive(callee.solution))
		return 0;

	for (int i = 1; i < nr_frames && answer->parameter >= 0; i++) {
		struct typeflow_answer argument;
		struct position caller;

		if (locate(&frames[i], A64_INSN_SIZE, &caller) || !calls(&caller, &callee))
			break;

		caller.solution = a64_solution(caller.owner, caller.address);
		a64_solution__answer(caller.solution, caller.address, answer->parameter, &argument);
		if (typeflow__lift(answer, &argument, width))
			used = i;
		callee = caller;
	}
	return used;
}

/* These may take a scan of all units, so they wait until a sample needs them. */
static void complete_type(struct typeflow_answer *answer)
{
	struct dtype *type = answer->type, *defined;

	if (!dtype__is_aggregate(type))
		return;

	if (type->is_declaration && type->info->ops->definition) {
		defined = type->info->ops->definition(type->info->original, type);
		if (defined && !dtype__holds(defined, answer->offset))
			answer->result = DATA_ACCESS_OUTSIDE;
		answer->type = defined ?: type;
	} else if (answer->source == SOURCE_OBJECT && answer->variable) {
		answer->type = dtype__named_after(type, answer->variable);
	}
}

static __printf(1, 2) void say(const char *fmt, ...)
{
	char line[512];
	va_list args;

	va_start(args, fmt);
	vsnprintf(line, sizeof(line), fmt, args);
	va_end(args);

	objfile__hide_control_characters(line);
	pr_debug_dtp("%s\n", line);
}

static void explain(const struct position *at, const struct typeflow_answer *answer, int nr_callers)
{
	static const char * const sources[] = {
		[SOURCE_GUESS]		= "how it is merged, indexed or masked",
		[SOURCE_USE]		= "what it is passed, returned or stored as",
		[SOURCE_DEFINITION]	= "the parameter, member or call that it came from",
		[SOURCE_VARIABLE]	= "the pointer variable that holds it",
		[SOURCE_OBJECT]		= "the variable at that address",
	};
	const struct objfile_symbol *symbol = objfile__symbol_at(at->owner->binary, at->address);
	const char *why_not = data_result__meaning(answer->result);

	say("%s+%#" PRIx64 ": %s of %u bytes", symbol ? symbol->name : "",
	    at->address - (symbol ? symbol->start : 0), at->insn.name, at->insn.mem.width);
	if (answer->parameter >= 0 && !nr_callers)
		say("  address: parameter x%d%+d", answer->parameter, answer->parameter_offset);

	if (answer->result != DATA_ACCESS_TYPED) {
		say("  %s%s", why_not ? "no answer: " : "",
		    why_not ?: data_result__name(answer->result));
		return;
	}
	say("  type: %s +%#" PRIx64, dtype__name(answer->type), answer->offset);
	say("  from: %s%s%s%s", sources[answer->source], answer->variable ? ", " : "",
	    answer->variable ?: "", nr_callers ? ", in a caller" : "");
}

void data_access__find(const struct arch *arch __maybe_unused,
		       const struct data_access_frame *frames, int nr_frames,
		       struct data_access *access)
{
	struct typeflow_answer answer;
	struct position at;
	u64 patched;

	access->result = locate(&frames[0], 0, &at);
	if (access->result)
		return;

	access->mnemonic = at.insn.name;
	patched = at.insn.op == A64_MEMORY ? 0 : a64_sites__patched_access(at.owner, at.address);
	if (patched && a64_read_insn(at.owner->binary, patched, &at.insn))
		at.address = patched;
	if (at.insn.op != A64_MEMORY) {
		access->result = DATA_ACCESS_NO_MEMORY;
		return;
	}

	at.solution = a64_solution(at.owner, at.address);
	a64_solution__answer(at.solution, at.address, A64_ACCESS, &answer);
	access->kind = kind_of(&at.insn.mem);
	access->width = at.insn.mem.width;
	access->via_parameter = answer.parameter >= 0;
	access->nr_callers = ask_callers(frames, nr_frames, at, &answer);

	if (answer.result == DATA_ACCESS_TYPED && answer.type->is_opaque)
		a64_replace_stand_in(&answer, access->width);
	if (answer.result == DATA_ACCESS_TYPED)
		complete_type(&answer);
	if ((debug_type_profile || verbose >= 3) && (nr_frames == 1 || access->nr_callers))
		explain(&at, &answer, access->nr_callers);

	access->result = answer.result;
	if (answer.result == DATA_ACCESS_TYPED) {
		access->type = answer.type;
		access->offset = answer.offset;
		access->variable = answer.variable;
		access->guess = answer.source == SOURCE_GUESS ? DATA_GUESS_SOME_PATHS : DATA_PROVEN;
	}
}
