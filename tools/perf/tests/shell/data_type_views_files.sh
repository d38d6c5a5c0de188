#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: files that are written, and recordings that are cut short

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"

cat > prog.c <<'END'
struct S { long a, c; };
struct T { long x; };
long get_a(struct S *p) { return p->a; }
long get_c(struct S *p) { return p->c; }
long get_x(struct T *p) { return p->x; }
END
build prog prog.c
record prog get_a get_c

is_profile() {
	python3 -c 'import json, sys; assert json.load(open(sys.argv[1]))["version"] == 1' "$1" ||
		fail "$1 does not hold a profile"
}

test_nothing_is_lost() {
	local file

	printf '[section]\n' > settings.ini
	printf '{"a": 1} and more' > almost.json
	ln -s prog link
	for file in prog link prog.c perf.data settings.ini almost.json; do
		cp "$file" before
		assert_refused "over $file" "$file is .* will not write over it" \
			perf annotate --type-json "$file"
		cmp "$file" before || fail "$file has changed"
	done

	assert_refused "an option for a name" "needs a file name" perf annotate --type-json --stdio
	[ ! -e ./--stdio ] || fail "an option was taken for a file"
}

test_what_is_replaced() {
	touch empty
	printf ' [1, -2.5e3, "\\u00e9\\n", {"a": null}]\n' > other.json
	chmod 640 other.json
	ln -s other.json link.json
	perf annotate --type-json empty
	perf annotate --type-json link.json
	is_profile empty
	is_profile other.json
	[ -L link.json ] || fail "the link was replaced, not its target"
	assert_equal "the mode is kept" 640 "$(stat -c %a other.json)"

	echo first > log
	perf annotate --type-json /dev/stdout >> log
	assert_equal "standard output by its name" $'first\n{' "$(head -n 2 log)"
}

test_whole_or_not_at_all() {
	mkdir dir
	echo '{}' > dir/old.json
	! (ulimit -f 1; perf annotate --type-json dir/old.json) 2> /dev/null ||
		fail "a file past the size limit is written"
	assert_equal "after a failed write" "old.json {}" "$(ls -A dir) $(cat dir/old.json)"
}

test_standard_input() {
	local compress

	for compress in "" --compress; do
		perf_recording --pipe $compress pipe.data <<< $'program prog\nsample get_c'
		assert_match "a recording $compress on standard input" "^1 0x8 0x8 long int c;" \
			"$(table < <(cat pipe.data))"
	done
}

# The start of a pipe is kept in a temporary file, if there is room for one.
test_no_room_for_pipe() {
	local blocks

	perf_recording --pipe pipe.data <<< $'program prog\nsample get_c count=6000'
	for blocks in 1 100; do
		assert_equal "files of $blocks blocks" "6000 struct S" \
			"$(ulimit -f $blocks; rows type -i - < <(cat pipe.data))"
	done
}

# expect_cut WHAT ROWS OPTION...: one message, status 1, and the samples that are left
expect_cut() {
	local what=$1 want=$2 command status

	shift 2
	for command in 'annotate --data-type' 'script -F type' 'report -n -s type'; do
		status=0
		# shellcheck disable=SC2086
		perf $command "$@" < <(cat "${input:-/dev/null}") > out 2> err || status=$?
		assert_equal "$what: status and messages of $command" "1 1" \
			"$status $(grep -c 'cut short' err)"
		assert_no_match "$what: other complaints of $command" 'fail|unexpected' "$(cat err)"
		assert_match "$what: $command shows the rest" 'struct S' "$(cat out)"
	done
	assert_equal "$what" "$want" "$(squeeze < out | cut -d' ' -f2-)"
}

test_cut_directory() {
	local size=40

	python3 - <<-END
		import os
		from perf_recording import Recording, u64s
		r = Recording()
		r.program("prog")
		r.event("cycles")
		r.features[24] = u64s(1)  # HEADER_DIR_FORMAT
		os.mkdir("threads")
		r.write("threads/data")
		for n, place in enumerate(("get_a", "get_x")):
		    r.records = []
		    r.sample(place, count=300)
		    open(f"threads/data.{n}", "wb").write(b"".join(map(r._pack, r.records)))
	END
	assert_refused "a new file among them" "is a recording" \
		perf annotate -i threads --type-json threads/data.9

	truncate -s $((200 * size + 9)) threads/data.0
	truncate -s $((100 * size + 3)) threads/data.1
	expect_cut "two files of a directory" $'200 struct S\n100 struct T' -i threads
	truncate -s -200 threads/data
	expect_cut "and its features" $'200 struct S\n100 struct T' -i threads
}

test_cut_pipe() {
	local lost

	perf_recording --pipe pipe.data <<< $'program prog\nsample get_c count=10'
	for lost in 1 32 35; do
		head -c -$lost pipe.data > cut.data
		input=cut.data expect_cut "a pipe less $lost bytes" "9 struct S" -i -
	done
	expect_cut "a pipe in a file" "9 struct S" -i cut.data

	perf_recording --pipe --compress pipe.data <<-END
		program prog
		sample get_c count=10
		sample get_c
		sample get_x
	END
	head -c -5 pipe.data > cut.data
	expect_cut "a compressed pipe" "11 struct S" -i cut.data

	# A record has 42 bytes, and 4 of padding.  The cuts fall in its time, address and PC.
	python3 "$lib/spe_recording.py" --pipe pipe.data \
		<<< $'program prog\nload get_c count=10'
	for lost in 7 20 42; do
		head -c -$lost pipe.data > cut.data
		input=cut.data expect_cut "SPE in a pipe less $lost bytes" "9 struct S" -i -
	done
}

test_archive() {
	build marked prog.c -Wl,--build-id
	perf_recording marked.data <<< $'program marked build_id=yes\nsample get_c'
	perf buildid-cache -a marked
	perf archive marked.data > /dev/null
	rm -r marked .debug
	mkdir .debug
	tar xf marked.data.tar.bz2 -C .debug
	assert_equal "types from what was archived" "1 struct S" "$(rows type -i marked.data)"
}

need_tools zstd bzip2
test_cut_directory
test_cut_pipe
test_nothing_is_lost
test_what_is_replaced
test_whole_or_not_at_all
test_standard_input
test_no_room_for_pipe
test_archive
