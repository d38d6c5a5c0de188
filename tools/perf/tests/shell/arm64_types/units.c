// SPDX-License-Identifier: GPL-2.0
/* This is compiled once for each UNIT, and all are linked together. */
#include "types.h"

#if UNIT == 1
struct opaque;
struct nowhere;
struct context;

KEEP long declared(struct opaque *o, struct nowhere *n, struct context *c)
{
	((long *)o)[1] = 1;			/* => opaque.second */
	((long *)n)[1] = 2;			/* => nowhere+0x8 */
	return ((long *)c)[1];			/* => context */
}
#elif UNIT == 2
struct opaque { long first, second; } an_opaque;
struct context { long in, out; };

KEEP long one_context(struct context *c)
{
	return c->out;				/* => context.out */
}
#else
struct context { long low, high; };

KEEP long another_context(struct context *c)
{
	return c->high;				/* => context.high */
}
#endif
