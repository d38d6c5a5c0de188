# SPDX-License-Identifier: GPL-2.0
"""What is measured: Debian's kernel and some of its source packages."""
import os
from pathlib import Path

import kernel_case
import kernel_variants
import user_case

CACHE = Path(os.environ.get("YARDSTICK_CACHE", Path.home() / ".cache/yardstick"))

KERNELS = {
    "kernel": ("trixie", "6.12"),
    "kernel61": ("bookworm", "6.1"),
    "kernel73": ("trixie-backports", "7.3"),
}
PROGRAMS = {
    "lua": ("lua5.4", "src/l*[!c].c src/lgc.c src/lfunc.c", "-O2 -fPIE"),
    "zstd": ("libzstd", "lib/common/*.c lib/decompress/*.c lib/compress/zstd_[cl][od]*.c"
             " lib/compress/zstd_opt.c lib/compress/zstdmt_compress.c lib/dictBuilder/*.c",
             "-O3 -fPIC -DZSTD_MULTITHREAD -DZSTD_DISABLE_ASM"),
    "redis": ("redis", "src/t_*.c src/server.c src/networking.c src/db.c src/dict.c src/object.c"
              " src/ae.c src/quicklist.c src/rax.c src/replication.c src/evict.c src/expire.c",
              "-O2 -fPIC -Ideps/hiredis -Ideps/lua/src -Ideps/hdr_histogram"),
    "brotli": ("brotli", "c/dec/*.c c/enc/*.c c/common/*.c", "-O2 -fPIC -Ic/include"),
}
VARIANTS = {"btf": kernel_variants.btf, "wide": kernel_variants.wide}


def ready(name: str) -> Path:
    """The case's folder, made on first use."""
    case = CACHE / name
    if (case / "truth.json").exists():
        return case
    base, _, suffix = name.rpartition("-")
    if suffix != "x86" and not (suffix in VARIANTS and base in KERNELS):
        base, suffix = name, ""
    if base not in KERNELS | PROGRAMS:
        raise SystemExit(f"no case '{name}': see README.md")
    case.mkdir(parents=True, exist_ok=True)
    arch = "amd64" if suffix == "x86" else "arm64"
    if suffix in VARIANTS:
        VARIANTS[suffix](case, ready(base))
    elif base in KERNELS:
        kernel_case.make(case, *KERNELS[base], arch)
    else:
        user_case.make(case, *PROGRAMS[base], kernel_case.MACHINES[arch].uname)
    return case
