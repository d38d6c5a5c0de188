# SPDX-License-Identifier: GPL-2.0
"""Questions about C type layouts, answered from DWARF by drgn."""
import re
from collections.abc import Iterator
from pathlib import Path

import drgn
from drgn import Type, TypeKind

AGGREGATES = (TypeKind.STRUCT, TypeKind.UNION)


def load(binary: Path) -> drgn.Program:
    program = drgn.Program()
    program.load_debug_info([str(binary)])
    return program


def plain(type_: Type) -> Type:
    while type_.kind == TypeKind.TYPEDEF:
        type_ = type_.type
    return type_


def size(type_: Type) -> int:
    """Size in bytes; a flexible array has no end."""
    type_ = plain(type_)
    if type_.kind == TypeKind.ARRAY and not type_.length:
        return 1 << 40
    return int(drgn.sizeof(type_))


def parts(type_: Type, offset: int) -> Iterator[tuple[str | None, Type, int, int]]:
    """Each direct part that holds the byte: name, type, its start at index 0, offset within."""
    type_ = plain(type_)
    if type_.kind == TypeKind.ARRAY and size(type_.type):
        yield None, type_.type, 0, offset % size(type_.type)
    elif type_.kind in AGGREGATES:
        for member in type_.members or ():
            start = member.bit_offset // 8
            if member.bit_field_size:
                # A bitfield is reached through any byte of its storage unit.
                start -= start % size(member.type)
            if start <= offset < start + size(member.type):
                yield member.name, member.type, start, offset - start


def enclosing(type_: Type, offset: int) -> Iterator[tuple[str | None, Type, int]]:
    """Every part at any depth that holds the byte: name, type, offset within."""
    for name, part, _, within in parts(type_, offset):
        yield name, part, within
        yield from enclosing(part, within)


def without_indices(type_: Type, offset: int) -> set[int]:
    """The offset with every array index set to 0; a union can give several."""
    inner = {start + rest for _, part, start, within in parts(type_, offset)
             for rest in without_indices(part, within)}
    return inner or {offset}


def identity(type_: Type) -> tuple[object, ...]:
    type_ = plain(type_)
    return (type_.tag,) if type_.tag else (type_.size, *(m.name for m in type_.members or ()))


def aggregate_named(program: drgn.Program, name: str) -> Type | None:
    """The struct or union that perf means by this name, seen through arrays; None for a scalar."""
    name = name.replace("[]", "")
    unnamed = re.fullmatch(r"typeof\((\w+)\)", name)
    try:
        type_ = plain(program.variable(unnamed[1]).type_ if unnamed else program.type(name))
    except (LookupError, SyntaxError):
        return None
    while type_.kind == TypeKind.ARRAY:
        type_ = plain(type_.type)
    return type_ if type_.kind in AGGREGATES and type_.members else None
