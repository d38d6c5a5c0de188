// SPDX-License-Identifier: GPL-2.0
/* GCC's DWARF does not mark ms_abi, whose arguments are in rcx, rdx, r8 and r9. */
struct A { long a0, a1; };
struct B { long b0, b1; };
struct C { long c0, c1; };

#define MS	__attribute__((noinline, ms_abi))

MS long one(struct A *a)
{
	return a->a1;					/* => A.a1 */
}

MS long three(struct A *a, struct B *b, struct C *c)
{
	return a->a1 + b->b1 + c->c1;			/* => A.a1, B.b1, C.c1 */
}

MS long after_numbers(long i, long j, struct C *c, struct B *b)
{
	return i * c->c0 + j * b->b0;			/* => C.c0, B.b0 */
}

long direct(void **list)
{
	return one(list[1]) + 1;			/* => void* */
}

long indirect(void **list, typeof(one) *callee)
{
	return callee(list[1]) + 1;			/* => void* */
}
