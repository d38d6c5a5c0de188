/* SPDX-License-Identifier: GPL-2.0 */
/* What any calling convention needs to know of a type. */
#ifndef __PERF_TYPEINFO_PASSING_H
#define __PERF_TYPEINFO_PASSING_H

#include "dtype.h"

/* How a function is called: dtype.convention. */
enum dtype_convention {
	DTYPE_CALL_STANDARD,	/* as the platform calls C */
	DTYPE_CALL_KEEPS_MOST,	/* the same, but it keeps more registers */
	DTYPE_CALL_OWN,		/* as its language has laid down for itself */
	DTYPE_CALL_LOOSE,	/* with the standard's registers, in an order of its own */
	DTYPE_CALL_UNKNOWN,	/* any register may pass something */
};

enum dtype_passing {
	DTYPE_PASSED_UNASKED,
	DTYPE_PASSED_BY_VALUE,		/* as C would pass its bytes */
	DTYPE_PASSED_BY_REFERENCE,	/* only code of its own may copy it, so not a register */
	DTYPE_PASSED_SOMEHOW,
	/* From a provider: the class has no such code, but its bases or members may. */
	DTYPE_PASSED_AS_ITS_PARTS,
};

/* One of those from DTYPE_PASSED_BY_VALUE to DTYPE_PASSED_SOMEHOW. */
enum dtype_passing dtype__passing(struct dtype *type);

/* Whether the convention of @function says which register holds what. */
static inline bool dtype__has_fixed_places(const struct dtype *function)
{
	return function->convention < DTYPE_CALL_LOOSE;
}

#endif /* __PERF_TYPEINFO_PASSING_H */
