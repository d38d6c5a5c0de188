#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Download Debian packages of any suite and architecture, leaving the host's apt state alone."""
import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def host_mirror() -> str:
    def uris(*query: str) -> list[str]:
        command = ["apt-get", "indextargets", "--format", "$(REPO_URI)", *query]
        return subprocess.check_output(command, text=True).split()

    # Labels are known only after an 'apt-get update', which needs root.
    found = uris("Label: Debian") or [
        uri for uri in uris("--no-release-info") if uri.endswith("/debian/")]
    if not found:
        raise SystemExit("apt knows no Debian mirror; on Debian, run 'apt-get update' first")
    return found[0]


def extract(deb: Path, into: Path, *members: str) -> None:
    with subprocess.Popen(["dpkg-deb", "--fsys-tarfile", deb], stdout=subprocess.PIPE) as tar:
        subprocess.run(["tar", "x", "-C", into, "--keep-directory-symlink", "--no-same-owner",
                        "--wildcards", *members], stdin=tar.stdout, check=True)


def note_libraries(deb: Path, shlibs: Path) -> None:
    """Append what dpkg-shlibdeps needs to know of the package's libraries, if it has any."""
    with shlibs.open("ab") as file:
        subprocess.run(["dpkg-deb", "--info", deb, "shlibs"], stdout=file,
                       stderr=subprocess.DEVNULL, check=False)


def make_links_relative(root: Path) -> None:
    for link in root.glob("usr/**/*"):
        if link.is_symlink() and link.readlink().is_absolute():
            target = root / link.readlink().relative_to("/")
            link.unlink()
            link.symlink_to(os.path.relpath(target, link.parent))


class Archive:
    def __init__(self, state: Path, suite: str, arch: str) -> None:
        self.arch = arch
        root = state.resolve() / f"{suite}-{arch}"
        (root / "lists/partial").mkdir(parents=True, exist_ok=True)
        entry = f"[signed-by={KEYRING}] {host_mirror()} {suite} main\n"
        (root / "sources.list").write_text(f"deb {entry}deb-src {entry}")
        self.options = [
            f"-oAPT::Architecture={arch}", f"-oAPT::Architectures={arch}",
            f"-oDir::Etc::SourceList={root}/sources.list", "-oDir::Etc::SourceParts=/dev/null",
            f"-oDir::State::Lists={root}/lists", "-oDir::State::Status=/dev/null",
            f"-oDir::State::extended_states={root}/extended_states",
            f"-oDir::Cache={root}", "-oAPT::Sandbox::User=root", "-oDebug::NoLocking=true",
            "-oAcquire::Retries=3",
        ]
        self._get("update", "--error-on=any")

    def _get(self, *words: str, cwd: Path | None = None) -> None:
        subprocess.run(["apt-get", "-qq", *self.options, *words], cwd=cwd, check=True)

    def names(self, pattern: str) -> list[str]:
        """Package names matching the pattern, newest version first."""
        found = subprocess.check_output(["apt-cache", *self.options, "pkgnames"], text=True)
        matching = [name for name in found.split() if re.fullmatch(pattern, name)]
        if not matching:
            raise SystemExit(f"Debian has no package that matches {pattern}")
        return sorted(matching, key=lambda n: [int(d) for d in re.findall(r"\d+", n)], reverse=True)

    def cloud_kernel(self, series: str) -> tuple[str, str]:
        """The image and debug packages of the newest cloud kernel in a series such as 6.12."""
        pattern = rf"linux-image-{re.escape(series)}\.[^+]*(\+deb\d+)?-cloud-{self.arch}-dbg"
        debug = self.names(pattern)[0]
        release = re.escape(debug.removeprefix("linux-image-").removesuffix("-dbg"))
        image = self.names(f"linux-image-{release}-unsigned|linux-binary-unsigned-{release}")[0]
        return image, debug

    def unpack(self, package: str, members: str, into: Path) -> None:
        """Unpack the package's files that match the glob."""
        with tempfile.TemporaryDirectory(dir=into) as folder:
            self._get("download", package, cwd=Path(folder))
            extract(next(Path(folder).glob("*.deb")), into, members)

    def unpack_root(self, packages: list[str], into: Path) -> None:
        """Unpack the packages and all that they depend on, running none of their scripts."""
        for name in "bin", "sbin", "lib":
            (into / "usr" / name).mkdir(parents=True)
            (into / name).symlink_to(f"usr/{name}")
        with tempfile.TemporaryDirectory(dir=into) as folder:
            self._get(f"-oDir::Cache::Archives={folder}", "install", "--download-only",
                      "--no-install-recommends", *packages)
            for deb in Path(folder).glob("*.deb"):
                extract(deb, into)
                note_libraries(deb, into / "shlibs")
        make_links_relative(into)

    def upstream_source(self, package: str, into: Path) -> None:
        self._get("source", "--download-only", package, cwd=into)
        tarball = next(p for p in into.glob("*.orig.tar.*") if p.suffix != ".asc")
        subprocess.run(["tar", "xf", tarball, "-C", into, "--strip-components=1"], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("state", type=Path, help="where to keep package lists")
    parser.add_argument("suite")
    parser.add_argument("arch")
    parser.add_argument("verb", choices=("unpack", "root", "cloud-kernel"),
                        help="unpack DIR PACKAGE GLOB; root DIR PACKAGE...; cloud-kernel SERIES")
    parser.add_argument("words", nargs="+")
    args = parser.parse_args()
    archive = Archive(args.state, args.suite, args.arch)
    first, *rest = args.words
    if args.verb == "cloud-kernel":
        print(*archive.cloud_kernel(first))
    elif args.verb == "root":
        archive.unpack_root(rest, Path(first).resolve())
    else:
        archive.unpack(rest[0], rest[1], Path(first).resolve())


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(error if isinstance(error, OSError) else f"{error.cmd[0]} failed")
