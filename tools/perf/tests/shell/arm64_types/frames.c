// SPDX-License-Identifier: GPL-2.0
/* Frames whose variables are not at a constant from the frame address, and other ways to one. */
#include <arm_sve.h>
#include "types.h"

struct wide { _Alignas(64) long first; long second; };

__thread struct T own;
struct S shared;

KEEP void use(void *anything)
{
	asm volatile("" : : "r" (anything) : "memory");
}

KEEP long beside_a_vector(long n)
{
	svint32_t vector = svdup_s32(n);
	struct T t;

	use(&vector);
	use(&t);
	return t.z;					/* => T.z */
}

KEEP long over_aligned(void)
{
	struct wide wide;
	struct T t;

	use(&wide);
	use(&t);
	return wide.second + t.x;			/* => wide.second, T.x */
}

KEEP long base_pointer(long n)
{
	struct wide wide;
	struct T t;
	char room[n];

	use(&wide);
	use(&t);
	use(room);
	return wide.second + t.x;			/* => wide.second, T.x */
}

KEEP long thread_local_variable(void)
{
	return own.y;					/* => T.y */
}

KEEP int global_variable(void)
{
	return shared.c;				/* => S.c, ?(constant) */
}

#ifdef EMULATED
KEEP void *__emutls_get_address(void *control)
{
	asm("" : "+r" (control));
	return control;
}
#endif
