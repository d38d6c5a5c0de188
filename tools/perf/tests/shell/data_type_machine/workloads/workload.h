/* SPDX-License-Identifier: GPL-2.0 */
/* A workload defines THREADS, then setup() and work(). Only work() is traced. */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define OPAQUE		__attribute__((noipa))
#define READ(x)		(*(__volatile__ __typeof__(x) *)&(x))
#define WRITE(x, v)	(*(__volatile__ __typeof__(x) *)&(x) = (v))
#define ADD(x, n)	__atomic_fetch_add(&(x), n, __ATOMIC_RELAXED)
#define LAPS(n)		((n) / SHORTEN)

static void setup(void);
static long work(int thread, uint64_t random);

static pthread_barrier_t start;

static inline uint32_t draw(uint64_t *random)
{
	*random = *random * 6364136223846793005 + 1442695040888963407;
	return *random >> 33;
}

static inline void *zeroed_lines(size_t size)
{
	return memset(aligned_alloc(128, (size + 127) & -128), 0, size);
}

static void *run(void *thread)
{
	pthread_barrier_wait(&start);
	return (void *)work((long)thread, SEED * 1000 + (long)thread);
}

int main(void)
{
	pthread_t threads[THREADS];

	setup();
	pthread_barrier_init(&start, NULL, THREADS);
	for (long i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, run, (void *)i);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
