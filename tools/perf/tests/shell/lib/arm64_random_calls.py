# SPDX-License-Identifier: GPL-2.0
"""Hold perf's idea of the calling convention against a compiler's, on random prototypes.

    arm64_random_calls.py source c|c++ SEED > FILE_TO_COMPILE
    arm64_random_calls.py check c|c++ SEED BINARY

Each function reads through some void pointers, each at an offset of its own, and then passes
them among odd arguments. Only the register that the compiler picks says what one points to.
A neighbour's type is a fault. So is no answer, if DWARF shows all that matters of the arguments
before it, and they cannot have used up the registers.
"""
import random
import re
import sys
from typing import Dict, List, NamedTuple, Optional, Tuple

from arm64_answers import Arm64, ask_perf
from elf_file import ElfFile

NR_FUNCTIONS, NR_REGISTERS, MAX_PARAMETERS, FIRST_WORD = 250, 8, 7, 40


class Kind(NamedTuple):
    """T stands for its name. registers is the most that it takes, or None if that is unclear."""
    text: str
    registers: Optional[int]


def alias(text: str, registers: Optional[int]) -> Kind:
    return Kind(f"typedef {text};", registers)


def struct(body: str, registers: Optional[int], after: str = "") -> Kind:
    return Kind(f"typedef struct T {{ {body} }} {after} T;", registers)


PRELUDE = """
typedef float two_floats __attribute__((vector_size(8)));
typedef int four_ints __attribute__((vector_size(16)));
extern void *volatile sources[];
"""
CXX_PRELUDE = """
struct empty {};
struct owner { long p; ~owner(); };
template <class X> struct holder { X p; holder(); holder(const holder &); };
"""
COMMON = [
    alias("char T", 1), alias("long T", 1), alias("float T", 0), alias("long double T", 0),
    alias("double _Complex T", 0), alias("__int128 T", 3), alias("two_floats T", 0),
    alias("four_ints T", 0), alias("__fp16 *T", 1), alias("long _Complex T", None),
    alias("char T __attribute__((vector_size(4)))", None),
    alias("float T __attribute__((vector_size(32)))", None),
    struct("char a[3];", 1), struct("int a[3];", 2), struct("long a; double b;", 2),
    struct("long a[3];", 1), struct("char a[100];", 1), struct("int a: 3, b: 9;", 1),
    struct("float a, b, c;", 0), struct("double a[4];", 0), struct("float a[5];", 1),
    struct("float a; double b;", 2), struct("double a; two_floats b;", 2),
    struct("float _Complex a; float b;", 0), struct("double _Complex a, b, c;", 1),
    struct("four_ints a[2];", 0), struct("long double a; four_ints b;", 1),
    struct("struct { double a[2]; } s[2];", 0), struct("__fp16 a[4];", 0),
    struct("union { float a[2]; float b; } u;", 0), struct("union { float a; double b; } u;", 1),
    struct("float a; float b __attribute__((aligned(8)));", 2),
    struct("char a; long b;", 2, "__attribute__((packed))"),
    struct("long a __attribute__((aligned(16))), b;", None), struct("__int128 a;", None),
    struct("long a, b;", None, "__attribute__((aligned(16)))"),
    struct("__int128 a;", None, "__attribute__((packed))"),
    struct("long a;", 1, "__attribute__((aligned(32)))"),
    struct("float a; float b[0];", None), struct("long a; long b[0];", 1), struct("int: 8;", None),
    struct("", 1),
]
CLASSES = [
    struct("long a, b; ~T();", 1), struct("long a, b; ~T() = default; long get();", 2),
    struct("long a, b; T(); T(const T &);", 1), struct("long a, b; T(); T(T &&);", 1),
    struct("long a, b; T(int); T(const T *);", 2), struct("double a, b; T(double);", 0),
    struct("double a, b; ~T();", 1), struct("long a; virtual void f() {}", 1),
    struct("long a, b; T(T &&) = default; T(const T &) = delete;", 2),
    struct("long a, b; T(const T &) = delete;", 1), struct("long a; owner b[1];", 1),
    struct("long a, b; T &operator=(T &&);", 1), struct("long a, b; T &operator=(const T &);", 2),
    struct("long a, b; T(const T &, int = 0);", None),
    struct("long a, b; T(const T &, int);", None),
    struct("long a, b; template <class X> T(X &);", 2), struct("long a; holder<int> b;", 1),
    struct("long a, b; static owner c;", 2), struct("empty a; float b;", 1),
    struct("[[no_unique_address]] empty a; float b;", None),
    Kind("struct T : empty { double a, b; };", 0), Kind("struct T : owner { long a; };", 1),
    Kind("struct T : virtual empty { long a; };", 1),
    alias("void (empty::*T)()", 2), alias("long owner::*T", 1), alias("decltype(nullptr) T", 1),
]

