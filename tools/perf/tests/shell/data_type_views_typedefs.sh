#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# data types: a struct that is chosen by its typedef

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"
need_tools clang pahole "${cross}g++"

cat > prog.c <<'END'
typedef struct object { long refs; void *kind; } Object;
typedef const Object Frozen;
typedef struct { Object head; long size; } Sized;
typedef Sized Buffer;
typedef union word { long whole; char first; } word_t;
typedef struct idle { long refs; void *kind; } Idle;
Idle idle;
long own(Object *p) { return p->refs; }
long frozen(Frozen *p) { return p->refs; }
long by_tag(struct object *p) { return p->refs; }
long inner(Buffer *p) { return p->head.refs; }
long whole(word_t *p) { return p->whole; }
END
echo 'extern "C" {
#include "prog.c"
}' > prog.cc

# check WHAT PROGRAM
check() {
	local name

	record "$2" own frozen by_tag inner whole
	for name in object:10 Object:10 Frozen:10 Buffer:4 word_t:5; do
		assert_equal "$1: perf report, $name" "${name#*:}" \
			"$(rows sym --data-type="${name%:*}" | awk '{ n += $1 } END { print n }')"
		assert_match "$1: perf annotate, $name" "^Annotate type: .*\(${name#*:} samples\)" \
			"$(table --data-type="${name%:*}")"
	done
	assert_refused "$1: another struct's" "No type named 'Idle'" \
		perf annotate --stdio --data-type=Idle
}

build prog prog.c
check GCC prog
assert_equal "with a field" "4 [.] inner" "$(rows sym --data-type=Buffer.head)"

perf_recording perf.data <<< $'program prog\nsample own count=1000'
perf annotate --type-json saved.json
assert_match "in a saved file" "^Annotate type: 'struct object' .*\(1000 samples\)" \
	"$(table -i saved.json --data-type=Frozen)"
assert_match "in perf diff" '^struct object' "$(perf diff --data-type=Frozen saved.json perf.data)"
assert_same "in the gate" \
	"$(perf diff --data-type=object --type-threshold 5 perf.data perf.data; echo $?)" \
	"$(perf diff --data-type=Frozen --type-threshold 5 perf.data perf.data; echo $?)"

build lto prog.c -flto -Wl,-u,{own,frozen,by_tag,inner,whole}
check LTO lto
build units -xc++ prog.cc -fdebug-types-section
check "C++ with type units" units
arm64_clang -g -O2 -gsplit-dwarf -c prog.c -o clang.o
build split clang.o
check "Clang with split DWARF" split

if perf check feature -q libbpf; then
	pahole --btf_encode_detached=prog.btf prog
	"${cross}objcopy" --strip-debug --add-section .BTF=prog.btf prog btf
	check BTF btf
fi
