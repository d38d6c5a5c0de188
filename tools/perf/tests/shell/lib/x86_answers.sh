# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For tests that build x86-64 code, on any host. Their sources, in ../x86_types, have the answers
# beside the code, as arm64_answers.py describes.

# shellcheck source-path=SCRIPTDIR/lib source=data_type.sh
. "$(dirname "${BASH_SOURCE[0]}")/data_type.sh"
need_feature dwarf
need_feature libLLVM

x86=x86_64-linux-gnu-
need_tools ${x86}gcc llvm-objdump-19
sources=${lib:?}/../x86_types
shared_sources=$lib/../arm64_types

x86_gcc() { ${x86}gcc -I "$sources" -I "$shared_sources" "$@"; }
x86_clang() { clang-19 --target=x86_64-linux-gnu -I "$shared_sources" "$@"; }

# assemble NAME.cases [FLAG...]: NAME.o
assemble() {
	python3 "$lib/x86_answers.py" expand "$1" |
		x86_gcc -O2 -g -w -fcf-protection=none -fno-stack-protector -fno-toplevel-reorder \
			-Wa,-I,"$sources" -c -o "${1%.*}.o" "${@:2}" -x c -
}

# check_answers [--kernel VMLINUX] BINARY SOURCE...
check_answers() {
	python3 "$lib/x86_answers.py" check "$@" || fail "wrong answers"
}
