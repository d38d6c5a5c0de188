# SPDX-License-Identifier: GPL-2.0
"""Build a whole arm64 kernel with Clang and lld, with just what the guest's workload needs."""
import os
import shutil
import subprocess
from pathlib import Path

from debian_archive import Archive

OPTIONS = """
    SMP NUMA PREEMPT_VOLUNTARY HIGH_RES_TIMERS NO_HZ_IDLE JUMP_LABEL STACKPROTECTOR ARM64_VA_BITS_48
    ARM64_USE_LSE_ATOMICS ARM64_PTR_AUTH CGROUPS MEMCG CGROUP_SCHED FAIR_GROUP_SCHED
    BLK_DEV_INITRD BINFMT_ELF PROC_FS SYSFS TMPFS NET UNIX INET
    TTY SERIAL_AMBA_PL011 SERIAL_AMBA_PL011_CONSOLE DEBUG_KERNEL DEBUG_INFO_DWARF5
""".split()


def build(case: Path, suite: str, series: str) -> None:
    package, tree = f"linux-source-{series}", case / "tree"
    tree.mkdir(exist_ok=True)
    Archive(case.parent / "apt", suite, "arm64").unpack(package, "*.tar.xz", tree)
    subprocess.run(["tar", "xf", f"usr/src/{package}.tar.xz", "--strip-components=1"],
                   cwd=tree, check=True)
    (tree / "wanted").write_text("".join(f"CONFIG_{name}=y\n" for name in OPTIONS))
    for target in "allnoconfig", "Image":
        subprocess.run(["make", "-s", f"-j{os.cpu_count()}", "ARCH=arm64", "LLVM=-19",
                        "KCONFIG_ALLCONFIG=wanted", target], cwd=tree, check=True)
    (tree / "arch/arm64/boot/Image").rename(case / "vmlinuz")
    (tree / "vmlinux").rename(case / "vmlinux")
    shutil.rmtree(tree)
