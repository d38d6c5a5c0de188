# SPDX-License-Identifier: GPL-2.0
"""Hold perf's answer for each sampled instruction against what the instruction really touched."""
import functools
import json
import os
import re
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

from drgn import FaultError, Type, TypeKind

import layout
import structs

PAGE_VIEWS = ("page", "folio", "slab", "ptdesc")
CANARY_HOLDERS = ("struct task_struct", "fixed_percpu_data")
# list_head, atomic_t, spinlock_t, rb_node and the like say little without their owner.
BUILDING_BLOCK_SIZE = 24
ANSWER = re.compile(r"(.*) \+(-?\w+) \((.*)\)")
Answers = dict[int, tuple[str, str, int, str]]


def perf_command(perf: list[str], case: Path, tool: str, *options: str) -> list[str]:
    files = []
    if (case / "vmlinux").exists():
        files = ["-k", str(case / "vmlinux")]
    elif (case / "root/usr/lib/debug").exists():
        files = ["--symfs", str(case / "root")]
    return [perf[0], tool, "-i", str(case / "perf.data"), *files, *perf[1:], "--stdio", *options]


def report_command(perf: list[str], case: Path, keys: str) -> list[str]:
    return perf_command(perf, case, "report", "-n", "-t", "|", "-s", keys)


def answers(perf: list[str], case: Path) -> Answers:
    """For each address: symbol and offset, type name, offset in the type, path to the field."""
    command = [*report_command(perf, case, "addr,symoff,typeoff"), "-w", "8,8,20,200,3000"]
    run = subprocess.run(command, text=True, errors="replace", capture_output=True,
                         env={**os.environ, "DEBUGINFOD_URLS": ""})
    if run.returncode:
        raise SystemExit(f"perf failed with status {run.returncode}: {run.stderr[-300:]}")
    found = {}
    for line in run.stdout.splitlines():
        columns = [column.strip() for column in line.split("|")]
        if len(columns) == 5 and not line.startswith("#"):
            match = ANSWER.fullmatch(columns[4])
            answer = (match[1], int(match[2], 0), match[3]) if match else (columns[4], 0, "")
            found[int(columns[2], 16)] = columns[3], *answer
    return found


class Judge:
    """Verdicts: owner and part are right, the first naming more than a building block."""

    def __init__(self, binary: Path) -> None:
        self.types = layout.load(binary)

    def is_local(self, name: str) -> bool:
        return name.startswith("typeof(") and not layout.aggregate_named(self.types, name)

    def field(self, fields: tuple[str, ...], name: str, offset: int) -> str | None:
        answer = layout.aggregate_named(self.types, name)
        if answer is None:
            return "scalar"
        offset = self._fold(answer, name, offset)
        path = {member for member, _, _ in layout.enclosing(answer, offset)}
        return "wrong" if path.isdisjoint(fields) else "owner"

    @staticmethod
    def _fold(answer: Type, name: str, offset: int) -> int:
        return offset % layout.size(answer) if name.endswith("[]") else offset

    @functools.cache
    def candidates(self, kind: str, what: str, at: int) -> list[tuple[Type, int, bool]]:
        """Every type that holds the byte: the type, the offset within, whether it is outermost."""
        try:
            if kind == "page":
                roots = [self.types.type(f"struct {view}") for view in PAGE_VIEWS[:3]]
                roots += filter(None, [layout.aggregate_named(self.types, "struct ptdesc")])
                # A folio spans the struct pages that follow its first.
                places = [(root, at + n) for root in roots for n in range(0, layout.size(root), 64)]
            else:
                root = self.types.type(what) if kind == "slab" else self.types.variable(what).type_
                places = [(root, at)] if at < layout.size(root) else []
        # Clang may shrink a variable to a flag, and drgn then tries to read it.
        except (LookupError, TypeError, FaultError):
            return []
        return [(root, n, True) for root, n in places] + [
            (part, within, False)
            for root, n in places for _, part, within in layout.enclosing(root, n)]

    def object(self, target: tuple[Any, ...], name: str, offset: int) -> str | None:
        holders = self.candidates(*target)
        if not holders:
            return None
        aggregates = [h for h in holders if layout.plain(h[0]).kind in layout.AGGREGATES]
        answer = layout.aggregate_named(self.types, name)
        if answer is None:
            return "scalar" if aggregates else "owner"
        offset = self._fold(answer, name, offset)
        for holder, within, outermost in aggregates:
            if layout.identity(holder) == layout.identity(answer) and (
                    layout.without_indices(holder, within)
                    & layout.without_indices(answer, offset)):
                big = layout.size(holder) > BUILDING_BLOCK_SIZE
                return "owner" if outermost or big or holder is aggregates[0][0] else "part"
        # A byte buffer such as sk_buff.cb may hold any struct.
        arrays = (layout.plain(h[0]) for h in holders)
        opaque = any(a.kind == TypeKind.ARRAY and layout.size(a.type) == 1 for a in arrays)
        return None if opaque else "wrong"

    @functools.cache
    def verdict(self, target: tuple[Any, ...], name: str, offset: int) -> str | None:
        if target[0] != "field" and not self.candidates(*target):
            return None
        if name.startswith("(stack"):
            is_canary = "canary" in name and target[1] in CANARY_HOLDERS
            return "owner" if is_canary else "wrong"
        if name.startswith("("):
            return "unknown"
        if target[0] == "field":
            return self.field(target[1:], name, offset)
        return self.object(target, name, offset)


