// SPDX-License-Identifier: GPL-2.0
/* GCC gives these functions copies whose registers differ from the prototype's. */
#include "kernel.h"

#define MUCH(work)	({ work; work; work; work; work; work; work; work; })

__attribute__((cold)) void complain(void);

/* The clone gets s->t in place of s, and no debug info says so. */
static __attribute__((noinline)) long by_member(long unused, struct S *s, struct S *whole)
{
	long y = s->t->y;				/* => T.y | unknown */

	whole->d = 1;					/* => S.d */
	return y;
}

static __attribute__((noinline)) long by_constant(struct T *never, long scale, struct S *s)
{
	schedule();
	if (never)
		return never->y;
	consume(s);
	return s->d * scale;				/* => S.d */
}

static long in_part(struct T *quick, struct S *s)
{
	if (__builtin_expect(!!quick, 1))
		return 0;

	MUCH(MUCH(schedule()));
	consume(s);
	return s->c;					/* => S.c */
}

KEEP long with_cold_path(struct T *t, struct S *s)
{
	if (t->x) {					/* => T.x */
		s->d = 1;				/* => S.d */
		complain();
		return s->next->c;			/* => S.next, S.c */
	}
	return 0;
}

KEEP long callers(struct S *s, struct S *other, struct T *t)
{
	return by_member(s->a, s, other) + by_constant(0, 3, s) +
	       in_part(t, s) + in_part(find_t(), other);
}
