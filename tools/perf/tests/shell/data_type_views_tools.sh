#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: source lines, CSV, perf script and folded stacks

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"
need_tools "${cross}g++" clang++

cat > prog.cc <<'END'
#include <atomic>
struct TYPE_NAME { long FIELD_NAME; };

template <class A, class B> struct Pair { A a; B b; };
struct Stats { std::atomic<long> hits; long plain; };
static inline long count(Stats *s) { return s->hits.load(std::memory_order_relaxed); }
extern "C" long hits(Stats *s) { return count(s); }
extern "C" long plain(Stats *s) { return s->plain; }
extern "C" long second(Pair<long, long> *p) { return p->b; }
extern "C" long wordy(TYPE_NAME *p) { return p->FIELD_NAME; }
extern "C" long top(Stats *(*f)()) { return f()->plain + 1; }
END
printf -v long '%03000d' 0
sed -i "s/_NAME/&$long/g" prog.cc
build prog -xc++ prog.cc -Wl,--build-id

json() {
	perf annotate --type-json - "${@:2}" | python3 -c 'import json, sys
j = json.load(sys.stdin)
print(*eval(sys.argv[1]))' "$1"
}

test_own_lines() {
	local program

	arm64_clangxx -g -gsplit-dwarf -O2 -fPIC -c prog.cc
	arm64_gcc -shared -nostdlib -o by-clang prog.o
	for program in prog by-clang; do
		record $program hits plain
		assert_equal "$program: srcline" $'1 prog.cc:6 (atomic_base.h)\n2 prog.cc:8' \
			"$(rows srcline --data-type Stats | sed 's/:[0-9]*)/)/')"
		assert_equal "$program: srcfile" "3 prog.cc" "$(rows srcfile --data-type Stats)"
		assert_match "$program: the JSON" '^6 .*/atomic_base.h .*/atomic_base.h$' \
			"$(json '[each for m in j["types"][0]["members"][:1] for a in m["accesses"]
				for own in a["own_lines"]
				for each in (own["line"], own["inner"]["file"],
					     a["source_lines"][0]["file"])]')"
	done
}

test_recording_in_json() {
	python3 - <<-END
		import struct
		from perf_recording import Recording, counted
		r = Recording()
		r.program("prog", build_id="yes")
		r.sample("plain")
		r.cpuid("0x410fd4f0")
		hostname, cmdline = 3, 11
		r.features[hostname] = counted("server")
		r.features[cmdline] = struct.pack("<I", 2) + counted("perf") + counted("a b")
		r.write("perf.data")
	END
	assert_equal "the recording" "server 0x410fd4f0 ['perf', 'a b']" \
		"$(json '[j["recording"][key] for key in ("host", "cpuid", "command")]')"
	assert_equal "its file" \
		"$PWD/prog $("${cross}readelf" -n prog | awk '/ID:/ { print $3 }') 1" \
		"$(json 'j["files"][0].values()')"
	assert_equal "a declaration" "$PWD/prog.cc 5" \
		"$(json 'j["types"][0]["declaration"].values()')"
}

test_csv() {
	perf_recording perf.data <<-END
		thread 1000 'comm==1+"x"'
		program prog
		sample second
	END
	assert_equal "as a CSV reader takes it" \
		"'=1+\"x\"|Pair<long, long> +0x8 (b)|[.] second" \
		"$(perf report --stdio -q -t, -F comm,typeoff,sym -s comm,typeoff,sym |
			python3 -c 'import csv, sys
print(*next(csv.reader(sys.stdin, strict=True))[:3], sep="|")' | sed 's/|struct /|/')"
}

test_long_rows() {
	local option

	record prog wordy
	for option in --stdio '-t,' '-t;' -H; do
		assert_equal "a long row with $option" "TYPE_NAME$long +0 (FIELD_NAME$long) wordy" \
			"$(perf report --stdio $option -s typeoff,sym |
				grep -o 'TYPE.*)\|wordy' | xargs)"
	done
}

test_plain_text() {
	local command

	cp prog $'pro\033[2Jg'
	printf 'event "cy\033[2Jcles"\nevent other\nprogram "pro\033[2Jg"\nsample plain\n%s\n' \
		'sample plain event=other' | perf_recording perf.data
	for command in 'report -s type,dso' 'annotate --data-type --type-stat' \
		       'annotate --code-with-type' 'annotate --type-layout' \
		'script --type-folded'; do
		# shellcheck disable=SC2086
		assert_no_match "$command" $'\033' "$(perf $command 2>&1)"
	done
}

test_script() {
	perf_recording perf.data <<-END
		program prog
		sample plain callers=top+12 period=5 count=2
		sample plain+4 callers=top+12
	END
	assert_equal "the fields" \
		$'2 Stats|Stats +0x8 (plain)\n1 (no memory access)|(no memory access)' \
		"$(perf script -F +type,typeoff | grep cycles | cut -f2,3 | tr '\t' '|' |
			sed 's/struct //g' | uniq -c | squeeze)"
	assert_equal "folded stacks" \
		$'workload;top;plain;(no memory access) 1\nworkload;top;plain;Stats.plain 10' \
		"$(perf script --type-folded | sed 's/struct //')"
	for setting in 'order = caller' 'sort-key = branch' 'sort-key = address'; do
		printf '[call-graph]\n\t%s\n' "$setting" > config
		assert_same "folded stacks under call-graph.$setting" \
			"$(perf script --type-folded)" \
			"$(PERF_CONFIG=$PWD/config perf script --type-folded)"
	done

	python3 "$lib/spe_recording.py" perf.data <<< $'program prog\nload plain count=3'
	assert_match "each record of SPE once" '^workload;plain;.*plain 3$' \
		"$(perf script --type-folded | xargs)"

	perf check feature -q libpython || { echo "Not tested: Python scripts"; return; }
	echo 'def process_event(s): print(s["type"], s["typeoff"], sep="|")' > each.py
	assert_equal "in Python" "3 Stats|Stats +0x8 (plain)" \
		"$(perf script -F +type -s each.py | sed 's/struct //g' | uniq -c | squeeze)"
}

test_own_lines
test_recording_in_json
test_csv
test_long_rows
test_plain_text
test_script
