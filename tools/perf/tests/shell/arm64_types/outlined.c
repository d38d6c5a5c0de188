// SPDX-License-Identifier: GPL-2.0
/* At -Oz, Clang moves what these functions have in common to functions of its own. */
struct meter { long total, count, last; };
struct apple { long seeds, weight, age, price; };
struct train { long wagons, speed, year, seats; };

__attribute__((weak)) long next(long step)
{
	return step;
}

#define NOTE(step)	(m->total += value, m->count ^= value, m->last = value, next(step))

long note_a(struct meter *m, long value) { return NOTE(1); }
long note_b(struct meter *m, long value) { return NOTE(2); }
long note_c(struct meter *m, long value) { return NOTE(3); }
long note_d(struct meter *m, long value) { return NOTE(4); }

#define MIX(a, b, c, step) \
	(p->c = (p->a * value ^ p->b) - (value >> 3), next(p->c | 0x5555), next(step) + step)

long ripen(struct apple *p, long value) { return MIX(weight, age, price, 5); }
long rot(struct apple *p, long value) { return MIX(weight, age, price, 6); }
long depart(struct train *p, long value) { return MIX(speed, year, seats, 7); }
long arrive(struct train *p, long value) { return MIX(speed, year, seats, 8); }
