// SPDX-License-Identifier: GPL-2.0
/* Pointers in vector registers: compilers copy two at a time there, and park one. */
#include <linux/bits.h>
#include "flow.h"

#define LANE_SIZE	8
#define ALL_VECTORS	(~0U)
/* Of these a callee keeps the low half. */
#define SAVED_VECTORS	GENMASK(15, 8)

static bool is(u32 word, u32 mask, u32 value)
{
	return (word & mask) == value;
}

/* ldr, str, ldp, stp and their like, of D or Q registers. */
bool a64_moves_lanes(const struct a64_code *code)
{
	return is(code->word, 0x0e000000, 0x0c000000) && code->word & GENMASK(29, 28) &&
	       code->insn.mem.size >= LANE_SIZE;
}

void a64_transfer_lanes(struct typeflow *flow, const struct a64_code *code)
{
	const struct a64_memory *mem = &code->insn.mem;

	if (mem->access == A64_STORE)
		typeflow__overwrite(flow);

	for (u32 offset = 0; offset < mem->width; offset += LANE_SIZE) {
		u8 vector = code->word >> (offset < mem->size ? 0 : 10) & 31;
		u8 lane = offset % mem->size / LANE_SIZE;
		struct typeflow_value value;

		if (mem->access == A64_STORE) {
			value = typeflow__get_lane(flow, vector, lane);
			if (value.ssa != TYPEFLOW_LOST)
				typeflow__store(flow, offset, LANE_SIZE, value, TYPEFLOW_NO_REG);
			continue;
		}
		if (!lane)
			typeflow__clobber_vectors(flow, BIT(vector));
		value = typeflow__load(flow, offset, LANE_SIZE, TYPEFLOW_NO_REG);
		typeflow__set_lane(flow, vector, lane, value);
	}
}

/* Register 31 is xzr in all of these. */
static struct typeflow_value general(struct typeflow *flow, u8 reg)
{
	return a64_get(flow, reg == A64_SP ? A64_ZR : reg);
}

static bool to_general(struct typeflow *flow, u32 word)
{
	u8 rd = word & 31, lane;
	struct typeflow_value value;

	if (is(word, 0xfffffc00, 0x9e660000))		/* fmov xd, dn */
		lane = 0;
	else if (is(word, 0xfffffc00, 0x9eae0000))	/* fmov xd, vn.d[1] */
		lane = 1;
	else if (is(word, 0xffeffc00, 0x4e083c00))	/* mov xd, vn.d[i] */
		lane = word >> 20 & 1;
	else
		return false;

	value = typeflow__get_lane(flow, word >> 5 & 31, lane);
	if (value.ssa == TYPEFLOW_LOST || rd == A64_SP)
		return false;

	typeflow__set(flow, rd, value);
	return true;
}

/* Of all the operations on vectors, only copies of whole lanes keep a pointer. */
static void to_vector(struct typeflow *flow, u32 word)
{
	u8 rd = word & 31, rn = word >> 5 & 31, rm = word >> 16 & 31, i = word >> 20 & 1;
	struct typeflow_value lanes[2], from[2];

	for (int lane = 0; lane < 2; lane++) {
		lanes[lane] = typeflow__get_lane(flow, rd, lane);
		from[lane] = typeflow__get_lane(flow, rn, lane);
	}

	if (is(word, 0xfffffc00, 0x9e670000)) {		/* fmov dd, xn */
		lanes[0] = general(flow, rn);
		lanes[1] = typeflow__constant(0);
	} else if (is(word, 0xfffffc00, 0x9eaf0000)) {	/* fmov vd.d[1], xn */
		lanes[1] = general(flow, rn);
	} else if (is(word, 0xffeffc00, 0x4e081c00)) {	/* mov vd.d[i], xn */
		lanes[i] = general(flow, rn);
	} else if (is(word, 0xffeffc00, 0x4e080c00)) {	/* dup vd.2d, xn */
		lanes[0] = lanes[1] = general(flow, rn);
	} else if (is(word, 0xffeffc00, 0x4e080400)) {	/* dup vd.2d, vn.d[i] */
		lanes[0] = lanes[1] = from[i];
	} else if (is(word, 0xffef8400, 0x6e080400)) {	/* mov vd.d[i], vn.d[j] */
		lanes[i] = from[word >> 14 & 1];
	} else if (is(word, 0xffeffc00, 0x5e080400) ||	/* mov dd, vn.d[i] */
		   is(word, 0xfffffc00, 0x1e604000)) {	/* fmov dd, dn */
		lanes[0] = from[i];
		lanes[1] = typeflow__constant(0);
	} else if (is(word, 0xffe0fc00, 0x4ea01c00) && rn == rm) {	/* mov vd.16b, vn.16b */
		lanes[0] = from[0];
		lanes[1] = from[1];
	} else if (is(word, 0xffe0fc00, 0x6e004000)) {	/* ext vd.16b, vn.16b, vm.16b, #8 */
		lanes[0] = from[1];
		lanes[1] = typeflow__get_lane(flow, rm, 0);
	} else {
		typeflow__clobber_vectors(flow, BIT(rd));
		return;
	}
	for (int lane = 0; lane < 2; lane++)
		typeflow__set_lane(flow, rd, lane, lanes[lane]);
}

bool a64_update_vector(struct typeflow *flow, const struct typeflow_insn *summary)
{
	const struct a64_code *code = a64_code(summary);
	bool is_store = code->insn.op == A64_MEMORY && code->insn.mem.access == A64_STORE;
	u32 word = code->word;

	if (is(word, 0x0e000000, 0x0e000000)) {
		/* Floating point and Advanced SIMD write no vector but Rd. */
		if (summary->writes)
			return to_general(flow, word);
		to_vector(flow, word);
	} else if (summary->callee || code->insn.op == A64_BLR) {
		typeflow__clobber_vectors(flow, (u32)~SAVED_VECTORS);
	} else if (is(word, 0x0e000000, 0x0c000000) || is(word, 0x1a000000, 0)) {
		/* Other loads of vectors, and SVE and SME, may write several. */
		if (!is_store && !a64_moves_lanes(code))
			typeflow__clobber_vectors(flow, is(word, 0x3e000000, 0x3c000000) ?
						  BIT(word & 31) : ALL_VECTORS);
	}
	return false;
}
