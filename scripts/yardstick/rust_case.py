# SPDX-License-Identifier: GPL-2.0
"""A Rust crate, with the struct behind each load and store in the compiler's optimized IR."""
import re
import shutil
from collections import Counter, defaultdict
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
# Of an arm64 load or store: the bits that make it a load, and the bases that point to the frame.
LOAD_BITS = 0x00C0_0000
FRAME_REGISTERS = 29, 31
# The library moves values of any type as these.
RAW_BYTES = "MaybeUninit<[u8", "MaybeUninit<u"


class Mark(NamedTuple):
    places: list[Place]
    width: int
    is_store: bool
    is_local: bool

    def fits(self, word: int) -> bool:
        """Whether an arm64 instruction can be this access, and not one that it was merged with."""
        return (self.is_store != bool(word & LOAD_BITS) and
                (not self.is_local or word >> 5 & 31 in FRAME_REGISTERS))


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
                              base in locals_))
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


def finish(case: Path, modules: list[Path], llc: object, uname: str) -> None:
    layouts: structs.Layouts = {}
    marks: list[Mark] = []
    binary, objects = case / "program", [f"{n}.o" for n in range(len(modules))]
    for module, name in zip(modules, objects):
        run(case, llc, "-O2", "--relocation-model=pic", "--filetype=obj", "-o", name,
            text=mark_accesses(module.read_text(), layouts, marks))
    run(case, f"{uname}-linux-gnu-gcc", "-shared", "-Wl,-Bsymbolic", "-o", binary, *objects)
    widths, shared, truth = binaries.accesses(binary), merged_code(binary), {}
    with binary.open("rb") as file:
        elf = ELFFile(file)
        code = elf.get_section_by_name(".text")
        words = memoryview(code.data()[:code["sh_size"] & ~3]).cast("I")
        for copies, number in clang_notes.marked_addresses(elf):
            mark = marks[number]
            # Where the back end merges accesses, a mark spreads to their neighbours.
            touching = [at for at in copies if at in widths]
            if len(touching) != 1 or widths[at := touching[0]] != mark.width or at in shared:
                continue
            if uname != "aarch64" or mark.fits(words[(at - code["sh_addr"]) // 4]):
                truth[at] = mark.places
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
