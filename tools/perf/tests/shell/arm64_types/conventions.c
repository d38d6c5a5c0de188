// SPDX-License-Identifier: GPL-2.0
/* Calls whose registers are not what the prototype suggests.  Only a use types these pointers. */
#include "types.h"

#define WORD(pointer, n)	(((__volatile__ long *)(pointer))[n])

struct big { long first, second, third; };

void *__volatile__ anything;
__volatile__ long wanted;

/* Clang passes s->t in place of s: always if it is static, else at link time. */
__attribute__((noinline)) long promoted(struct S *s, long really)
{
	struct T *t = s->t;			/* => ?S.t */

	return really ? t->y : 0;		/* => T.y | unknown */
}

static __attribute__((noinline)) long shifted(long unused, struct T *t, struct S *s)
{
	anything = t;
	return s->v[wanted];
}

static __attribute__((noinline)) struct big made(struct T *t)
{
	struct big big;

	big.first = t->x;			/* => ?T.x | unknown, big. */
	wanted = 0;				/* => long */
	big.second = big.third = wanted;
	return big;
}

KEEP long calls_promoted(void)
{
	return promoted(anything, wanted) + promoted(anything, wanted);
}

KEEP long calls_shifted(void)
{
	void *t = anything, *s = anything;	/* => void* */
	long sum = WORD(t, 2);			/* => T.z */

	sum += WORD(s, 5);			/* => S.t */
	return sum + shifted(1, t, s);
}

KEEP long calls_made(void)
{
	return made(anything).second + made(anything).third;
}

static void *resolve(unsigned long hwcap, struct S *features)
{
	return features->next;
}

long chosen(long seed, struct T *t) __attribute__((ifunc("resolve")));

KEEP long calls_ifunc(void)
{
	void *t = anything;			/* => void* */
	long y = WORD(t, 1);			/* => T.y | unknown */

	return y + chosen(1, t);
}

#if defined(__clang__) && __clang_major__ >= 19
#define NONE	__attribute__((preserve_none))
#define MANY	long a, long b, long c, long d, long e, long f, long g, long h

KEEP NONE long keeps_none(struct S *s, MANY, void *tenth)
{
	wanted = s->d;				/* => S.d, long */
	return WORD(tenth, 1);			/* => unknown */
}

KEEP long calls_keeps_none(NONE long (*callee)(struct S *, MANY, void *))
{
	void *tenth = anything;			/* => void* */
	long word = WORD(tenth, 1);		/* => unknown */

	return word + callee(0, 1, 2, 3, 4, 5, 6, 7, 8, tenth);
}

KEEP __attribute__((preserve_most)) void keeps_most(void)
{
	wanted = 1;
}

KEEP long calls_keeps_most(struct S **s)
{
	void *t = (*s)->t;			/* => S*, S.t */

	keeps_most();
	return WORD(t, 1);			/* => T.y */
}
#endif
