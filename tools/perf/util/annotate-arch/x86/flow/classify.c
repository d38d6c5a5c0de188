// SPDX-License-Identifier: GPL-2.0
/*
 * Which general register holds which parameter, by the System V AMD64 psABI.
 * One that DWARF leaves in doubt would shift all after it, so it ends them.
 */
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "../../../typeinfo/layout.h"
#include "../../../typeinfo/passing.h"
#include "flow.h"

#define REG_SIZE	8
#define MAX_IN_REGS	16
#define MAX_VECTOR_SIZE	64
#define NR_FLOAT_REGS	8
/* Of one argument.  Unions of unions multiply them. */
#define MAX_PARTS	256

const u8 x86_argument_regs[] = { X86_RDI, X86_RSI, X86_RDX, X86_RCX, X86_R8, X86_R9 };
static const u8 result_regs[] = { X86_RAX, X86_RDX };

enum class {
	CLASS_UNCLEAR,
	CLASS_WORDS,		/* each of up to two words in a register of its kind */
	CLASS_MEMORY,		/* an argument on the stack, a result at an address */
	CLASS_NOT_GENERAL,	/* in vector registers or in memory, as the compiler was told */
	CLASS_ADDRESS,		/* that of a copy */
};

/* A word that has any integer in it goes in a general register. */
enum word { WORD_EMPTY, WORD_FLOAT, WORD_INTEGER };

/**
 * struct words - what a type is made of
 * @widest: the size of its largest float or vector
 * @is_odd: it has an array of no elements, on which compilers disagree
 * @is_unclear: DWARF cannot tell a part from a type that is passed otherwise
 */
struct words {
	u8	kinds[MAX_IN_REGS / REG_SIZE];
	u32	nr_parts, nr_scalars;
	u64	widest;
	bool	is_unaligned, is_odd, is_unclear;
};

static void add_bytes(struct words *words, u64 offset, u64 size, u8 kind)
{
	for (u64 at = offset; at < MAX_IN_REGS && at - offset < size; at++)
		words->kinds[at / REG_SIZE] = max(words->kinds[at / REG_SIZE], kind);
	words->nr_scalars++;
}

static void add_scalar(struct words *words, struct dtype *plain, u64 offset)
{
	bool is_float = plain->kind == DTYPE_FLOAT;

	/* A vector that is shorter than a word, or has one element, is passed as a scalar. */
	if (is_float && plain->target_ref)
		words->is_unclear |= plain->size < REG_SIZE ||
				     plain->size == dtype__size(dtype__target(plain));
	words->is_unclear |= plain->tag && strstarts(plain->tag, "_Decimal");
	words->is_unclear |= !is_float && plain->size > MAX_IN_REGS;
	words->is_unaligned |= offset % (dtype__alignment(plain) ?: 1);
	if (is_float)
		words->widest = max(words->widest, plain->size >> plain->is_pair);
	add_bytes(words, offset, plain->size, is_float ? WORD_FLOAT : WORD_INTEGER);
}

static void add_parts(struct words *words, struct dtype *type, u64 offset)
{
	struct dtype *plain = dtype__plain(type);
	u64 step;

	if (!plain || plain->is_declaration || ++words->nr_parts > MAX_PARTS) {
		words->is_unclear = true;
	} else if (plain->kind == DTYPE_ARRAY) {
		step = dtype__size(dtype__target(plain));
		words->is_odd |= !plain->size;
		for (u64 at = 0; step && at < min_t(u64, plain->size, MAX_IN_REGS); at += step)
			add_parts(words, dtype__target(plain), offset + at);
	} else if (!dtype__is_aggregate(plain)) {
		add_scalar(words, plain, offset);
	} else {
		dtype__read_members(plain);
		for (u32 i = 0; i < plain->nr_described && !words->is_unclear; i++) {
			struct dtype_member *member = &plain->described[i];

			if (member->bit_size)
				add_bytes(words, offset + member->offset,
					  DIV_ROUND_UP(member->first_bit + member->bit_size, 8),
					  WORD_INTEGER);
			else
				add_parts(words, dtype__member_type(plain, member),
					  offset + member->offset);
		}
	}
}

/* DWARF leaves out a bit-field with no name, and for that GCC takes a register. */
static bool has_unexplained_word(struct dtype *plain, const struct words *words)
{
	if (!words->nr_scalars)
		return plain->size > plain->is_class;
	return !words->kinds[0] || (plain->size > REG_SIZE && !words->kinds[1] &&
				    dtype__alignment(plain) < MAX_IN_REGS);
}

