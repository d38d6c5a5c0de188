# SPDX-License-Identifier: GPL-2.0
"""Usage: forced_layouts.py BUILD-COMMAND

Patch the program in the current folder for the layouts that its comments ask for, and check that
it has them afterwards, and prints the same. The command must build ./prog.

    force NAME: WORDS      a layout, in the words of "perf test -w force_layout"
    refuses NAME: REGEX    the line and the reason of its refusal; without this it must be patched
"""
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Member:
    name: str
    offset: int
    traits: str


@dataclass
class Struct:
    size: int
    file: str
    members: list[Member]


def run(command: str) -> str:
    return subprocess.run(command, shell=True, check=True, stdout=subprocess.PIPE, text=True).stdout


def force_layout(perf: str, *words: str) -> subprocess.CompletedProcess[bytes]:
    result = subprocess.run([perf, "test", "-w", "force_layout", *words], capture_output=True)
    if result.returncode:
        sys.exit(f"force_layout failed: {result.stderr.decode(errors='replace')}")
    return result


def read_structs(perf: str, binary: str) -> dict[str, Struct]:
    structs = {}
    for line in force_layout(perf, binary).stdout.decode().splitlines():
        name, size, file, *members = line.split("\t")
        parts = [member.rsplit(",", 2) for member in members]
        structs[name] = Struct(int(size), file, [Member(n, int(o), t) for n, o, t in parts])
    return structs


def force(perf: str, binary: str, plans: dict[str, str]) -> tuple[bytes, dict[str, str]]:
    """The patch, and for each struct "FILE:LINE: patched" or the same with a reason."""
    result = force_layout(perf, binary, *(f"{name}={words}" for name, words in plans.items()))
    return result.stdout, dict(zip(plans, result.stderr.decode().splitlines(), strict=True))


def has_layout(old: Struct, new: Struct, plan: str) -> bool:
    members = iter(m for m in new.members if not re.match(r"_$|_?cache_(pad|line)\d", m.name))
    least = offset = 0
    for word in plan.split():
        name, _, alignment = word.partition("@")
        if name.startswith("+"):
            least = offset + int(name)
        elif not name:
            if new.size % int(alignment):
                return False
        elif name != "static":
            member = next(members)
            offset = member.offset
            name = old.members[int(name[1:])].name if name.startswith("#") else name
            if member.name != name or offset < least or offset % int(alignment or 1):
                return False
    return new.size >= least


def read_comments() -> tuple[dict[str, str], dict[str, str]]:
    plans, refusals = {}, {}
    for file in sorted(Path().glob("**/*")):
        if file.suffix not in (".c", ".h", ".cc", ".go", ".rs"):
            continue
        for number, line in enumerate(file.read_text().split("\n"), 1):
            found = re.search(r"\b(force|refuses) (\S+): (.*?)\s*(\*/|$)", line)
            if found and found[1] == "force":
                plans[found[2]] = found[3]
            elif found:
                refusals[found[2]] = f".*: {re.escape(str(file))}:{number}: .*{found[3]}"
    return plans, refusals


def main(build: str) -> None:
    plans, refusals = read_comments()
    before = run(f"{build} && ./prog")
    old = read_structs("perf", "prog")
    patch, outcomes = force("perf", "prog", plans)
    faults = [f"{name}: expected {refusals.get(name, 'a patch')}, got {outcome}"
              for name, outcome in outcomes.items()
              if not re.match(refusals.get(name, ".*: patched$"), outcome)]
    faults += [f"{name} has no layout" for name in refusals.keys() - plans.keys()]

    Path("forced.patch").write_bytes(patch)
    print(*faults, sep="\n", flush=True)
    run("git apply --check forced.patch && patch --binary -F0 -p1 < forced.patch")
    after = run(f"{build} && ./prog")
    if not before or before != after:
        sys.exit(f"The program printed\n{before}and now prints\n{after}")

    new = read_structs("perf", "prog")
    wrong = [name for name, outcome in outcomes.items()
             if outcome.endswith(": patched") and not has_layout(old[name], new[name], plans[name])]
    if wrong or faults:
        sys.exit(f"Structs with another layout than was asked for: {wrong}" if wrong else 1)


if __name__ == "__main__":
    main(sys.argv[1])
