#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# data types: perf diff by field

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"

cat > prog.c <<'END'
#ifdef APART
struct S { long a; char cold[120]; long c, added; };
long get_added(struct S *p) { return p->added; }
#else
struct S { long a, c; char cold[120]; long dropped; };
long get_dropped(struct S *p) { return p->dropped; }
#endif
struct T { long x; };
long get_a(struct S *p) { return p->a; }
long get_c(struct S *p) { return p->c; }
long get_x(struct T *p) { return p->x; }
END
build near prog.c
build apart prog.c -DAPART

python3 "$lib/spe_recording.py" near.data <<END
program near
load get_a count=400
load get_c count=390 addr=0x10008
load get_dropped count=10 addr=0x10088
load get_x count=200 addr=0x20000
END
# Three times as long, and c now misses.
python3 "$lib/spe_recording.py" apart.data <<END
program apart
load get_a count=1230
load get_c count=1140 addr=0x10080 weight=100 events=l1d-access,l1d-miss
load get_added count=30 addr=0x10088
load get_x count=600 addr=0x20000
END

compare() {
	perf diff "$@" | squeeze
}

test_table() {
	local want="\
struct S: 144 -> 144 bytes, hot fields in 1 -> 2 lines
field offset samples share misses/1000 latency
(all) 800 -> 2400 80.0% -> 80.0% ~ 0.0 -> 380.0 4 -> 50
a 0 -> 0 400 -> 1230 40.0% -> 41.0% ~ 0.0 -> 0.0 ~ 4 -> 4 ~
c 0x8 -> 0x80 390 -> 1140 39.0% -> 38.0% ~ 0.0 -> 380.0 4 -> 100
added - -> 0x88 - -> 30 - -> 1.0% - -> 0.0 - -> 4
dropped 0x88 -> - 10 -> - 1.0% -> - 0.0 -> - 4 -> -"

	assert_equal "two recordings" "$want" "$(compare --data-type=S near.data apart.data)"
	perf annotate -i near.data --type-json near.json
	perf annotate -i apart.data --type-json apart.json
	assert_equal "a list of names" "$want" \
		"$(compare --data-type='S,struct S' near.data apart.data)"
	assert_equal "a recording and JSON" "$want" "$(compare --data-type=S near.json apart.data)"

	# The first release had none of these, and a tool may have sorted the keys.
	python3 - <<-END
		import json
		later = ("recording", "files", "declaration", "guessed", "own_lines",
		         "advice", "no_advice", "total_latency_squares", "address_checks",
		         "evidence", "summary")
		def first_release(object):
		    return {k: object[k] for k in object if k not in later and k[:7] != "sharing"}
		document = json.load(open("near.json"), object_hook=first_release)
		json.dump(document, open("first.json", "w"), sort_keys=True)
	END
	assert_equal "JSON of the first release" "$want" \
		"$(compare --data-type=S first.json apart.json)"
	assert_equal "all hot types" "S: T:" \
		"$(compare --data-type near.json apart.json | awk '/^struct/ { print $2 }' | xargs)"
}

test_shares() {
	perf_recording perf.data.old \
		<<< $'program near\nsample get_a count=500\nsample get_x count=500'
	perf_recording perf.data <<< $'program near\nsample get_a count=20\nsample get_x count=180'
	assert_match "a real change, in the default files" '^a .* 50\.0% -> 10\.0%$' \
		"$(compare --data-type)"
	perf_recording few.data <<< $'program near\nsample get_a\nsample get_x count=9'
	assert_match "the same shares from few samples" '^a .* 50\.0% -> 10\.0% ~$' \
		"$(compare --data-type perf.data.old few.data)"
}

test_library_member() {
	cat > lock.c <<-END
		#include <pthread.h>
		struct L { pthread_mutex_t lock; };
		int owner(struct L *p) { return p->lock.__data.__owner; }
	END
	build lock lock.c
	perf_recording lock.data <<< $'program lock\nsample owner count=9'
	assert_equal "a library's type is one field" lock \
		"$(compare --data-type=L lock.data lock.data | grep -o '^lock[^ ]*')"
}

test_mistakes() {
	echo '{"name": "something else"}' > other.json
	echo '{"version": 2, "types": []}' > later.json
	head -c 300 near.json > cut.json

	assert_refused "a typo" "No type named 'Typo'" \
		perf diff --data-type=Typo near.json apart.json > out
	assert_refused "other JSON" "not that of --type-json" \
		perf diff --data-type other.json near.json
	assert_refused "a later version" "version 2" perf diff --data-type near.json later.json
	assert_refused "half a file" "Cannot read cut.json" perf diff --data-type cut.json near.json
	assert_match "a trace, by sort key" "only --data-type" \
		"$(perf diff -s type near.data apart.data 2>&1)"
	assert_refused "three files" "write --data-type=TYPE" \
		perf diff --data-type S near.json apart.json
	assert_refused "no number" "percentage" \
		perf diff --type-threshold near.json apart.json > out
}

test_table
test_shares
test_library_member
test_mistakes
