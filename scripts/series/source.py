# SPDX-License-Identifier: GPL-2.0
"""Read patches/series and the header of each patch."""
import os
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from series.syntax import code_of, names_in

TOP = Path(__file__).resolve().parents[2]
PATCHES = TOP / "tools/perf/patches"
BUILD = TOP / "build"
# Where a header's paths, and an #include, may start.
FOLDERS = Path("tools/perf/util"), Path("tools/perf")
HEADER_END = re.compile(r"^---(?: |$)", re.MULTILINE)
SERIES_HEADING = re.compile(r"# \[([\w-]+)\](?: on ([\w -]+))?")


@dataclass(eq=False)
class Patch:
    path: Path
    section: str
    message: str = ""
    # The files of Linux that its diff changes.
    diffed: list[Path] = field(default_factory=list)
    # Those that its diff uses in C.
    names: set[str] = field(default_factory=set)
    overlay: set[Path] = field(default_factory=set)
    # The parts of earlier overlay files that wait for this patch: see earlier.py.
    adds: list[tuple[Path, str]] = field(default_factory=list)


@dataclass(eq=False)
class Series:
    name: str
    # All that it builds on, directly or not, in the order in which they apply.
    bases: list["Series"]
    patches: list[Patch] = field(default_factory=list)


def overlay_files() -> set[Path]:
    found = (path for path in (TOP / "tools").rglob("*") if path.is_file())
    return {Path("MAINTAINERS")} | {path.relative_to(TOP) for path in found
                                    if PATCHES not in path.parents
                                    and "__pycache__" not in path.parts}


def included(file: Path, line: str) -> Path | None:
    """The overlay file that this line of an overlay file includes, if any."""
    include = re.match(r'\s*#\s*include\s*["<](.*?)[">]', line)
    if not include:
        return None
    paths = (Path(os.path.normpath(folder / include[1])) for folder in (file.parent, *FOLDERS))
    return next((path for path in paths if (TOP / path).is_file()), None)


def expand(glob: str, files: set[Path], patch: Path) -> set[Path]:
    """The overlay files that the glob names, or that lie in a directory that it names."""
    for folder in Path(), *FOLDERS:
        matches = [each for path in (TOP / folder).glob(glob.rstrip("/"))
                   for each in (path, *path.rglob("*"))]
        if found := files.intersection(path.relative_to(TOP) for path in matches):
            return found
    raise SystemExit(f"{patch.name}: no overlay file matches {glob}")


def read_patch(path: Path, section: str, files: set[Path]) -> Patch:
    text = path.read_text()
    if not text.startswith("Subject: "):
        raise SystemExit(f"{path.name}: the first line must be 'Subject: ...'")
    patch = Patch(path, section, diffed=[*map(Path, re.findall(r"(?m)^\+\+\+ b/(\S+)", text))])
    for diff in re.findall(r"(?ms)^\+\+\+ \S+\.[ch]\n(.*?)(?=^--- |\Z)", text):
        patch.names |= names_in(code_of("".join(re.findall(r"(?m)^\+(.*\n)", diff))))
    for line in HEADER_END.split(text.removeprefix("Subject: "))[0].splitlines():
        if line.startswith("Overlay:"):
            patch.overlay.update(*(expand(glob, files, path) for glob in line.split()[1:]))
        elif line.startswith("Adds:"):
            try:
                _, glob, first, *rest = shlex.split(line)
            except ValueError:
                raise SystemExit(f"{path.name}: expected 'Adds: FILE PART...', not: {line}")
            patch.adds += [(file, part) for file in sorted(expand(glob, files, path))
                           for part in (first, *rest)]
        else:
            patch.message += line + "\n"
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


def faults_of(all_series: list[Series], files: set[Path]) -> list[str]:
    patches = [patch for series in all_series for patch in series.patches]
    faults = [f"{path.name} is not in the series" for path in sorted(PATCHES.glob("*.patch"))
              if all(patch.path != path for patch in patches)]
    for file in sorted(files):
        owners = [patch.path.name for patch in patches if file in patch.overlay]
        if len(owners) != 1:
            faults.append(f"{file} must be on the Overlay: line of one patch, but is on that of "
                          + (" and ".join(owners) or "none"))
    for series in all_series:
        there = {file for base in series.bases for patch in base.patches for file in patch.overlay}
        for patch in series.patches:
            faults += [f"{patch.path.name} adds to {file}, which no patch before it brings"
                       for file in sorted({file for file, _ in patch.adds} - there)]
            there |= patch.overlay
    return faults


def read_series() -> list[Series]:
    """Each series that has patches."""
    files, section = overlay_files(), ""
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
            found[-1].patches.append(read_patch(PATCHES / line.split()[0], section, files))
    if faults := faults_of(found, files):
        raise SystemExit("\n".join(faults))
    for series in found:
        series.bases = [base for base in series.bases if base.patches]
    return [series for series in found if series.patches]
