// SPDX-License-Identifier: GPL-2.0
/* Functions with the same code, of which a compiler or linker keeps one copy. */
struct apple { long seeds, weight, price; };
struct train { long wagons, speed, seats; };

#define KEEP	__attribute__((noinline, used))

KEEP long weight(const struct apple *apple) { return apple->weight * 3; }
KEEP long speed(const struct train *train) { return train->speed * 3; }

/* These agree. */
KEEP long price(const struct apple *apple) { return apple->price * 5; }
KEEP long cost(const struct apple *apple) { return apple->price * 5; }

/* An alias is no other function. */
KEEP long seeds(const struct apple *apple) { return apple->seeds * 7; }
long pips(const struct apple *apple) __attribute__((alias("seeds")));

long weigh(struct apple **apples) { return weight(apples[1]) + 1; }
long race(struct train **trains) { return speed(trains[2]) + 2; }

/* Which of the two is called says nothing of the argument. */
long either(void **any)
{
	void *train = any[3];
	long seats = ((__volatile__ long *)train)[2];

	return seats + speed(train);
}
