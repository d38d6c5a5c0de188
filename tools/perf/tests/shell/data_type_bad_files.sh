#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: bad files get a message

set -e
# shellcheck source=lib/data_type.sh
. "$(dirname "$0")/lib/data_type.sh"
# shellcheck source=lib/data_type_files.sh
. "$lib/data_type_files.sh"
need_tools zstd "${cross}dwp"

objcopy=${cross}objcopy
# Each recording also has a sample in a good library, which must keep its type.
good_field='struct good +0x8 (second)'

# build OUTPUT [FLAG...]
build() {
	arm64_gcc -O2 -g -fno-pie -no-pie -Wl,--build-id walk.c main.c -o "$@"
}

# record PROGRAM [OPTION...]
record() {
	perf_recording perf.data <<-EOF
	program good.so
	sample second_of
	program $*
	sample_each walk
	EOF
}

# told WHAT REGEX
told() {
	expect_told "$1" "$2" "$good_field" perf.data
	assert_status "$1" 0
}

# patch_byte FILE OFFSET VALUE
patch_byte() {
	printf '%b' "\\$(printf %03o "$3")" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# Neither is mended by putting a file back.
test_remedies() {
	build prog
	patch_byte prog 18 40	# EM_ARM
	record prog
	told "32-bit Arm" "/prog is for another architecture"
	assert_no_match "32-bit Arm" "Put the recorded file" "$(cat report.err)"

	python3 - <<-END
		from perf_recording import Recording
		r = Recording()
		r.program("good.so")
		r.sample("second_of")
		r.mmap("[vdso]", 0x7f000000, 0x1000, 0)
		r.sample(0x7f000300)
		r.write("perf.data")
	END
	analyse vdso perf.data
	assert_no_match "vdso" "perf-vdso.so-|Put the recorded file" "$(cat report.err)"
	[ "$(uname -m)" = aarch64 ] || assert_told vdso "kernel's \[vdso\] was not found"
}

test_binary() {
	build whole
	record whole name="$tmp/prog" build_id=yes

	told "missing" "/prog is missing"
	assert_told "the remedy" "buildid-cache.*--symfs"
	for size in 0 40 1000 -100; do
		head -c $size whole > prog
		told "cut to $size" "/prog is cut short"
	done
	echo 'not a program at all' > prog
	told "text" "/prog is not a valid ELF file"
	build prog -O0
	told "rebuilt" "/prog is not the build that was recorded"
	$objcopy --only-keep-debug whole prog
	told "a debug file in its place" "/prog has no sections with code"

	cp whole prog
	patch_byte prog 18 243
	told "for RISC-V" "/prog is for another architecture"

	$objcopy --strip-debug whole prog
	told "no debug info" "/prog has no debug info"
	assert_told "the remedy" "with -g"
	$objcopy --strip-all whole prog
	told "no symbols either" "/prog has no debug info"
	build prog -g1
	record prog
	told "line tables only" "/prog.* no types"
}

test_name_stays_text() {
	build whole
	record whole name=$'/no\e[2Jwhere'
	told "escape sequence" "/no.\[2Jwhere is missing"
	assert_no_match "escape sequence" $'\e' "$(cat report.err annotate.err)"
}

test_debug_file() {
	local id

	for id in sha1 none; do
		build prog -Wl,--build-id=$id
		record prog
		$objcopy --only-keep-debug prog prog.debug
		$objcopy --strip-debug --add-gnu-debuglink=prog.debug prog
		truncate -s 2000 prog.debug
		told "debug file cut, build ID $id" "/prog.debug is cut short"

		# The same code, but other names.
		build other -Wl,--build-id=$id -Dnode=impostor
		$objcopy --only-keep-debug other prog.debug
		told "stale debug file, build ID $id" \
			"/prog.debug is not the build that was recorded"
	done
	rm prog.debug
}

test_split_dwarf() {
	build prog -gsplit-dwarf -gdwarf-4
	record prog
	"${cross}dwp" -e prog -o packed.dwp
	rm prog-walk.dwo prog-main.dwo
	told "no .dwo" "prog-walk.dwo.* missing"

	mv packed.dwp prog.dwp
	expect_clean ".dwp" "$good_field"$'\n'"$walk_fields" perf.data
	rm prog.dwp
}

test_dwarf_cut_short() {
	local section

	build whole
	record whole name="$tmp/prog"
	for section in .debug_info .debug_abbrev .debug_str .debug_loclists; do
		$objcopy --dump-section $section=section whole prog
		truncate -s 22 section
		$objcopy --update-section $section=section prog
		analyse "$section cut" perf.data
		assert_told "$section cut" "/prog.*DWARF"
		assert_match "$section cut" "struct good" "$fields"
	done

	build whole4 -gdwarf-4
	$objcopy --dump-section .debug_loc=section whole4 prog
	truncate -s 22 section
	$objcopy --update-section .debug_loc=section prog
	analyse ".debug_loc cut" perf.data
	assert_told ".debug_loc cut" "/prog.*DWARF"

	$objcopy --compress-debug-sections=zlib whole prog
	patch_byte prog $(("$(section_offset prog .debug_info)" + 24)) 0
	told "bad compressed data" "/prog .*\.debug_info.* cannot be decompressed"
}

# section_offset FILE NAME
section_offset() {
	"${cross}objdump" -h "$1" | awk -v name="$2" '$2 == name { print "0x" $6 }'
}

# What is flipped may be a name or an offset, so any answer goes, but for the good library.
test_flipped_bits() {
	local mutant script=$'program good.so\nsample second_of\n'

	build whole
	python3 - <<-EOF
	import random
	from pathlib import Path
	from elf_file import ElfFile
	whole = ElfFile("whole")
	unloaded = [section for section in whole.sections if not section.address and section.size]
	for seed in range(200):
	    dice, data = random.Random(seed), bytearray(whole.data)
	    for section in dice.sample(unloaded, 3):
	        for _ in range(dice.randrange(1, 6)):
	            data[section.offset + dice.randrange(section.size)] ^= 1 << dice.randrange(8)
	    Path(f"mutant{seed}").write_bytes(data)
	EOF
	for mutant in mutant*; do
		script+="thread $((2000 + ${mutant#mutant}))"$'\n'
		script+="program whole name=$tmp/$mutant"$'\nsample_each walk\n'
	done
	perf_recording perf.data <<< "$script"
	analyse "flipped bits" perf.data
	assert_status "flipped bits" 0
	assert_match "flipped bits" "^struct good " "$fields"
	assert_match "flipped bits" "mutant[0-9]+.*DWARF" "$(cat report.err)"
}

# Build prog from cycle.c, with the DW_AT_type of one DIE turned to another DIE.
# build_with_cycle NAME_OF_DIE NAME_OF_TARGET
build_with_cycle() {
	arm64_gcc -O2 -g -dA -S cycle.c
	python3 - "$@" <<-'EOF'
	import re, sys
	text = open("cycle.s").read()
	dies = re.split(r"(?=\n.*\(DIE \(0x)", text)
	def named(name):
	    return next(die for die in dies if re.search(rf'DW_AT_name: "{name}"', die))
	target = re.search(r"DIE \((0x\w+)", named(sys.argv[2]))[1]
	die = named(sys.argv[1])
	turned = re.sub(r"0x\w+(?=\s+// DW_AT_type)", target, die, count=1)
	assert turned != die
	open("cycle.s", "w").write(text.replace(die, turned))
	EOF
	arm64_gcc -shared cycle.s -o prog
	record prog
}

test_cycles() {
	cat > cycle.c <<-EOF
	typedef long plain_t;
	typedef plain_t alias_t;
	struct inner { long first, second; };
	struct outer { struct inner inside; alias_t value; };
	long walk(struct outer *outer) { return outer->inside.second ^ outer->value >> 1; }
	EOF
	build_with_cycle inside outer
	analyse "struct in itself" perf.data
	assert_told "struct in itself" "/prog: 'struct outer' contains itself"
	assert_match "struct in itself" "^struct good " "$fields"
	assert_status "struct in itself" 0

	build_with_cycle plain_t alias_t
	analyse "typedef cycle" perf.data
	assert_told "typedef cycle" "/prog.*typedef.*cycle"
	assert_match "typedef cycle" "^struct good " "$fields"
	assert_status "typedef cycle" 0
}

test_not_an_instruction() {
	cat > island.c <<-'EOF'
	struct pair { long left, right; };
	long walk(struct pair *pair)
	{
		/* The word would be "ldr x0, [x0]". */
		asm volatile("b 1f; .word 0xf9400000; 1:" ::: "memory");
		return pair->right;
	}
	EOF
	arm64_gcc -O2 -g -shared island.c -o prog
	printf 'program prog\nsample_each walk\nsample walk+6\nsample walk+9\n' |
		perf_recording perf.data
	expect_clean "data and unaligned samples" "struct pair +0x8 (right)" perf.data
	assert_match "data and unaligned samples" "\(1 samples\)" \
		"$(grep 'struct pair' annotate.out)"
}

test_recording_cut_short() {
	local script=$'program good.so\nsample second_of\nprogram prog\nsample_each walk\n'
	local form size all=$good_field$'\n'$walk_fields

	build prog
	# Enough that half of the file has the first samples, and not the last.
	for size in {1..100}; do
		script+="sample main period=$size"$'\n'
	done
	for form in "" --compress; do
		[ -z "$form" ] || perf check feature -q zstd || continue
		perf_recording $form whole.data <<< "$script"

		for size in $(($(stat -c %s whole.data) / 2)) -5; do
			head -c "$size" whole.data > cut.data
			expect_told "$form cut to $size" "cut.data is cut short" "$all" cut.data
			assert_status "$form cut to $size" 1
		done
	done

	# As when perf record is killed: the size of the data is still 0.
	perf_recording cut.data <<< "$script"
	dd if=/dev/zero of=cut.data bs=8 seek=6 count=1 conv=notrunc status=none
	expect_told "never closed" "cut.data is cut short" "$all" cut.data

	for size in 4 50 200; do
		head -c $size whole.data > cut.data
		expect_told "cut to $size" \
			"cut.data is cut short before its first sample" "" cut.data
	done
}

write_walk_program
cat > good.c <<EOF
struct good { long first, second; };
long second_of(struct good *good) { return good->second; }
EOF
arm64_gcc -O2 -g -shared good.c -o good.so

test_binary
test_remedies
test_name_stays_text
test_debug_file
test_split_dwarf
test_dwarf_cut_short
test_flipped_bits
test_cycles
test_not_an_instruction
test_recording_cut_short
