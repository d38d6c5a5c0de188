// SPDX-License-Identifier: GPL-2.0
/* Sums of samples, and their shares. */
#include <stddef.h>

#include "count.h"

void data_count__add(struct data_count *sum, const struct data_count *count)
{
	for (size_t i = 0; count && i < sizeof(*sum) / sizeof(u64); i++)
		((u64 *)sum)[i] = add_saturated(((u64 *)sum)[i], ((const u64 *)count)[i]);
}

double data_count__share(const struct data_count *part, const struct data_count *whole)
{
	if (whole->period)
		return 100.0 * part->period / whole->period;
	return whole->samples ? 100.0 * part->samples / whole->samples : 0;
}

double data_count__heat(const struct data_count *part, const struct data_count *whole)
{
	if (data_count__has_latency(whole))
		return 100.0 * part->cost / whole->cost;
	return data_count__share(part, whole);
}
