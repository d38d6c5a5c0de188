#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: debug info in any form and place

set -e
# shellcheck source=lib/data_type.sh
. "$(dirname "$0")/lib/data_type.sh"
# shellcheck source=lib/data_type_files.sh
. "$lib/data_type_files.sh"
need_tools clang dwz zstd

objcopy=${cross}objcopy

# build OUTPUT [FLAG...]
build() {
	arm64_gcc -O2 -g -fno-pie -no-pie -Wl,--build-id walk.c main.c -o "$@"
}

# record PROGRAM [OPTION...]
record() {
	printf 'program %s\nsample_each walk\n' "${*@Q}" | perf_recording perf.data
}

# same WHAT [OPTION...]
same() {
	expect_clean "$1" "$walk_fields" perf.data "${@:2}"
}

# split_off PROGRAM: leave it stripped, and its debug info in PROGRAM.debug
split_off() {
	$objcopy --only-keep-debug "$1" "$1.debug"
	$objcopy --strip-all --add-gnu-debuglink="$1.debug" "$1"
}

by_build_id() {
	build_id_of "$1" | sed 's|^..|usr/lib/debug/.build-id/&/|; s|$|.debug|'
}

test_dwarf_forms() {
	local flags

	for flags in -gdwarf-{4,5}{," -fdebug-types-section"," -gsplit-dwarf"} \
		-gz=zlib -gz=zlib-gnu; do
		# shellcheck disable=SC2086
		build prog $flags
		record prog
		same "gcc $flags"
	done
	for flags in -gdwarf-{4,5}{," -gsplit-dwarf"}; do
		# shellcheck disable=SC2086
		arm64_clang -O2 -g $flags -fno-pie -c walk.c main.c
		arm64_gcc -no-pie walk.o main.o -o prog
		record prog
		same "clang $flags"
	done
}

test_zstd_sections() {
	build plain
	$objcopy --compress-debug-sections=zstd plain prog 2> /dev/null || return 0
	record prog
	perf check feature -q zstd || return 0
	same "zstd sections"
}

test_debuglink() {
	local id

	for id in sha1 none; do
		mkdir -p link-$id/.debug
		build link-$id/prog -Wl,--build-id=$id
		record link-$id/prog
		split_off link-$id/prog
		same "debuglink, build ID $id"
		mv link-$id/prog.debug link-$id/.debug
		same "debuglink in .debug, build ID $id"
	done
}

test_cache() {
	build cached
	record cached build_id=yes
	perf buildid-cache -a cached
	rm cached
	same "deleted, but in the cache"
	build cached -O0
	same "rebuilt, but in the cache"
	mkdir copy
	mv .debug copy
	same "in the cache under symfs" --symfs "$tmp/copy"
	assert_listed "in the cache under symfs" "struct leaf +0x8" --symfs "$tmp/copy" walk
}

test_symfs() {
	local place

	build prog
	record prog name=/usr/bin/prog build_id=yes
	install_as prog root/usr/bin/prog
	same "symfs" --symfs root
	same "flat symfs" --symfs root/usr/bin,flat

	split_off prog
	install_as prog root/usr/bin/prog
	for place in "$(by_build_id prog)" usr/bin/prog.debug \
		usr/lib/debug/{usr/,}bin/prog{,.debug}; do
		install_as prog.debug "root/$place"
		same "symfs with $place" --symfs "$tmp/root"
		rm "root/$place"
	done
}

# The other architectures have a tracker of their own, which reaches DWARF another way.
test_symfs_on_x86() {
	[ "$(uname -m)" = x86_64 ] || return 0
	gcc -O2 -g walk.c main.c -o x86
	printf 'program x86 name=/x86\nsample walk\n' | perf_recording --arch x86_64 perf.data
	install_as x86 root/x86
	analyse "symfs on x86" perf.data --symfs "$tmp/root"
	assert_fields "symfs on x86" "struct node +0x8 (leaf)"
}

test_dwz() {
	local common=/usr/lib/debug/.dwz/common.debug

	mkdir dwz
	build dwz/prog
	build dwz/other -O1
	cp -r dwz dwz5
	(cd dwz && dwz -m common -r prog other)
	record dwz/prog
	same "dwz"

	(cd dwz5 && dwz --dwarf-5 -m common -r prog other)
	record dwz5/prog
	expect_told "dwz --dwarf-5" "/prog went through dwz with --dwarf-5" "" perf.data

	# As in Debian's -dbgsym packages.
	build prog
	build other -O1
	dwz -m common -M $common prog other
	record prog name=/usr/bin/prog build_id=yes
	split_off prog
	$objcopy --compress-debug-sections prog.debug
	$objcopy --compress-debug-sections common
	install_as prog debian/usr/bin/prog
	install_as prog.debug "debian/$(by_build_id prog)"
	install_as common debian$common
	same "dbgsym" --symfs debian
	mv debian$common common
	expect_told "dwz file missing" "debian/*$common is missing" "" perf.data --symfs debian
	install_as common "debian/$(by_build_id common)"
	same "dwz file by its build ID" --symfs debian
}

test_odd_path() {
	local dir=$'a b/\'c\' "d" $(touch x); %s%n'

	mkdir -p "$dir"
	build "$dir/my prog"
	python3 - "$dir/my prog" <<-EOF
	import sys
	from perf_recording import Recording, run_line
	recording = Recording()
	recording.program(sys.argv[1])
	run_line(recording, "sample_each", "walk")
	recording.write("perf.data")
	EOF
	split_off "$dir/my prog"
	same "odd path"
}

test_many_libraries() {
	local n script=

	mkdir many
	arm64_gcc -O2 -g -shared -fPIC -fvisibility=hidden walk.c -o many/lib0.so
	for n in {1..100}; do
		cp many/lib0.so "many/lib$n.so"
		script+="program many/lib$n.so"$'\n'"sample_each lib$n.so:walk"$'\n'
	done
	perf_recording perf.data <<< "$script"
	(
		ulimit -n 40
		same "more libraries than file descriptors"
		assert_match "all of them" "^ *100 +struct leaf$" \
			"$(perf report --stdio -s type -F sample,type | sed 's/ *$//')"
	)
}

test_same_base_name() {
	mkdir one two
	build one/prog
	build two/prog -O1
	python3 - <<-END
		from perf_recording import Recording, run_line
		r = Recording()
		for tid, path, count in (6, "one/prog", 3), (7, "two/prog", 50):
		    r.thread(tid)
		    r.files = []
		    r.program(path)
		    run_line(r, "sample_each", "walk", f"count={count}")
		r.write("perf.data")
	END
	perf annotate --stdio --data-type=leaf > out
	assert_match "the first file" "^Annotate.*/one/prog \(3 samples" "$(cat out)"
	assert_match "the second file" "^Annotate.*/two/prog \(50 samples" "$(cat out)"
}

test_recording_forms() {
	local script=$'program prog build_id=yes\nsample_each walk'

	build prog
	perf_recording --pipe perf.pipe <<< "$script"
	expect_clean "piped" "$walk_fields" perf.pipe

	perf check feature -q zstd || return 0
	perf_recording --compress perf.data <<< "$script"
	same "compressed"
	perf_recording --compress --pipe perf.pipe <<< "$script"
	expect_clean "compressed and piped" "$walk_fields" perf.pipe
}

write_walk_program
test_dwarf_forms
test_zstd_sections
test_debuglink
test_cache
test_symfs
test_symfs_on_x86
test_dwz
test_odd_path
test_many_libraries
test_same_base_name
test_recording_forms
