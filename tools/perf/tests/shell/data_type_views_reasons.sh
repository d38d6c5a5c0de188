#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: why a sample has no answer

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"

cat > prog.c <<'END'
struct S { long a; };
long typed(struct S *p) { return p->a; }
long untyped(long address) { return *(long *)address; }
END
cat > routine.S <<'END'
	.globl	routine
	.type	routine, %function
routine:
	ldr	x0, [x0]
	ret
	.size	routine, . - routine
END
echo 'long bare(long *p) { return *p; }' > bare.c
build bare.o bare.c -c -g0
build prog prog.c routine.S bare.o

test_stats() {
	local out

	record prog typed untyped routine typed+4 typed+2 bare 0x10
	out=$(table --type-stat --insn-stat 2> err)
	assert_match totals '^total 28, ok 1 \(3.6%\), bad 27 \(96.4%\)' "$out"
	assert_equal reasons "\
2 : no_var
3 : assembly
4 : no_mem_ops
5 : no_insn
6 : no_dbginfo
7 : no_code" "$(grep -o '^[0-9]* : [a-z_]*' <<< "$out" | sort -n)"
	assert_match instructions '^ldr : 1 11$' "$out"
	assert_match "functions without debug info" \
		'^21.4% of the samples: .*/prog has no debug info for the functions' "$(cat err)"
	assert_equal "in a report" $'1 struct S\n4 (no memory access)\n23 (unknown)' \
		"$(rows type 2> /dev/null)"
}

test_files() {
	local command

	arm64_gcc -O2 -mbranch-protection=none -shared -nostdlib -o libbare.so bare.c
	cp libbare.so libgone.so
	perf_recording perf.data <<-END
		program prog
		program libbare.so
		program libgone.so
		sample typed
		sample libgone.so:bare count=3
		sample libbare.so:bare count=6
	END
	rm libgone.so

	for command in 'report -s type' 'annotate --data-type' 'annotate --type-layout'; do
		# shellcheck disable=SC2086
		assert_match "$command: the rest" 'struct S' "$(perf $command --stdio 2> err)"
		assert_equal "$command: each file once, by share" \
			$'60.0% libbare.so\n30.0% libgone.so' \
			"$(sed -n 's|^\([0-9.%]*\).*/\(lib[a-z]*\.so\).*|\1 \2|p' err)"
		assert_match "$command: the remedy" 'with -g' "$(cat err)"
	done
	assert_equal "files that are filtered out" "1 struct S" "$(rows type --dsos prog 2>&1)"

	perf_recording perf.data \
		<<< $'program prog\nprogram libbare.so\nsample typed lr=libbare.so:bare+4'
	assert_equal "a file that is only a caller" "1 struct S" "$(rows type 2>&1)"
}

test_many_files() {
	local i

	{
		echo $'program prog\nsample typed count=900'
		for i in {1..9}; do
			arm64_gcc -O2 -shared -nostdlib -Dbare="bare$i" -o "lib$i.so" bare.c
			echo "program lib$i.so"
			echo "sample bare$i count=$((i <= 7 ? 20 : 1))"
		done
	} | perf_recording perf.data

	rows type 2> err > /dev/null
	assert_equal "files with 1% are named" 7 "$(grep -c 'has no debug info' err)"
	assert_match "the others are counted" 'shows 2 more' "$(cat err)"
	rows type -v 2> err > /dev/null
	assert_equal "-v names all" 9 "$(grep -c 'has no debug info' err)"

	perf_recording perf.data <<-END
		program prog
		sample typed count=900
		program lib1.so
		sample bare1
	END
	assert_equal "a stray sample is worth no message" "" "$(rows type 2>&1 > /dev/null)"
}

test_explanation() {
	perf_recording perf.data <<< $'program prog\nsample typed\nsample untyped'
	perf --debug type-profile report --stdio -s type 2> err > /dev/null
	assert_equal "--debug type-profile" "\
typed+0: ldr of 8 bytes
  address: parameter x0+0
  type: struct S +0
  from: the pointer variable that holds it, p
untyped+0: ldr of 8 bytes
  address: parameter x0+0
  no answer: nothing says what the address points to" "$(cat err)"
}

test_other_architecture() {
	local view

	printf '[annotate]\n\tdata_type_tracker = stock\n' > stock.config
	perf_recording --arch x86_64 perf.data <<< 'sample 0x1000'
	for view in --type-layout --type-json=out.json; do
		! PERF_CONFIG=stock.config perf annotate $view 2> err ||
			fail "$view succeeds on x86"
		assert_match "$view on x86" 'which a recording of x86 does not give' "$(cat err)"
	done
	[ ! -e out.json ] || fail "there is JSON for x86"
}

test_stats
test_files
test_many_files
test_explanation
test_other_architecture
