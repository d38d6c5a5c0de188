# SPDX-License-Identifier: GPL-2.0
"""What the overlay was before each patch.

The overlay holds only final files, so the earlier states are made from the last patch back.  A
patch takes with it its files, its "Adds:", the uses of what those defined, and then all that only
they used.  series-check proves that each state builds.
"""
import functools
import os
import re
from dataclasses import dataclass
from pathlib import Path

from series import fold
from series.fold import NO
from series.source import TOP, Patch, included
from series.syntax import (Definition, code_of, declared, definition, definitions_of, names_in,
                           outline)

# A name, with its file if no other file can see it.
Symbol = tuple[Path | None, str]
# One line or more of a struct, with the comment above.
MEMBER = re.compile(r"(?m)^((?:\t/\*.*\n(?:\t \*.*\n)*)?\t)(\w[^;{]*;)(.*\n)")
STORE = re.compile(r"(?m)^\t+(?:(?:\w+(?:->|\.))*\w*(?:->|\.)\w+\s+\|?= "
                   r"|z?free\(&?\w+->\w+(?:\.at)?\);)")


class Refused(Exception):
    """The part cannot be taken out as it is named."""


def is_c(file: Path) -> bool:
    return file.suffix in (".c", ".h", ".cpp") and "shell" not in file.parts


def member_names(text: str) -> list[str]:
    special = re.match(r"DECLARE_\w+\((\w+)|[^(]*\(\*(\w+)\)", text)
    return [special[1] or special[2]] if special else list(declared(text))


@dataclass(eq=False)
class Unit:
    """A file of C, read."""
    definitions: list[Definition]
    uses: dict[Symbol, set[Symbol]]
    members: set[str]
    members_read: set[str]
    # Structs that it fills in by position, which can lose no member.
    positional: set[str]


@functools.lru_cache(maxsize=None)
def unit_of(file: Path, text: str) -> Unit:
    found = definitions_of(text)
    own = {name for each in found for name in each.names if file.suffix != ".h" and (
        each.text.startswith("static") or each.kind in ("macro", "struct", "union", "enum"))}
    uses: dict[Symbol, set[Symbol]] = {}
    # What is declared too is only a stub, for a build without the real one.
    stubs = {each.names for each in found if each.kind == "declaration" and file.suffix == ".h"}
    for each in (each for each in found if each.names not in stubs):
        used = {(file if name in own else None, name) for name in each.uses if name[0] != "."}
        for name in () if each.kind in ("declaration", "forward") else each.names or ("",):
            uses.setdefault((file if name in own or not name else None, name), set()).update(used)
    members = {"." + name for each in found if each.kind == "struct"
               for match in MEMBER.finditer(each.text) for name in member_names(match[2])}
    code = code_of(text)
    return Unit(found, uses, members,
                {name for name in names_in(STORE.sub("", code)) if name[0] == "."},
                set(re.findall(r"(struct \w+)[^;(){}]*[=)]\s*\{\s*[^.\s}]", code)))


def without_members(each: Definition, names: set[str]) -> Definition:
    def member(match: re.Match[str]) -> str:
        gone = [name for name in member_names(match[2]) if "." + name in names]
        text = re.sub(rf"\b({'|'.join(gone)})\b(?! *\*| +\w)", NO, match[2]) if gone else match[2]
        text = fold.without_declarators(text) if gone else text
        return "" if text == NO else match[1] + text + match[3]

    text, lead = MEMBER.sub(member, each.text), each.lead
    for name in names if text != each.text else ():
        lead = re.sub(rf"(?m)^ \* @{re.escape(name[1:])}: .*\n(?: \*\t.*\n)*", "", lead)
    return definition(lead, re.sub(r"(?<=\n)\n+(?=\n|\})|(?<=\{\n)\n+", "", text))


def folded(each: Definition, names: set[str], text: str) -> Definition | None:
    """Without those names, and what is marked in @text.  None if nothing is left."""
    if each.kind == "struct" and text == each.text:
        return without_members(each, names)
    text = fold.marked(text, names)
    if text == each.text:
        return each
    if each.names and each.names[0] in names:
        return None
    if each.kind == "enum":
        text = re.sub(rf"(?m)^\t{NO}.*\n|{NO}, ", "", text)
    elif each.kind == "function":
        text = fold.function(each.text, text)
    elif each.kind == "variable":
        start = outline(text).index("= ") + 2
        text = text[:start] + fold.expression(text[start:-2]) + text[-2:]
    elif each.kind == "macro":
        items = re.sub(rf"(?m)^\t\w+\(.*{NO}.*\n(?:\t\t.*\n)*", "", text)
        if items.count("\n") > 1 and "OPT" in text:
            text = re.sub(r",\s*\\\n\Z", "\n", items)
    return None if NO in text else definition(each.lead, text)


