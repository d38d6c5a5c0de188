# SPDX-License-Identifier: GPL-2.0
"""Write C functions that have a prototype and a body of seeded random words.

    arm64_random_code.py SEED FUNCTIONS LENGTH
"""
import random
import sys

REGISTERS = ("x0", "x1", "x2", "x3", "x19", "x29")


def instruction(rng, at, length):
    """Words that are all random would seldom form a loop or follow a pointer."""
    a, b, c = (rng.choice(REGISTERS) for _ in range(3))
    offset, target = 8 * rng.randrange(7), f". + {4 * (rng.randrange(length) - at)}"
    return rng.choice((
        f".inst {rng.getrandbits(32)}", f".inst {rng.getrandbits(32)}",
        f"ldr {a}, [{b}, #{offset}]", f"ldr {a}, [{b}, #8]", f"str {a}, [{b}, #{offset}]",
        f"ldr {a}, [{b}, {c}, lsl #3]", f"ldr x9, [{b}], #{offset}",
        f"ldr {a}, [sp, #{offset}]", f"str {a}, [sp, #{offset}]", f"add sp, sp, #{2 * offset}",
        f"mov {a}, {b}", f"mov {a}, #{offset}", f"add {a}, {b}, #{offset}", f"add {a}, {b}, {c}",
        f"sub {a}, {b}, #{offset}", f"csel {a}, {b}, {c}, ne", f"and {a}, {b}, #-4",
        f"cbz {a}, {target}", f"b.ne {target}", f"bl f{rng.randrange(2)}"))


def main(seed, functions, length):
    rng = random.Random(seed)
    print('#include "types.h"')
    for number in range(functions):
        print(f"struct S *f{number}(struct S *s, struct T *t, struct list_head *node, long n)")
        for at in range(length):
            print("\t" + instruction(rng, at, length))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
