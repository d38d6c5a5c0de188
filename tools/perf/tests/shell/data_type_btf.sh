#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: from BTF

set -e
# shellcheck source=lib/data_type.sh
. "$(dirname "$0")/lib/data_type.sh"
# shellcheck source=lib/data_type_files.sh
. "$lib/data_type_files.sh"
# shellcheck source=lib/data_type_kernel_files.sh
. "$lib/data_type_kernel_files.sh"
need_feature bpf
need_tools clang pahole xz

objcopy=${cross}objcopy
btf_fields=$kernel_fields$'\n'$module_fields

write_more_sources() {
	cat > more.c <<-'EOF'
	#include "kernel.h"
	typedef struct { short tag; unsigned int low : 8, high : 8; struct mm mms[2][2]; } box_t;
	struct ops { long id; struct mm *(*get)(void); };
	struct runqueue { long lock, running; };
	__attribute__((section(".data..percpu"))) struct runqueue runqueue;

	int high_of(const box_t *box) { return box->high; }
	int last_users(box_t *box) { return box->mms[1][1].users; }
	__attribute__((noipa)) struct mm *find_mm(int id, ...) { return (void *)(long)id; }
	long from_result(void) { return find_mm(1)->pages; }
	int from_pointer(struct ops *ops) { return ops->get()->users; }
	long from_percpu(void)
	{
		long offset;

		asm("mrs %0, tpidr_el1" : "=r" (offset));
		return ((struct runqueue *)((char *)&runqueue + offset))->running;
	}

	/* The clone gets the task in x0, where the prototype has the clock. */
	static __attribute__((noinline))
	long cloned(struct clock *unused, volatile struct task *task)
	{
		return task->state;
	}
	long call_clone(struct task *task) { return cloned(0, task) + 1; }

	static __attribute__((noipa)) long twin(struct clock *c) { return c->ticks; }
	void *first_twin = twin;
	EOF
	cat > twin.c <<-EOF
	#include "kernel.h"
	static __attribute__((noipa)) void *twin(struct task *task) { return task->mm; }
	void *second_twin = twin;
	EOF
	cat > entry.s <<-EOF
	.global entry; .type entry, %function
	entry: mrs x0, sp_el0; ldr x0, [x0]; ret
	.size entry, . - entry

	.global __entry_text_start, __entry_text_end
	__entry_text_start:
	.type vector, %function
	vector: mrs x0, sp_el0; ldr x0, [x0]; ret
	.size vector, . - vector
	__entry_text_end:
	EOF
}

# with_btf FILE BTF OUTPUT: as a distribution ships it
with_btf() {
	mkdir -p "$(dirname "$3")"
	$objcopy --strip-debug --add-section .BTF="$2" "$1" "$3"
}

build() {
	write_kernel_sources
	write_more_sources
	kernel_cc more.c twin.c entry.s
	build_kernel kernel.o more.o twin.o entry.o
	pahole --btf_encode_detached=kernel.btf vmlinux
	pahole --btf_encode_detached=driver.btf --btf_base kernel.btf driver.ko
	with_btf vmlinux kernel.btf btf/vmlinux
	with_btf driver.ko driver.btf btf/driver.ko
	$objcopy --add-section .BTF=kernel.btf vmlinux both
}

# assert_source WHAT REGEX
assert_source() {
	assert_match "$1: report" "^# Types from $2" "$(cat report.out)"
	assert_match "$1: annotate" "^# Types from $2" "$(cat annotate.out)"
}

# answers SYMBOL...: the types of the accesses in these functions, from BTF
answers() {
	{
		echo "kernel vmlinux"
		printf 'sample_each %s\n' "$@"
	} | perf_recording perf.data
	perf report -k btf/vmlinux --stdio -s typeoff -F typeoff | squeeze |
		sed '/^(no memory access)/d; /^(stack/d' | sort
}

test_what_btf_knows() {
	local address

	assert_equal "typedef and bitfield" "box_t +0x3 (high:8)" "$(answers high_of)"
	assert_match "array" "^box_t \+0x40 \(mms.*users\)" "$(answers last_users)"
	assert_equal "result" "struct mm +0 (pages)" "$(answers from_result)"
	assert_equal "function pointer" $'struct mm +0x8 (users)\nstruct ops +0x8 (get)' \
		"$(answers from_pointer)"
	assert_equal "per-CPU" "struct runqueue +0x8 (running)" "$(answers from_percpu)"
	assert_equal "clone" "(unknown)" \
		"$(answers "$("${cross}nm" vmlinux | grep -o 'cloned\..*')")"

	for address in $("${cross}nm" vmlinux | awk '$3 == "twin" { print $1 }'); do
		printf 'kernel vmlinux\nsample 0x%s\n' "$address" | perf_recording perf.data
		analyse "shared name" perf.data -k btf/vmlinux
		assert_fields "shared name" ""
		assert_match "shared name" "1 : no_var" \
			"$(perf annotate -k btf/vmlinux --stdio --data-type --type-stat)"
	done

	assert_equal "entry code" "(unknown)" "$(answers vector)"
	assert_match "entry code" "[1-9].*assembly" \
		"$(perf annotate -k btf/vmlinux --stdio --data-type --type-stat)"
	answers entry > /dev/null
	assert_match "assembly by its file" "[1-9].*assembly" \
		"$(perf annotate -k both --type-source=btf --stdio --data-type --type-stat)"
}

