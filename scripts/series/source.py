# SPDX-License-Identifier: GPL-2.0
"""Read patches/series and the header of each patch."""
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
PATCHES = TOP / "tools/perf/patches"
BUILD = TOP / "build"
# Where a header's paths, and an #include, may start.
FOLDERS = Path("tools/perf/util"), Path("tools/perf")
C_SUFFIXES = ".c", ".cpp", ".h"
HEADER_END = re.compile(r"^---(?: |$)", re.MULTILINE)
SERIES_HEADING = re.compile(r"# \[([\w-]+)\](?: on ([\w -]+))?")


@dataclass(eq=False)
class Patch:
    path: Path
    section: str
    message: str = ""
    # The files of Linux that its diff changes.
    diffed: list[Path] = field(default_factory=list)
    # The overlay files that its diff includes.
    includes: set[Path] = field(default_factory=set)
    # The files that each word of its "Overlay:" lines names, and those of them that it adds.
    claims: list[set[Path]] = field(default_factory=list)
    overlay: set[Path] = field(default_factory=set)


@dataclass(eq=False)
class Series:
    name: str
    # All that it builds on, directly or not, in the order in which they apply.
    bases: list["Series"]
    patches: list[Patch] = field(default_factory=list)

    def files_of_bases(self) -> set[Path]:
        return {file for base in self.bases for patch in base.patches for file in patch.overlay}


def overlay_files() -> set[Path]:
    found = (path for path in (TOP / "tools").rglob("*") if path.is_file())
    return {Path("MAINTAINERS")} | {path.relative_to(TOP) for path in found
                                    if PATCHES not in path.parents
                                    and "__pycache__" not in path.parts}


def included(file: Path, line: str) -> Path | None:
    """The overlay file that this line of a file includes, if any."""
    include = re.match(r'\s*#\s*include\s*["<](.*?)[">]', line)
    if not include:
        return None
    paths = (Path(os.path.normpath(folder / include[1])) for folder in (file.parent, *FOLDERS))
    return next((path for path in paths if (TOP / path).is_file()), None)


def expand(glob: str, files: set[Path]) -> set[Path]:
    """The overlay files that the glob names, or that lie in a folder that it names."""
    for folder in Path(), *FOLDERS:
        matches = [each for path in (TOP / folder).glob(glob.rstrip("/"))
                   for each in (path, *path.rglob("*"))]
        if found := files.intersection(path.relative_to(TOP) for path in matches):
            return found
    return set()


def read_patch(path: Path, section: str, files: set[Path], faults: list[str]) -> Patch:
    text = path.read_text()
    if not text.startswith("Subject: "):
        raise SystemExit(f"{path.name}: the first line must be 'Subject: ...'")
    patch = Patch(path, section)
    for name, diff in re.findall(r"(?ms)^\+\+\+ b/(\S+)\n(.*?)(?=^--- |\Z)", text):
        patch.diffed.append(Path(name))
        patch.includes |= {header for line in re.findall(r"(?m)^\+(.*)", diff)
                           if (header := included(Path(name), line))}
    for line in HEADER_END.split(text.removeprefix("Subject: "))[0].splitlines():
        if not line.startswith("Overlay:"):
            patch.message += line + "\n"
            continue
        for glob in line.split()[1:]:
            patch.claims.append(expand(glob, files))
            if not patch.claims[-1]:
                faults.append(f"{path.name}: no overlay file matches {glob}")
    return patch


def start_series(name: str, named: list[str], earlier: list[Series]) -> Series:
    by_name = {series.name: series for series in earlier}
    if name in by_name:
        raise SystemExit(f"series: [{name}] comes twice")
    for base in named:
        if base not in by_name:
            raise SystemExit(f"series: [{name}] is on {base}, which is not a series above it")
    needed = {each for base in named for each in (by_name[base], *by_name[base].bases)}
    return Series(name, [series for series in earlier if series in needed])


def assign(patches: list[Patch], files: set[Path]) -> Iterator[str]:
    """Give each file to the patch that names it most narrowly. Yields the faults."""
    for file in sorted(files):
        claims = [(len(claim), patch) for patch in patches for claim in patch.claims
                  if file in claim]
        narrowest = min((size for size, _ in claims), default=0)
        owners = [*dict.fromkeys(patch for size, patch in claims if size == narrowest)]
        if len(owners) == 1:
            owners[0].overlay.add(file)
        else:
            yield (f"{file} must be on the Overlay: line of one patch, but is on that of "
                   + (" and ".join(patch.path.name for patch in owners) or "none"))


def early_includes(all_series: list[Series]) -> Iterator[str]:
    """The commonest way for a patch not to build, found without building it."""
    owners = {file: patch.path.name for series in all_series for patch in series.patches
              for file in patch.overlay}
    for series in all_series:
        there = series.files_of_bases()
        for patch in series.patches:
            there |= patch.overlay
            uses = {("its diff", header) for header in patch.includes}
            uses |= {(str(file), header) for file in patch.overlay if file.suffix in C_SUFFIXES
                     for line in (TOP / file).read_text().splitlines()
                     if (header := included(file, line))}
            yield from (f"{patch.path.name}: {user} includes {header}, of {owners[header]},"
                        " which it does not build on"
                        for user, header in sorted(uses) if header in owners.keys() - there)


def read_series() -> list[Series]:
    """Each series that has patches."""
    # A Build file belongs to no patch: see held.py.
    files = {file for file in overlay_files() if file.name != "Build"}
    section = ""
    faults: list[str] = []
    found: list[Series] = []
    for line in (PATCHES / "series").read_text().splitlines():
        if heading := SERIES_HEADING.fullmatch(line.strip()):
            found.append(start_series(heading[1], (heading[2] or "").split(), found))
            section = ""
        elif line.startswith("# ["):
            raise SystemExit(f"series: expected '# [NAME] on NAME...', not: {line}")
        elif line.startswith("#"):
            section = line.lstrip("# ")
        elif line.strip() and found:
            found[-1].patches.append(read_patch(PATCHES / line.split()[0], section, files, faults))
    patches = [patch for series in found for patch in series.patches]
    faults += [f"{path.name} is not in the series" for path in sorted(PATCHES.glob("*.patch"))
               if all(patch.path != path for patch in patches)]
    faults += assign(patches, files)
    faults += early_includes(found)
    if faults:
        raise SystemExit("\n".join(faults))
    for series in found:
        series.bases = [base for base in series.bases if base.patches]
    return [series for series in found if series.patches]