# A function's result, and for each parameter its kind, or None for one of the pointers.
Prototype = Tuple[int, List[Optional[int]]]


def prototypes(kinds: List[Kind], seed: int) -> List[Prototype]:
    rng = random.Random(seed)

    def parameters(first: int) -> List[Optional[int]]:
        more = [rng.choice([None, rng.randrange(len(kinds))])
                for _ in range(rng.randrange(MAX_PARAMETERS - 2))]
        return [*[None] * rng.randrange(2), first, *more, None]

    return [(rng.randrange(len(kinds)), parameters(n % len(kinds))) for n in range(NR_FUNCTIONS)]


def write_source(kinds: List[Kind], seed: int, is_cxx: bool) -> None:
    print(PRELUDE + CXX_PRELUDE * is_cxx)
    for n, kind in enumerate(kinds):
        print(re.sub(r"\bT\b", f"kind{n}", kind.text), f"extern kind{n} (*make{n})(void);")
    for n in range(MAX_PARAMETERS):
        print(f"struct at{n} {{ long words[64]; }};")
    print('extern "C" {' * is_cxx)

    for number, (result, parameters) in enumerate(prototypes(kinds, seed)):
        types = [f"struct at{n} *" if k is None else f"kind{k}" for n, k in enumerate(parameters)]
        values = [f"(struct at{n} *)p{n}" if k is None else f"make{k}()"
                  for n, k in enumerate(parameters)]
        print(f"long call{number}(kind{result} (*callee)({', '.join(types)})) {{ long sum = 0;")
        for n in (n for n, k in enumerate(parameters) if k is None):
            print(f"void *p{n} = sources[{n}]; sum += ((volatile long *)p{n})[{FIRST_WORD + n}];")
        print(f"callee({', '.join(values)}); return sum; }}")
    print("}" * is_cxx)


def answers(binary: str) -> Dict[Tuple[int, int], str]:
    """By the number of the function and of the parameter."""
    elf = ElfFile(binary)
    words = Arm64().accesses(elf)
    loads = {address: (word >> 10 & 0xfff) - FIRST_WORD for address, word in words.items()
             if word >> 22 == 0x3e5 and word >> 5 & 31 not in (29, 31) and
             0 <= (word >> 10 & 0xfff) - FIRST_WORD < MAX_PARAMETERS}
    found = {}
    for address, row in ask_perf(Arm64(), elf, None, sorted(loads)).items():
        function = re.match(r"call(\d+)\+", row.place)
        if function and not re.search(r"GOT|^void\*", row.answer):
            found[int(function[1]), loads[address]] = row.answer
    return found


def faults(kinds: List[Kind], seed: int, binary: str) -> List[str]:
    said, found = answers(binary), []
    for number, (_, parameters) in enumerate(prototypes(kinds, seed)):
        used = 0
        for n, kind in enumerate(parameters):
            if kind is not None:
                registers = kinds[kind].registers
                used += NR_REGISTERS if registers is None else registers
                continue
            answer = said[number, n]
            used += 1
            if f"at{n} +" not in answer and (answer != "(unknown)" or used <= NR_REGISTERS):
                before = " | ".join("*" if k is None else kinds[k].text for k in parameters[:n])
                found.append(f"{binary}: call{number}: {answer} for at{n}, after {before}")
    return found


def main() -> None:
    command, language, seed, *binary = sys.argv[1:]
    kinds = COMMON + CLASSES * (language == "c++")
    if command == "source":
        write_source(kinds, int(seed), language == "c++")
    else:
        sys.exit("\n".join(faults(kinds, int(seed), *binary)[:20]) or None)


if __name__ == "__main__":
    main()
