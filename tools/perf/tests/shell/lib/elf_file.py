# SPDX-License-Identifier: GPL-2.0
"""Read what a generated recording needs from a little-endian ELF file."""
import struct
from pathlib import Path
from typing import Dict, Iterator, List, NamedTuple, Tuple

ET_REL, ET_DYN = 1, 3
EM_ARM, EM_AARCH64 = 40, 183
PT_LOAD, PF_X = 1, 1
SHT_SYMTAB, SHT_NOTE, SHT_DYNSYM = 2, 7, 11
SHF_EXECINSTR = 4
STT_FUNC = 2
NT_GNU_BUILD_ID = 3


class Segment(NamedTuple):
    offset: int
    address: int
    size: int


class Section(NamedTuple):
    name: int
    kind: int
    flags: int
    address: int
    offset: int
    size: int
    link: int


class Symbol(NamedTuple):
    address: int
    size: int


class ElfFile:
    """In a relocatable file, which has no addresses, a symbol's is its offset in its section."""

    def __init__(self, path: str) -> None:
        self.path = str(Path(path).absolute())
        self.data = Path(path).read_bytes()
        if self.data[:4] != b"\x7fELF":
            raise ValueError(f"{path} is not an ELF file")
        self.is_64bit = self.data[4] == 2
        (self.kind, self.machine, phoff, shoff, phentsize, phnum, shentsize,
         shnum) = self._unpack("16xHH12xQQ6x4H", "16xHH8xII6x4H", 0)
        self.sections = [Section(*self._unpack("II4QI", "7I", shoff + i * shentsize))
                         for i in range(shnum)]
        self.code = self._code([phoff + i * phentsize for i in range(phnum)])
        self.symbols: Dict[str, Symbol] = dict(self._symbols())

    def _unpack(self, format64: str, format32: str, offset: int) -> Tuple[int, ...]:
        return struct.unpack_from("<" + (format64 if self.is_64bit else format32),
                                  self.data, offset)

    def _code(self, program_headers: List[int]) -> List[Segment]:
        if self.kind == ET_REL:
            return [Segment(s.offset, 0, s.size) for s in self.sections if s.flags & SHF_EXECINSTR]
        code = []
        for header in program_headers:
            kind, flags = self._unpack("II", "I20xI", header)
            if kind == PT_LOAD and flags & PF_X:
                code.append(Segment(*self._unpack("8xQQ8xQ", "4xII4xI", header)))
        return code

    def _symbols(self) -> Iterator[Tuple[str, Symbol]]:
        for table in self.sections:
            if table.kind not in (SHT_SYMTAB, SHT_DYNSYM):
                continue
            for at in range(table.offset, table.offset + table.size, 24 if self.is_64bit else 16):
                name, info, section = self._unpack("IBxH", "I8xBxH", at)
                address, size = self._unpack("8xQQ", "4xII", at)
                if self.machine == EM_ARM and info & 0xf == STT_FUNC:
                    address &= ~1  # the Thumb bit
                if section:
                    name += self.sections[table.link].offset
                    text = self.data[name:self.data.index(0, name)].decode(errors="surrogateescape")
                    yield text, Symbol(address, size)

    def build_id(self) -> bytes:
        for notes in self.sections:
            at = notes.offset
            while notes.kind == SHT_NOTE and at < notes.offset + notes.size:
                name_size, size, kind = struct.unpack_from("<3I", self.data, at)
                body = at + 12 + (name_size + 3 & ~3)
                if kind == NT_GNU_BUILD_ID and self.data[at + 12:body] == b"GNU\0":
                    return self.data[body:body + size]
                at = body + (size + 3 & ~3)
        raise ValueError(f"{self.path} has no build id")
