// SPDX-License-Identifier: GPL-2.0
#include "types.h"

struct A { long a; };
struct B { long b; };
struct Empty {};
struct Derived : A, B { long d; };
struct AfterEmpty : Empty { long first; };
struct Shared : virtual A { long own; };

class Shape {
public:
	virtual long area();
	virtual T *owner();
	long grow(long by);
	static T census;

private:
	long width;
	S *data;
};

namespace outer { namespace inner {
struct Named { long pad, value; };
} }

template <typename Item> struct Box {
	long size;
	Item *items;
	__attribute__((always_inline)) Item &last() { return items[size - 1]; }
};

struct Error { long pad, code; };

void may_throw();
T Shape::census;
Shared a_shared;

long Shape::area()
{
	return width;				// => Shape.width
}

KEEP long bases(Derived &derived, AfterEmpty *after)
{
	after->first = 1;			// => AfterEmpty.first
	derived.d = 2;				// => Derived.d
	return derived.b;			// => Derived+0x8
}

KEEP long virtual_base(Shared *shared)
{
	shared->own = 1;			// => Shared.own
	return shared->a; // => Shared+0, ?vtable for Shared.base_offsets, ?unknown | A.a
}

KEEP long Shape::grow(long by)
{
	width += by;				// => Shape.width
	census.y++;				// => T.y
	return data->c;				// => ?Shape.data, S.c
}

KEEP long virtual_call(Shape *shape)
{
	T *t = shape->owner();			// => Shape+0, vtable for Shape.owner

	return t->z;				// => T.z
}

KEEP long names(outer::inner::Named &&named, Box<T> &box)
{
	named.value = 1;			// => outer::inner::Named.value
	return box.last().y;			// => Box<T>., T.y
}

KEEP long exceptions(S *s, T *t)
{
	try {
		may_throw();
	} catch (Error &error) {
		t->y = 1;			// => T.y
		return error.code;		// => Error.code
	}
	return s->d;				// => S.d
}

KEEP void cleanup(S *s)
{
	struct Restore {
		S *s;
		__attribute__((always_inline)) ~Restore()
		{
			s->c = 0;		// => S.c, ?Restore.s | cleanup::Restore.s
		}
	} restore = { s };

	may_throw();
}

KEEP T returned_in_memory(S *s)
{
	T result;

	may_throw();
	result.x = result.y = result.z = s->a;	// => S.a, T.
	return result;
}

struct Pair { S *s; T *t; };

#pragma GCC visibility push(hidden)
KEEP Pair make_pair(Pair *from)
{
	return *from;				// => Pair.
}
#pragma GCC visibility pop

KEEP long second_of_result(Pair *from)
{
	return make_pair(from).t->z;		// => ?Pair., T.z
}
