#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 listing: objdump, LLVM and Capstone agree

# shellcheck source=lib/arm64_listing.sh
. "$(dirname "$0")/lib/arm64_listing.sh"

cat > program.S <<'END'
#define FUNCTION(name)	.global name; .type name, %function; name:
#define END(name)	.size name, . - name
	.arch armv8.5-a+sve
FUNCTION(_start)
	ret
END(_start)
FUNCTION(walk)
	paciasp
	bti	c
	adrp	x0, _start
	adrp	x1, variable
	adrp	x2, . - 0x4000
	adr	x3, _start
1:	ldr	x1, [x2]
	ldr	w3, [x25], #4
	ldr	x0, [x1, #8]!
	ldr	x6, [x23, w25, sxtw #3]
	ldr	x0, 3f
	ldaddal	w1, w2, [x0]
	casp	x2, x3, x4, x5, [x0]
	ldapur	x1, [x0, #-8]
	b.ne	1b
	tbz	w0, #3, 2f
	.inst	0x54000051		// bc.ne 2f
	bl	_start
2:	blraa	x1, x2
	cbz	x0, _start
	braaz	x16
	bic	x0, x1, x2
	retaa
3:	.word	0xf9400020
END(walk)
FUNCTION(vectors)
	ld1d	{z0.d}, p0/z, [x0]
	ret
END(vectors)
	.data
page:
	.quad	0
	.type	variable, %object
variable:
	.quad	0
END
arm64_gcc -nostdlib -static-pie -Wl,-Ttext=0x400,-Tdata=0x20000 -o program program.S || exit 1
printf 'program program\nsample walk\nsample vectors\n' > script
perf_recording perf.data < script

expected='paciasp
bti c
adrp x0, 0 <FIRST>
adrp x1, 20000 <page>
adrp x2, ffffffffffffc000 <LAST>
adr x3, 400 <_start>
18: ldr x1, [x2]
ldr w3, [x25], #4
ldr x0, [x1, #8]!
ldr x6, [x23, w25, sxtw #3]
ldr x0, 460 <walk+0x5c>
ldaddal w1, w2, [x0]
casp x2, x3, x4, x5, [x0]
ldapur x1, [x0, #-8]
↑ b.ne 18
↓ tbz w0, #3, 48
↓ bc.ne 48
→ bl _start
48: → blraa x1, x2
→ cbz x0, _start
→ braaz x16
bic x0, x1, x2
← retaa
.word 0xf9400020'

# LLVM writes all immediates in hex, and linkers differ in the symbols that they add.
normalize() {
	sed -E 's/#(-?)0x([0-9])\b/#\1\2/
		s/ 0 <_start-0x400>/ 0 <FIRST>/; s/(c000) <.*\+0xf+d.*>/\1 <LAST>/' |
		sed -n '/paciasp/,$p'
}

for disassembler in objdump "${libraries[@]}"; do
	use_disassemblers "$disassembler"
	assert_equal "$disassembler" "$expected" "$(instructions walk | normalize)"
	assert_match "$disassembler is used" "^Disassembled with $disassembler" \
		"$(perf annotate --stdio -v walk 2>&1)"
	assert_match "$disassembler, from a pipe" 'adrp +x1, 20000 <page>' \
		"$(perf_recording --pipe /dev/stdout < script |
			perf annotate --stdio -i - walk 2>&1)"
done

for library in "${libraries[@]}"; do
	use_disassemblers "objdump,$library"
	output=$(without_objdump annotate --stdio2 walk)
	assert_match "$library with no objdump" '← retaa' "$output"
	assert_no_match "$library with no objdump is quiet" objdump "$output"
done

if [[ ${libraries[*]} = *capstone* ]]; then
	use_disassemblers capstone,objdump
	assert_match "a later disassembler gets what Capstone lacks" '^ld1d ' \
		"$(instructions vectors)"
	assert_match "else the listing is still whole" '← ret' \
		"$(without_objdump annotate --stdio2 vectors)"
fi

# Branch targets as LLVM and Capstone write them, from a program that stands in for objdump.
cat > fake-objdump <<'END'
#!/bin/sh
printf ' %s\n' '404:	b #0x408' '408:	tbz w0, #3, #0x404' \
	'40c:	b 0x404 <walk>' '410:	bl #0x400'
END
chmod +x fake-objdump
use_disassemblers objdump
assert_equal "targets with # and 0x" $'0: ↓ b 4\n4: ↑ tbz w0, #3, 0\n↑ b 0\n→ bl _start' \
	"$(instructions --objdump ./fake-objdump walk)"
