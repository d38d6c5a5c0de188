// SPDX-License-Identifier: GPL-2.0
/* Loops, calls and indices of many shapes, in a few thousand instructions. */
#define KEEP	__attribute__((noinline))
#define NR	13

struct node {
	long		key;
	struct node	*left, *right;
	int		weight;
	short		counts[6];
	unsigned char	kind;
};

struct node nodes[NR], *root;
long totals[8];
int sink;

KEEP unsigned int draw(unsigned long *state)
{
	*state = *state * 6364136223846793005UL + 1442695040888963407UL;
	return *state >> 33;
}

KEEP void insert(struct node **link, struct node *node)
{
	while (*link)
		link = node->key < (*link)->key ? &(*link)->left : &(*link)->right;
	*link = node;
}

KEEP int depth_of(const struct node *node, long key)
{
	int depth = 0;

	for (; node && node->key != key; depth++)
		node = key < node->key ? node->left : node->right;
	return node ? depth + node->weight : -1;
}

KEEP long sum(const struct node *node)
{
	return node ? sum(node->left) + node->key + sum(node->right) : 0;
}

KEEP int by_kind(struct node *node, int i)
{
	switch (node->kind) {
	case 0:
		return node->counts[i % 6]++;
	case 1:
		return node->weight -= i;
	case 2:
		return node->left ? node->left->weight : 0;
	case 3:
		return totals[i & 7] += node->key;
	case 4:
		return depth_of(root, node->key);
	default:
		return 0;
	}
}

/* The indices are negative, or wrap around in 32 or 8 bits. */
KEEP long around(const struct node *middle, int back, unsigned int up, signed char step)
{
	return middle[back].key + middle[up + 3].weight +
	       middle[step].counts[(unsigned char)up % 6];
}

KEEP void stride(short *first, long step, int nr)
{
	for (; nr--; first += step)
		*first += nr;
}

void _start(void)
{
	unsigned long state = 1;

	for (int i = 0; i < NR; i++) {
		nodes[i].key = draw(&state) % 100;
		nodes[i].kind = i % 6;
		insert(&root, &nodes[i]);
	}
	for (int i = 0; i < 2 * NR; i++) {
		sink += by_kind(&nodes[draw(&state) % NR], i);
		sink += around(&nodes[6], -(i % 6), -(i % 3) - 1, i % 5 - 2);
	}
	stride(nodes[0].counts, sizeof(*nodes) / sizeof(short) + sink * 0, NR);
	sink += sum(root);
#ifdef __aarch64__
	asm volatile("mov x0, #0; mov x8, #93; svc #0");
#else
	asm volatile("syscall" : : "a"(60), "D"(0));
#endif
}
