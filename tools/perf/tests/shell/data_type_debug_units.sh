#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: split, discarded and bare units

set -e
# shellcheck source=lib/data_type.sh
. "$(dirname "$0")/lib/data_type.sh"
# shellcheck source=lib/data_type_files.sh
. "$lib/data_type_files.sh"
need_tools clang-19 ld.lld-19 llvm-dwp-19 "${cross}dwp" "${cross}ld.gold"

clang19() { clang-19 --target=aarch64-linux-gnu "$@"; }

# link [FLAG|OBJECT...]: make prog, and a recording of all that lists() and walk() do
link() {
	arm64_gcc -nostdlib -static -Wl,-e,main,--build-id "$@" -o prog
	printf 'program prog\nsample_each walk\nsample_each lists\n' | perf_recording perf.data
}

# The type of *bud shows only in a location list, which counts from the base address of its
# unit.  That of *hidden shows only in another unit.
write_sources() {
	write_walk_program
	cat > lists.c <<-EOF
	struct bud { long age, size; };
	struct twig { long length, width; };
	struct hidden;
	void *find(int key);
	void keep(void *any);
	long first(long x) { return x * x; }
	void lists(struct hidden *hidden, int n)
	{
		struct bud *bud = (struct bud *)find(1);

		bud->size = 0;
		*(long *)hidden = 0;
		while (n--) {
			struct twig *twig = (struct twig *)find(n);

			twig->width = 0;
			keep(twig);
		}
	}
	EOF
	cat >> main.c <<-EOF
	struct hidden { long secret; } hidden;
	void *find(int key) { return &hidden; }
	void keep(void *any) {}
	EOF
	fields_wanted="$walk_fields
struct bud +0x8 (size)
struct twig +0x8 (width)
struct hidden +0 (secret)"
}

same() {
	expect_clean "$1" "$fields_wanted" perf.data
}

