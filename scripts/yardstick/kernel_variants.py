# SPDX-License-Identifier: GPL-2.0
"""More cases out of a sampled arm64 kernel."""
import json
import shutil
import struct
import subprocess
from pathlib import Path

from elftools.elf.elffile import ELFFile

import kernel_case
import recording

LOAD_STORE_MASK, LOAD_STORE = 0x0A00_0000, 0x0800_0000
WIDE_STRIDE = 10


def btf(case: Path, base: Path) -> None:
    """The same samples, but perf gets a vmlinux with BTF and symbols only."""
    subprocess.run(["aarch64-linux-gnu-objcopy", "--strip-debug", base / "vmlinux",
                    case / "vmlinux"], check=True)
    shutil.copy(base / "perf.data", case)
    truth = json.loads((base / "truth.json").read_text())
    (case / "truth.json").write_text(json.dumps(truth | {"binary": f"../{base.name}/vmlinux"}))


def wide(case: Path, base: Path) -> None:
    """Every tenth load or store of the whole kernel; nothing ran, so nothing is judged."""
    vmlinux = case / "vmlinux"
    vmlinux.unlink(missing_ok=True)
    vmlinux.symlink_to(f"../{base.name}/vmlinux")
    with vmlinux.open("rb") as file:
        elf = ELFFile(file)
        text = elf.get_section_by_name(".text")
        image = elf.get_section_by_name(".head.text")["sh_addr"]
        start, code = text["sh_addr"], text.data()
    accesses = [start + 4 * n for n, (word,) in enumerate(struct.iter_unpack("<I", code))
                if word & LOAD_STORE_MASK == LOAD_STORE]
    pcs = sorted(kernel_case.compiled_from_c(vmlinux, set(accesses[::WIDE_STRIDE])))
    mapping = recording.Mapping("[kernel.kallsyms]_text", image, start + len(code) - image, image,
                                kernel=True)
    recording.write(case / "perf.data", "aarch64", mapping, pcs)
    truth = {"binary": "vmlinux", "samples": [(pc, None) for pc in pcs]}
    (case / "truth.json").write_text(json.dumps(truth))
