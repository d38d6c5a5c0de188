# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For tests of arm64 listings.  Source it instead of data_type.sh.

# shellcheck source=data_type.sh
. "$(dirname "${BASH_SOURCE[0]}")/data_type.sh"

need_tools "${cross}objdump"
need_feature dwarf

libraries=()
! perf check feature -q libLLVM || libraries+=(llvm)
! perf check feature -q libcapstone || libraries+=(capstone)

# use_disassemblers LIST
use_disassemblers() {
	printf '[annotate]\n\tdisassemblers = %s\n' "$1" > "$tmp/.perfconfig"
}

# instructions OPTION...: what the TUI would show, arrows and labels too, with no percentages
instructions() {
	perf annotate --stdio2 "$@" 2>&1 |
		sed -E '1,2d; /^(0x)?[0-9a-f]+ <.*>:/d; s/^ *[0-9]+\.[0-9]+//; s| *//.*||' | squeeze
}

# without_objdump ARGUMENT...: run perf with no program in reach
without_objdump() {
	env -u CROSS_COMPILE PATH=/nonexistent "$(command -v perf)" "$@" 2>&1
}