def joined(old: list[Definition], new: list[Definition | None]) -> str:
    """One that is gone takes the comment just above it, but not one that names a file."""
    text = ""
    for before, after in zip(old, new):
        text += after.lead + after.text if after else re.sub(
            r"(?m)^/\*(?! [\w-]+\.c\b)(?:(?!\*/)[\s\S])*\*/\n\Z", "", before.lead)
    text = re.sub(r"(?m)^/\* [\w-]+\.c\b.*\*/\n(?=\n+(/\* [\w-]+\.c\b|#endif))", "", text)
    text = re.sub(r"(?m)^#ifdef.*\n+(#else.*\n+)?#endif.*\n", "", text)
    return re.sub(r"\n\n\n+", "\n\n", text).rstrip("\n") + "\n"


def without_text(old: list[Definition], part: str) -> str:
    """[FUNCTION: ]TEXT[ => INSTEAD]"""
    scope, text, instead = re.findall(r"(?s)^(?:(\w+): )?(.*?)(?: => (.*))?$", part)[0]
    pattern = r"\s+".join(map(re.escape, text.split())).replace(r"\s+\.\.\.\s+", r"[\s\S]*?")
    instead = {"": NO + ";" * (text[-1] in ";}"), "true": "!" + NO}.get(instead, instead)
    chosen = [each for each in old if not scope or scope in each.names]
    if (count := sum(len(re.findall(pattern, each.text)) for each in chosen)) != 1:
        raise Refused(f"is there {count} times, not once")
    return joined(old, [folded(each, set(), re.sub(pattern, instead, each.text))
                        if each in chosen else each for each in old])


def without_statements(text: str, part: str) -> str:
    """Of a test: each function, case or command that has @part, with the comment above it."""
    inner = r"(?:\n*(?:{0}[\t ].*|{0}(?:[{{}}]|\d+:|done\b|fi\b|esac\b|END\b).*)\n)*"
    has_part = re.compile(rf"(?m)^(?![ \t]*(?:# |/\*|\*|//))(\t*).*(?<!\w){re.escape(part)}(?!\w)")
    if not has_part.search(text):
        raise Refused("is not there")
    while match := has_part.search(text):
        start, indent = match.start(), match[1]
        while text.endswith("\\\n", 0, start):
            start = text.rindex("\n", 0, start - 1) + 1
            indent = re.findall(r"^\t*", text[start:])[0]
        rest = re.sub(r"\A.*\n" + inner.format(indent), "", text[start:])
        text = re.sub(r"(?m)(?:^[ \t]*(?:# |/\* | \*)(?!SPDX).*\n)+\Z", "", text[:start]) + rest
    return re.sub(r"(?<=\n)\n+(?=\n|\}|\Z)|(?<=\{\n)\n+", "", text)


def without_files(file: Path, text: str, gone: dict[Path, str]) -> str:
    """Leave out the lines of a Build file, and the includes, that name a file still to come."""
    def builds(word: str) -> bool:
        named = file.parent / word.removeprefix("CFLAGS_").replace("$(OUTPUT)", "/").split("/")[-1]
        return (word.endswith(".o") and not gone.keys().isdisjoint(
            {named.with_suffix(".c"), named.with_suffix(".cpp")})
            or word.endswith("/") and file.parent / word / "Build" in gone)

    lines = text.splitlines(keepends=True)
    if file.name == "Build":
        return "".join(line for line in lines if not any(map(builds, line.split()))).rstrip() + "\n"
    headers = {line: header for line in lines if (header := included(file, line))}
    for line, header in headers.items():
        # Its only header gives way to those that it brought.
        inner = (included(header, each) for each in gone.get(header, "").splitlines())
        if header in gone:
            text = text.replace(line, "".join(f'#include "{os.path.relpath(each, file.parent)}"\n'
                                              for each in inner if each and len(headers) == 1))
    return text


