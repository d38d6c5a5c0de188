# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For tests whose sources, in ../arm64_types, have the answers beside the code.
# arm64_answers.py describes how they are written.

# shellcheck source-path=SCRIPTDIR/lib source=data_type.sh
. "$(dirname "${BASH_SOURCE[0]}")/data_type.sh"
need_feature dwarf

sources=${lib:?}/../arm64_types
# shellcheck disable=SC2034
languages=$lib/../data_type_languages

# assemble NAME.cases|NAME.S [FLAG...]: NAME.o
assemble() {
	local name language=c

	name=$(basename "${1%.*}")
	[[ $1 != *.S ]] || language=assembler-with-cpp
	python3 "$lib/arm64_answers.py" expand "$1" > "$name.expanded"
	[ $language != c ] || set -- "$@" -g
	arm64_gcc -O2 -w -march=armv8.8-a+sve+memtag -mbranch-protection=none -fno-stack-protector \
		-I "$sources" -c -o "$name.o" "${@:2}" -x $language "$name.expanded"
}

# check_answers [--kernel VMLINUX] BINARY SOURCE...
check_answers() {
	python3 "$lib/arm64_answers.py" check "$@" || fail "wrong answers"
}

# check_cases NAME.cases|NAME.S [FLAG...]
check_cases() {
	local name=${1%.*}

	assemble "$@"
	arm64_gcc -nostdlib -Wl,-e,0 -o "$name" "$name.o" "${@:2}"
	check_answers "$name" "$1"
}
