# SPDX-License-Identifier: GPL-2.0
"""A Go program, with the struct behind each load and store in the compiler's own SSA form."""
import difflib
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import binaries
import structs
from binaries import run
from structs import Place

# The last pass before values lose their types, and the one that emits instructions.
PASSES = "writebarrier", "genssa"
VALUE = re.compile(r"^ +\(\W?(\w*)\) (v\d+) = (\w+) <(.*?)>( .*|)$", re.M)
EMITTED = re.compile(r"^ (v\d+) +\t\d+ \(\W?(\d+)\) \t(\S+)\t(.*)$", re.M)
LISTED = re.compile(r"^\t0x\w+ (\d+) \(.*?:(\d+)\)\t(\S+)\t?(.*)$", re.M)
# Linux limits one argument, so of a large package only every second function is dumped.
MAX_ARGUMENT = 130_000
NO_CODE = "PCDATA", "FUNCDATA"
# Instructions that two stores may have become, and the size of each store.
PAIRS = {"STP": 8, "STPW": 4, "FSTPD": 8, "FSTPS": 4, "MOVUPS": 8}
DIE = re.compile(r" <(\d+)><(\w+)>.*DW_TAG_(\w+)")
ATTRIBUTE = re.compile(r"DW_AT_(name|type|byte_size|data_member_location) *: (.*)")


def read_layouts(binary: Path) -> structs.Layouts:
    dies: dict[int, dict[str, str]] = {}
    members = defaultdict(list)
    die: dict[str, str] = {}
    parent = 0
    for line in run(binary.parent, "readelf", "-wi", "--dwarf-depth=3", binary).split("\n"):
        if start := DIE.match(line):
            die = dies[int(start[2], 16)] = {"tag": start[3]}
            if start[3] == "member":
                members[parent].append(die)
            elif start[1] == "1":
                parent = int(start[2], 16)
        elif attribute := ATTRIBUTE.search(line):
            die[attribute[1]] = attribute[2]

    def target(die: dict[str, str]) -> dict[str, str]:
        return dies[int(die["type"].strip("<>"), 16)]

    def size(die: dict[str, str]) -> int:
        return size(target(die)) if die["tag"] == "typedef" else int(die.get("byte_size", "8"), 0)

    def is_struct(die: dict[str, str]) -> bool:
        return is_struct(target(die)) if die["tag"] == "typedef" else die["tag"] == "structure_type"

    def member(start: int, whole: dict[str, str]) -> structs.Member:
        part = whole
        while part["tag"] in ("array_type", "typedef") and not is_struct(part):
            part = target(part)
        return start, size(whole), part["name"] * is_struct(part), size(part) or 1

    layouts: structs.Layouts = {}
    for at, die in dies.items():
        if die["tag"] == "structure_type":
            layouts[die["name"]] = [
                member(int(each["data_member_location"], 0), target(each)) for each in members[at]]
        # An interface is a typedef of the runtime's pair of words.
        elif die["tag"] == "typedef" and is_struct(die) and target(die)["name"] != die["name"]:
            layouts[die["name"]] = [member(0, target(die))]
    return layouts


def typed_accesses(dump: str, package: str) -> dict[tuple[str, str], tuple[Place, str]]:
    """By value and line: the place that a load or store touches, and its operand's pattern."""
    values = {value: (line, op, type_, rest)
              for line, value, op, type_, rest in VALUE.findall(dump)}

    def first_argument(rest: str) -> str:
        return str(re.findall(r" (v\d+)", rest)[0])

    found = {}
    for value, (line, op, _, rest) in values.items():
        if op not in ("Load", "Store") and not op.startswith("Atomic"):
            continue
        offset = 0
        _, op, type_, rest = values[first_argument(rest)]
        while op == "OffPtr":
            offset += int(rest[2:rest.index("]")])
            _, op, type_, rest = values[first_argument(rest)]
        if name := re.fullmatch(r"\*(\w+\.)?(\w+)", type_):
            variable = re.match(r" \{(.*?)\}", rest) if op in ("Addr", "LocalAddr") else None
            operand = (rf"{re.escape(variable[1])}([+-]\d+)?\(" if variable
                       else rf"(^| |\()({offset or ''})\((?!R?SP)")
            found[value, line] = ((name[1] or f"{package}.") + name[2], offset), operand
    return found


