#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 listing: kernels and modules

# shellcheck source=lib/arm64_listing.sh
. "$(dirname "$0")/lib/arm64_listing.sh"

cat > macros.h <<'END'
#define FUNCTION(name)	.global name; .type name, %function; name:
#define END(name)	.size name, . - name
END

cat > kernel.S <<'END'
#include "macros.h"
	.global _text
_text:
	nop
FUNCTION(callee)
	ret
END(callee)
FUNCTION(caller)
	adrp	x18, table
1:	bl	callee
	cbnz	x0, 1b
	ret
END(caller)
	.data
	.type	table, %object
table:	.quad	0
END
arm64_gcc -nostdlib -static -o vmlinux kernel.S \
	-Wl,-e_text,--build-id=none,-Ttext=0xffff800080000000,-Tdata=0xffff800081f5f000 || exit 1

cat > module.S <<'END'
#include "macros.h"
FUNCTION(first)
1:	adrp	x0, jiffies
	adrp	x1, count
	bl	kmalloc
	bl	second
	blr	x2
	cbz	x0, 1b
	br	x3
	b	kfree
END(first)
FUNCTION(second)
	ret
END(second)
	.section .text.unlikely, "ax"
FUNCTION(cold)
	cbz	x5, 1f
	bl	first
1:	ret
END(cold)
	.section .init.text, "ax"
	udf	#1
	.data
	.quad	0
	.type	count, %object
count:	.quad	0
	.section .modinfo, "a"
	.asciz	"name=demo"
END
arm64_gcc -r -nostdlib -o demo.ko module.S || exit 1

perf_recording perf.data <<'END'
kernel vmlinux slide=0x200000
module demo.ko
sample caller
sample first
sample first+0x24
END

# check FUNCTION EXPECTED
check() {
	assert_equal "$1 with $disassembler" "$2" \
		"$(instructions -k vmlinux "$1")"
}

for disassembler in objdump "${libraries[@]}"; do
	use_disassemblers "$disassembler"
	check caller 'adrp x18, ffff800081f5f000 <table>
4: → bl callee
↑ cbnz x0, 4
← ret'
	check first '0: adrp x0, 0 <jiffies>
adrp x1, 8 <count>
→ bl kmalloc
→ bl second
→ blr x2
↑ cbz x0, 0
→ br x3
→ b kfree'
	check cold '↓ cbz x5, 8
→ bl first
8: ← ret'
done
