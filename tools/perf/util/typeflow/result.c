// SPDX-License-Identifier: GPL-2.0
/* Words for each result. */
#include <stddef.h>
#include "result.h"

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
};

const char *data_result__name(enum data_access_result result)
{
	return results[result].name;
}

const char *data_result__meaning(enum data_access_result result)
{
	return results[result].meaning;
}

static const struct {
	const char *name;
	const char *meaning;
} guesses[DATA_NR_GUESSES] = {
	[DATA_GUESS_BY_ADDRESS] = { "by_address", "another sample showed an object there" },
	[DATA_GUESS_SOME_PATHS] = {
		"some_paths", "it is said on some paths through the access, and none disagrees"
	},
	[DATA_GUESS_MERGED_USE] = {
		"merged_use", "it is later merged into a value of that type"
	},
	[DATA_GUESS_INDEXED_BASE] = {
		"indexed_base", "an element that is indexed from it has that type"
	},
	[DATA_GUESS_SCOPE_REGISTER] = {
		"scope_register", "a variable is said to keep that register for its whole scope"
	},
	[DATA_GUESS_SHARED_SLOT] = {
		"shared_slot", "of the objects that share a stack slot, the likeliest"
	},
	[DATA_GUESS_CAST] = {
		"cast", "the best of several casts"
	},
	[DATA_GUESS_MASKED] = {
		"masked", "the pointer had that type before its bits were masked"
	},
	[DATA_GUESS_TAGGED_LINK] = {
		"tagged_link", "a tagged word of a struct is merged with a pointer to one"
	},
	[DATA_GUESS_NODE_OWNER] = {
		"node_owner", "some paths know what the list or tree node is in"
	},
	[DATA_GUESS_CONTAINER] = {
		"container", "one optimized-out pointer fits as the container"
	},
	[DATA_GUESS_OTHER_ELEMENT] = {
		"other_element", "a constant distance in what is an array elsewhere"
	},
	[DATA_GUESS_BIASED_INDEX] = {
		"biased_index", "an index starts just before a member that is an array"
	},
	[DATA_GUESS_NEXT_VARIABLE] = {
		"next_variable", "an index starts just outside a variable that is an array"
	},
	[DATA_GUESS_HEADER] = {
		"header", "one struct fits as the header before a string"
	},
	[DATA_GUESS_TABLE_ENTRY] = {
		"table_entry", "part of a small struct is said to be there"
	},
	[DATA_GUESS_RUST_CALL] = {
		"rust_call", "a Rust function is taken to put its result there"
	},
	[DATA_GUESS_CALLBACK] = {
		"callback", "the call that registers this callback passes that type"
	},
	[DATA_GUESS_PAGE_ARRAY] = {
		"page_array", "the address is computed as that of a struct page"
	},
};

const char *data_guess__name(enum data_guess guess)
{
	return guesses[guess].name;
}

const char *data_guess__meaning(enum data_guess guess)
{
	return guesses[guess].meaning;
}
