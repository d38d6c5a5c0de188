// SPDX-License-Identifier: GPL-2.0
/* The hidden arguments of C++.  Only a use types these pointers. */
#include "types.h"

#define WORD(pointer, n)	(static_cast<volatile long *>(pointer)[n])

void *operator new(unsigned long, void *place) { return place; }

struct Counted { long refs; };
struct Handle { long id, owner; ~Handle(); };

struct Session : virtual Counted {
	Session(S *s, Counted *counted, T *t);
	long token;
};

__attribute__((noinline)) Session::Session(S *s, Counted *counted, T *t)
{
	token = s->a + counted->refs + t->x;
}

Handle open(T *t) __attribute__((weak));
Handle open(T *t) { return { t->x, t->y }; }

long use(Handle handle, T *t) __attribute__((weak));
long use(Handle handle, T *t) { return handle.id + t->x; }

void *volatile anything;

long constructs(void *place)
{
	void *s = anything, *counted = anything, *t = anything;		// => void*
	long y = WORD(t, 1);						// => T.y | unknown

	new (place) Session((S *)s, (Counted *)counted, (T *)t);	// => ?Session.
	return y;
}

long gets_result_through_x8(void *place, T *t)
{
	long before = WORD(place, 1);					// => Handle.owner

	new (place) Handle(open(t));
	return before;
}

long passes_by_reference(void *t)
{
	long z = WORD(t, 2);						// => T.z

	return z + use({ 1, 2 }, (T *)t);				// => ?(constant)
}