def places_in(listing: str, before: str, after: str, package: str) -> Iterator[tuple[range, Place]]:
    """The bytes of a function that each typed access became."""
    typed = typed_accesses(before, package)
    emitted = [row for row in EMITTED.findall(after) if row[2] not in NO_CODE]
    listed = [row for row in LISTED.findall(listing) if row[2] not in NO_CODE]
    # The assembler adds a prologue and resolves the frame's offsets.
    keys = ([(line, op, re.sub(r"\S*\((R?SP|FP)\)", "", text)) for _, line, op, text in rows]
            for rows in (emitted, listed[:-1]))
    matcher = difflib.SequenceMatcher(None, next(keys), next(keys), autojunk=False)
    for first, at, count in matcher.get_matching_blocks():
        for n, (value, line, op, text) in enumerate(emitted[first:first + count], at):
            # A value's number is used again once it is dead, so the operand must fit too.
            if (value, line) in typed and re.search(typed[value, line][1], text):
                span = range(int(listed[n][0]), int(listed[n + 1][0]))
                name, offset = typed[value, line][0]
                yield span, (name, offset)
                # A pair keeps the value of either store, and a variable's operand hides which.
                if op in PAIRS and re.search(r"[\w>]([+-]\d+)?\((R?SP|SB|FP)\)", text):
                    yield span, (name, offset - PAIRS[op])


def dump_package(case: Path, go: list[str], package: str,
                 functions: dict[str, range]) -> Iterator[tuple[range, Place]]:
    names = [name.removeprefix(f"{package}.") for name in functions
             if re.fullmatch(rf"{package}\.[\w().*]+", name)]
    dumps = case / "dumps"
    dumps.mkdir(exist_ok=True)
    flags = [",".join(f"ssa/{each}/dump={name}" for each in PASSES) for name in names]
    wanted = ",".join(flags[::len(",".join(flags)) // MAX_ARGUMENT + 1])
    # A build that is found in the cache writes no dumps.
    build = subprocess.run(["env", f"GOSSADIR={dumps}", *go, "build",
                            f"-gcflags=-S -D={dumps.stat().st_mtime_ns} -d={wanted}", package],
                           cwd=case, check=True, text=True, errors="replace", capture_output=True)
    parts = re.split(r"(?m)^(\S+) S[A-Z]+ .*size=(\d+).*$", build.stderr)[1:]
    for symbol, size, listing in zip(parts[::3], parts[1::3], parts[2::3]):
        name, code = symbol.removeprefix(f"{package}."), functions.get(symbol, range(0))
        files = [dumps / f"{name}_{n:02}__{each}.dump" for n, each in enumerate(PASSES, 1)]
        if len(code) >= int(size) and all(file.exists() for file in files):
            before, after = (file.read_text(errors="replace") for file in files)
            for span, place in places_in(listing, before, after, package.split("/")[-1]):
                yield code[span.start:span.stop], place
    shutil.rmtree(dumps)


def make(case: Path, root: Path, arch: str, program: str, packages: str) -> None:
    """Build the program with the Go in 'root'; sample each access in these of its packages."""
    go = [f"GOROOT={root}", f"GOARCH={arch}", "CGO_ENABLED=0", f"GOCACHE={case}/cache",
          "GOTOOLCHAIN=local", f"{root}/bin/go"]
    binary = case / "program"
    run(case, "env", *go, "build", "-o", binary, program)
    rows = [row.split(maxsplit=3) for row in run(case, "nm", "-nS", binary).splitlines()]
    starts = [(row[3], int(row[0], 16)) for row in rows if len(row) == 4 and row[2] in "tT"]
    functions = {name: range(start, end) for (name, start), (_, end) in zip(starts, starts[1:])}
    layouts, accesses = read_layouts(binary), binaries.accesses(binary)
    keys = structs.Judge(layouts).keys
    truth: dict[int, list[Place]] = defaultdict(list)
    for package in packages.split():
        for span, (name, offset) in dump_package(case, go, package, functions):
            touching = [at for at in span if at in accesses]
            places = [(key, offset) for key in keys[name]
                      if structs.has_member(layouts, (key, offset))]
            if len(touching) == 1 and places:
                truth[touching[0]] += places
    prefixes = tuple(f"{package}." for package in packages.split())
    binaries.finish(case, binary, [
        (at, truth.get(at)) for name, code in functions.items() if name.startswith(prefixes)
        for at in code if at in accesses], layouts=layouts)
