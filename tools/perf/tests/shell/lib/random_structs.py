# SPDX-License-Identifier: GPL-2.0
"""Seeded random structs, and what must hold for the views of any struct.

    random_structs.py source           C, with functions get_N that each touch one struct
    random_structs.py check LAYOUT JSON
"""
import json
import random
import re
import sys

STRUCTS, ACCESSES = 150, 6
SCALARS = ("char", "short", "int", "long", "void *", "__int128")
LOADS = ("ldrb w1", "ldrh w1", "ldr w1", "ldr x1", "str x1", "ldr q0", "str q0")


def members(rng, index, depth):
    for _ in range(rng.randint(1, 5)):
        name = "m" * rng.choice((1, 1, 1, 30)) + str(rng.getrandbits(32))
        array = rng.choice(("", "", "", "[3]", "[2][5]"))
        kind = rng.randrange(6)
        if kind == 0:
            yield f"unsigned {name}:{rng.randint(1, 20)};"
        elif kind == 1 and depth < 3:
            body = " ".join(members(rng, index, depth + 1))
            keyword = rng.choice(("struct", "union"))
            yield f"{keyword} {{ {body} }} {rng.choice(('', name + array))};"
        elif kind == 2 and index >= 10:
            yield f"struct s{rng.randrange(10)} {name}{array};"
        else:
            yield f"{rng.choice(SCALARS)} {name}{array};"


def source():
    rng = random.Random(1)
    for index in range(STRUCTS):
        packed = rng.choice(("", "", "__attribute__((packed))"))
        print(f"struct {packed} s{index} {{ {' '.join(members(rng, index, 0))} }};")
        for access in range(ACCESSES):
            offset = f"{rng.randrange(256)} % sizeof(*p)"
            print(f'void get_{index}_{access}(struct s{index} *p) {{ asm volatile('
                  f'"{rng.choice(LOADS)}, [%0, %1]" :: "r"(p), "i"({offset}) : "x1", "v0"); }}')


def check_picture(picture, size, samples):
    assert max(map(len, picture.splitlines())) <= 100, "too wide"
    end = 0
    for offset, length in re.findall(r"^\| +(0|0x\w+) +(\d+)  ", picture, re.M):
        assert int(offset, 0) <= end, f"nothing is drawn at {end:#x}"
        end = max(end, int(offset, 0) + int(length))
    assert end == size, f"it ends at {end}, not {size}"

    counts = re.findall(r"^\|.*\d% +(.*)", picture, re.M)
    counted = re.findall(r"\d+", re.sub(r"\(\d+\)", "", " ".join(counts)))
    assert sum(map(int, counted)) == samples, "the rows do not add up"


def check(layout, document):
    with open(layout) as file:
        pictures = {text.split("\n")[0]: text for text in re.split(r"\n(?=struct)", file.read())}
    with open(document) as file:
        types = json.load(file)["types"]

    assert len(types) > STRUCTS * 0.9, f"only {len(types)} structs have samples"
    for each in types:
        picture = pictures[each["name"]]
        try:
            check_picture(picture, each["size"], each["accesses"][0]["samples"])
        except AssertionError as error:
            sys.exit(f"{error}:\n{picture}")


if __name__ == "__main__":
    {"source": source, "check": check}[sys.argv[1]](*sys.argv[2:])
