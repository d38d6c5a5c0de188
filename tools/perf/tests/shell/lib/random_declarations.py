# SPDX-License-Identifier: GPL-2.0
"""Usage: random_declarations.py c|cc SEED COUNT

Write a program of random structs, in all the styles that people write them in, each with a random
layout for forced_layouts.py. It prints every member. A comment names the member that it is about.
"""
import random
import sys

PRELUDE = """#include <stdio.h>
#define GUARDED(lock) __attribute__((unused))
#define COUNTER(name) long name
#define ON 1
typedef unsigned short port_t;
"""
TYPES = ["char", "int", "long", "unsigned long long", "port_t", "double", "volatile short"]


def declare(names, is_cxx):
    """One statement for all the names."""
    if len(names) == 1 and not is_cxx and random.random() < 0.1:
        return f"COUNTER({names[0]});"
    parts = [name + random.choice(["", "", " GUARDED(lock)"]) +
             random.choice(["", " = 7", "{8}"] if is_cxx else [""]) for name in names]
    return f"{random.choice(TYPES)} {', '.join(parts)};"


def make_body(members, is_cxx, is_class):
    lines, rest = [], list(members)
    while rest:
        count = random.choice([1, 1, 1, 2, 3])
        names, rest = rest[:count], rest[count:]
        text = "\t" + declare(names, is_cxx)
        text = random.choice(["", "", f"\t/* above {names[0]}; }} */\n",
                              f"\n\t// above {names[0]}\n"]) + text
        text += random.choice(["", "", f" // beside {names[0]}", f"\t/* beside {names[0]} */"])
        if is_class and random.random() < 0.15:
            text = random.choice(["#if ON\n%s\n#endif", "#ifndef ON\n\tint off;\n#else\n%s\n#endif"]
                                 ) % text
        if is_cxx and is_class and random.random() < 0.3:
            lines.append(random.choice(["public:", "private:", "protected:"]))
        if is_cxx and random.random() < 0.2:
            lines.append(f"\tlong get_{names[0]}() const {{ return {names[0]}; }}")
        lines.append(text)
    return "\n".join(lines)


def make_struct(name, is_cxx):
    """Its declarations, and the statement that prints it."""
    members = [f"{name}_m{i}" for i in range(random.randint(2, 9))]
    values = {member: random.randint(1, 99) for member in members}
    plan = [random.choice([""] * 6 + ["+8 ", "+56 "]) + member
            for member in random.sample(members, len(members))]
    # Its members get their values by name, so they may be private or optional.
    is_class = random.random() < 0.5
    body = make_body(members, is_cxx, is_class)
    if "#" not in body and "/" not in body and random.random() < 0.5:
        body = " ".join(body.split())

    def show(prefix):
        fields = "".join(f", (long){prefix}{member}" for member in members)
        return f'printf("{" %ld" * len(members)}\\n"{fields});'

    head = f"/* force {name}: {' '.join(plan)} */\nstruct {name} {{\n"
    if is_cxx and is_class:
        inits = random.choice([", ", ",\n\t\t"]).join(f"{m}({v})" for m, v in values.items())
        return (f"{head}\t{name}() : {inits} {{}}\n\tvoid show() {{ {show('')} }}\n{body}\n}};",
                f"{name}().show();")

    has_names = is_class or "COUNTER" in body or random.random() < 0.3
    inits = ", ".join(f".{m} = {v}" if has_names else str(v) for m, v in values.items())
    return (f"{head}{body}\n}};\nstruct {name} all_{name}[] = {{ {{ {inits} }} }};",
            show(f"all_{name}[0]."))


def main(language, seed, count):
    random.seed(int(seed))
    structs, calls = zip(*(make_struct(f"s{i}", language == "cc") for i in range(int(count))))
    print(PRELUDE, *structs, "int main(void)\n{", *calls, "}", sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
