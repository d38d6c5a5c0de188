#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: advice for random structs compiles to the offsets that it states

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"
need_tools clang qemu-aarch64

random_advice() { python3 "$lib/../data_type_advice/random_advice.py" "$@"; }

# check SEED COMPILER FLAG...
check() {
	local seed=$1 compiler=$2

	shift 2
	rm -f check.c
	random_advice source "$seed" > prog.c
	"$compiler" -c -g -O2 -w -mbranch-protection=none "$@" prog.c
	build prog prog.o
	{ echo "program prog"; random_advice samples "$seed"; } | perf_recording perf.data
	perf annotate --type-json out.json --data-type='s*'

	random_advice check "$seed" out.json > check.c
	"$compiler" -c -w check.c
	arm64_gcc -static -o check check.o
	qemu-aarch64 ./check || fail "seed $seed, $compiler $*: that does not hold"
}

for seed in ${SEEDS:-1}; do
	check "$seed" arm64_gcc -gdwarf-5
	check "$((seed + 1000))" arm64_clang -gdwarf-4
done
