// SPDX-License-Identifier: GPL-2.0
/* Sorted ranges of addresses, each with its DIE. */
#include <errno.h>
#include <linux/kernel.h>
#include "file.h"

int dwarf_spans__add(struct dwarf_spans *spans, const struct dwarf_span *span)
{
	if (vector__reserve(spans, spans->nr + 1))
		return -ENOMEM;
	spans->at[spans->nr++] = *span;
	return 0;
}

/* What --gc-sections discards keeps its DWARF and its size, at address 0, 1 or -1. */
void dwarf_spans__add_code(struct dwarf_spans *spans, struct dwarf_file *file,
			   const struct raw_unit *unit, const struct raw_die *die)
{
	struct raw_list list = raw_list__of_code(unit, die);
	int err = 0;

	while (!err && raw_list__next(&list)) {
		struct dwarf_span span = { list.start, list.end, (void *)die->at, 0 };

		if (list.start < list.end && objfile__is_code(file->binary, list.start))
			err = dwarf_spans__add(spans, &span);
	}
	dwarf_file__check(file, list.cursor.failed ? -EINVAL : err);
}

/* Of equal spans the first in the file comes last, and wins: it is the copy that was linked. */
static int compare_spans(const void *a, const void *b)
{
	const struct dwarf_span *left = a, *right = b;

	return compare_numbers(left->start, right->start) ?:
	       compare_numbers(left->end, right->end) ?: compare_numbers(right->die, left->die);
}

void dwarf_spans__sort(struct dwarf_spans *spans)
{
	vector__sort(spans, compare_spans);
}

const struct dwarf_span *dwarf_spans__find(const struct dwarf_spans *spans, u64 address)
{
	size_t rank = vector__rank(spans, start, address);

	return rank && address < spans->at[rank - 1].end ? &spans->at[rank - 1] : NULL;
}
