#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# data types: patches of random C and C++ structs keep their meaning

# shellcheck source=lib/data_type.sh
. "$(dirname "$0")/lib/data_type.sh"
need_feature dwarf
need_tools git patch gcc g++

# Usage: check LANGUAGE COMPILER
check() {
	local source=prog.$1

	mkdir "$tmp/$1" && cd "$tmp/$1" || exit 1
	python3 "$lib/random_declarations.py" "$1" "${SEED:-1}" 150 > "$source"
	grep -Eo '(above|beside) \w+' "$source" | sort > comments
	python3 "$lib/forced_layouts.py" "$2 -g -Wall -Werror $source -o prog" || fail "$1"

	assert_equal "$1: each comment is still with its member" "$(< comments)" "$(awk '
		above && $0 ~ above "[^0-9]" { print "above " above }
		{ above = match($0, /above [a-z0-9_]+/) ? substr($0, RSTART + 6, RLENGTH - 6) : "" }
		match($0, /beside [a-z0-9_]+/) {
			name = substr($0, RSTART + 7, RLENGTH - 7)
			if (index(substr($0, 1, RSTART), name))
				print "beside " name
		}' "$source" | sort)"
}

check c gcc
check cc g++
