# SPDX-License-Identifier: GPL-2.0
"""Large programs as people get them, with samples spread evenly over their code, and no truth."""
from pathlib import Path

import binaries
from binaries import run
from debian_archive import Archive

SAMPLES = 3000


def _finish(case: Path, binary: Path, name: str = "") -> None:
    every = list(binaries.accesses(binary))
    stride = max(1, len(every) // SAMPLES)
    binaries.finish(case, binary, [(at, None) for at in every[::stride]], name)


def packaged(case: Path, suite: str, package: str, debug_package: str, pattern: str) -> None:
    """A file of a Debian arm64 package, with the compressed debug file of its -dbg package."""
    root, archive = case / "root", Archive(case.parent / "apt", suite, "arm64")
    root.mkdir(exist_ok=True)
    archive.unpack(package, pattern, root)
    (binary,) = (path for path in root.glob(pattern) if not path.is_symlink())
    build_id = run(case, "readelf", "-n", binary).split("Build ID: ")[1].split()[0]
    debug_file = f"./usr/lib/debug/.build-id/{build_id[:2]}/{build_id[2:]}.debug"
    archive.unpack(debug_package, debug_file, root)
    _finish(case, binary, f"/{binary.relative_to(root)}")


def go(case: Path, suite: str, version: str, command: str) -> None:
    """One of Go's own commands."""
    archive = Archive(case.parent / "apt", suite, "amd64")
    for part in ("go", "src"):
        archive.unpack(f"golang-{version}-{part}", "*", case)
    root = case / f"usr/lib/go-{version}"
    run(case, "env", f"GOROOT={root}", "GOARCH=arm64", "CGO_ENABLED=0", f"GOCACHE={case}/cache",
        root / "bin/go", "build", "-o", "program", command)
    _finish(case, case / "program")


def rust(case: Path, package: str, edition: str) -> None:
    """A crate that needs no other, by Debian 12's rustc."""
    Archive(case.parent / "apt", "bookworm", "arm64").unpack("libstd-rust-dev", "*", case)
    Archive(case.parent / "apt", "bookworm", "amd64").unpack(package, "*", case)
    (source,) = case.glob("usr/share/cargo/registry/*/src/lib.rs")
    run(case, "/usr/bin/rustc", "--sysroot", case / "usr", "--target=aarch64-unknown-linux-gnu",
        "-O", "-g", "--emit=obj", "-Ccodegen-units=1", "--crate-type=lib", "--cap-lints=allow",
        f"--edition={edition}", "-o", case / "crate.o", source)
    run(case, "aarch64-linux-gnu-gcc", "-shared", "-o", "program", "crate.o")
    _finish(case, case / "program")
