// SPDX-License-Identifier: GPL-2.0
/* Results that only the callee's type explains. */
#include "types.h"

struct operations { struct T *(*find)(void); };

struct S *exported(struct S *s)
{
	return s->next;
}

long through_a_pointer(struct operations *ops)
{
	return ops->find()->y;			/* => operations.find, T.y */
}

long through_the_plt(struct S *s)
{
	return exported(s)->d;			/* => S.d, ?S.next */
}