class Overlay:
    """Its files, from their final state back."""

    def __init__(self, patches: list[Patch]) -> None:
        self.patches = patches[:]
        self.files = {file: (TOP / file).read_text(errors="surrogateescape")
                      for patch in patches for file in patch.overlay - {Path("MAINTAINERS")}}
        self.units = {file: unit_of(file, text) for file, text in self.files.items() if is_c(file)}
        # What nothing uses even in the end has some reason that does not show here.
        self.kept: set[Symbol] = set()
        self.kept_members: set[str] = set()
        self.kept, self.kept_members = self.unused()

    def write(self, file: Path, text: str) -> None:
        self.files[file] = text
        if is_c(file):
            self.units[file] = unit_of(file, text)

    def defined(self) -> set[Symbol]:
        return set().union(*(unit.uses for unit in self.units.values()))

    def unused(self) -> tuple[set[Symbol], set[str]]:
        """Definitions and members.  A file that perf does not reach yet is groundwork."""
        uses: dict[Symbol, set[Symbol]] = {}
        for unit in self.units.values():
            uses |= unit.uses | {name: uses[name] | unit.uses[name]
                                 for name in unit.uses.keys() & uses.keys()}
        live: set[Symbol] = set()

        def reach(new: set[Symbol]) -> None:
            while new := (new - live) & uses.keys():
                live.update(new)
                new = set().union(*(uses[symbol] for symbol in new))

        hooks = set().union(*(patch.names for patch in self.patches))
        reach({(None, name) for name in hooks}.union(
            *(unit.uses for file, unit in self.units.items() if "tests" in file.parts)))
        reached = {unit for unit in self.units.values() if not live.isdisjoint(unit.uses)}
        reach(self.kept | {(file, name) for unit in self.units.values() if unit not in reached
                           for file, name in unit.uses if not file or not name})
        members = set().union(*(unit.members for unit in reached)).difference(
            hooks, self.kept_members, *(unit.members_read for unit in self.units.values()),
            *(unit.members for unit in self.units.values() if unit not in reached))
        positional = set().union(*(unit.positional for unit in self.units.values()))
        for unit in reached:
            for each in unit.definitions if unit.members & members else ():
                if each.kind == "struct" and each.names[0] in positional:
                    members -= {"." + name for name in each.uses}
        return uses.keys() - live, members

    def take_out(self, file: Path, names: set[str], dropped: set[str]) -> None:
        """The uses of @names, and the definitions of @dropped."""
        old = self.units[file].definitions
        touched = names | {name[1:] for name in names if name[0] == "."}
        new = [None if each.names and dropped.issuperset(each.names) else
               each if touched.isdisjoint(each.uses) else
               folded(each, {name for name in names if name[0] == "." or name in each.uses},
                      each.text) for each in old]
        if new != old:
            left = set().union(*(each.uses for each in new if each and each.kind != "forward"))
            lost = set().union(*(each.uses for each in old if each.kind != "forward")) - left
            self.write(file, joined(old, [None if each and each.kind == "forward"
                                          and each.names[0] in lost else each for each in new]))

    def without_part(self, file: Path, part: str) -> None:
        before = self.files[file]
        if not is_c(file):
            self.write(file, without_statements(before, part))
        elif re.fullmatch(r"\.?\w+", part):
            old = self.units[file].definitions
            self.write(file, joined(old, [folded(each, {part}, each.text) for each in old]))
        else:
            self.write(file, without_text(self.units[file].definitions, part))
        if self.files[file] == before:
            raise Refused("is not there")

    def settle(self, defined: set[Symbol]) -> None:
        """Follow up on what is gone of @defined, until nothing more goes."""
        while True:
            before, gone = dict(self.files), defined - (defined := self.defined())
            unused, members = (set(), set()) if gone else self.unused()
            if early := {name for file, name in gone if not file and " " not in name}.intersection(
                    set().union(*(patch.names for patch in self.patches))):
                raise Refused(f"brings {min(early)}, which the diff of an earlier patch uses")
            for file in list(self.units):
                names = {name for owner, name in gone if owner in (None, file) and " " not in name}
                dropped = {name for owner, name in unused if owner in (None, file)}
                self.take_out(file, (names | members) - {""}, dropped)
            if self.files == before and not gone:
                return

    def unwind(self) -> None:
        """To before its last patch."""
        patch, defined = self.patches.pop(), self.defined()
        gone = {file: self.files.pop(file) for file in patch.overlay & self.files.keys()}
        self.units = {file: unit for file, unit in self.units.items() if file not in gone}
        for file, part in patch.adds:
            try:
                self.without_part(file, part)
            except Refused as reason:
                raise SystemExit(f"{patch.path.name}: '{part}' of {file} {reason}")
        try:
            self.settle(defined)
        except Refused as reason:
            raise SystemExit(f"{patch.path.name} {reason}")
        for file, text in self.files.items():
            if any(each.name in text for each in gone) and is_c(file) or file.name == "Build":
                self.write(file, without_files(file, text, gone))


def changes(patches: list[Patch]) -> dict[Patch, dict[Path, tuple[str | None, str]]]:
    """The overlay files that each adds or changes, before and after."""
    overlay, found = Overlay(patches), {}
    for patch in reversed(patches):
        after = dict(overlay.files)
        overlay.unwind()
        found[patch] = {file: (overlay.files.get(file), text) for file, text in after.items()
                        if overlay.files.get(file) != text}
    return found
