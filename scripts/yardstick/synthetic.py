# SPDX-License-Identifier: GPL-2.0
"""Generated arm64 programs and recordings, to show how time and memory grow."""
import shutil
import subprocess
import sys
from pathlib import Path

WRITER = Path(__file__).resolve().parents[2] / "tools/perf/tests/shell/lib/perf_recording.py"


def compile_library(source: str, library: Path, level: str = "-O1") -> Path:
    subprocess.run(["aarch64-linux-gnu-gcc", "-g", level, "-shared", "-fPIC", "-xc", "-",
                    "-o", library], input=source, text=True, check=True)
    return library


def record(folder: Path, libraries: list[Path], functions: list[str], count: int = 1) -> Path:
    """Sample every instruction of these functions, in each library."""
    script = [f"program '{library}'" for library in libraries]
    script += [f"sample_each {library.name}:{function} count={count}"
               for library in libraries for function in functions]
    recording = folder / "perf.data"
    subprocess.run([sys.executable, "-B", WRITER, recording], input="\n".join(script), text=True,
                   check=True)
    return recording


def scaled(folder: Path, samples: int = 1, functions: int = 50, libraries: int = 1) -> Path:
    """Each function walks a list of a struct of its own."""
    source = "".join(f"""
        struct s{n} {{ struct s{n} *next; long key, hits[{n % 7 + 1}]; }};
        long f{n}(struct s{n} *p, long key)
        {{ for (; p; p = p->next) if (p->key == key) return p->hits[0]++; return {n}; }}
        """ for n in range(functions))
    first = compile_library(source, folder / "lib0.so")
    copies = [Path(shutil.copy(first, folder / f"lib{n}.so")) for n in range(1, libraries)]
    return record(folder, [first, *copies], [f"f{n}" for n in range(functions)], samples)


def huge_array() -> str:
    return """struct s { long first; char bytes[1 << 30]; long last; };
              long f(struct s *p) { return p->first + p->last; }"""


def many_members() -> str:
    members = "".join(f"long m{n};" for n in range(20_000))
    reads = "+".join(f"p->m{n}" for n in range(0, 20_000, 50))
    return f"struct s {{ {members} }}; long f(struct s *p) {{ return {reads}; }}"


def deep_nesting() -> str:
    structs = "".join(f"struct s{n + 1} {{ long pad; struct s{n} in; }};" for n in range(200))
    return (f"struct s0 {{ long leaf; }}; {structs}"
            f"long f(struct s200 *p) {{ return p->{'in.' * 200}leaf; }}")


def long_function() -> str:
    """Over 50,000 instructions at -O0."""
    nest = """for (int i = 0; i < p->rows; i++)
                  for (int j = 0; j < p->columns; j++)
                      for (struct s *q = p; q; q = q->next) q->sum += i ^ j;"""
    return ("struct s { struct s *next; int rows, columns; long sum; };"
            f"void f(struct s *p) {{ {nest * 1250} }}")


def extreme(folder: Path, source: str) -> Path:
    return record(folder, [compile_library(source, folder / "lib.so", "-O0")], ["f"])


# The smaller amount of each: samples for an instruction, functions, libraries.
SCALINGS = {"samples": 500, "functions": 1000, "libraries": 30}
EXTREMES = {"a 1 GiB array member": huge_array, "20,000 members": many_members,
            "200 nested structs": deep_nesting, "50,000 instructions of loops": long_function}
