#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: --type-patch writes the advice as a patch of the source

# shellcheck source=lib/data_type.sh
. "$(dirname "$0")/lib/data_type.sh"
need_feature dwarf
need_tools git patch "${cross}g++"

# profile FILE: build it in another folder; each access of hot() has samples
profile() {
	mkdir -p out
	(cd out && arm64_gcc -g -O2 -mbranch-protection=none -static -nostdlib -Wl,-e,0 "../$1" \
		-o prog) || exit 1
	perf_recording perf.data <<< $'program out/prog\nsample_each hot count=500 weight=200'
}

# advice_of TYPE KEY
advice_of() {
	perf annotate --type-json - "${@:3}" | python3 -c 'import json, sys
types = {t["name"]: t for t in json.load(sys.stdin)["types"]}
print(types[sys.argv[1]]["advice"][sys.argv[2]])' "$1" "$2"
}

mkdir 'my src'
cat > 'my src/prog.c' <<'END'
struct conn {
	int fd;			/* the socket */
	char name[200];
	/* What is left to send. */
	long pending;
	long closed;
};
struct limits { long low; char label[200]; long high, spare; };
struct limits defaults = { 1, "plain", 2, 3 };
struct saved { long head; char text[200]; long tail, end; };
_Static_assert(__builtin_offsetof(struct saved, tail) == 208, "");
long hot(struct conn *c, struct limits *l, struct saved *s)
{
	return c->fd + c->pending + l->high - l->low + s->head * s->tail;
}
END
cp 'my src/prog.c' original.txt
profile 'my src/prog.c'

said=$(perf annotate --type-patch advice.patch 2>&1)
assert_match "what is patched" '^struct conn: Move 1 member; saves' "$said"
assert_match "what is not" '^struct saved: not patched: my src/prog.c:11: .*asserted' "$said"
cmp -s original.txt 'my src/prog.c' || fail "the source is written to"
assert_same "standard output" "$(< advice.patch)" "$(perf annotate --type-patch - 2> /dev/null)"
perf annotate --type-json saved.json
assert_same "a saved file" "$(< advice.patch)" "$(perf annotate -i saved.json --type-patch -)"
assert_no_match "--data-type chooses" 'defaults = .*low' \
	"$(perf annotate --data-type=conn --type-patch -)"

assert_match "the source's text" 'left to send' "$(advice_of 'struct conn' declaration)"
assert_equal "it is null if it is not enough" None "$(advice_of 'struct limits' declaration)"
assert_match "the patch is" '^\+.*\.high = 2' "$(advice_of 'struct limits' patch)"
assert_match "the refusal" 'prog.c:11: ' "$(advice_of 'struct saved' no_patch)"
assert_match "--type-advice" 'int fd; +/\* the socket' "$(perf annotate --type-advice)"
assert_match "--type-summary" "struct conn' --type-patch" "$(perf annotate --type-summary)"

assert_refused "a source file" 'is not a patch' perf annotate --type-patch 'my src/prog.c'
assert_match "from another folder" 'not below the current folder' \
	"$(cd out && perf annotate -i ../perf.data --type-patch - 2>&1)"

mkdir moved
mv 'my src' moved
assert_equal "no source, no declaration" None "$(advice_of 'struct conn' declaration)"
assert_match "but the moves" '(name|pending). goes' "$(perf annotate --type-advice)"
cp advice.patch stale.patch
assert_match "no source, no patch" 'source is not there' \
	"$(perf annotate --type-patch stale.patch 2>&1)"
[ ! -e stale.patch ] || fail "an earlier patch is left"
assert_same "--prefix" "$(< advice.patch)" "$(cd moved && perf annotate -i ../perf.data \
	--prefix . --prefix-strip "$(pwd -P | tr -cd / | tail -c +2 | wc -c)" --type-patch -)"
mv 'moved/my src' .

git apply --check advice.patch || fail "git does not take it"
patch -s -p1 < advice.patch || fail "it does not apply"
arm64_gcc -Wall -Werror -fsyntax-only 'my src/prog.c' || fail "it does not compile"
assert_match "source that is patched already" 'not the source of this build' \
	"$(perf annotate --data-type=conn --type-patch - 2>&1)"

# Of the two ways to bring the hot members together, the source allows one.
cat > prog.cc <<'END'
struct Reader {
	long first = 1;
	char note[200] = "n";
	long size = 4;
	char text[200] = "t";
	long twice = size * 2 + text[0];
	long last = note[0];
};
extern "C" long hot(Reader *r) { return r->first + r->twice; }
END
profile prog.cc
perf annotate --type-patch - | patch -s -p1
assert_equal "a member stays behind those that it reads" "note size text first twice last" \
	"$(grep -Eo '^	\w+ \w+' prog.cc | cut -d' ' -f2 | xargs)"
