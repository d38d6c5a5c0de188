#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: names and counts of fields

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"
need_tools "${cross}g++"

cat > fields.c <<'END'
struct S { long a; struct S *next; int c, d; };
struct outer { long n; struct S e[4]; };
struct flexible { int n; char data[]; };
struct zero { int n; char data[0]; };
struct wraps { long id; struct flexible tail; };
struct bits { long p; unsigned a:3, b:13, c:8; };
struct either { long tag; union { int small; struct { int low, high; }; }; };

int element(struct outer *p) { return p->e[2].c; }
char flexible(struct flexible *p) { return p->data[100]; }
int length(struct flexible *p) { return p->n; }
char zero(struct zero *p) { return p->data[100]; }
char wraps(struct wraps *p) { return p->tail.data[100]; }
unsigned bits(struct bits *p) { return p->c; }
int small(struct either *p) { return p->small; }
int high(struct either *p) { return p->high; }
END

test_fields() {
	local dwarf out

	for dwarf in 4 5; do
		build fields fields.c -gdwarf-$dwarf
		record fields element flexible length zero wraps bits small high
		assert_equal "fields from DWARF $dwarf" "\
1 struct outer +0x48 (e.c)
2 struct flexible +0x68 (data)
3 struct flexible +0 (n)
4 struct zero +0x68 (data)
5 struct wraps +0x70 (tail.data)
6 struct bits +0xa (c:8)
7 struct either +0x8 (small)
8 struct either +0xc (high)" "$(rows typeoff)"
	done

	out=$(table)
	assert_match "an element's member" '^1 0x18 0x4 int c;' "$out"
	assert_match "a flexible array" '^2 0x4 0 char\[\] data;' "$out"
	assert_match "it is in the total" '^5 0 0x4 struct flexible \{' "$out"
	assert_match "and in the member that it ends" '^5 0x8 0x4 struct flexible tail \{' "$out"
	assert_match "a bitfield" '^6 0xa 0x1 unsigned int c:8;' "$out"
	assert_match "a union counts once" '^15 0 0x10 struct either \{' "$out"
	assert_match "each of its members is shown" '^7 0x8 0x4 int low;' "$out"
}

test_classes() {
	cat > classes.cc <<-'END'
		struct Empty {};
		struct A { long a; };
		struct B { B(); long b; char last; };
		struct D : Empty, A, B { char in_padding; };
		B::B() {}
		extern "C" {
		long first(D &d) { return d.a; }
		long second(D &d) { return d.b; }
		char own(D &d) { return d.in_padding; }
		}
	END
	build classes classes.cc
	record classes first second own
	assert_equal "members of base classes" "\
1 struct D +0 (a)
2 struct D +0x8 (b)
3 struct D +0x11 (in_padding)" "$(rows typeoff)"
	assert_match "a base has none of what lies in its padding" '^2 0x8 0x10 struct B \{' \
		"$(table)"
}

test_same_name() {
	echo 'struct ctx { long x, y; }; long one(struct ctx *p) { return p->y; }' > one.c
	echo 'struct ctx { long x, y; }; long two(struct ctx *p) { return p->y; }' > two.c
	echo 'struct ctx { long u, v; }; long other(struct ctx *p) { return p->v; }' > other.c
	build same one.c two.c other.c
	record same other one two
	assert_equal "equal structs merge, others do not" "\
1 struct ctx +0x8 (v)
5 struct ctx +0x8 (y)" "$(rows typeoff)"
	assert_equal "by type alone too" $'1 struct ctx\n5 struct ctx' "$(rows type)"
	assert_equal "each has its table" $'5 0x8 0x8 long int y;\n1 0x8 0x8 long int v;' \
		"$(table | grep ' 0x8 0x8 ')"
}

test_declared() {
	cat > declared.c <<-'END'
		struct opaque;
		long peek(struct opaque *p) { return ((long *)p)[5]; }
	END
	build declared declared.c
	record declared peek
	assert_equal "a name without members" "1 struct opaque +0x28 (no field)" "$(rows typeoff)"
	assert_match "it has a total" '^1 0 0 struct opaque ;' "$(table)"
	assert_match "and a layout" 'only declared' "$(perf annotate --type-layout)"
}

test_scalars() {
	cat > scalars.c <<-'END'
		int hits, misses;
		int read_hits(void) { return hits; }
		int read_misses(void) { return misses; }
	END
	build scalars scalars.c -fno-section-anchors
	record scalars read_hits+4 read_misses+4
	assert_equal "variables under a scalar" "\
3 0 0x4 int {
1 0 0x4 int hits;
2 0 0x4 int misses;" "$(table | grep ' 0x4 ')"
}

test_control_characters() {
	local view

	echo 'struct aXXXXb { long cXXXXd; }; long get(struct aXXXXb *p) { return p->cXXXXd; }' \
		> names.c
	build names names.c
	sed -i 's/XXXX/\x1b[\xc2\x9b/g' names
	record names get
	assert_equal "in a report" "1 struct a?[?b +0 (c?[?d)" "$(rows typeoff)"
	"${cross}objcopy" --redefine-sym $'get=g\033et' names renamed
	record renamed $'g\033et'
	assert_match "in the name of a function" '^1 \[\.\] g\?et\+0x0 struct' "$(rows symoff,type)"

	record names get
	for view in --data-type --type-layout --code-with-type; do
		perf annotate --stdio $view > out
		assert_match "$view" 'c\?\[\?d' "$(cat out)"
		assert_no_match "$view" $'\033|\233' "$(cat out)"
	done
}

test_fields
test_classes
test_same_name
test_declared
test_scalars
test_control_characters
