# SPDX-License-Identifier: GPL-2.0
"""What an overlay file was before later patches added to it.

The overlay holds only final files, so the earlier states are made by taking parts out. This reads
no language, only brackets and indentation; series-check proves that each state builds.
"""
import re
from pathlib import Path

from series.source import included

NOT_CODE = re.compile(r"""/\*.*?\*/|(?<!\S)//[^\n]*|(?<!\S)#(?: [^\n]*)?$"""
                      r"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL | re.MULTILINE)
COMMENT = re.compile(r"\s*(/\*|\*[ /]|\*$|//|# |#$)")
UNFINISHED = re.compile(r"([-=?|&+,\\]|\s:|\belse)$")
ELSE = re.compile(r"\s*else\b")


class Refused(Exception):
    """The part cannot be taken out as it is named."""


def indent(line: str) -> int:
    return len(line.expandtabs()) - len(line.expandtabs().lstrip())


class Source:
    def __init__(self, text: str) -> None:
        def blank(match: re.Match[str]) -> str:
            return re.sub(r"[^\n]", " ", match[0]) if match[0][0] in "/#" else '""'

        self.lines = text.split("\n")
        self.code = [line.rstrip() for line in NOT_CODE.sub(blank, text).split("\n")]

    def opened(self, first: int, last: int, pair: str) -> int:
        code = "".join(self.code[first:last + 1])
        return code.count(pair[0]) - code.count(pair[1])

    def neighbour(self, at: int, step: int) -> int | None:
        """The nearest line of code in that direction."""
        numbers = range(at + step, len(self.code) if step > 0 else -1, step)
        return next((number for number in numbers if self.code[number]), None)

    def belongs_to(self, above: int, at: int) -> bool:
        """Whether a line continues the less indented one above, or is its whole body."""
        before = self.code[self.neighbour(at, -1) or 0]
        if self.opened(above, at - 1, "{}") > 0:
            return "{ " in self.code[above]  # a row of a table
        # At the margin, ")" ends the prototype above the instructions of a .cases file.
        return (self.opened(above, at - 1, "()") > 0 or bool(UNFINISHED.search(before))
                or before.endswith(")") and indent(self.lines[above]) > 0)

    def start_of(self, at: int) -> int:
        for above in reversed(range(at)):
            if self.code[above] and indent(self.lines[above]) < indent(self.lines[at]):
                if not self.belongs_to(above, at):
                    break
                at = above
        return at

    def end_of(self, first: int) -> int:
        """The last line of what starts here, with all that it brackets or is indented under it."""
        last = first
        while (after := self.neighbour(last, 1)) is not None and (
                self.opened(first, last, "()") > 0 or self.opened(first, last, "{}") > 0
                or indent(self.lines[after]) > indent(self.lines[first])
                or re.match(r"\{$|\d+:", self.code[after])
                or re.match(r"\s*(done|fi|esac)\b", self.code[after])
                and indent(self.lines[after]) == indent(self.lines[first])):
            last = after
        return last

    def without(self, at: int) -> str:
        first = self.start_of(at)
        last = self.end_of(first)
        after = self.neighbour(last, 1)
        if (self.code[first].lstrip().startswith("}") or after is not None
                and ELSE.match(self.code[after]) and not ELSE.match(self.code[first])
                and indent(self.lines[after]) == indent(self.lines[first])):
            raise Refused(f"is in a branch of an if with an else: {self.lines[at].strip()}")
        while first and not self.code[first - 1] and COMMENT.match(self.lines[first - 1]) and (
                "SPDX" not in self.lines[first - 1]):
            first -= 1

        head, tail = self.lines[:first], self.lines[last + 1:]
        # Leave no empty line at the start or end of a block, and no two in a row.
        if head and not head[-1] and (not tail or tail[0].strip() in ("", "}", "};")):
            head.pop()
        elif head and head[-1].endswith("{") and tail and not tail[0]:
            tail.pop(0)
        return "\n".join(head + tail)


def without_part(text: str, part: str) -> str:
    """A name takes out each definition and statement that has it; other text, only itself."""
    if not re.fullmatch(r"\w+", part):
        pattern = r"\s+".join(map(re.escape, re.split(r"\s+", part)))
        text, count = re.subn(rf"(?m)^[ \t]*{pattern}\n|{pattern}", "", text)
        if count != 1:
            raise Refused(f"is there {count} times, not once")
        return text

    name, whole = re.compile(rf"\b{part}\b"), text
    while True:
        source = Source(text)
        at = next((at for at, code in enumerate(source.code) if name.search(code)), None)
        if at is None:
            break
        text = source.without(at)
    if text == whole:
        raise Refused("is not there")
    return text


def without_files(file: Path, text: str, to_come: set[Path]) -> str:
    """Leave out the lines of a Build file, and the includes, that name a file still to come."""
    def builds(word: str) -> bool:
        named = file.parent / word.removeprefix("CFLAGS_")
        return (word.endswith(".o") and named.with_suffix(".c") in to_come
                or word.endswith("/") and named / "Build" in to_come)

    def is_early(line: str) -> bool:
        if file.name == "Build":
            return any(map(builds, line.split()))
        return file.suffix in (".c", ".h") and included(file, line) in to_come

    return "".join(line for line in text.splitlines(keepends=True) if not is_early(line))
