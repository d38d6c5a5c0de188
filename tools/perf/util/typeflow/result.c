// SPDX-License-Identifier: GPL-2.0
/* Words for each result, and the table of the heuristics. */
#include <stddef.h>
#include "idiom.h"

/* Where the tracker in annotate-data.c has the same reason, the name is its own. */
static const struct {
	const char *name;
	const char *meaning;
} results[DATA_ACCESS_NR_RESULTS] = {
	[DATA_ACCESS_TYPED]	    = { "typed", NULL },
	[DATA_ACCESS_STACK_OP]	    = { "stack_operation", NULL },
	[DATA_ACCESS_CANARY]	    = { "stack_canary", NULL },
	[DATA_ACCESS_GOT]	    = { "got", NULL },
	[DATA_ACCESS_CONSTANT]	    = { "constant", NULL },
	[DATA_ACCESS_NO_MEMORY]	    = { "no_mem_ops", "no memory access" },
	[DATA_ACCESS_NO_CODE]	    = { "no_code", "in no file, or in one that could not be read" },
	[DATA_ACCESS_NO_INSN]	    = { "no_insn", "unaligned, or data among the code" },
	[DATA_ACCESS_NO_DEBUG_INFO] = { "no_dbginfo", "no debug info for the file or function" },
	[DATA_ACCESS_ASSEMBLY]	    = { "assembly", "written in assembly, which has no types" },
	[DATA_ACCESS_FORTRAN]	    = { "fortran", "written in Fortran, which is not supported" },
	[DATA_ACCESS_TOO_LARGE]	    = { "too_large", "the function is past a limit" },
	[DATA_ACCESS_NOT_SOLVED]    = { "not_solved", "the analysis of the function failed" },
	[DATA_ACCESS_NO_TYPE]	    = { "no_var", "nothing says what the address points to" },
	[DATA_ACCESS_NO_OFFSET]	    = { "no_offset", "an unknown distance into a known object" },
	[DATA_ACCESS_OUTSIDE]	    = { "bad_offset", "outside the only object that is known" },
	[DATA_ACCESS_CONFLICT]	    = { "conflict", "the evidence disagrees" },
	[DATA_ACCESS_SPILL]	    = { "spill", "a stack slot of no known variable" },
	[DATA_ACCESS_SHARED_CODE]   = { "shared_code", "functions of other types share the code" },
	[DATA_ACCESS_SKID]	    = { "skid", "any of several accesses may have stalled" },
};

const char *data_result__name(enum data_access_result result)
{
	return results[result].name;
}

const char *data_result__meaning(enum data_access_result result)
{
	return results[result].meaning;
}

static const struct idiom proven;

static const struct idiom by_address = {
	.name		= "by_address",
	.meaning	= "another sample showed an object there",
};

static const struct idiom by_call_sites = {
	.name		= "by_call_sites",
	.meaning	= "the calls of this helper all pass that field",
};

const struct idiom * const idioms[DATA_NR_GUESSES] = {
	[DATA_PROVEN]		= &proven,
	[DATA_GUESS_BY_ADDRESS]	= &by_address,
	[DATA_GUESS_BY_CALL_SITES] = &by_call_sites,
#define IDIOM(ID, name) \
	[DATA_GUESS_##ID] = &name##_idiom,
#include "idiom-table.h"
#undef IDIOM
};

const char *data_guess__name(enum data_guess guess)
{
	return idioms[guess]->name;
}

const char *data_guess__meaning(enum data_guess guess)
{
	return idioms[guess]->meaning;
}