def named_verdict(fields: list[str], name: str, path: str) -> str:
    """By the printed path alone, for types that drgn cannot read."""
    if name.startswith("("):
        return "wrong" if name.startswith("(stack") else "unknown"
    # Raw storage may hold any object.
    if path == "no field" or path.endswith((".__data", "._M_storage")):
        return "scalar"
    return "wrong" if set(re.findall(r"\w+", path)).isdisjoint(fields) else "owner"


def planted(said: Answers, fault: str) -> Answers:
    """Each answer that names a field, moved on by a word or given an earlier answer's type."""
    found, earlier, last = dict(said), "", ""
    for ip, (place, name, offset, path) in sorted(said.items()):
        if path not in ("", "no field"):
            earlier, last = (earlier if name == last else last), name
            found[ip] = ((place, name, offset + 8, path) if fault == "offset"
                         else (place, earlier, offset, path))
    return found


def score(perf: list[str], case: Path, show: str | None, plant: str | None) -> dict[str, float]:
    """Percentages: 'typed' of all samples in C code, the verdicts of those with a known target."""
    truth = json.loads((case / "truth.json").read_text())
    said, judge = answers(perf, case), truth["binary"] and Judge(case / truth["binary"])
    by_struct = truth.get("layouts") and structs.Judge(truth["layouts"])
    said = planted(said, plant) if plant else said
    verdicts: Counter[str] = Counter()
    shown: Counter[str] = Counter()
    typed = in_field = on_stack = 0
    for ip, target in truth["samples"]:
        place, name, offset, path = said.get(ip, ("", "(unknown)", 0, ""))
        has_type = name.startswith(("(stack", "(GOT")) or not structs.NO_ANSWER.fullmatch(name)
        typed += has_type
        in_field += path not in ("", "no field")
        on_stack += name.startswith("(stack")
        if not target:
            verdict = None
        elif by_struct:
            verdict = by_struct.verdict(target, name, offset, path)
        # drgn cannot look up a type that is named after a local variable.
        elif not judge or target[0] == "field" and judge.is_local(name):
            verdict = named_verdict(target[1:], name, path)
        else:
            verdict = judge.verdict(tuple(target), name, offset)
        if verdict:
            verdicts[verdict] += 1
        if show and verdict == show or show == "untyped" and not has_type:
            touched = " ".join(f"+{w:#x}" if isinstance(w, int) else str(w) for w in target or ())
            answer = f"{name[:100]} +{offset:#x} ({path})"
            shown[f"{place}: said {answer}, touched {touched or '?'}"] += 1
    for line, count in shown.most_common():
        print(f"{count:6} {line}")
    judged = verdicts.total()
    figures = {"typed": 100 * typed / len(truth["samples"]),
               "field": 100 * in_field / (len(truth["samples"]) - on_stack)}
    if judged:
        figures["right"] = 100 * (verdicts["owner"] + verdicts["part"]) / judged
        figures |= {v: 100 * verdicts[v] / judged for v in ("owner", "scalar", "unknown", "wrong")}
    return figures | {"judged": judged}
