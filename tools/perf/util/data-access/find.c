// SPDX-License-Identifier: GPL-2.0
/* From a sample and its callers to the data that it touched. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <dwarf-regs.h>
#include "../annotate-data.h"
#include "../data-access.h"
#include "../debug.h"
#include "../disasm.h"
#include "../map_symbol.h"
#include "function.h"
#include "position.h"
#include "solution.h"

/* A tail call or a leaf leaves frames in a chain that called somebody else. */
static bool calls(const struct access_position *caller, const struct access_position *callee)
{
	struct objfile *binary = caller->solver->binary;
	const struct objfile_symbol *symbol;
	u64 target;

	if (caller->insn.control != TYPEFLOW_CALL)
		return false;

	target = caller->solver->arch->follow_stubs(binary, caller->insn.target);
	if (caller->solver != callee->solver) {
		symbol = objfile__symbol_at(binary, target);
		if (!symbol || !symbol->is_undefined || symbol->start != target)
			return false;
		symbol = objfile__symbol_named(callee->solver->binary, symbol->name);
		if (!symbol)
			return false;
		target = symbol->start;
	}
	return target == access_solution__entry(callee->solution);
}

/* Returns how many callers the answer rests on. */
static int ask_callers(const struct data_access_frame *frames, int nr_frames,
		       struct access_position callee, struct typeflow_answer *answer)
{
	const struct typeflow_arch *arch = callee.solver->arch;
	u32 width = callee.insn.width;
	int used = 0;

	/* Until it has a frame of its own, the chain shows the activation before. */
	if (callee.solution->is_recursive)
		return 0;

	for (int i = 1; i < nr_frames && answer->parameter >= 0; i++) {
		struct typeflow_answer argument;
		struct access_position caller;

		if (access_position__locate(&caller, arch, &frames[i], arch->call_length) ||
		    !calls(&caller, &callee))
			break;

		caller.solution = access_solver__solve(caller.solver, caller.address);
		access_solution__answer(caller.solution, caller.address + arch->call_length - 1,
					answer->parameter, &argument);
		if (typeflow__lift(answer, &argument, width))
			used = i;
		callee = caller;
	}
	return used;
}

static bool calls_outlined(const struct access_position *caller, const struct access_position *at,
			   const struct objfile_symbol *outlined)
{
	struct access_solver *solver = at->solver;

	return caller->solver == solver && caller->insn.control == TYPEFLOW_CALL &&
	       solver->arch->follow_stubs(solver->binary, caller->insn.target) == outlined->start &&
	       !access_solver__may_reenter(solver, outlined);
}

/* Ask the function that called @outlined, else all that do.  Returns the same as ask_callers(). */
static int ask_sites(const struct data_access_frame *frames, int nr_frames,
		     struct access_position *at, const struct objfile_symbol *outlined,
		     struct typeflow_answer *answer)
{
	const struct typeflow_arch *arch = at->solver->arch;
	struct typeflow_answer at_site;
	struct access_position caller;

	if (nr_frames > 1 &&
	    !access_position__locate(&caller, arch, &frames[1], arch->call_length) &&
	    calls_outlined(&caller, at, outlined)) {
		int used;

		access_solver__answer_at_site(at->solver, &caller.insn, outlined->start,
					      at->address, &at_site);
		caller.solution = access_solver__solve(at->solver, caller.address);
		caller.insn.width = at->insn.width;
		used = ask_callers(frames + 1, nr_frames - 1, caller, &at_site);
		if (at_site.result == DATA_ACCESS_TYPED) {
			*answer = at_site;
			at->solution = caller.solution;
			return 1 + used;
		}
	}
	if (nr_frames <= 1)
		access_solver__answer_at_all_sites(at->solver, outlined, at->address, answer);
	return 0;
}

static void ask_function(const struct data_access_frame *frames, int nr_frames,
			 struct access_position *at, struct typeflow_answer *answer,
			 struct data_access *access)
{
	const struct objfile_symbol *symbol = objfile__symbol_at(at->solver->binary, at->address);
	struct typeflow_insn site;

	at->solution = access_solver__solve_access(at->solver, at->address);
	access_solution__answer(at->solution, at->address,
				at->is_second ? SECOND_ACCESS_OF_INSN : ACCESS_OF_INSN, answer);
	if (access_symbol__is_outlined(symbol) && !at->is_second &&
	    answer->result != DATA_ACCESS_STACK_OP) {
		access->via_parameter = true;
		access->nr_callers = ask_sites(frames, nr_frames, at, symbol, answer);
		return;
	}

	if (at->solution->result != DATA_ACCESS_TYPED && at->solver->info &&
	    access_solver__veneer_site(at->solver, at->address, &site) &&
	    access_solver__solve(at->solver, site.address) != at->solution) {
		at->solution = access_solver__solve(at->solver, site.address);
		access_solver__answer_at_site(at->solver, &site, site.target, at->address, answer);
	}
	access->via_parameter = answer->parameter >= 0;
	if (nr_frames > 1)
		access->nr_callers = ask_callers(frames, nr_frames, *at, answer);
	else if (answer->result == DATA_ACCESS_NO_TYPE && access->via_parameter)
		access_solver__ask_registrations(at->solver, at->address, at->insn.width, answer);
}

