#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# x86 types: the kernel's idioms, in vmlinux, in a module and with BTF

set -e
# shellcheck source=lib/x86_answers.sh
. "$(dirname "$0")/lib/x86_answers.sh"

flags=(-g -O2 -fno-pie -mcmodel=kernel -mno-red-zone -fno-asynchronous-unwind-tables)

# link_kernel OUTPUT [OBJECT...]
link_kernel() {
	"${x86:?}ld" --build-id --no-warn-rwx-segments --defsym IS_NEW="$is_new" \
		-T "$sources/vmlinux.lds" -e _text -o "$@" core.o x86-core.o
}

x86_gcc "${flags[@]}" -c -o core.o "${shared_sources:?}/core.c"
x86_gcc "${flags[@]}" -c -o x86-core.o "$sources/core.c"
assemble built-in.cases "${flags[@]}"

for is_new in 0 1; do
	assemble kernel.cases "${flags[@]}" -Wa,--defsym,IS_NEW=$is_new
	link_kernel "vmlinux$is_new" kernel.o
	check_answers --kernel "vmlinux$is_new" "vmlinux$is_new" kernel.cases

	link_kernel "core$is_new" built-in.o
	check_answers --kernel "core$is_new" "core$is_new" built-in.cases
	"${x86}ld" -r --build-id -o "module$is_new.ko" kernel.o
	check_answers --kernel "core$is_new" "module$is_new.ko" kernel.cases
done

need_tools pahole
need_feature bpf
pahole --btf_encode_detached=btf vmlinux0
"${x86}objcopy" --strip-debug --add-section .BTF=btf vmlinux0 btf-only
# It has no type for a variable that is not per-CPU.
sed "/^void globals/,/^\$/s,//.*,," "$sources/kernel.cases" > btf.cases
check_answers --kernel btf-only btf-only "$PWD/btf.cases"
