// SPDX-License-Identifier: GPL-2.0
/* What one sample's registers make of a window. */
#include <linux/kernel.h>
#include "path.h"

/**
 * struct reader - one sample in a window
 * @possible: the paths of each direction that its registers have not ruled out
 * @is_astray: they fit no path before it, so the thread came by one that is not known
 * @values: of the window's terms
 */
struct reader {
	u32	possible[2];
	bool	is_astray;
	u64	values[MAX_TERMS];
};

/* The recipes of one access in one direction, added up. */
struct recipe_sum {
	u64	address;
	u32	paths, untrusted;
	u8	blame;
	bool	lacks_address;
};

static void add_recipe(struct recipe_sum *sum, const struct window_recipe *recipe,
		       const struct reader *reader)
{
	u64 address = reader->values[recipe->address.term] + recipe->address.offset;
	u32 paths = recipe->paths & reader->possible[recipe->direction];

	if (!paths)
		return;

	sum->lacks_address |= recipe->address.term == FORMULA_LOST.term ||
			      (sum->paths && sum->address != address);
	sum->address = address;
	sum->paths |= paths;
	sum->untrusted |= ~recipe->trusted;
	sum->blame = max(sum->blame, recipe->blame);
}

static void add_hit(const struct reader *reader, u8 access, const struct recipe_sum *sums,
		    struct window_reading *reading)
{
	bool has_address[2], is_sure[2];
	enum direction way;

	for (way = BEFORE; way <= AFTER; way++) {
		u32 others = reader->possible[way] & ~sums[way].paths;

		is_sure[way] = sums[way].paths && !others;
		has_address[way] = sums[way].paths && !sums[way].lacks_address &&
				   !(others & sums[way].untrusted);
	}
	has_address[BEFORE] &= !reader->is_astray;

	/* In a loop it runs both before and after, and perhaps on different objects. */
	if (sums[BEFORE].blame || sums[AFTER].blame)
		way = sums[AFTER].blame > sums[BEFORE].blame ? AFTER : BEFORE;
	else if (has_address[BEFORE] && (is_sure[BEFORE] || !is_sure[AFTER]))
		way = BEFORE;
	else
		way = has_address[AFTER] ? AFTER : BEFORE;

	reading->hits[reading->nr_hits++] = (struct window_hit) {
		.address	= sums[way].address,
		.access		= access,
		.blame		= sums[way].blame,
		.has_address	= has_address[way],
		.is_sure	= is_sure[way],
		.ran_before	= sums[BEFORE].paths,
	};
}

void data_window__read(const struct data_window *window, const u64 *inputs,
		       struct window_reading *reading)
{
	struct reader reader;

	memcpy(reader.possible, window->paths, sizeof(reader.possible));
	formulas__evaluate(&window->formulas, inputs, reader.values);
	vector__for_each(&window->guards, guard) {
		u64 value = reader.values[guard->test.value.term] + guard->test.value.offset;

		if ((value == 0) != guard->test.is_zero)
			reader.possible[guard->direction] &= ~guard->paths;
	}
	reader.is_astray = !reader.possible[BEFORE];
	if (reader.is_astray)
		reader.possible[BEFORE] = window->paths[BEFORE];

	reading->is_undecided = window->undecided & reader.possible[BEFORE];
	reading->nr_hits = 0;
	for (size_t i = 0; i < window->recipes.nr;) {
		u8 access = window->recipes.at[i].access;
		struct recipe_sum sums[2] = {};

		for (; i < window->recipes.nr && window->recipes.at[i].access == access; i++)
			add_recipe(&sums[window->recipes.at[i].direction], &window->recipes.at[i],
				   &reader);
		if (sums[BEFORE].paths || sums[AFTER].paths)
			add_hit(&reader, access, sums, reading);
	}
}
