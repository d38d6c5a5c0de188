/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEFLOW_RESULT_H
#define __PERF_TYPEFLOW_RESULT_H

/* What is known of an access: the first five are answers, the rest say why not. */
enum data_access_result {
	DATA_ACCESS_TYPED,
	DATA_ACCESS_STACK_OP,
	DATA_ACCESS_CANARY,
	DATA_ACCESS_GOT,
	DATA_ACCESS_CONSTANT,		/* a literal, which has no variable */
	DATA_ACCESS_NO_MEMORY,		/* the instruction touches none */
	DATA_ACCESS_NO_CODE,		/* the binary could not be read */
	DATA_ACCESS_NO_INSN,		/* unaligned, data among code, or not decoded */
	DATA_ACCESS_NO_DEBUG_INFO,	/* none for the binary, or for this function */
	DATA_ACCESS_ASSEMBLY,
	DATA_ACCESS_FORTRAN,
	DATA_ACCESS_TOO_LARGE,		/* the function is past a limit */
	DATA_ACCESS_NOT_SOLVED,		/* memory ran out, or there was no fixed point */
	DATA_ACCESS_NO_TYPE,		/* nothing says what the address points to */
	DATA_ACCESS_NO_OFFSET,		/* an unknown distance into a known object */
	DATA_ACCESS_OUTSIDE,		/* outside the only object that is known */
	DATA_ACCESS_CONFLICT,		/* the evidence disagrees */
	DATA_ACCESS_SPILL,		/* a stack slot of no known variable */
	DATA_ACCESS_SHARED_CODE,	/* functions that share the instruction disagree */
	DATA_ACCESS_SKID,		/* the sample came after any of several accesses */
	DATA_ACCESS_NR_RESULTS,
};

const char *data_result__name(enum data_access_result result);
/* Why there is no answer; NULL if there is one. */
const char *data_result__meaning(enum data_access_result result);

enum data_access_kind {
	DATA_ACCESS_LOAD,
	DATA_ACCESS_STORE,
	DATA_ACCESS_ATOMIC,		/* also both halves of an exclusive pair */
	DATA_ACCESS_PREFETCH,
	DATA_ACCESS_NR_KINDS,
};

/* Where the object lies, as far as the function shows. */
enum data_storage {
	DATA_ANYWHERE,
	DATA_STATIC,			/* also thread-local */
	DATA_ON_STACK,
	DATA_PER_CPU,
};

/* The heuristic that an answer rests on.  Each has a file in idioms/. */
enum data_guess {
	DATA_PROVEN,			/* none: debug info and data flow show it */
	DATA_GUESS_BY_ADDRESS,		/* given by the profile, from a sample's data address */
	DATA_GUESS_BY_CALL_SITES,	/* see data-access/helper.c */
#define IDIOM(ID, name) DATA_GUESS_##ID,
#include "idiom-table.h"
#undef IDIOM
	DATA_NR_GUESSES,
};

const char *data_guess__name(enum data_guess guess);
const char *data_guess__meaning(enum data_guess guess);

#endif /* __PERF_TYPEFLOW_RESULT_H */
