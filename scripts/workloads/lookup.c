// SPDX-License-Identifier: GPL-2.0
/* The demo: two threads look keys up in a table that never changes, and count as they go. */
#include <pthread.h>
#include <stdio.h>

#define NR_SLOTS	1024
#define NR_LOOKUPS	500000000
#define BATCH		32

struct table {
	unsigned int	*slots;
	unsigned long	seed;
	unsigned int	mask;		/* NR_SLOTS - 1 */
	unsigned long	lookups;	/* by all threads */
	char		name[32];
	char		description[64];
};

static unsigned int slots[NR_SLOTS];

static __attribute__((noipa)) unsigned int lookup(struct table *table, unsigned long key)
{
	if (key % BATCH == 0)
		__atomic_fetch_add(&table->lookups, BATCH, __ATOMIC_RELAXED);
	return table->slots[(key * table->seed) >> 32 & table->mask];
}

static void *look_up_keys(void *table)
{
	unsigned long key, sum = 0;

	for (key = 0; key < NR_LOOKUPS; key++)
		sum += lookup(table, key);
	return (void *)sum;
}

int main(void)
{
	static _Alignas(64) struct table table = {
		.slots = slots,
		.seed = 0x9e3779b97f4a7c15,
		.mask = NR_SLOTS - 1,
	};
	pthread_t other;

	if (pthread_create(&other, NULL, look_up_keys, &table))
		return 1;
	look_up_keys(&table);
	pthread_join(other, NULL);
	printf("%lu lookups\n", table.lookups);
	return 0;
}
