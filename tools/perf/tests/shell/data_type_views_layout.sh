#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: the layout view and its JSON

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"

cat > prog.c <<'END'
struct queue {
	long head;
	int limit;
	long a, b, c, d, e, f;
	long low, high;
	char name[113];
};
struct other {long a_very_long_name_that_goes_on_and_on_and_on_for_longer_than_any_line_has_room;};

long push(struct queue *q, long n) { return __atomic_fetch_add(&q->head, n, __ATOMIC_RELAXED); }
void reset(struct queue *q) { q->head = 0; }
int limit(struct queue *q) { return q->limit; }
void set_limit(struct queue *q) { q->limit = 0; }
long span(struct queue *q) { return q->high - q->low; }
long other(struct other *o) { return *(long *)o; }
END
build prog prog.c

script='program prog
sample push count=40
sample reset count=10
sample limit count=30
sample span count=20
sample other count=25'

# The picture, without the padding of columns and rules.
layout() {
	perf annotate --type-layout "$@" | sed 's/ *--*$//' | squeeze
}

# json EXPRESSION: of the document j, its first type t and that type's members m, by path
json() {
	python3 -c 'import json, sys
j = json.load(open("out.json", encoding="utf-8"))
t = j["types"][0]
m = {member["path"]: member for member in t["members"]}
print(ascii(eval(sys.argv[1])))' "$1"
}

test_picture() {
	perf_recording perf.data <<< "$script"
	assert_equal "the picture" "\
struct queue
100 samples, 80.0% of cycles
200 bytes in 4 lines of 64, 1 hole (4 bytes), 7 bytes of padding
offset size field type heat share loads stores atomics
+- cache line 0: 80.0%
| 0 8 head long int ########## 50.0% . 10 40
| 0x8 4 limit int ###### 30.0% 30 . .
| 0xc 4 (hole)
| 0x10 48 ... 6 cold fields: a to f
+- cache line 1: 20.0%
| 0x40 8 low long int #### 20.0% 20 . .
| 0x48 8 high long int ++++ (20) . .
| 0x50 48 name char[]
+- cache lines 2-3: cold
| 0x80 65 name (continued)
| 0xc1 7 (padding)
+
+ and (N): touched by a wider access that is counted in a field above" \
		"$(layout --data-type=queue)"

	assert_no_match "100 columns" '.{101}' "$(perf annotate --type-layout)"
	assert_match "a long name" 'a_very_long.*\.\..*has_room #' "$(layout)"
	assert_no_match "--percent-limit" 'struct other' "$(layout --percent-limit 50)"
	assert_match "no such struct" "No type named 'none'" "$(layout --data-type=none 2>&1)"
	assert_no_match "no colour in a pipe" $'\033' "$(layout)"
	assert_match "colour" $'\033\\[31m#' "$(layout --stdio-color=always)"
}

# fight WRITER READER [LINE]: the two functions take turns, on two threads and CPUs
fight() {
	{
		echo "${3-}"
		for i in $(seq 100); do
			echo "thread 1000"$'\n'"program prog"$'\n'"sample $1 cpu=0 time=${i}000"
			echo "thread 1001 pid=1000"$'\n'"sample $2 cpu=1 time=${i}500"
		done | awk '!/^program/ || !seen++'
	} | perf_recording perf.data
}

test_false_sharing() {
	perf_recording perf.data <<< "$script"
	assert_no_match "one thread has no fight" 'sharing' "$(layout)"

	fight push limit
	assert_match "a guess" '^\| ! false sharing, guessed [0-9.]+%: head disturbs limit$' \
		"$(layout)"
	assert_match "is explained" '^guessed: with no data addresses' "$(layout)"
	perf annotate --type-json out.json
	assert_equal "in JSON" "{'written': 'head', 'read': 'limit'}" \
		"$(json 't["layouts"][0]["cache_lines"][0]["false_sharing_candidate"]')"

	fight push span
	assert_no_match "they are in different lines" 'false sharing' "$(layout)"

	fight push span 'cache_line 128'
	assert_match "the recording's line size" '200 bytes in 2 lines of 128' "$(layout)"
	assert_match "it puts them in one" 'false sharing.*head disturbs low' "$(layout)"
}

test_random_structs() {
	python3 "$lib/random_structs.py" source > random.c
	build random random.c
	{ echo 'program random'; grep -o 'get_[0-9_]*' random.c | sed 's/^/sample /'; } |
		perf_recording perf.data
	perf annotate --type-layout --type-json out.json > layout.out
	python3 "$lib/random_structs.py" check layout.out out.json || fail "random structs"
}

