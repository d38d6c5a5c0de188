// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: caches LINE_SIZE STAY TRACE...
 * Replay each thread's trace on a machine with private, coherent L1 and L2 caches, sized as on
 * Neoverse N1.  A thread waits for each access; there is no prefetcher.  It moves to the next core
 * every STAY cycles, or never if that is 0.  Print about one access in PERIOD as
 * "thread core time pc is_store addr source latency", then the cycles of all threads.
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "access.h"

#define PERIOD		256
#define MAX_CORES	8
#define WAYS		8

enum source { L1, L2, PEER, DRAM };
static const int latency[] = { [L1] = 4, [L2] = 11, [PEER] = 100, [DRAM] = 200 };
static const int bytes[] = { [L1] = 64 << 10, [L2] = 1 << 20 };

struct way {
	uint64_t line, last_use;
};

static struct core {
	struct way *cache[2];
	uint64_t uses;
} cores[MAX_CORES];

static struct thread {
	FILE *trace;
	uint64_t clock;
	long countdown;
} threads[MAX_CORES];

static int nr_cores, nr_threads, line_size, sets[2];

static struct way *set_of(struct core *core, enum source level, uint64_t line)
{
	return &core->cache[level][(line & (sets[level] - 1)) * WAYS];
}

static struct way *find(struct core *core, enum source level, uint64_t line)
{
	struct way *set = set_of(core, level, line);

	for (int i = 0; i < WAYS; i++)
		if (set[i].line == line)
			return &set[i];
	return NULL;
}

/* Make the line the newest of its set, and say whether it was there. */
static bool touch(struct core *core, enum source level, uint64_t line)
{
	struct way *set = set_of(core, level, line), *hit = find(core, level, line), *oldest = set;

	for (int i = 1; i < WAYS; i++)
		if (set[i].last_use < oldest->last_use)
			oldest = &set[i];
	*(hit ?: oldest) = (struct way){ line, ++core->uses };
	return hit;
}

static bool snoop(struct core *asker, uint64_t line, bool invalidate)
{
	bool found = false;

	for (struct core *core = cores; core < cores + nr_cores; core++)
		for (enum source level = L1; level <= L2 && core != asker; level++) {
			struct way *way = find(core, level, line);

			found |= !!way;
			if (way && invalidate)
				*way = (struct way){};
		}
	return found;
}

static enum source serve(struct core *core, const struct access *access)
{
	uint64_t line = access->addr / line_size;
	enum source own = touch(core, L1, line) ? L1 : touch(core, L2, line) ? L2 : DRAM;

	if ((access->is_store || own == DRAM) && snoop(core, line, access->is_store))
		return PEER;
	return own;
}

static struct thread *furthest_behind(void)
{
	struct thread *next = NULL;

	for (struct thread *thread = threads; thread < threads + nr_threads; thread++)
		if (thread->trace && (!next || thread->clock < next->clock))
			next = thread;
	return next;
}

int main(int argc, char **argv)
{
	uint64_t cycles = 0, stay = atol(argv[2]);
	struct thread *thread;
	struct access access;

	line_size = atoi(argv[1]);
	for (; nr_threads < argc - 3 && nr_threads < MAX_CORES; nr_threads++)
		threads[nr_threads].trace = fopen(argv[nr_threads + 3], "r");
	nr_cores = stay ? MAX_CORES : nr_threads;
	for (enum source level = L1; level <= L2; level++) {
		sets[level] = bytes[level] / line_size / WAYS;
		for (int i = 0; i < nr_cores; i++)
			cores[i].cache[level] = calloc(sets[level] * WAYS, sizeof(struct way));
	}

	while ((thread = furthest_behind())) {
		int id = thread - threads;
		int core = stay ? (id + thread->clock / stay) % nr_cores : id;
		enum source source;

		if (!fread_unlocked(&access, sizeof(access), 1, thread->trace)) {
			thread->trace = NULL;
			cycles += thread->clock;
			continue;
		}
		source = serve(&cores[core], &access);
		thread->clock += latency[source];
		if (thread->countdown-- > 0)
			continue;
		thread->countdown = PERIOD / 2 + random() % PERIOD;
		printf("%d %d %" PRIu64 " %u %u %" PRIu64 " %d %d\n", id, core, thread->clock,
		       access.pc, access.is_store, access.addr, source, latency[source]);
	}
	printf("%" PRIu64 "\n", cycles);
	return 0;
}
