# SPDX-License-Identifier: GPL-2.0
"""Compile a real C program and keep GCC's own note of the field that each load or store touches."""
import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from elftools.elf.elffile import ELFFile

import recording
from debian_archive import Archive

LOAD_ADDRESS = 0xAAAA_C000_0000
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


def make(case: Path, package: str, sources: str, flags: str, uname: str) -> None:
    tree, binary, tools = case / "source", case / package, f"{uname}-linux-gnu-"
    if not tree.exists():
        tree.mkdir()
        Archive(case.parent / "apt", "bookworm", "amd64").upstream_source(package, tree)
    files = sorted(path for glob in sources.split() for path in tree.glob(glob))

    def compile_one(index: int) -> dict[str, list[str]]:
        assembly = subprocess.check_output(
            [tools + "gcc", "-g", "-w", "-S", "-dP", *flags.split(), files[index], "-o-"],
            cwd=tree, text=True)
        labelled, fields = label_accesses(assembly, str(index))
        subprocess.run([tools + "gcc", "-c", "-xassembler", "-",
                        "-o", files[index].with_suffix(".o")], input=labelled,
                       text=True, check=True)
        return fields

    with ThreadPoolExecutor(2) as pool:
        parts = pool.map(compile_one, range(len(files)))
        fields = {label: names for part in parts for label, names in part.items()}
    subprocess.run([tools + "gcc", "-shared" if "-fPIC" in flags else "-pie", "-o", binary,
                    "-Wl,--unresolved-symbols=ignore-all", *(f.with_suffix(".o") for f in files)],
                   check=True)
    listing = subprocess.check_output(["nm", "--defined-only", binary], text=True).splitlines()
    addresses = {name: int(at, 16) for at, _, name in map(str.split, listing) if name in fields}
    subprocess.run([tools + "objcopy", "--wildcard", f"--strip-symbol={LABEL}*", binary],
                   check=True)

    with binary.open("rb") as file:
        elf = ELFFile(file)
        text = next(s for s in elf.iter_segments() if s["p_type"] == "PT_LOAD" and s["p_flags"] & 1)
        unclear = aggregate_fields(elf) | {""}
    truth = sorted((LOAD_ADDRESS + at, ("field", *fields[label]) if fields[label]
                    and unclear.isdisjoint(fields[label]) else None)
                   for label, at in addresses.items())
    mapping = recording.Mapping(str(binary), LOAD_ADDRESS + text["p_vaddr"], text["p_memsz"],
                                text["p_offset"], kernel=False)
    recording.write(case / "perf.data", uname, mapping, [ip for ip, _ in truth])
    (case / "truth.json").write_text(json.dumps({"binary": package, "samples": truth}))