test_spe() {
	python3 "$lib/spe_recording.py" perf.data <<-END
		program prog
		load limit count=3 weight=10 events=l1d-access
		load limit weight=210 events=l1d-access,l1d-miss,llc-access,llc-miss
		store reset weight=7 events=l1d-access
		store reset weight=7 events=l1d-access,l1d-miss
	END
	assert_equal "misses and latency" "\
offset size field type heat share loads stores atomics misses latency
| 0 8 head long int # 5.5% . 2 . 1 7
| 0x8 4 limit int ########## 94.5% 4 . . 1 60" "$(layout | grep 'latency$\|#')"

	perf annotate --type-json out.json
	assert_equal "in JSON" "[1, 4, 240, 4]" "$(json '[m["limit"]["accesses"][0][key] for key in
		("misses", "samples_with_level", "total_latency", "samples_with_latency")]')"

	assert_equal "perf mem report" "\
1 struct queue +0 (head) L1 hit 7
1 struct queue +0 (head) L1 miss 7
1 struct queue +0x8 (limit) RAM hit 210
3 struct queue +0x8 (limit) L1 hit 10" \
		"$(perf mem report --stdio -s typeoff,mem,local_weight | squeeze |
			cut -d ' ' -f 2- | sort)"
}

test_json() {
	perf_recording perf.data <<< "$script"$'\nsample reset+4 count=5\nsample push period=100'
	assert_equal "nothing else is printed" "" "$(perf annotate --type-json out.json)"
	assert_same "- is stdout" "$(cat out.json)" "$(perf annotate --type-json -)"

	assert_equal header "(1, 64, 'cycles', 131, 230, 5)" "$(json '(j["version"],
		j["cache_line_size"],
			*[j["events"][0][key] for key in ("name", "samples", "period")],
		j["events"][0]["results"]["no_mem_ops"]["samples"])')"
	assert_equal types "[('struct queue', 200), ('struct other', 8)]" \
		"$(json '[(each["name"], each["size"]) for each in j["types"]]')"
	assert_equal "a member" "['limit', 'int', 8, 4]" \
		"$(json '[m["limit"][key] for key in ("name", "type", "offset", "size")]')"
	assert_equal kinds "[(0, 0), (10, 10), (41, 140)]" "$(json '[
		tuple(m["head"]["accesses"][0][kind].values())
			for kind in ("load", "store", "atomic")]')"
	assert_equal "a pair counts once" "(101, 20)" "$(json '(
		sum(access["samples"] for each in t["members"] for access in each["accesses"]),
		m["high"]["accesses"][0]["covered"]["samples"])')"
	assert_equal functions "[('push', 41), ('reset', 10)]" \
		"$(json '[(f["name"], f["samples"])
			for f in m["head"]["accesses"][0]["functions"]]')"
	assert_equal "source lines" "[('prog.c', 10), ('prog.c', 11)]" "$(json '[
		(at["file"].split("/")[-1], at["line"])
			for at in m["head"]["accesses"][0]["source_lines"]]')"
	assert_equal layout "[{'offset': 12, 'size': 4}]" "$(json 't["layouts"][0]["holes"]')"
}

test_json_lines() {
	local flags

	need_tools clang
	for flags in -gdwarf-4 -gsplit-dwarf; do
		arm64_clang -g $flags -O2 -fPIC -c prog.c -o clang.o -march=armv8.1-a
		arm64_gcc -shared -nostdlib -o libclang.so clang.o
		record libclang.so limit
		perf annotate --type-json out.json
		assert_equal "a line from Clang with $flags" 12 \
			"$(json 'm["limit"]["accesses"][0]["source_lines"][0]["line"]')"
	done
}

test_srcline_key() {
	local kind

	for kind in -pie -shared; do
		arm64_gcc -g -O2 -march=armv8.1-a -mbranch-protection=none -fPIC $kind \
			-nostdlib -Wl,-e,0 -o moved prog.c
		record moved limit
		assert_equal "srcline with $kind" "1 struct queue +0x8 (limit) prog.c:12" \
			"$(rows typeoff,srcline)"
	done
}

test_json_errors() {
	local target

	cp perf.data before.data
	for target in /dev/full missing/out.json perf.data; do
		assert_refused "writing to $target" "$target" perf annotate --type-json $target
	done
	cmp perf.data before.data || fail "the recording has changed"
	assert_refused "a full stdout" 'No space' perf annotate --type-json - > /dev/full
	assert_refused "stdout is shared" 'type-json' \
		perf annotate --type-json - --type-layout > out
}

test_json_names() {
	echo 'struct s { long aXXXXXXXXXXb; }; long get(struct s *p) { return *(long *)p; }' \
		> names.c
	build names names.c
	sed -i 's/XXXXXXXXXX/"\\\n\x1b\xff\xc3\xa9\xed\xa0\x80/' names
	record names get
	perf annotate --type-json out.json
	assert_equal "any name" "'a\"\\\\\\n\\x1b\\ufffd\\xe9\\ufffd\\ufffd\\ufffdb'" \
		"$(json 't["members"][0]["name"]')"
}

test_picture
test_false_sharing
test_random_structs
test_spe
test_json
test_json_errors
test_json_names
test_json_lines
test_srcline_key
