#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: owners through call chains and the link register

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"

cat > prog.c <<'END'
struct lock { int word; };
struct queue { long length; struct lock lock; };
struct table { long size, used; struct lock lock; };

#define APART __attribute__((noipa))
APART int take(struct lock *lock) { return lock->word; }
APART int unrelated(struct lock *lock) { return 0; }
APART int pass_on(struct lock *lock) { return take(lock) + 1; }
APART int from_queue(struct queue *q) { return take(&q->lock) + 1; }
APART int from_table(struct table *t) { return take(&t->lock) + 1; }
APART int from_afar(struct table *t) { return pass_on(&t->lock) + 1; }
APART int elsewhere(struct queue *q) { return unrelated(&q->lock) + 1; }
END
build prog prog.c -Wl,--eh-frame-hdr

# The return address of the call in a function.
after_call() {
	"${cross}objdump" -d prog | awk -v name="<$1>:" '
		$2 == name { inside = 1 }
		called { sub(":", "", $1); print "prog:0x" $1; exit }
		inside && $3 == "bl" { called = 1 }'
}

queue=$(after_call from_queue) table=$(after_call from_table) afar=$(after_call from_afar)
pass_on=$(after_call pass_on) elsewhere=$(after_call elsewhere)

# check WHAT EXPECTED SAMPLE_OPTION...
check() {
	local what=$1 expected=$2

	shift 2
	perf_recording perf.data <<< $'program prog\n'"sample take $*"
	assert_equal "$what" "1 $expected" "$(rows typeoff)"
}

in_queue='struct queue +0x8 (lock.word)' in_table='struct table +0x10 (lock.word)'
bare='struct lock +0 (word)'

check "no caller" "$bare"
check "a call chain" "$in_queue" "callers=$queue"
check "a link register" "$in_queue" "lr=$queue"
check "both say the same" "$in_table" "lr=$pass_on" "callers=$pass_on,$afar"
check "a leaf's caller is not in the chain" "$in_table" "lr=$pass_on" "callers=$afar"
check "nor anywhere else" "$bare" "callers=$afar"
check "a link register that holds something else" "$in_queue" lr=0x1234 "callers=$queue"
check "one that is left from another call" "$in_table" "lr=$elsewhere" "callers=$table"
check "a frame that called another function" "$bare" "callers=$elsewhere"
check "a signed return address" "$in_queue" "lr=$((${queue#prog:} | 0x2a << 48))"
check "the link register at the interrupt" "$in_queue" "intr_lr=$queue"

# pass_on() has saved x29 and x30, and nothing else.
check "a stack to unwind" "$in_table" "lr=$pass_on" "stack=0,$afar,0,0"
assert_match "a stack in annotate" '^1 0 0x18 struct table' "$(table)"

perf_recording perf.data <<END
program prog
sample take count=1
sample take count=2 callers=$queue
sample take count=3 callers=$table
sample take count=4 callers=$pass_on,$afar
END
for option in --children --no-children --call-graph=graph,0,caller --max-stack=1 --inline; do
	assert_equal "a row for each owner, with $option" "\
1 [.] take+0x0 $bare
2 [.] take+0x0 $in_queue
7 [.] take+0x0 $in_table" "$(rows symoff,typeoff "$option" | grep 'take+')"
done

owners=$'7 0 0x18 struct table {\n2 0 0x10 struct queue {\n1 0 0x4 struct lock {'
assert_equal "annotate" "$owners" "$(table | grep ' 0 0x.* struct [a-z]* {')"
assert_equal "annotate of the helper" "$owners" "$(table take | grep ' 0 0x.* struct [a-z]* {')"
assert_match "--type-stat" '10 typed \(9 through a caller\)' "$(table --type-stat)"
