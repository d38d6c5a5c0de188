# SPDX-License-Identifier: GPL-2.0
"""The only lines of the overlay that a patch may lack: those that name a file which comes later.

    perf-util-y += rust.o               in a Build file
    perf-util-y += lang/
    LANGUAGE(RUST, rust) /* rust.c */   a row of a table, with its file's path from that folder
"""
import os
import re
from pathlib import Path

from series.source import C_SUFFIXES, TOP, overlay_files

ROW = re.compile(r"\s*[^\s/*].*/\* ([\w./-]+\.c) \*/$")
OBJECT = re.compile(r"(?:FLAGS_|\+= |\$\(OUTPUT\)\S*/)([\w./-]+)\.o\b")
FOLDER = re.compile(r"\+= ([\w./-]+/)$")


def file_named(file: Path, line: str, files: set[Path]) -> Path | None:
    if file.name != "Build":
        names = [row[1]] if (row := ROW.match(line)) else []
    elif built := OBJECT.search(line):
        names = [built[1] + suffix for suffix in (".c", ".cpp", ".S")]
    else:
        names = [folder + "Build" for folder in FOLDER.findall(line)]
    paths = (Path(os.path.normpath(file.parent / name)) for name in names)
    return next((path for path in paths if path in files), None)


class HeldLines:
    def __init__(self) -> None:
        files = overlay_files()
        # Each line of the Build files and tables, with the file that it waits for.
        self.lines: dict[Path, list[tuple[str, Path | None]]] = {}
        for file in files:
            if file.name == "Build" or file.suffix in C_SUFFIXES:
                lines = [(line, file_named(file, line, files))
                         for line in (TOP / file).read_text().splitlines(keepends=True)]
                if any(named for _, named in lines):
                    self.lines[file] = lines

    def is_there(self, file: Path, there: set[Path]) -> bool:
        """A Build file comes with the first file that it builds."""
        if file.name != "Build":
            return file in there
        return any(named and self.is_there(named, there) for _, named in self.lines.get(file, []))

    def texts(self, there: set[Path]) -> dict[Path, str]:
        """The Build files and tables of a tree that has just these overlay files."""
        return {file: "".join(line for line, named in lines
                              if not named or self.is_there(named, there)).rstrip("\n") + "\n"
                for file, lines in self.lines.items() if self.is_there(file, there)}
