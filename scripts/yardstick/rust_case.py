# SPDX-License-Identifier: GPL-2.0
"""A Rust crate, with the struct behind each load and store in the compiler's optimized IR."""
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from elftools.elf.elffile import ELFFile

import binaries
import clang_notes
import structs
from binaries import run
from clang_notes import field
from debian_archive import Archive
from structs import Place

LOCAL = r'(%(?:[-\w.$]+|"[^"]*"))'
FUNCTION = re.compile(r"^define .*?^}$", re.M | re.S)
STEP = re.compile(rf"^ +{LOCAL} = getelementptr [a-z ]*i8, ptr {LOCAL}, i64 (-?\d+)", re.M)
ALLOCA = re.compile(rf"^ +{LOCAL} = alloca ", re.M)
VARIABLE = re.compile(rf"#dbg_(value|declare)\(ptr {LOCAL}, !(\d+), !DIExpression\((.*?)\)")
ACCESS = re.compile(rf"^ +(?:{LOCAL[1:-1]} = load|store) (?:atomic )?(?:volatile )?"
                    rf"(\w+)[^,]*, ptr {LOCAL}[, ].*$", re.M)
# An instruction with no index and no write-back: its address, name, base and displacement.
PLAIN_ACCESS = re.compile(r"^ *(\w+):\t(\w+)\s.*\[(\w+)(?:(?:, #|\+|(?=-))(-?(?:0x)?[0-9a-f]+))?\]"
                          r"(?!!|, )", re.M)
FRAME_REGISTERS = "sp", "x29", "rsp", "rbp"
# The library moves values of any type as these.
RAW_BYTES = "MaybeUninit<[u8", "MaybeUninit<u"


class Mark(NamedTuple):
    """An access in the IR.

    'distances' are those from each pointer on the way to its address; the last is from 'base'.
    """
    places: list[Place]
    width: int
    is_store: bool
    base: tuple[str, str]
    is_local: bool
    distances: list[int]


class Module:
    """The debug info in one file of LLVM IR."""

    def __init__(self, text: str) -> None:
        self.nodes: dict[str, str] = dict(clang_notes.NODE.findall(text))

    def get(self, node: str, key: str) -> str:
        return field(self.nodes.get(node, ""), key)

    def size(self, node: str) -> int:
        return int(self.get(node, "size") or 0) // 8

    def is_struct(self, node: str) -> bool:
        return self.get(node, "tag") in ("DW_TAG_structure_type", "DW_TAG_union_type")

    def key(self, node: str) -> str:
        name, identifier = self.get(node, "name"), self.get(node, "identifier")
        return f"{structs.short(name)}@{identifier[:8]}" if self.is_struct(node) else ""

    def members(self, node: str) -> list[structs.Member]:
        found = []
        for each in re.findall(r"!(\d+)", self.nodes.get(self.get(node, "elements"), "")):
            if self.get(each, "tag") == "DW_TAG_variant_part":
                found += self.members(each)
                each = self.get(each, "discriminator")
            part = self.get(each, "baseType")
            while self.get(part, "tag") == "DW_TAG_array_type":
                part = self.get(part, "baseType")
            found.append((int(self.get(each, "offset") or 0) // 8, self.size(each),
                          self.key(part), self.size(part) or 1))
        return found

    def layouts(self) -> structs.Layouts:
        return {self.key(node): self.members(node) for node, text in self.nodes.items()
                if text.startswith("!DICompositeType") and self.is_struct(node)}

    def pointee(self, kind: str, variable: str, expression: str) -> str:
        """The struct that a debug record says its value points to, or ''."""
        type_ = self.get(variable, "type")
        if (kind, expression) in (("declare", ""), ("value", "DW_OP_deref")):
            return self.key(type_)
        is_pointer = self.get(type_, "tag") == "DW_TAG_pointer_type"
        return self.key(self.get(type_, "baseType")) if is_pointer and not expression else ""


def mark_accesses(text: str, layouts: structs.Layouts, marks: list[Mark]) -> str:
    """Have the back end list the address of each access that a variable's type explains."""
    module = Module(text)
    extra: list[str] = []
    layouts |= module.layouts()
    free = max(map(int, module.nodes)) + 1

    def mark_function(function: re.Match[str]) -> str:
        steps = {new: (old, int(offset)) for new, old, offset in STEP.findall(function[0])}

        def origin(value: str) -> tuple[str, int]:
            if value not in steps:
                return value, 0
            base, offset = origin(steps[value][0])
            return base, offset + steps[value][1]

        def distances(value: str) -> list[int]:
            old, step = steps.get(value, ("", 0))
            return [0, *(step + each for each in distances(old))] if old else [0]

        locals_, objects = set(ALLOCA.findall(function[0])), defaultdict(set)
        for kind, value, variable, expression in set(VARIABLE.findall(function[0])):
            base, start = origin(value)
            objects[base].add((module.pointee(kind, variable, expression), start))

        def mark(line: re.Match[str]) -> str:
            base, offset = origin(line[2])
            places = sorted(place for name, start in objects[base]
                            if structs.has_member(layouts, place := (name, offset - start))
                            and not name.startswith(RAW_BYTES))
            if not places or line[1] not in clang_notes.WIDTHS:
                return line[0]
            node = free + 2 * len(extra)
            extra.append(clang_notes.mark_nodes(node, len(marks)))
            marks.append(Mark(places, clang_notes.WIDTHS[line[1]], "= load " not in line[0],
                              (function[0].partition("\n")[0], base), base in locals_,
                              distances(line[2])))
            return f"{line[0]}, !pcsections !{node}"

        return ACCESS.sub(mark, function[0])

    return FUNCTION.sub(mark_function, text) + "".join(extra)