static enum class class_of(struct dtype *plain, struct words *words)
{
	enum dtype_passing passing = dtype__passing(plain);

	*words = (struct words) {};
	if (passing == DTYPE_PASSED_BY_REFERENCE)
		return CLASS_ADDRESS;
	if (!plain || passing != DTYPE_PASSED_BY_VALUE)
		return CLASS_UNCLEAR;
	if (plain->size > MAX_VECTOR_SIZE)
		return CLASS_MEMORY;

	add_parts(words, plain, 0);
	if (words->is_unclear)
		return CLASS_UNCLEAR;
	if (plain->size > MAX_IN_REGS)
		return words->widest == plain->size || !dtype__is_aggregate(plain) ?
		       CLASS_NOT_GENERAL : CLASS_MEMORY;
	if (words->is_unaligned)
		return CLASS_MEMORY;

	/* In a union, a long double has rules of its own. */
	if (words->is_odd || has_unexplained_word(plain, words) ||
	    (words->widest > REG_SIZE && words->nr_scalars > 1))
		return CLASS_UNCLEAR;
	return CLASS_WORDS;
}

static u32 count(const struct words *words, enum word kind)
{
	return (words->kinds[0] == kind) + (words->kinds[1] == kind);
}

/* Each integer word goes in the next of @regs. */
static void place_words(struct dtype *type, const struct words *words, const u8 *regs,
			struct dtype **types)
{
	struct dtype_leaf leaf;

	for (u32 i = 0; i < ARRAY_SIZE(words->kinds); i++) {
		if (words->kinds[i] != WORD_INTEGER)
			continue;

		dtype__leaf_at(type, i * REG_SIZE, REG_SIZE, &leaf);
		types[*regs++] = dtype__is_aggregate(dtype__plain(type)) || i ? leaf.pointer : type;
	}
}

/* False if it is not certain whether the first register has its address. */
static bool place_result(struct dtype *type, struct typeflow_convention *convention)
{
	struct dtype *plain = dtype__plain(type);
	struct words words;
	enum class class;

	if (!plain)
		return true;

	/* However it may be copied, one this large is not in registers, unless it is a vector. */
	class = class_of(plain, &words);
	if (class == CLASS_UNCLEAR && dtype__is_aggregate(plain) && plain->size > MAX_IN_REGS &&
	    dtype__alignment(plain) <= MAX_IN_REGS)
		class = CLASS_MEMORY;

	if (class == CLASS_MEMORY || class == CLASS_ADDRESS) {
		convention->result_address = X86_RDI;
		convention->arguments[X86_RDI] = dtype__pointer_to(type);
		convention->results[X86_RAX] = dtype__pointer_to(type);
	} else if (class == CLASS_WORDS) {
		place_words(type, &words, result_regs, convention->results);
	}
	return class != CLASS_UNCLEAR && class != CLASS_NOT_GENERAL;
}

void x86_place_standard(struct dtype *function, struct typeflow_convention *convention)
{
	const struct dtype_member *parameters;
	u32 nr = dtype__members(function, &parameters), next, most_floats = 0;

	if (!place_result(dtype__target(function), convention))
		return;

	next = !!convention->arguments[X86_RDI];
	for (u32 i = 0; i < nr && next < X86_NR_ARGUMENT_REGS; i++) {
		struct dtype *type = dtype__member_type(function, &parameters[i]);
		struct words words;
		u32 nr_integers;

		switch (class_of(dtype__plain(type), &words)) {
		case CLASS_ADDRESS:
			convention->arguments[x86_argument_regs[next++]] = dtype__pointer_to(type);
			break;
		case CLASS_NOT_GENERAL:
			most_floats++;
			break;
		case CLASS_MEMORY:
			break;
		case CLASS_WORDS:
			nr_integers = count(&words, WORD_INTEGER);
			most_floats += count(&words, WORD_FLOAT);
			if (nr_integers && count(&words, WORD_FLOAT) && most_floats > NR_FLOAT_REGS)
				return;

			/* What does not fit is on the stack, but Clang splits an __int128. */
			if (next + nr_integers <= X86_NR_ARGUMENT_REGS) {
				place_words(type, &words, &x86_argument_regs[next],
					    convention->arguments);
				next += nr_integers;
			} else if (!dtype__is_aggregate(dtype__plain(type))) {
				return;
			}
			break;
		case CLASS_UNCLEAR:
		default:
			return;
		}
	}
}
