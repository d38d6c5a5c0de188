#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: the web page, in a browser

set -e
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"
need_tools "${CHROMIUM:-chromium}" "${cross}g++"

cat > prog.cc <<'END'
struct Base { long count; };
struct Table : Base {
	long count, idle;
	char text[4096];
	long lookups, popular, AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA;
	char rest[512];
	long far_and_cold;
};
template <class T, class U> struct AnInventoryOfWhatIsOnTheShelves { long units; };
struct Queue { long head; long tail; long limit; };
long packets_in;
extern "C" {
long own(Table *t) { return t->count; }
long hidden(Table *t) { return t->Base::count; }
long middle(Table *t) { return t->text[2000]; }
long lookups(Table *t) { return t->lookups; }
long odd(Table *t) { return t->AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA; }
long packets(void) { return packets_in; }
long shelf(AnInventoryOfWhatIsOnTheShelves<Table, char> *p) { return p->units; }
long limit(long, Queue *q) { return q->limit; }
void push(Queue *q, long by) { __atomic_fetch_add(&q->head, by, __ATOMIC_RELAXED); }
void pop(Queue *q, long by) { __atomic_fetch_add(&q->tail, by, __ATOMIC_RELAXED); }
struct Straddle { char pad[56]; long low, high; };
long both(Straddle *s) { return s->low + s->high; }
END
for i in $(seq 60); do
	echo "struct T$i { long value; }; long get$i(T$i *p) { return p->value; }"
	echo "long popular$i(Table *t) { return t->popular; }"
done >> prog.cc
echo '}' >> prog.cc
build prog prog.cc
sed -i "s|A\{40\}|</script><img src=x onerror=alert()><!--|" prog

{
	cat <<-END
		event cycles
		event cache-misses
		program prog
		sample own count=10
		sample hidden count=20
		sample middle count=50
		sample lookups count=100
		sample odd count=5
		sample packets+4 count=5
		sample shelf count=5
		sample both count=5
		sample own count=7 event=cache-misses
		sample get1 count=3 event=cache-misses
	END
	for i in $(seq 60); do
		echo "sample get$i count=$((i < 60 ? 3 : 2))"$'\n'"sample popular$i"
	done
} | perf_recording perf.data
perf annotate --type-html page.html
perf annotate --type-html page.html
echo '<!DOCTYPE html><p>Mine' > mine.html
assert_refused "somebody's page" "will not write over it" perf annotate --type-html mine.html

# Two writers and a reader in one line.
record_timer fight.data prog push+4=0x7000000 pop+8=0x7000008 limit+4=0,0x7000000
perf annotate -i fight.data --type-html fight.html --type-json fight.json
perf annotate -i fight.data --type-summary > summary.txt

python3 "$here/data_type_views_html/visit.py" || fail "the page"