def merged_code(binary: Path) -> set[int]:
    """The addresses in functions that have several names: the IR shows only one's types."""
    rows = [row.split() for row in run(binary.parent, "nm", "-S", binary).splitlines()]
    names = Counter((int(row[0], 16), int(row[1], 16))
                    for row in rows if len(row) == 4 and row[2] in "tT")
    return {at for (start, size), count in names.items() if count > 1
            for at in range(start, start + size)}


def confirmed(binary: Path, uname: str, marked: dict[int, Mark]) -> Iterator[int]:
    """The instructions that can be their mark's access.

    Where the back end merges accesses, or folds one into arithmetic, it may mark a neighbour.
    """
    listing = run(binary.parent, f"{uname}-linux-gnu-objdump", "-d", "--no-show-raw-insn",
                  *["-Mintel"] * (uname == "x86_64"), binary)
    starts: dict[tuple[object, ...], dict[int, int]] = defaultdict(dict)
    plain = set()
    for address, name, register, text in PLAIN_ACCESS.findall(listing):
        plain.add(at := int(address, 16))
        mark, displacement = marked.get(at), int(text or "0", 0)
        if not mark or uname == "aarch64" and mark.is_store != name.startswith("st"):
            continue
        if mark.is_local and register in FRAME_REGISTERS:
            starts[mark.base, register][at] = displacement - mark.distances[-1]
        elif not mark.is_local and displacement in mark.distances:
            yield at
    yield from (at for at, mark in marked.items() if at not in plain and not mark.is_local)
    # The accesses of a local variable must agree on where it starts.
    for by_address in starts.values():
        (start, votes), = Counter(by_address.values()).most_common(1)
        if 2 * votes > len(by_address):
            yield from (at for at in by_address if by_address[at] == start)


def finish(case: Path, modules: list[Path], llc: object, uname: str) -> None:
    layouts: structs.Layouts = {}
    marks: list[Mark] = []
    binary, objects = case / "program", [f"{n}.o" for n in range(len(modules))]
    for module, name in zip(modules, objects):
        run(case, llc, "-O2", "--relocation-model=pic", "--filetype=obj", "-o", name,
            text=mark_accesses(module.read_text(), layouts, marks))
    run(case, f"{uname}-linux-gnu-gcc", "-shared", "-Wl,-Bsymbolic", "-o", binary, *objects)
    widths, shared, marked = binaries.accesses(binary), merged_code(binary), {}
    with binary.open("rb") as file:
        for copies, number in clang_notes.marked_addresses(ELFFile(file)):
            touching = [at for at in copies if at in widths and at not in shared]
            if len(touching) == 1 and widths[touching[0]] == marks[number].width:
                marked[touching[0]] = marks[number]
    truth = {at: marked[at].places for at in confirmed(binary, uname, marked)}
    binaries.finish(case, binary, [(at, truth.get(at)) for at in widths], layouts=layouts)


def library(case: Path, package: str, edition: str) -> None:
    """A crate that needs no other, by Debian 12's rustc, whose LLVM is too old for the marks."""
    Archive(case.parent / "apt", "bookworm", "arm64").unpack("libstd-rust-dev", "*", case)
    Archive(case.parent / "apt", "bookworm", "amd64").unpack(package, "*", case)
    (source,) = case.glob("usr/share/cargo/registry/*/src/lib.rs")
    run(case, "/usr/bin/rustc", "--sysroot", case / "usr", "--target=aarch64-unknown-linux-gnu",
        "-O", "-g", "--emit=llvm-bc", "-Ccodegen-units=1", "--crate-type=lib", "--cap-lints=allow",
        f"--edition={edition}", "-o", case / "crate.bc", source)
    # This spells each member's address as a number of bytes.
    run(case, "opt-19", "-S", "-passes=instcombine<no-verify-fixpoint>",
        "-disable-debug-info-type-map", "crate.bc", "-o", "crate.ll")
    finish(case, [case / "crate.ll"], "llc-19", "aarch64")


def server(case: Path, toolchain: Path, uname: str) -> None:
    """programs/server.rs, with Debian's tokio and the crates that it needs."""
    crates, target = case.parent / "crates", f"{uname}-unknown-linux-gnu"
    if not crates.exists():
        Archive(case.parent / "apt", "bookworm", "amd64").unpack_root(["librust-tokio-dev"],
                                                                      case / "partial")
        (case / "partial").rename(crates)
    for name in "Cargo.toml", "server.rs":
        shutil.copy(Path(__file__).with_name("programs") / name, case)
    run(case, "env", f"RUSTC={toolchain}/bin/rustc", f"CARGO_HOME={case}/home",
        "RUSTFLAGS=--emit=llvm-ir --cap-lints=allow -Clinker=gcc", toolchain / "bin/cargo",
        "build", "--release", "--offline", f"--target={target}",
        "--config=source.crates-io.replace-with='debian'",
        f"--config=source.debian.directory='{crates}/usr/share/cargo/registry'")
    (llc,) = toolchain.glob("lib/rustlib/*/bin/llc")
    finish(case, sorted(case.glob(f"target/{target}/release/deps/*.ll")), llc, uname)
