#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 listing: odd paths, bad files and no objdump

# shellcheck source=lib/arm64_listing.sh
. "$(dirname "$0")/lib/arm64_listing.sh"

odd="it's a \"\$dir\""
mkdir "$odd"
cat > program.c <<'END'
struct S { long a, b; };
long get(struct S *s) { return s->b; }
void _start(void) {}
END
arm64_gcc -g -O2 -nostdlib -static -o program program.c || exit 1
cp program "$odd/a program"
printf 'program %q\nsample get\n' "$odd/a program" | sed 's/\\\$/$/' | perf_recording perf.data

for disassembler in objdump "${libraries[@]}"; do
	use_disassemblers "$disassembler"
	assert_match "an odd path, $disassembler" '^ldr x0, \[x0, #(0x)?8\]' "$(instructions get)"
	assert_match "types, $disassembler" 'ldr .*struct S \+0x8 \(b\)' \
		"$(perf annotate --stdio --code-with-type get 2>&1)"
done

use_disassemblers objdump
ln -s "$(command -v "${cross}objdump")" "$odd/objdump"
assert_match "an odd --objdump and --prefix" '^ldr x0' \
	"$(instructions --objdump "$odd/objdump" --prefix "$odd" get)"
assert_match "--objdump with options" '^ldr x0' "$(instructions --objdump "${cross}objdump -z" get)"

for command in "annotate --data-type" "report -s type"; do
	# shellcheck disable=SC2086
	output=$(without_objdump $command --stdio)
	assert_match "perf $command with no objdump" 'struct S' "$output"
	assert_no_match "perf $command does not miss it" objdump "$output"
done

# check_failure WHAT REGEX OUTPUT
check_failure() {
	assert_match "$1: the file is named" "could list it from .*/a program" "$3"
	assert_match "$1: the cause is named" "$2" "$3"
}

check_failure "no objdump" 'objdump: none for arm64 is in PATH; install' \
	"$(without_objdump annotate --stdio get)"
check_failure "a failing objdump" "objdump: 'false' failed" \
	"$(perf annotate --stdio --objdump false get 2>&1)"

"${cross}objcopy" --only-keep-debug program "$odd/a program"
check_failure "no code, objdump" 'objdump: .* listed no code' "$(perf annotate --stdio get 2>&1)"
for library in "${libraries[@]}"; do
	use_disassemblers "$library"
	check_failure "no code, $library" "$library: the file does not hold the function's code" \
		"$(perf annotate --stdio get 2>&1)"
done

head -c 200 program > "$odd/a program"
assert_match "a file cut short" '/a program, which gave no symbols: .*cut short' \
	"$(perf annotate --stdio 2>&1)"
rm "$odd/a program"
assert_match "a missing file" '/a program, which gave no symbols: No such file' \
	"$(perf annotate --stdio get 2>&1)"
