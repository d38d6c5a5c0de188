# SPDX-License-Identifier: GPL-2.0
"""Seeded random structs and profiles, and a compiler's check of the advice for them.

    random_advice.py source SEED     C, with functions that touch the structs at random offsets
    random_advice.py samples SEED    a script for perf_recording.py
    random_advice.py check SEED JSON C that exits with 0 if the declarations are as advice states
"""
import json
import random
import re
import sys

STRUCTS, VISITS, ACCESSES = 40, 2, 3
PRELUDE = """
#include <stddef.h>
typedef unsigned char u8;
typedef struct { int a; char b; } pair_t;
typedef long wide_t __attribute__((aligned(16)));
enum colour { RED, GREEN };
struct inner { short a; char b[5]; };
struct ahead;
"""
DECLARATORS = (
    "char {}", "short {}", "unsigned {}", "long {}", "double {}", "__int128 {}", "_Bool {}",
    "u8 {}[37]", "char {}[70]", "long {}[11]", "int {}[3][5]", "const char {}[2][9]",
    "const volatile int {}", "const char *{}", "char *const {}", "struct ahead *restrict *{}",
    "int (*{})[4]", "void *{}[6]", "void (*{})(void)", "int (*{})(const char *, ...)",
    "long (*(*{}[2])(int, struct inner *))(void (*)(u8))", "pair_t {}", "struct inner {}[3]",
    "enum colour {}", "wide_t {}", "_Atomic int {}", "_Complex double {}", "_Alignas(32) short {}",
    "int {} __attribute__((vector_size(16)))", "enum {{ {0}_A = -1, {0}_B = 200 }} {0}")
BITFIELDS = (("u8", 8), ("unsigned short", 16), ("unsigned", 32), ("unsigned long", 64))


def members(rng, count, depth):
    for _ in range(count):
        name, kind = f"m{rng.getrandbits(32)}", rng.randrange(10)
        if kind == 0:
            base, bits = rng.choice(BITFIELDS)
            gap = rng.choice(("", "", f"{base} :0;", f"{base} :2;"))
            yield f"{base} {name}:{rng.randint(1, bits - 1)}; {gap} {base} {name}b:3;"
        elif kind == 1 and depth < 2:
            body = " ".join(members(rng, rng.randint(1, 3), depth + 1))
            declarator = rng.choice(("", "", name, f"{name}[2]", f"*{name}"))
            yield f"{rng.choice(('struct', 'union'))} {{ {body} }} {declarator};"
        else:
            yield rng.choice(DECLARATORS).format(name) + ";"


def structs(seed):
    rng = random.Random(seed)
    for index in range(STRUCTS):
        body = " ".join(members(rng, rng.randint(8, 20), 0))
        tail = rng.choice(("", "", "", "char tail[];"))
        attribute = rng.choice(("", "", "", "__attribute__((aligned(64)))"))
        yield f"struct s{index} {{ {body} {tail} }} {attribute};"


def source(seed):
    rng = random.Random(seed)
    print(PRELUDE, *structs(seed), sep="\n")
    for index in range(STRUCTS):
        for visit in range(VISITS):
            print(f"void visit_{index}_{visit}(struct s{index} *p) {{")
            for _ in range(ACCESSES):
                print(f'asm volatile("{rng.choice(("ldrb", "ldrb", "strb"))} w1, [%0, %1]" ::'
                      f' "r"(p), "i"({rng.randrange(4096)} % sizeof(*p)) : "x1");')
            print("}")


def samples(seed):
    rng = random.Random(seed)
    for index in range(STRUCTS):
        for visit in range(VISITS):
            for access in range(ACCESSES):
                print(f"sample visit_{index}_{visit}+{4 * access} count={rng.randint(40, 70)}",
                      f"weight={rng.choice((4, 100, 200))}")


def check_struct(each, original):
    advice, name = each["advice"], each["name"]
    notes = [note["kind"] for note in advice["notes"]]
    old = [member["name"] for member in each["members"] if member["depth"] == 1]
    assert sorted(map(str, old)) == sorted(str(member["name"]) for member in advice["members"])
    assert "tail" not in old or advice["members"][-1]["name"] == "tail"

    print(advice["declaration"])
    print(re.sub(r"(m\d+_[AB])", r"old_\1", original.replace(name, name + "_old")))
    print(f"static int check_{name[7:]}(void) {{ static {name} new; static {name}_old old;")
    print(f"CHECK(sizeof(new) == {advice['after']['size']});")
    print(f"CHECK(_Alignof({name}) == {advice['after']['alignment']});")
    for member in advice["members"]:
        field = member["name"]
        if "bit_offset" in member:
            print(f"new.{field} = 1;",
                  f"CHECK(((u8 *)&new)[{member['offset']}] == {1 << member['bit_offset']});",
                  f"new.{field} = old.{field} = -1; CHECK(new.{field} == old.{field});",
                  f"new.{field} = old.{field} = 0;")
        elif field:
            print(f"CHECK(offsetof({name}, {field}) == {member['offset']});")
            # Two unnamed types are never the same one.
            if re.search(rf"}} \*?{field}\b", original) or (
                    f"_Atomic int {field}" in original and "atomic" in notes):
                print(f"CHECK(sizeof(new.{field}) == sizeof(old.{field}));")
            else:
                print(f"CHECK(__builtin_types_compatible_p(typeof(&new.{field}),"
                      f" typeof(&old.{field})));")
    print("return 0; }")


def check(seed, document):
    with open(document) as file:
        advised = [each for each in json.load(file)["types"] if each.get("advice")]
    assert len(advised) > STRUCTS / 2, f"only {len(advised)} structs have advice"

    originals = list(structs(seed))
    print(PRELUDE, "#include <stdio.h>\n#define CHECK(x) if (!(x)) return puts(#x)")
    for each in advised:
        check_struct(each, originals[int(each["name"][8:])])
    print("int main(void) { return",
          " || ".join(f"check_{each['name'][7:]}()" for each in advised), "; }")


if __name__ == "__main__":
    {"source": source, "samples": samples, "check": check}[sys.argv[1]](*sys.argv[2:])
