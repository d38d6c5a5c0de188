# SPDX-License-Identifier: GPL-2.0
"""What is measured: Debian's kernel and some of its packages."""
import os
import shutil
from pathlib import Path

import go_case
import kernel_case
import kernel_clang
import kernel_variants
import named_case
import rust_case
import user_case
import wide_case
from binaries import run
from debian_archive import Archive

CACHE = Path(os.environ.get("YARDSTICK_CACHE", Path.home() / ".cache/yardstick")).absolute()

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
CXX_PROGRAMS = {
    "leveldb": ("leveldb", "db/*.cc table/*.cc util/*.cc", "-O2 -DNDEBUG -I. -Iinclude"
                " -DLEVELDB_PLATFORM_POSIX -DLEVELDB_HAS_PORT_CONFIG_H=0"),
    "re2": ("re2", "re2/*.cc", "-O3 -DNDEBUG -I."),
}
PACKAGES = {
    "libc": ("libc6", "libc6-dbg", "./lib/*/libc.so.6"),
    "python": ("python3.11-minimal", "python3.11-dbg", "./usr/bin/python3.11"),
    "jvm": ("openjdk-17-jre-headless", "openjdk-17-dbg",
            "./usr/lib/jvm/java-17-*/lib/server/libjvm.so"),
    "ceph": ("ceph-osd", "ceph-osd-dbg", "./usr/bin/ceph-osd"),
}
# Newer compilers than Debian's, from conda-forge.
CONDA = {
    "go": ["go-nocgo=1.26.3"],
    "rust": ["rust=1.94.0", "rust-std-aarch64-unknown-linux-gnu=1.94.0"],
}
SERVERS = {"http", "tokio"}
VARIANTS = {"btf": kernel_variants.btf, "wide": kernel_variants.wide}
# What each suffix of a name can follow.
BASES: dict[str, set[str]] = {
    "": {*KERNELS, *PROGRAMS, *CXX_PROGRAMS, *PACKAGES, *SERVERS, "go", "rust"},
    "x86": {*KERNELS, *PROGRAMS, *SERVERS},
    "clang": {"kernel", *PROGRAMS, *CXX_PROGRAMS},
} | {variant: set(KERNELS) for variant in VARIANTS}


def from_conda(language: str) -> Path:
    prefix = CACHE / f"conda-{language}"
    if not (prefix / "bin").exists():
        if not shutil.which("micromamba"):
            raise SystemExit("this case needs micromamba, to get its compiler from conda-forge")
        run(CACHE, "micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge",
            *CONDA[language])
    return prefix


def debian_go(into: Path, suite: str, version: str) -> Path:
    archive = Archive(CACHE / "apt", suite, "amd64")
    for part in ("go", "src"):
        archive.unpack(f"golang-{version}-{part}", "*", into)
    return into / f"usr/lib/go-{version}"


def ready(name: str) -> Path:
    """The case's folder, made on first use."""
    case = CACHE / name
    if (case / "truth.json").exists():
        return case
    base, _, suffix = name.partition("-")
    if base not in BASES.get(suffix, ()):
        raise SystemExit(f"no case '{name}': see README.md")
    case.mkdir(parents=True, exist_ok=True)
    arch = "amd64" if suffix == "x86" else "arm64"
    if suffix in VARIANTS:
        VARIANTS[suffix](case, ready(base))
    elif base in KERNELS:
        if suffix == "clang" and not (case / "vmlinux").exists():
            kernel_clang.build(case, *KERNELS[base])
        kernel_case.make(case, *KERNELS[base], arch)
    elif base in PACKAGES:
        wide_case.packaged(case, "bookworm", *PACKAGES[base])
    elif base == "go":
        go_case.make(case, debian_go(case, "trixie", "1.24"), arch, "cmd/gofmt",
                     "go/scanner go/parser go/ast go/printer text/tabwriter runtime")
    elif base == "http":
        go_case.make(case, from_conda("go") / "go", arch,
                     str(Path(__file__).with_name("programs") / "server.go"),
                     "net/http net/textproto net/url bufio")
    elif base == "rust":
        rust_case.library(case, "librust-regex-syntax-dev", "2018")
    elif base == "tokio":
        rust_case.server(case, from_conda("rust"), kernel_case.MACHINES[arch].uname)
    elif base in CXX_PROGRAMS or suffix == "clang":
        named_case.make(case, *(PROGRAMS | CXX_PROGRAMS)[base], clang=suffix == "clang")
    else:
        user_case.make(case, *PROGRAMS[base], kernel_case.MACHINES[arch].uname)
    return case
