# SPDX-License-Identifier: GPL-2.0
"""Large programs as people get them, with samples spread evenly over their code, and no truth."""
from pathlib import Path

import binaries
from binaries import run
from debian_archive import Archive

SAMPLES = 3000


def packaged(case: Path, suite: str, package: str, debug_package: str, pattern: str) -> None:
    """A file of a Debian arm64 package, with the compressed debug file of its -dbg package."""
    root, archive = case / "root", Archive(case.parent / "apt", suite, "arm64")
    root.mkdir(exist_ok=True)
    archive.unpack(package, pattern, root)
    (binary,) = (path for path in root.glob(pattern) if not path.is_symlink())
    build_id = run(case, "readelf", "-n", binary).split("Build ID: ")[1].split()[0]
    debug_file = f"./usr/lib/debug/.build-id/{build_id[:2]}/{build_id[2:]}.debug"
    archive.unpack(debug_package, debug_file, root)
    every = list(binaries.accesses(binary))
    binaries.finish(case, binary, [(at, None) for at in every[::max(1, len(every) // SAMPLES)]],
                    f"/{binary.relative_to(root)}")
