# SPDX-License-Identifier: GPL-2.0
"""Sample a running Debian kernel's loads and stores, and note which object each one touched."""
import bisect
import json
import mmap
import os
import socket
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

import drgn
from elftools.elf.elffile import ELFFile

import layout
import recording
from debian_archive import Archive

HERE = Path(__file__).resolve().parent
SAMPLES = 100_000
RAM_SIZE = 512 << 20
PAGE_SHIFT, PAGE_STRUCT_SIZE = 12, 64
ADDRESS_BITS = 0x0000_FFFF_FFFF_F000
LANG_ASSEMBLER = 0x8001

CACHE_TYPES = {
    "UNIX": "unix_sock", "UNIX-STREAM": "unix_sock", "TCP": "tcp_sock", "anon_vma": "anon_vma",
    "anon_vma_chain": "anon_vma_chain", "cred": "cred", "cred_jar": "cred", "dentry": "dentry",
    "eventpoll_epi": "epitem", "eventpoll_pwq": "eppoll_entry", "files_cache": "files_struct",
    "filp": "file", "fs_cache": "fs_struct", "inode_cache": "inode", "kmem_cache": "kmem_cache",
    "kmem_cache_node": "kmem_cache_node", "maple_node": "maple_node", "mm_struct": "mm_struct",
    "mnt_cache": "mount", "pid": "pid", "proc_inode_cache": "proc_inode",
    "radix_tree_node": "xa_node", "shmem_inode_cache": "shmem_inode_info",
    "sighand_cache": "sighand_struct", "signal_cache": "signal_struct",
    "skbuff_fclone_cache": "sk_buff_fclones", "skbuff_head_cache": "sk_buff",
    "sock_inode_cache": "socket_alloc", "task_struct": "task_struct",
    "vm_area_struct": "vm_area_struct",
}

Sample = tuple[int, tuple[str, str, int] | None]


@dataclass
class Machine:
    uname: str
    qemu: str
    console: str
    ram_start: int
    page_table: str
    kaslr_slide: int


MACHINES = {
    "arm64": Machine("aarch64", "-M virt,memory-backend=ram -cpu neoverse-n1", "ttyAMA0",
                     0x4000_0000, "swapper_pg_dir", 0x2A5C_4320_0000),
    "amd64": Machine("x86_64", "-M pc,memory-backend=ram -cpu Nehalem", "ttyS0",
                     0, "init_top_pgt", 0x1A20_0000),
}


