// SPDX-License-Identifier: GPL-2.0
/*
 * Loops that each wait for one field, in a ring of nodes that no cache holds.  Each runs for
 * argv[1] seconds of CPU time, in a thread that is named LOOP:FIELD.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>

#define NR_NODES	(1 << 20)
#define STEPS		20000
#define READ(x)		__atomic_load_n(&(x), __ATOMIC_RELAXED)
#define WRITE(x, v)	__atomic_store_n(&(x), v, __ATOMIC_RELAXED)
#ifdef __clang__
#define OPAQUE		__attribute__((noinline))
#else
#define OPAQUE		__attribute__((noipa))
#endif

struct node {
	long		key;
	struct node	*next, *other;
	long		count;
	double		weight;
	unsigned char	kind;
	char		rest[23];
};

/* It is always in the cache. */
struct settings {
	long scale, calls;
} settings = { 3, 0 };

struct node *nodes;
unsigned long state = 1;

static inline unsigned int draw(unsigned long *random)
{
	*random = *random * 6364136223846793005UL + 1442695040888963407UL;
	return (*random >> 33) % NR_NODES;
}

OPAQUE struct node *after(struct node *node)
{
	return node->next;
}

OPAQUE long scaled(struct node *node)
{
	return READ(settings.scale) + !node;
}

OPAQUE long bystander(struct node *node, struct settings *s)
{
	long sum = 0;

	for (int i = 0; i < STEPS; i++) {
		node = READ(node->next);
		sum += READ(s->scale);
	}
	return sum;
}

OPAQUE long getter(struct node *node, struct settings *s)
{
	for (int i = 0; i < STEPS; i++)
		node = after(node);
	return node->key;
}

OPAQUE long search(struct node *node, struct settings *s)
{
	for (int i = 0; i < STEPS && node->key != s->scale; i++)
		node = node->next;
	return node->count;
}

OPAQUE long join(struct node *node, struct settings *s)
{
	for (int i = 0; i < STEPS; i++) {
		if (i % 4)
			node = READ(node->next);
		else
			s->calls++;
		asm volatile("" : "+r"(node));
	}
	return node->key;
}

OPAQUE long call(struct node *node, struct settings *s)
{
	long sum = 0;

	for (int i = 0; i < STEPS; i++) {
		node = node->next;
		sum += scaled(node);
	}
	return sum;
}

OPAQUE long choose(struct node *node, struct settings *s)
{
	long sum = 0;

	for (int i = 0; i < STEPS; i++, node = node->next) {
		switch (node->kind) {
		case 0:
			sum += i;
			break;
		case 1:
			sum ^= s->scale;
			break;
		case 2:
			sum *= 7;
			break;
		case 3:
			sum -= s->calls;
			break;
		case 4:
			sum >>= 1;
			break;
		default:
			sum++;
		}
	}
	return sum;
}

OPAQUE long descend(struct node *node, struct settings *s)
{
	for (int i = 0; i < STEPS; i++)
		node = node->key < i ? node->next : node->other;
	return node->count;
}

OPAQUE long gather(struct node *node, struct settings *s)
{
	unsigned long random = (unsigned long)node;
	double sum = 0;

	for (int i = 0; i < STEPS; i++)
		sum += nodes[draw(&random)].weight;
	return sum;
}

OPAQUE long bump(struct node *node, struct settings *s)
{
	for (int i = 0; i < STEPS; i++) {
		WRITE(node->count, READ(node->count) + 1);
		node = READ(node->next);
	}
	return node->key;
}

OPAQUE long atomic(struct node *node, struct settings *s)
{
	unsigned long random = (unsigned long)node;
	long sum = 0;

	for (int i = 0; i < STEPS; i++) {
		__atomic_fetch_add(&nodes[draw(&random)].count, 1, __ATOMIC_RELAXED);
		sum += READ(s->scale);
	}
	return sum;
}

OPAQUE long store(struct node *node, struct settings *s)
{
	unsigned long random = (unsigned long)node;
	long sum = 0;

	for (int i = 0; i < STEPS; i++) {
		WRITE(nodes[draw(&random)].count, i);
		sum += READ(s->scale);
	}
	return sum;
}

static void run(const char *name, long (*loop)(struct node *, struct settings *), double seconds)
{
	clock_t end = clock() + seconds * CLOCKS_PER_SEC;

	prctl(PR_SET_NAME, name);
	while (clock() < end)
		state += loop(&nodes[draw(&state)], &settings);
}

#define RUN(loop, field) run(#loop ":" #field, loop, atof(argv[1]))

int main(int argc, char **argv)
{
	nodes = (struct node *)aligned_alloc(sizeof(*nodes), NR_NODES * sizeof(*nodes));
	memset(nodes, 0, NR_NODES * sizeof(*nodes));
	for (int i = 0; i < NR_NODES; i++) {
		struct node *earlier = &nodes[i ? draw(&state) % i : 0];

		nodes[i].next = &nodes[i];
		nodes[i].next = earlier->next;
		earlier->next = earlier->other = &nodes[i];
		nodes[i].other = nodes[i].next;
		nodes[i].key = 100 + draw(&state) % STEPS;
		nodes[i].kind = i % 6;
	}

	RUN(bystander, next);
	RUN(getter, next);
	RUN(search, key);
	RUN(join, next);
	RUN(call, next);
	RUN(choose, kind);
	RUN(descend, key);
	RUN(gather, weight);
	RUN(bump, count);
	RUN(atomic, count);
	RUN(store, count);
	return 0;
}