/* These may take a scan of all units, so they wait until a sample needs them. */
static void complete_type(struct typeflow_answer *answer)
{
	struct dtype *type = answer->type, *defined;
	u64 offset;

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

	/* A container's node goes by the element in it. */
	offset = answer->offset;
	answer->type = dtype__users_part(answer->type, &offset);
	answer->base += answer->base ? answer->offset - offset : 0;
	answer->offset = offset;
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

static const char *reg_name(const struct access_position *at, u8 reg)
{
	const char *name = get_dwarf_regstr(reg, at->solver->arch->objfile->e_machine, 0) ?: "?";

	return name + (name[0] == '%');
}

static void explain(const struct access_position *at, const struct typeflow_answer *answer,
		    int nr_callers)
{
	static const char * const sources[] = {
		[SOURCE_HINT]		= "a heuristic",
		[SOURCE_STALE_VARIABLE]	= "the pointer variable that is said to hold it",
		[SOURCE_USE]		= "what it is passed, returned or stored as",
		[SOURCE_DEFINITION]	= "the parameter, member or call that it came from",
		[SOURCE_VARIABLE]	= "the pointer variable that holds it",
		[SOURCE_OBJECT]		= "the variable at that address",
	};
	const struct objfile_symbol *symbol = objfile__symbol_at(at->solver->binary, at->address);
	const char *why_not = data_result__meaning(answer->result);

	say("%s+%#" PRIx64 ": %s of %u bytes", symbol ? symbol->name : "",
	    at->address - (symbol ? symbol->start : 0), at->insn.mnemonic, at->insn.width);
	if (answer->parameter >= 0 && !nr_callers)
		say("  address: parameter %s%+d", reg_name(at, answer->parameter),
		    answer->parameter_offset);

	if (answer->result != DATA_ACCESS_TYPED) {
		say("  %s%s", why_not ? "no answer: " : "",
		    why_not ?: data_result__name(answer->result));
		return;
	}
	say("  type: %s +%#" PRIx64, dtype__name(answer->type), answer->offset);
	say("  from: %s%s%s%s", sources[answer->source], answer->variable ? ", " : "",
	    answer->variable ?: "", nr_callers ? ", in a caller" : "");
	if (answer->guess)
		say("  guess: %s, %s", data_guess__name(answer->guess),
		    data_guess__meaning(answer->guess));
}

static void fill_in(struct data_access *access, const struct access_position *at,
		    struct typeflow_answer answer, bool explains)
{
	access->kind = at->insn.access;
	access->width = at->insn.width;
	access->has_two = at->insn.has_second_access;

	if (answer.result == DATA_ACCESS_TYPED && answer.type->is_opaque)
		access_answer__replace_stand_in(&answer, access->width);
	if (answer.result == DATA_ACCESS_TYPED)
		complete_type(&answer);
	if ((debug_type_profile || verbose >= 3) && explains)
		explain(at, &answer, access->nr_callers);

	access->result = answer.result;
	access->storage = answer.storage;
	if (answer.result != DATA_ACCESS_TYPED)
		return;

	access->type = answer.type;
	access->offset = answer.offset;
	access->variable = answer.variable;
	access->next_variable = answer.next_variable;
	access->guess = answer.guess;
	access->stride = answer.stride;
	access->base = answer.base;
	access->function = access_solution__entry(at->solution);
}

/* @at is an instruction with an access, and @frames the sample's, if there is one. */
static void find(struct access_position *at, const struct data_access_frame *frames, int nr_frames,
		 struct data_access *access)
{
	struct typeflow_answer answer;

	ask_function(frames, nr_frames, at, &answer, access);
	fill_in(access, at, answer, nr_frames == 1 || access->nr_callers);
}

void data_access__find(const struct arch *arch, const struct data_access_frame *frames,
		       int nr_frames, struct data_access *access)
{
	struct access_position at;
	u64 patched;

	access->result = access_position__locate(&at, arch->typeflow, &frames[0], 0);
	if (access->result)
		return;

	access->mnemonic = at.insn.mnemonic;
	patched = at.insn.has_access ? 0 : access_solver__patched_access(at.solver, at.address);
	if (patched && access_solver__read_insn(at.solver, patched, &at.insn))
		at.address = patched;
	at.is_second = at.insn.has_second_access && frames->wants_second;
	if (at.is_second)
		at.insn.access = at.insn.access == DATA_ACCESS_LOAD ? DATA_ACCESS_STORE :
								      DATA_ACCESS_LOAD;
	if (at.insn.has_access)
		find(&at, frames, nr_frames, access);
	else
		access->result = DATA_ACCESS_NO_MEMORY;
}

bool data_access__guess_by_call_sites(const struct arch *arch,
				      const struct data_access_frame *frame,
				      const struct data_sampled_code *sampled,
				      struct data_access *access)
{
	struct typeflow_answer answer;
	struct access_position at;

	if (access_position__locate(&at, arch->typeflow, frame, 0))
		return false;

	at.solution = access_solver__solve_access(at.solver, at.address);
	access_solution__answer(at.solution, at.address, ACCESS_OF_INSN, &answer);
	if (!access_position__ask_call_sites(&at, frame, sampled, &answer))
		return false;

	*access = (struct data_access) { .mnemonic = at.insn.mnemonic };
	fill_in(access, &at, answer, true);
	return access->result == DATA_ACCESS_TYPED;
}

void data_access__for_each(const struct arch *arch, const struct data_access_frame *frame,
			   data_access__visit_t visit, void *ctx)
{
	struct access_position at;
	u64 sampled;

	if (access_position__locate(&at, arch->typeflow, frame, 0))
		return;

	sampled = at.address;
	at.solution = access_solver__solve(at.solver, sampled);
	for (at.address = 0;
	     (at.address = access_solution__next_access(at.solution, at.address));) {
		struct data_access access = {};

		if (!access_solver__read_insn(at.solver, at.address, &at.insn))
			continue;

		access.mnemonic = at.insn.mnemonic;
		find(&at, NULL, 0, &access);
		visit(&access, frame->ip + at.address - sampled, ctx);
	}
}
