# SPDX-License-Identifier: GPL-2.0
"""Clang's own note of the field behind each access: its alias tag, carried to the binary."""
import re
from collections import defaultdict
from collections.abc import Iterator

from elftools.elf.elffile import ELFFile

SECTION, END_OF_LIST = "yardstick", 0x7FFF_FFFF
NODE = re.compile(r"^!(\d+) = (?:distinct )?(.*)$", re.M)
TAGGED = re.compile(r"^ +(?:\S+ = load|store) (?:volatile )?(\w+).*, !tbaa !(\d+).*$", re.M)
WIDTHS = {"i8": 1, "i16": 2, "i32": 4, "float": 4, "i64": 8, "double": 8, "ptr": 8}
Member = tuple[str, int]  # a struct's name, or its offsets if it has none; an offset in it


def field(text: str, key: str) -> str:
    match = re.search(rf'\b{key}: (?:"([^"]*)"|!?(\w+))', text)
    return (match[1] or match[2] or "") if match else ""


def _innermost(nodes: dict[str, str], tag: str) -> Member | None:
    base, scalar, whole = re.findall(r"!\{!(\d+), !(\d+), i64 (\d+)", nodes[tag])[0]
    offset, found = int(whole), None
    while base != scalar:
        parts = [(int(at), node) for node, at in re.findall(r"!(\d+), i64 (\d+)", nodes[base])]
        if not parts:
            return None
        name = nodes[base].split('"')[1] or str([at for at, _ in parts])
        start, base = max((part for part in parts if part[0] <= offset), key=lambda part: part[0])
        found, offset = (name, start), offset - start
    return found


def member_names(module: str) -> dict[Member, set[str]]:
    nodes, members = dict(NODE.findall(module)), defaultdict(list)
    for text in nodes.values():
        if "tag: DW_TAG_member" in text and "DIFlagStaticMember" not in text:
            offset = int(field(text, "offset") or 0) // 8
            members[field(text, "scope")].append((offset, field(text, "name")))
    names = defaultdict(set)
    for scope, rows in members.items():
        name = (field(nodes[scope], "identifier") or field(nodes[scope], "name")
                or str([at for at, _ in rows]))
        for offset, member in rows:
            names[name, offset].add(member)
    return names


def mark_nodes(node: int, number: int) -> str:
    """The metadata that '!pcsections !NODE' refers to. It takes the next node too."""
    return (f'!{node} = !{{!"{SECTION}", !{node + 1}}}\n'
            f'!{node + 1} = !{{i32 {END_OF_LIST}, i32 {number}}}\n')


def mark_accesses(module: str, first: int) -> tuple[str, dict[int, tuple[Member, int]]]:
    """Have the back end list the address of each access to a member, numbered from 'first'."""
    nodes, extra = dict(NODE.findall(module)), []
    marks: dict[int, tuple[Member, int]] = {}
    free = max(map(int, nodes)) + 1

    def mark(line: re.Match[str]) -> str:
        member = _innermost(nodes, line[2])
        if member is None or line[1] not in WIDTHS:
            return line[0]
        number, node = first + len(marks), free + 2 * len(marks)
        marks[number] = member, WIDTHS[line[1]]
        extra.append(mark_nodes(node, number))
        return f"{line[0]}, !pcsections !{node}"

    return TAGGED.sub(mark, module) + "".join(extra), marks


def marked_addresses(elf: ELFFile) -> Iterator[tuple[list[int], int]]:
    """For each mark the section holds the distance to each copy, END_OF_LIST, and its number."""
    section = elf.get_section_by_name(SECTION)
    copies: list[int] = []
    words = enumerate(memoryview(section.data()).cast("i"))
    for index, word in words:
        if word == END_OF_LIST:
            _, number = next(words)
            yield copies, number
            copies = []
        else:
            copies.append(section["sh_addr"] + 4 * index + word)
