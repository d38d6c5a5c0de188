// SPDX-License-Identifier: GPL-2.0
/* GCC's -fipa-icf and -fipa-ra. */
#include "types.h"

struct left { long pad, one; };
struct right { long pad, other; };

/* The second of two equal functions keeps its code, but its debug info has no address. */
long original(struct left *l) { return l->one; }
long folded(struct right *r) { return r->other; }

static __attribute__((noinline)) long twice(long n)
{
	return 2 * n;
}

long kept_in_a_scratch_register(long n, struct S *s)
{
	n = twice(n);
	return s->v[n];				/* => S.v */
}
