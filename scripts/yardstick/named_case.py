# SPDX-License-Identifier: GPL-2.0
"""C++ by GCC, and C or C++ by Clang: the compiler names a member, which perf must print."""
import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from elftools.elf.elffile import ELFFile

import binaries
import clang_notes
import user_case
from binaries import run
from clang_notes import Member

LINK = ["aarch64-linux-gnu-g++", "-shared"]
CLANG = ["clang-19", "--target=aarch64-linux-gnu", "-w"]
LEFT_OUT = re.compile(r"test|bench|win32|windows|leveldbutil|browse|\.in\.")


def by_clang(tree: Path, files: list[Path], flags: list[str], binary: Path) -> dict[int, list[str]]:
    def compile_one(index: int) -> tuple[dict[int, tuple[Member, int]], dict[Member, set[str]]]:
        module = run(tree, *CLANG, "-g", "-S", "-emit-llvm", *flags, files[index], "-o-")
        marked, marks = clang_notes.mark_accesses(module, index << 20)
        run(tree, *CLANG, *flags, "-Xclang", "-disable-llvm-passes", "-c", "-xir", "-",
            "-o", files[index].with_suffix(".o"), text=marked)
        return marks, clang_notes.member_names(module)

    marks: dict[int, tuple[Member, int]] = {}
    names: dict[Member, set[str]] = defaultdict(set)
    found: dict[int, list[str]] = defaultdict(list)
    with ThreadPoolExecutor(2) as pool:
        for more_marks, more_names in pool.map(compile_one, range(len(files))):
            marks |= more_marks
            for member, spellings in more_names.items():
                names[member] |= spellings
    run(tree, *LINK, "-o", binary, *(file.with_suffix(".o") for file in files))
    widths = binaries.accesses(binary)
    with binary.open("rb") as file:
        for copies, number in clang_notes.marked_addresses(ELFFile(file)):
            (member, width), touching = marks[number], [at for at in copies if at in widths]
            # Where the back end merges accesses, a mark spreads to their neighbours.
            if len(touching) == 1 and widths[touching[0]] == width:
                found[touching[0]] += names[member] if len(names[member]) == 1 else [""]
    return found


def make(case: Path, package: str, sources: str, flags: str, clang: bool) -> None:
    binary = case / package
    files = [path for path in binaries.source_files(case, package, sources)
             if not LEFT_OUT.search(path.name)]
    job = case / "source", files, [*flags.split(), "-fPIC"], binary
    fields = by_clang(*job) if clang else user_case.by_gcc(*job, LINK)
    unclear = binaries.unclear_members(binary) | {""}
    binaries.finish(case, binary, [
        (at, ("named", *fields[at]) if fields.get(at) and unclear.isdisjoint(fields[at]) else None)
        for at in binaries.accesses(binary)])
