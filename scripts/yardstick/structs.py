# SPDX-License-Identifier: GPL-2.0
"""Judge an answer against 'this many bytes into that struct', for Rust and Go."""
import functools
import re
from collections import defaultdict

# Start, size, the key of the struct that it is or is an array of (else ""), and that struct's size.
Member = tuple[int, int, str, int]
# A struct's key is its name, perhaps with an @ and what tells it from others of that name.
Layouts = dict[str, list[Member]]
Place = tuple[str, int]

LEFT_UNSAID = re.compile(r"^(struct|union|enum) (?!\{)|[\w.-]+/|[\w{}#]+::|_env(?=#)|@.*")
DEFAULTS = re.compile(r", (Global|RandomState)\b")
NO_ANSWER = re.compile(r"\([\w ]+\)")
MAX_DEPTH = 32


def short(name: str) -> str:
    """What the compiler's and perf's names for a type have in common."""
    return DEFAULTS.sub("", LEFT_UNSAID.sub("", name))


def has_member(layouts: Layouts, place: Place) -> bool:
    return any(start <= place[1] < start + size for start, size, _, _ in layouts.get(place[0], []))


class Judge:
    def __init__(self, layouts: Layouts) -> None:
        self.layouts, self.keys = layouts, defaultdict(list)
        for key in layouts:
            self.keys[short(key)].append(key)

    @functools.cache
    def holders(self, key: str, offset: int, depth: int = 0) -> tuple[set[int], set[Place]]:
        """The offset with each array index set to 0, and every struct that holds the byte."""
        offsets: set[int] = set()
        places: set[Place] = set()
        for start, size, part, step in self.layouts.get(key, []) if depth < MAX_DEPTH else []:
            if start <= offset < start + size:
                within, inner = self.holders(part, (offset - start) % step, depth + 1)
                offsets |= {start + at for at in within}
                places |= inner
        offsets = offsets or {offset}
        return offsets, places | {(key, at) for at in offsets}

    def holds(self, outer: Place, inner: Place) -> bool:
        return any((inner[0], at) in self.holders(*outer)[1] for at in self.holders(*inner)[0])

    def verdict(self, truths: list[Place], name: str, offset: int, path: str) -> str | None:
        """'owner' names the compiler's struct or one around it, 'part' one within it."""
        if NO_ANSWER.fullmatch(name):
            return "wrong" if name.startswith("(stack") else "unknown"
        answers = [(key, offset) for key in self.keys[short(name)]]
        # The compiler has no layout for a struct that perf makes up or names after a variable.
        if not answers:
            return "scalar" if path == "no field" else None
        if any(self.holds(answer, truth) for answer in answers for truth in truths):
            return "owner"
        is_part = any(self.holds(truth, answer) for answer in answers for truth in truths)
        return "part" if is_part else "wrong"
