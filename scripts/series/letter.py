# SPDX-License-Identifier: GPL-2.0
"""Fill in the cover letter that git format-patch leaves blank."""
import itertools
import re
import textwrap
from pathlib import Path

from series.source import BUILD, PATCHES, TOP, Series

FIGURES = "Documentation/accuracy.md"


def figure(reference: re.Match[str]) -> str:
    """{{CELL|...|COLUMN}}: of the first row that starts with these cells and has that column."""
    *start, column = reference[1].split("|")
    for table in re.findall(r"(?m)(?:^\|.*\n)+", (TOP / FIGURES).read_text()):
        head, *rows = ([cell.strip(" `%") for cell in line.split("|")[1:-1]]
                       for line in table.splitlines())
        for row in rows:
            if row[:len(start)] == start and (value := dict(zip(head, row)).get(column)):
                return str(value)
    raise SystemExit(f"a cover letter wants {reference[0]}, which {FIGURES} does not have")


def outline(series: Series) -> str:
    lines, first = [], 1
    for section, patches in itertools.groupby(series.patches, lambda patch: patch.section):
        last = first + len(list(patches)) - 1
        span = f"{first}-{last}" if last > first else str(first)
        if section:
            lines.append(f"  {span:>7}  {section}")
        first = last + 1
    return "\n".join(lines)


def write(letter: Path, series: Series) -> None:
    source = PATCHES / "cover" / f"{series.name}.txt"
    if not source.exists():
        raise SystemExit(f"[{series.name}] needs a cover letter, {source.relative_to(TOP)}")
    subject, _, body = re.sub(r"\{\{(.*?)\}\}", figure, source.read_text()).partition("\n\n")
    version = (BUILD / "pristine/PERF-VERSION-FILE").read_text().split('"')[1]
    bases = ", ".join(base.name for base in series.bases)
    where = f"The patches apply to Linux {version}" + (
        f", on top of these series, in this order: {bases}." if bases else ".")
    blurb = f"{body}\n{textwrap.fill(where, 75)}\n\n{outline(series)}".rstrip()
    letter.write_text(letter.read_text()
                      .replace("*** SUBJECT HERE ***", subject.removeprefix("Subject: "))
                      .replace("*** BLURB HERE ***", blurb))
    # Not *.patch, because git am stops at a mail with no diff.
    letter.rename(letter.with_suffix(".txt"))
