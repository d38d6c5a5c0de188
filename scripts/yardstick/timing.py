# SPDX-License-Identifier: GPL-2.0
"""Time a command, and the part of its work that no tool can avoid."""
import os
import shlex
import subprocess
import tempfile
import time
import zlib
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile


def timed(command: list[str]) -> tuple[float, int]:
    """Wall seconds and peak MiB of a first run: no cache of an earlier one is in reach."""
    with tempfile.TemporaryDirectory() as home:
        start = time.monotonic()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                                 env={**os.environ, "DEBUGINFOD_URLS": "", "HOME": home})
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.monotonic() - start
    if status:
        raise SystemExit(f"failed: {shlex.join(command)}")
    return seconds, usage.ru_maxrss >> 10


def inflating(case: Path) -> float:
    """Seconds for one pass of zlib over the compressed sections of the case's debug files."""
    seconds = 0.0
    for path in *case.glob("root/usr/lib/debug/.build-id/*/*.debug"), *case.glob("program"):
        with path.open("rb") as file:
            elf = ELFFile(file)
            for section in elf.iter_sections():
                if section["sh_flags"] & SH_FLAGS.SHF_COMPRESSED:
                    start = time.monotonic()
                    # In pieces: a child's peak memory is never below its parent's.
                    stream, header = zlib.decompressobj(), elf.structs.Elf_Chdr.sizeof()
                    file.seek(section["sh_offset"] + header)
                    while not stream.eof:
                        stream.decompress(file.read(1 << 16))
                    seconds += time.monotonic() - start
    return seconds
