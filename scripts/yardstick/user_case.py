# SPDX-License-Identifier: GPL-2.0
"""Compile a real C program and keep GCC's own note of the field that each load or store touches."""
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from elftools.elf.elffile import ELFFile

import binaries
from binaries import run

AGGREGATE_TAGS = ("DW_TAG_structure_type", "DW_TAG_union_type")
LABEL = "yardstick_access_"
MEMORY_NOTE = re.compile(r"\[\d+ ((?:(?! S\d+ A\d+\]).)*) S\d+ A\d+\]")
LAST_FIELD = re.compile(r"(?:->|[\w\])]\.)([A-Za-z_]\w*)(?:\[[^]]*\])*\+\d+$")
TOUCHES_MEMORY = re.compile(r"\t(?!\.|lea|call|jmp)\w+\t[^/#]*(\[|\(%)")


def label_accesses(assembly: str, prefix: str) -> tuple[str, dict[str, list[str]]]:
    """Label each load and store in 'gcc -dP' output; return the fields behind each label."""
    fields: dict[str, list[str]] = {}
    lines, rtl = [], []
    for line in assembly.splitlines():
        if line.startswith(("//", "#")):
            rtl.append(line)
            continue
        if TOUCHES_MEMORY.match(line):
            label = f"{LABEL}{prefix}_{len(fields)}"
            # What follows 'expr_list' describes equivalent values, not this access.
            pattern = "\n".join(rtl).split("(expr_list")[0]
            found = (LAST_FIELD.search(note) for note in MEMORY_NOTE.findall(pattern))
            fields[label] = [match[1] if match else "" for match in found]
            lines.append(f"{label}:")
        if not line.lstrip().startswith("."):
            rtl = []
        lines.append(line)
    return "\n".join(lines) + "\n", fields


def aggregate_fields(elf: ELFFile) -> set[str]:
    """Names of members that are structs or unions: a copy of one names no single field."""
    names = set()
    for unit in elf.get_dwarf_info().iter_CUs():
        for top in unit.get_top_DIE().iter_children():
            if top.tag not in AGGREGATE_TAGS:
                continue
            for member in top.iter_children():
                die = member
                while "DW_AT_type" in die.attributes and die.tag != "DW_TAG_pointer_type":
                    die = die.get_DIE_from_attribute("DW_AT_type")
                if die.tag in AGGREGATE_TAGS and "DW_AT_name" in member.attributes:
                    names.add(member.attributes["DW_AT_name"].value.decode())
    return names


def by_gcc(tree: Path, files: list[Path], flags: list[str], binary: Path, link: list[str],
           tools: str = "aarch64-linux-gnu-") -> dict[int, list[str]]:
    """Build the binary, linked by the command 'link'; return the fields behind each address."""
    def compile_one(index: int) -> dict[str, list[str]]:
        assembly = run(tree, tools + "gcc", "-g", "-w", "-S", "-dP", *flags, files[index], "-o-")
        # A vtable pointer has no name in the source.
        assembly = re.sub(r"^(//.*)_vptr\.\w+", r"\1*", assembly, flags=re.M)
        labelled, fields = label_accesses(assembly, str(index))
        run(tree, tools + "gcc", "-c", "-xassembler", "-", "-o", files[index].with_suffix(".o"),
            text=labelled)
        return fields

    with ThreadPoolExecutor(2) as pool:
        parts = pool.map(compile_one, range(len(files)))
        fields = {label: names for part in parts for label, names in part.items()}
    run(tree, *link, "-o", binary, *(file.with_suffix(".o") for file in files))
    listing = map(str.split, run(tree, "nm", "--defined-only", binary).splitlines())
    found = {int(at, 16): fields[name] for at, _, name in listing if name in fields}
    run(tree, tools + "objcopy", "--wildcard", f"--strip-symbol={LABEL}*", binary)
    return found


def make(case: Path, package: str, sources: str, flags: str, uname: str) -> None:
    binary, tools = case / package, f"{uname}-linux-gnu-"
    files = binaries.source_files(case, package, sources)
    link = [tools + "gcc", "-shared" if "-fPIC" in flags else "-pie",
            "-Wl,--unresolved-symbols=ignore-all"]
    fields = by_gcc(case / "source", files, flags.split(), binary, link, tools)
    with binary.open("rb") as file:
        unclear = aggregate_fields(ELFFile(file)) | {""}
    binaries.finish(case, binary, [
        (at, ("field", *names) if names and unclear.isdisjoint(names) else None)
        for at, names in sorted(fields.items())], by_layout=True)
