# SPDX-License-Identifier: GPL-2.0
"""What the cases share about a finished binary: its accesses, its members, its recording."""
import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from elftools.elf.elffile import ELFFile

import recording
import structs
from debian_archive import Archive

LOAD_ADDRESS = 0xAAAA_C000_0000
AGGREGATES = ("structure_type", "class_type", "union_type")
WRAPPERS = ("typedef", "const_type", "volatile_type", "array_type")
X86_ACCESS = re.compile(r"^ *(\w+):\t(?!.*nop).*?(\w+) PTR ", re.M)
X86_WIDTHS = {"BYTE": 1, "WORD": 2, "DWORD": 4, "QWORD": 8}
UNAMES = {"EM_AARCH64": "aarch64", "EM_X86_64": "x86_64"}

# An address, and what is known of the data that its instruction touches.
Sample = tuple[int, Sequence[object] | None]


def run(folder: Path, *command: object, text: str | None = None) -> str:
    done = subprocess.run(list(map(str, command)), cwd=folder, input=text, text=True,
                          capture_output=True)
    if done.returncode:
        raise SystemExit(done.stderr[-2000:])
    return done.stdout


def source_files(case: Path, package: str, globs: str) -> list[Path]:
    """These files of a Debian source package, which is unpacked in the case's source/."""
    tree = case / "source"
    if not tree.exists():
        # A download that fails must not pass for the source next time.
        partial = case / "partial"
        partial.mkdir(exist_ok=True)
        Archive(case.parent / "apt", "bookworm", "amd64").upstream_source(package, partial)
        partial.rename(tree)
    return sorted(path for glob in globs.split() for path in tree.glob(glob))


def _width(word: int) -> int:
    is_single, is_128_bits = word & 0x3800_0000 == 0x3800_0000, word & 0x0480_0000 == 0x0480_0000
    return 1 << (word >> 30) if is_single and not is_128_bits else 0


def _x86_accesses(binary: Path) -> dict[int, int]:
    listing = run(binary.parent, "x86_64-linux-gnu-objdump", "-dMintel", "--no-show-raw-insn",
                  "-j.text", binary)
    return {int(at, 16): X86_WIDTHS.get(width, 0) for at, width in X86_ACCESS.findall(listing)}


def accesses(binary: Path) -> dict[int, int]:
    """Each load and store in .text, with its width if it is a scalar. Not arm64's literal loads."""
    with binary.open("rb") as file:
        elf = ELFFile(file)
        if elf["e_machine"] == "EM_X86_64":
            return _x86_accesses(binary)
        text = elf.get_section_by_name(".text")
        words = memoryview(text.data()[:text["sh_size"] & ~3]).cast("I")
        return {text["sh_addr"] + 4 * n: _width(word) for n, word in enumerate(words)
                if word & 0x0A00_0000 == 0x0800_0000 and word & 0x3B00_0000 != 0x1800_0000}


def unclear_members(binary: Path) -> set[str]:
    """Names that cannot be judged by name: members that are aggregates, or lie in a union."""
    dump = subprocess.check_output(
        ["sh", "-c", """readelf -wi "$0" | grep -aE 'DW_TAG_|DW_AT_(name|type) '""", binary],
        text=True, errors="replace")
    tags, names, types, parents, die = {}, {}, {}, {}, 0
    members: dict[int, list[int]] = defaultdict(list)
    for line in dump.split("\n")[:-1]:
        if start := re.match(r" <(\d+)><(\w+)>.*DW_TAG_(\w+)", line):
            depth, die = int(start[1]), int(start[2], 16)
            parents[depth], tags[die] = die, start[3]
            if start[3] in ("member", "inheritance"):
                members[parents[depth - 1]].append(die)
        elif target := re.search(r"DW_AT_type.*?<0x(\w+)>", line):
            types[die] = int(target[1], 16)
        elif tags[die] == "member":
            names[die] = line.rsplit(": ", 1)[1].strip()

    def plain(die: int) -> int:
        die = types.get(die, 0)
        return plain(die) if tags.get(die) in WRAPPERS else die

    def within(die: int) -> Iterable[int]:
        for member in members.get(die, ()):
            yield member
            yield from within(plain(member))

    unclear = {die for die in names if tags.get(plain(die)) in AGGREGATES}
    unclear.update(m for die, tag in tags.items() if tag == "union_type" for m in within(die))
    return {names.get(die, "") for die in unclear}


def finish(case: Path, binary: Path, samples: list[Sample], name: str = "",
           by_layout: bool = False, layouts: structs.Layouts | None = None) -> None:
    """Write the case's recording and truth. 'name' is the binary's path under the case's root/.

    Answers are judged by drgn's layouts of the binary, by 'layouts', or else by perf's path.
    """
    with binary.open("rb") as file:
        elf = ELFFile(file)
        text = next(s for s in elf.iter_segments() if s["p_type"] == "PT_LOAD" and s["p_flags"] & 1)
        base = LOAD_ADDRESS if elf["e_type"] == "ET_DYN" else 0
    truth = [(base + at, target) for at, target in samples]
    mapping = recording.Mapping(name or str(binary), base + text["p_vaddr"], text["p_memsz"],
                                text["p_offset"], kernel=False)
    recording.write(case / "perf.data", UNAMES[elf["e_machine"]], mapping,
                    [ip for ip, _ in truth])
    (case / "truth.json").write_text(json.dumps({"binary": binary.name if by_layout else None,
                                                 "layouts": layouts, "samples": truth}))