test_clone_from_clang() {
	arm64_clang -O2 -g -ffreestanding -Wno-unknown-attributes -c more.c -o clang.o
	link_kernel clang-kernel $link_address clang.o
	pahole --btf_encode_detached=clang.btf clang-kernel
	with_btf clang-kernel clang.btf btf/clang-kernel
	printf 'kernel clang-kernel\nsample_each cloned\nsample_each from_pointer\n' |
		perf_recording perf.data
	expect_clean "clone from Clang" $'struct mm +0x8 (users)\nstruct ops +0x8 (get)' \
		perf.data -k btf/clang-kernel
}

test_choice() {
	kernel_script "$tmp/btf/driver.ko" | perf_recording perf.data
	expect_clean "BTF alone" "$btf_fields" perf.data -k btf/vmlinux
	assert_source "BTF alone" "BTF for the kernel \(.*btf/vmlinux\)"
	assert_source "BTF alone" "BTF for \[driver\]"

	expect_clean "forced BTF" "$btf_fields" perf.data -k both --type-source=btf
	assert_source "forced BTF" "BTF for the kernel"
	expect_told "forced DWARF" "driver.ko has no DWARF" "$kernel_fields" \
		perf.data -k both --type-source=dwarf
	assert_match "no such source" "Unknown type source 'stabs'" \
		"$(perf report --type-source=stabs 2>&1)"

	analyse "one of each" perf.data -k both
	assert_source "one of each" "DWARF for the kernel"
	assert_source "one of each" "BTF for \[driver\]"
	assert_equal "one row for both" "2 struct task" \
		"$(perf report -k both --stdio -s type -F sample,type | squeeze |
			grep 'struct task$')"

	perf check feature -q lzma || return 0
	xz -k btf/driver.ko
	kernel_script "$tmp/btf/driver.ko.xz" | perf_recording perf.data
	expect_clean "BTF in a .ko.xz" "$btf_fields" perf.data -k btf/vmlinux
}

test_kcore_alone() {
	mkdir elsewhere
	kernel_script /lib/modules/driver.ko | record_with_kcore elsewhere/perf.data
	cp kernel.btf elsewhere/perf.data/kcore_dir/btf.vmlinux
	cp driver.btf elsewhere/perf.data/kcore_dir/btf.driver
	cd elsewhere
	expect_clean "kcore alone" "$btf_fields" perf.data
	(cd .. && kernel_script /lib/modules/driver.ko | sed '2a sample users_of' |
		perf_recording elsewhere/perf.data/data)
	expect_clean "kcore alone, the kernel sampled first" "$btf_fields" perf.data
	assert_listed "kcore alone" "struct driver +0x8" errors_of
	assert_source "kcore alone" "BTF for \[driver\] \(perf.data/kcore_dir/btf.driver\)"

	truncate -s 50 perf.data/kcore_dir/btf.driver
	expect_told "module's BTF cut" "btf.driver is cut short" "$kernel_fields" perf.data
	rm perf.data/kcore_dir/btf.driver
	expect_told "module's BTF missing" "btf.driver is missing" "$kernel_fields" perf.data
	truncate -s -3 perf.data/kcore_dir/kallsyms
	expect_told "kallsyms cut" "kcore_dir/kallsyms is cut short" "$kernel_fields" perf.data
	truncate -s 8200 perf.data/kcore_dir/kcore
	expect_told "kcore cut" "kcore_dir/kcore is cut short" "" perf.data
	cd ..
}

test_bad_btf() {
	kernel_script "$tmp/btf/driver.ko" | perf_recording perf.data
	head -c 100 kernel.btf > cut.btf
	with_btf vmlinux cut.btf bad/vmlinux
	expect_told "cut" "BTF in bad/vmlinux is cut short" "" perf.data -k bad/vmlinux
	assert_told "cut: the module" "driver.ko builds on the kernel's"

	$objcopy --strip-debug vmlinux bad/vmlinux
	expect_told "neither" "bad/vmlinux has no debug info, neither DWARF nor BTF" "" \
		perf.data -k bad/vmlinux

	link_kernel smaller $link_address kernel.o
	pahole --btf_encode_detached=smaller.btf smaller
	pahole --btf_encode_detached=foreign.btf --btf_base smaller.btf driver.ko
	with_btf driver.ko foreign.btf bad/driver.ko
	kernel_script "$tmp/bad/driver.ko" | perf_recording perf.data
	expect_told "module of another kernel" "BTF in .*bad/driver.ko .*another kernel" \
		"$kernel_fields" perf.data -k btf/vmlinux
}

# What is flipped may be a name or an offset, so any answer goes.
test_flipped_bits() {
	local seed

	answers users_of last_users from_result from_pointer from_percpu > /dev/null
	for seed in {1..12}; do
		python3 - > flipped.btf <<-EOF
		import random, sys
		dice, data = random.Random($seed), bytearray(open("kernel.btf", "rb").read())
		for _ in range(3):
		    data[dice.randrange(24, len(data)) & ~3] ^= 1 << dice.randrange(4)
		sys.stdout.buffer.write(data)
		EOF
		with_btf vmlinux flipped.btf bad/vmlinux
		analyse "flipped bits, seed $seed" perf.data -k bad/vmlinux
		assert_status "flipped bits, seed $seed" 0
	done
}

build
test_what_btf_knows
test_clone_from_clang
test_choice
test_kcore_alone
test_bad_btf
test_flipped_bits
