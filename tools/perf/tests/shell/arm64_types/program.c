// SPDX-License-Identifier: GPL-2.0
/* Ordinary C, whose answers are the same however it is compiled. */
#include "library.h"

#define TLS(model)	__attribute__((tls_model(model), used))
#define USED		__attribute__((used))

struct point {
	int x, y;
};

struct samples {
	long count;
	int values[256];
	int smoothed[256];
};

struct message {
	int length;
	char data[];
};

struct item {
	long id;
	union {
		struct T *t;
		long number;
	};
};

USED struct S exported;
USED struct S table[8];
static USED struct S first;
static USED struct T second;

TLS("global-dynamic") __thread struct S global_dynamic;
static TLS("local-dynamic") __thread struct T local_dynamic;
static TLS("local-dynamic") __thread struct point local_dynamic_too;
TLS("initial-exec") __thread struct T initial_exec;

KEEP long members(struct S *s, struct item *item)
{
	s->c = 1;					/* => S.c */
	s->next->next->a = 2;				/* => S.next, S.a */
	item->id = 3;					/* => item.id */
	return s->t->y;					/* => S.t, T.y */
}

KEEP long arrays(struct S *s, struct message *message, int i)
{
	s->v[i] = 1;					/* => S.v */
	message->data[i] = 2;				/* => message.data */
	s[i].d = 3;					/* => S.d */
	return table[i].c;				/* => S.c */
}

KEEP long index_less_one(struct samples *samples, long i)
{
	return samples->smoothed[i - 1];		/* => samples.smoothed */
}

KEEP void globals(int n)
{
	exported.d = n;					/* => S.d */
	first.c = n;					/* => S.c */
	second.z = n;					/* => T.z */
	table[3].d = n;					/* => S.d */
	consume(&first);
	consume(&second);
}

KEEP void thread_local_storage(int n)
{
	global_dynamic.c = n;				/* => S.c */
	local_dynamic.y = n;				/* => T.y */
	local_dynamic_too.y = n;			/* => point.y */
	initial_exec.z = n;				/* => T.z */
	consume(&local_dynamic);
	consume(&local_dynamic_too);
}

KEEP long calls(struct S *s, struct T *(*find)(long))
{
	long sum = find(1)->z;				/* => T.z */

	return sum + s->d;				/* => S.d */
}

KEEP long local_struct(int i)
{
	struct S local;

	local.d = i;					/* => S.d */
	consume(&local);
	return local.v[i];				/* => S.v */
}

KEEP long variable_frame(struct S *s, int n)
{
	struct T many[n];

	consume(many);
	return many[n / 2].y + s->c;			/* => T.y, S.c */
}

KEEP long on_the_stack(long a, long b, long c, long d, long e, long f, long g, long h, struct S *s)
{
	consume(0);
	return s->d + a + b + c + d + e + f + g + h;	/* => S.d */
}

KEEP int outline_atomics(struct S *s)
{
	struct T *old = __atomic_exchange_n(&s->t, 0, __ATOMIC_ACQ_REL);

	__atomic_fetch_add(&s->c, 1, __ATOMIC_ACQ_REL);
	old->z = 1;					/* => T.z */
	return __atomic_load_n(&s->d, __ATOMIC_ACQUIRE); /* => S.d */
}

KEEP void switch_table(struct S *s, struct T *t, int n)
{
	switch (n) {					/* => ?unknown */
	case 0:
		s->a = 1;				/* => S.a */
		break;
	case 1:
		s->c = 2;				/* => S.c */
		break;
	case 2:
		t->x = 3;				/* => T.x */
		break;
	case 3:
		consume(s);
		s->d = 4;				/* => S.d */
		break;
	case 4 ... 9:
		consume(t);
		break;
	case 10:
		find_t(1);
		break;
	case 11:
		find_t(n + s->v[1]);			/* => S.v */
		break;
	case 12:
		s->t = t;				/* => S.t */
		break;
	}
}

KEEP long computed_goto(struct S *s, struct T *t, const unsigned char *code)
{
	static const void *const labels[] = { &&step, &&add, &&stop };
	long sum = 0;

	goto *labels[*code++];				/* => unsigned char, ?void*[] */
step:
	s = s->next;					/* => S.next */
	goto *labels[*code++];
add:
	sum += t->y;					/* => T.y */
	goto *labels[*code++];
stop:
	return sum + s->c;				/* => S.c */
}

KEEP void vector_of_members(struct samples *s)
{
	for (int i = 0; i < 256; i++)
		s->smoothed[i] += s->values[i];		/* => samples.smoothed, samples.values */
}

KEEP long vector_of_structs(struct point *points, int n)
{
	long sum = 0;

	/* A vector load starts at x. */
	for (int i = 0; i < n; i++)
		sum += points[i].x * points[i].y;	/* => point. */
	return sum;
}

KEEP long pointer_walk(struct S *s, struct S *end)
{
	long sum = 0;

	for (; s != end; s++)
		sum += s->d;				/* => S.d */
	return sum;
}

KEEP long list_walk(struct list_head *head)
{
	long sum = 0;
	struct list_head *at = head->next;		/* => list_head.next */

	for (; at != head; at = at->next) {		/* => ?S.node.next */
		struct S *s = container_of(at, struct S, node);

		sum += s->c;				/* => S.c */
	}
	return sum;
}

/* One location covers the whole statement, though the register changes in it. */
KEEP void overwritten_in_assembly(struct S *s)
{
	asm volatile("ldr %0, [%0, #40];"		/* => S.t */
		     "ldr x9, [%0, #8];"		/* => T.y */
		     "mov %0, xzr" : "+r"(s) : : "x9");
}
