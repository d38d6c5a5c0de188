#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: where DWARF says that a variable is

set -e
# shellcheck source=lib/arm64_answers.sh
. "$(dirname "$0")/lib/arm64_answers.sh"

for cfi in EH_FRAME DEBUG_FRAME; do
	assemble locations.S -D$cfi
	arm64_gcc -nostdlib -static -Wl,-e,0 -o $cfi locations.o
	check_answers $cfi locations.S
done