# split_forms COMPILER FLAG...: in .dwo files, and in a package
split_forms() {
	local dwp=llvm-dwp-19

	[[ $* != *gcc*-gdwarf-4* ]] || dwp=${cross}dwp
	rm -f ./*.dwo prog.dwp
	"$@" -O2 -g -gsplit-dwarf -c walk.c lists.c main.c
	link walk.o lists.o main.o
	same "$*"

	# Neither packager of Debian 12 copes with the DWARF 5 of GCC.
	[[ $* != *gcc*-gdwarf-5* ]] || return 0
	"$dwp" ./*.dwo -o prog.dwp
	rm ./*.dwo
	same "$*, packaged"
	rm prog.dwp
}

test_split() {
	local version

	for version in -gdwarf-{4,5}; do
		split_forms arm64_gcc "$version"
		split_forms arm64_gcc "$version" -fdebug-types-section -gz
		split_forms clang19 "$version" -xc++ -fdebug-types-section -include linkage.h

		clang19 "$version" -O2 -g -gsplit-dwarf=single -c walk.c lists.c main.c
		link walk.o lists.o main.o
		same "$version -gsplit-dwarf=single"
	done
}

test_split_files_elsewhere() {
	mkdir built
	(cd built && arm64_gcc -O2 -g -gsplit-dwarf -c ../{walk,lists,main}.c)
	link built/{walk,lists,main}.o
	mv built/*.dwo .
	same ".dwo files beside the binary"

	arm64_gcc -O1 -g -gsplit-dwarf -c lists.c
	rm main.dwo
	analyse "stale and missing" perf.data
	assert_told "stale and missing" "lists.dwo is not the build that was recorded"
	assert_fields "stale and missing" "$walk_fields"
	rm ./*.dwo
}

# What is discarded is larger than all that is kept, and so would cover it.
test_gc_sections() {
	local compiler linker

	cat > unused.h <<-EOF
	struct unused { long a, b; };
	__attribute__((used)) static long unused(struct unused *unused)
	{
		asm volatile(".rept 4000; nop; .endr");
		return unused->b;
	}
	EOF
	for compiler in {arm64_gcc,clang19}" "-gdwarf-{4,5}; do
		$compiler -O2 -g -fPIC -ffunction-sections -fdata-sections -include unused.h \
			-c walk.c lists.c main.c
		for linker in "${cross}ld" "${cross}ld.gold" ld.lld-19; do
			$linker -shared -Bsymbolic --gc-sections walk.o lists.o main.o -o prog
			assert_no_match "$linker discards" unused "$("${cross}nm" prog)"
			printf 'program prog\nsample_each walk\nsample_each lists\n' |
				perf_recording perf.data
			same "$compiler, $linker --gc-sections"
		done
	done
}

test_bare_units() {
	arm64_gcc -O2 -g -c walk.c main.c
	arm64_gcc -O2 -g1 -c lists.c
	link walk.o lists.o main.o
	expect_told "one unit with -g1" "/prog: the DWARF of 'lists.c' has no types" \
		"$walk_fields" perf.data

	# As a distribution strips its static libraries: the name of the source goes too.
	"${cross}strip" --strip-debug --strip-symbol=lists.c lists.o
	link walk.o lists.o main.o
	expect_told "a stripped object" "/prog has no debug info for the functions" \
		"$walk_fields" perf.data
	assert_no_match "a stripped object" " : asm|assembly" \
		"$(perf annotate --stdio --data-type --type-stat 2>&1)"
}

# The first entry of bud's list gets an operation that no version of DWARF has.
test_unknown_operation() {
	cat > odd.c <<-EOF
	struct bud { long age, size; };
	void *find(int key);
	void lists(void) { struct bud *bud = find(1); find(2); bud->size = 0; find(3); }
	EOF
	arm64_gcc -O2 -g -dA -S odd.c
	sed -i '0,/0x50\t\/\/ DW_OP_reg0/s//0xef/' odd.s
	grep -q 'byte.0xef$' odd.s
	arm64_gcc -O2 -g -c walk.c main.c odd.s
	link walk.o odd.o main.o
	expect_clean "unknown operation" "$walk_fields"$'\nstruct bud +0x8 (size)' perf.data
}

# 0x4300 is the tag of Clang's __ptrauth qualifier, and no compiler uses 0x5fff.
test_unknown_tags() {
	cat > odd.c <<-EOF
	struct bud { long age, size; };
	struct twig { long length; struct bud *volatile bud; enum { GREEN } color; };
	long lists(struct twig *twig) { return twig->bud->size + twig->color; }
	EOF
	arm64_gcc -O2 -g -dA -S odd.c
	sed -i -e '/TAG: DW_TAG_volatile_type/s/0x35/0x4300/' \
	       -e '/TAG: DW_TAG_enumeration_type/s/0x4/0x5fff/' odd.s
	assert_equal "both tags are replaced" 2 "$(grep -cE '0x(4300|5fff).*TAG' odd.s)"
	arm64_gcc -O2 -g -c walk.c main.c odd.s
	link walk.o odd.o main.o
	perf_recording perf.data <<< $'program prog\nsample_each lists'
	expect_clean "unknown tags" \
		$'struct bud +0x8 (size)\nstruct twig +0x10 (color)\nstruct twig +0x8 (bud)' \
		perf.data
}

test_variable_in_pieces() {
	cat > pieces.c <<-EOF
	static struct tally { long hits, unused, misses; } tally;
	long walk(void) { return ++tally.hits; }
	long lists(void) { return ++tally.misses; }
	int main(void) { return 0; }
	EOF
	clang19 -O2 -g -c pieces.c
	assert_match "Clang splits it" 'tally\.[0-9]' "$("${cross}nm" pieces.o)"
	link pieces.o
	expect_clean "pieces" $'struct tally +0 (hits)\nstruct tally +0x10 (misses)' perf.data
}

write_sources
echo 'extern "C" { long walk(struct node *); void lists(struct hidden *, int); }' > linkage.h
test_split
test_split_files_elsewhere
test_gc_sections
test_bare_units
test_unknown_operation
test_unknown_tags
test_variable_in_pieces