class Guest:
    """Reads the stopped guest's memory, to tell what lies at an address."""

    def __init__(self, machine: Machine, vmlinux: Path, ram: mmap.mmap) -> None:
        self.machine, self.ram, self.types = machine, ram, layout.load(vmlinux)
        self.symbols, self.variables = {}, []
        for line in subprocess.check_output(["nm", "-nS", vmlinux], text=True).splitlines():
            words = line.split()
            if len(words) >= 3:
                self.symbols[words[-1]] = int(words[0], 16)
            if len(words) == 4 and words[2] in "bBdDrR":
                self.variables.append((int(words[0], 16), int(words[1], 16), words[3]))
        self.caches: dict[int, tuple[str, int]] = {}

    def attach(self) -> None:
        """Call once the guest has booted."""
        banner = self.symbols["linux_banner"]
        text = self.symbols["_text"]
        # The image starts on a 2 MiB boundary; its page table maps the banner onto the banner.
        for image in range(self.machine.ram_start, self.machine.ram_start + RAM_SIZE, 2 << 20):
            self.root = image + self.symbols[self.machine.page_table] - text
            if self.physical(banner) == image + banner - text:
                break
        else:
            raise SystemExit("found no kernel page table in the guest")
        self.vmemmap = self._find_vmemmap()
        self.percpu_offsets = [self.read(self.symbols["__per_cpu_offset"] + 8 * n) for n in (0, 1)]
        head = self.symbols["slab_caches"]
        link = self.read(head)
        while link != head:
            cache = link - self._offset("kmem_cache", "list")
            at = self.physical(self.read(cache + self._offset("kmem_cache", "name"))) or 0
            at -= self.machine.ram_start
            name = self.ram[at:self.ram.find(b"\0", at)].decode()
            if name in CACHE_TYPES:
                stride = self.read(cache + self._offset("kmem_cache", "size")) & 0xFFFF_FFFF
                self.caches[cache] = f"struct {CACHE_TYPES[name]}", stride
            link = self.read(link)

    def _find_vmemmap(self) -> int:
        """Address of the struct page for the first page of RAM, by way of a free-list entry."""
        if self.machine.uname == "x86_64":
            return self.read(self.symbols["vmemmap_base"])
        zones = self.read(self.symbols["node_data"]) + self._offset("pglist_data", "node_zones")
        areas = zones + self._offset("zone", "free_area")
        count = layout.size(self.types.type("struct zone").member("free_area").type) // 8
        words = [self.read(areas + 8 * n) for n in range(count)]
        # The array is 8 MiB long and aligned to its length; only it lies this high.
        return max(words) & ~(RAM_SIZE // 64 - 1)

    def _offset(self, tag: str, member: str) -> int:
        return int(drgn.offsetof(self.types.type(f"struct {tag}"), member))

    def _word(self, physical: int) -> int:
        at = physical - self.machine.ram_start
        return int.from_bytes(self.ram[at:at + 8], "little") if 0 <= at <= RAM_SIZE - 8 else 0

    def physical(self, address: int) -> int | None:
        table = self.root
        for shift in (39, 30, 21, PAGE_SHIFT):
            entry = self._word(table + 8 * (address >> shift & 511))
            if not entry & 1:
                return None
            is_block = entry & 0x80 if self.machine.uname == "x86_64" else not entry & 2
            table = entry & ADDRESS_BITS
            if is_block or shift == PAGE_SHIFT:
                return table >> shift << shift | address & (1 << shift) - 1
        return None

    def read(self, address: int) -> int:
        return self._word(self.physical(address) or 0)

    def _variable(self, address: int) -> tuple[str, str, int] | None:
        start, length, name = self.variables[bisect.bisect(self.variables, (address + 1,)) - 1]
        # Without VMAP_STACK this stack is an array, whose type says nothing of what is on it.
        is_known = start <= address < start + length and name != "irq_stack"
        return ("variable", name, address - start) if is_known else None

    def _slab_object(self, physical: int) -> tuple[str, str, int] | None:
        at = physical - self.machine.ram_start
        for order in range(4):
            first = at >> PAGE_SHIFT >> order << order
            page = self.vmemmap + first * PAGE_STRUCT_SIZE
            if not self.read(page + 8) & 1:  # not the tail of a compound page
                cache = self.caches.get(self.read(page + self._offset("slab", "slab_cache")))
                return cache and ("slab", cache[0], (at - (first << PAGE_SHIFT)) % cache[1])
        return None

    def object_at(self, address: int) -> tuple[str, str, int] | None:
        """Kind, name and offset of the object that holds the address, if its type is certain."""
        for offset in self.percpu_offsets:
            own = address - offset & (1 << 64) - 1
            if self.symbols["__per_cpu_start"] <= own < self.symbols["__per_cpu_end"]:
                found = self._variable(own)
                return found and ("percpu", *found[1:])
        if self.symbols["_text"] <= address < self.symbols["_end"]:
            return self._variable(address)
        if 0 <= address - self.vmemmap < RAM_SIZE // 64:
            return "page", "struct page", address % PAGE_STRUCT_SIZE
        physical = self.physical(address)
        return self._slab_object(physical) if physical else None


def fetch(case: Path, suite: str, series: str, arch: str) -> None:
    archive = Archive(case.parent / "apt", suite, arch)
    image, debug = archive.cloud_kernel(series)
    for package, name in (image, "vmlinuz"), (debug, "vmlinux"):
        archive.unpack(package, f"*/{name}*", case)
        found = [p for p in case.glob(f"*/**/{name}*") if not p.is_symlink()]
        max(found, key=lambda p: p.stat().st_size).rename(case / name)
    (case / "release").write_text(debug + "\n")


def boot(case: Path, machine: Machine, sampler: socket.socket) -> subprocess.Popen[bytes]:
    subprocess.run(["gcc", "-O2", "-shared", "-fPIC", HERE / "sampler.c",
                    "-o", case / "sampler.so"], check=True)
    subprocess.run([f"{machine.uname}-linux-gnu-gcc", "-O2", "-static", HERE / "guest_init.c",
                    "-o", case / "init"], check=True)
    subprocess.run("echo init | cpio --quiet -o -H newc >initrd", shell=True, cwd=case, check=True)
    command = (f"qemu-system-{machine.uname} {machine.qemu} -smp 2 -m {RAM_SIZE >> 20} -nodefaults"
               f" -object memory-backend-file,id=ram,size={RAM_SIZE},mem-path=ram,share=on"
               " -icount shift=0,sleep=off -display none -no-reboot -serial file:console"
               " -plugin ./sampler.so -kernel vmlinuz -initrd initrd").split()
    append = f"console={machine.console} quiet nokaslr slab_nomerge panic=-1 cryptomgr.notests"
    return subprocess.Popen([*command, "-append", append], cwd=case, pass_fds=[sampler.fileno()],
                            env={**os.environ, "SAMPLER_FD": str(sampler.fileno())})


def sample(case: Path, machine: Machine, guest: Guest) -> list[Sample]:
    ours, theirs = socket.socketpair()
    console = case / "console"
    console.write_text("")
    samples: list[Sample] = []
    with boot(case, machine, theirs), ours:
        theirs.close()
        while len(samples) < SAMPLES:
            message = ours.recv(16)
            if not message:
                raise SystemExit(f"the guest stopped early: see {console}")
            pc, address = struct.unpack("<QQ", message)
            if not guest.caches and b"workload started" in console.read_bytes():
                guest.attach()
            if guest.caches and guest.symbols["_text"] <= pc < guest.symbols["_etext"]:
                samples.append((pc, guest.object_at(address) if address >> 63 else None))
            ours.send(b".")
    return samples


def compiled_from_c(vmlinux: Path, pcs: set[int]) -> set[int]:
    with vmlinux.open("rb") as file:
        dwarf = ELFFile(file).get_dwarf_info(relocate_dwarf_sections=False)
        ranges = dwarf.get_aranges()
        units = {pc: ranges.cu_offset_at_addr(pc) for pc in pcs}
        in_c = {unit for unit in set(units.values()) - {None}
                if dwarf.get_CU_at(unit).get_top_DIE().attributes["DW_AT_language"].value
                != LANG_ASSEMBLER}
    # Clang lists the addresses of its assembly alone.
    return {pc for pc, unit in units.items() if (unit in in_c if in_c else unit is None)}


def make(case: Path, suite: str, series: str, arch: str) -> None:
    machine = MACHINES[arch]
    if not (case / "vmlinux").exists():
        fetch(case, suite, series, arch)
    with (case / "ram").open("w+b") as file:
        file.truncate(RAM_SIZE)
        guest = Guest(machine, case / "vmlinux", mmap.mmap(file.fileno(), 0))
        samples = sample(case, machine, guest)
    (case / "ram").unlink()

    slide, text = machine.kaslr_slide, guest.symbols["_text"]
    mapping = recording.Mapping("[kernel.kallsyms]_text", text + slide,
                                guest.symbols["_etext"] - text, text + slide, kernel=True)
    recording.write(case / "perf.data", machine.uname, mapping, [pc + slide for pc, _ in samples])
    in_c = compiled_from_c(case / "vmlinux", {pc for pc, _ in samples})
    truth = [(pc + slide, target) for pc, target in samples if pc in in_c]
    (case / "truth.json").write_text(json.dumps({"binary": "vmlinux", "samples": truth}))
