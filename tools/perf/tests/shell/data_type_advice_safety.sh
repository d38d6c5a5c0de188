#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: advice keeps what must stay

set -e
# rustup finds its toolchains through the home directory, which the library replaces.
export RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"
need_tools pahole

# profile PROGRAM: each access of each function named use_* misses the cache
profile() {
	{
		echo "program $1"
		"${cross}nm" "$1" |
			awk '$3 ~ /^use_/ { print "sample_each", $3, "count=100 weight=200" }'
	} | perf_recording perf.data
}

# of TYPE EXPRESSION: of its advice a, or why it has none; the names in order; its notes' kinds
of() {
	perf annotate --type-json out.json --data-type="$1"
	python3 -c 'import json, sys
t = next(t for t in json.load(open("out.json"))["types"] if t["name"] == sys.argv[1])
a = t["advice"] or t["no_advice"]
order = " ".join(str(member["name"]) for member in a.get("members", []))
notes = " ".join(note["kind"] for note in a["notes"])
print(eval(sys.argv[2]))' "$@"
}

mkdir uapi
echo 'struct abi { long id; char cold[200]; long b; };' > uapi/abi.h
cat > prog.c <<'END'
#include "uapi/abi.h"
#define HEADER		struct object *next; char tag
#define GROUP(x, y)	char __cacheline_group_##x##__##y[0]
#define USE(type, x, y)	long use_##type(struct type *p) { return p->x + p->y; }

struct object { HEADER; } object;
struct table { HEADER; char cold[200]; long hot; int rest; };
struct derived { struct object base; char cold[200]; long hot; int rest; };
struct text { long len; char cold[200]; long b; char bytes[8]; };
struct __attribute__((packed)) wire { char kind; long a; char cold[200]; long b; };
struct flags { int on:1, off:1; char cold[200]; int up:1, down:1; char more[200]; long b; };
struct marked { long m; char cold[200]; char start[0]; long b; long c; };
struct fenced { long f; char cold[200]; _Alignas(64) long lock; long b; };
struct grouped {
	long g;
	char cold[200];
	GROUP(begin, rx);
	long rx;
	long idle;
	GROUP(end, rx);
	char more[200];
	long b;
};
typedef struct { long u; char cold[200]; union { long b; void *c; }; int d; } unnamed_t;
struct plain {
	long a;
	char cold[200];
	long b;
	int (*c)(void);
} plain = { 1, "", 2, 0 };
struct rare { long r; char cold[200]; long b; };

USE(table, tag, hot)
USE(derived, base.tag, hot)
USE(text, len, bytes[0])
USE(wire, a, b)
USE(marked, m, b)
USE(fenced, f, b)
USE(grouped, g + p->rx, b)
USE(plain, a, b)
USE(abi, id, b)
long use_flags(struct flags *p) { return p->on + p->up + p->b; }
long use_unnamed(unnamed_t *p) { return p->u + p->b; }
long local(long n) { volatile struct rare r; r.r = n; r.b = n; return r.r + r.b; }
long rare(struct rare *p) { return p->r + p->b; }
END
build prog prog.c

test_what_stays() {
	profile prog
	assert_match "a common header" '^next tag hot ' "$(of 'struct table' order)"
	assert_match "an embedded base" '^base hot ' "$(of 'struct derived' order)"
	assert_match "a trailing array" '^cold .* bytes$' "$(of 'struct text' order)"
	assert_match "packed" 'unsafe.*packed' "$(of 'struct wire' a)"
	assert_match "runs of bitfields stay whole, and apart" \
		'(on off b up down|up down b on off)' \
		"$(of 'struct flags' order)"
	assert_match "a marker" 'm start b' "$(of 'struct marked' order)"
	assert_equal "an aligned member parts the others" leave \
		"$(of 'struct fenced' 'a["verdict"]')"
	assert_match "a cache line group" 'begin__rx rx idle __cacheline_group_end__rx' \
		"$(of 'struct grouped' order)"
	assert_match "a uapi header" abi "$(of 'struct abi' notes)"
	assert_equal "any other header" "" "$(of 'struct plain' notes)"
	assert_match "an anonymous member" 'u None' "$(of unnamed_t order)"
}

test_text() {
	printf 'program prog\nsample_each rare count=20 weight=200\n' | perf_recording perf.data
	assert_match "few samples" 'No advice: too few samples' "$(perf annotate --type-advice)"

	printf 'program prog\nsample_each use_plain count=200 weight=4\n' | perf_recording perf.data
	assert_match "hits" 'Leave it as it is: no other layout' "$(perf annotate --type-advice)"

	printf 'program prog\nsample_each local count=200\n' | perf_recording perf.data
	assert_match "a local" 'it seems to live on the stack' "$(perf annotate --type-advice)"

	profile prog
	perf annotate --type-advice --data-type=plain > text
	assert_match "the place" '^struct plain, .*prog.c:25$' "$(cat text)"
	assert_match "an estimate" '1 member.* Estimate: saves [0-9.]+% of the run \([0-9.]+ to ' \
		"$(cat text)"
	assert_no_match "other structs" 'struct table' "$(cat text)"
}

test_btf() {
	cp prog prog-btf
	pahole --btf_encode_detached=btf prog
	"${cross}objcopy" --strip-debug --add-section .BTF=btf prog-btf
	profile prog-btf
	assert_match "a common header, from BTF" '^next tag hot ' "$(of 'struct table' order)"
	assert_match "what BTF lacks" btf "$(of 'struct plain' notes)"
}

test_cxx() {
	cat > classes.cpp <<'END'
namespace net {
typedef unsigned long count;
struct Base { virtual void run(); long id; int state; };
class Peer : public Base {
public:
	int port;
	char cold[200];
	const count &sent;
	int (Base::*method)(char) const;
	Peer(const count &n) : port(1), sent(n) {}
};
struct Shared : virtual Base { long a; char cold[200]; long b; };
void Base::run() {}
Shared *make(void *at) { static Shared one; return &one; }
}
extern "C" long use_peer(net::Peer *p) { return p->id + (long)&p->sent; }
extern "C" long use_shared(net::Shared *p) { return p->a + p->b; }
END
	build() { arm64_gxx -g -O2 -shared -nostdlib -fPIC -femit-class-debug-always -o "$@"; }
	build classes classes.cpp
	profile classes
	assert_match "a virtual base" unsafe "$(of 'struct net::Shared' a)"
	assert_match "a member in the tail of a base" '^port sent ' "$(of 'struct net::Peer' order)"
}

test_rust() {
	local target=aarch64-unknown-linux-gnu

	[ -d "$(rustc --target $target --print target-libdir)" ] ||
		skip "rustc has no library for $target"
	cat > lib.rs <<'END'
pub struct Entry { pub a: u64, pub cold: [[u64; 5]; 5], pub flag: u8, pub next: *const u8 }
#[no_mangle]
pub fn use_entry(e: &Entry) -> u64 { e.a + e.cold[0][0] + e.flag as u64 }
END
	rustc --target $target --crate-type lib --emit obj -g -O -C panic=abort -o lib.o lib.rs
	arm64_gcc -shared -nostdlib -o lib lib.o
	profile lib
	assert_match "repr(C)" 'repr\(C\)' "$(of 'struct lib::Entry' 'a["declaration"]')"
}

test_what_stays
test_text
test_btf
test_cxx
test_rust
