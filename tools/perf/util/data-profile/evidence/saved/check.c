// SPDX-License-Identifier: GPL-2.0
/*
 * What the layers above assume of a record, beyond its schema.  A recording always gives such
 * a record, even from damaged debug info.  A file may say anything.
 */
#include <linux/log2.h>

#include "../usage/rows.h"
#include "check.h"

#define MIN_LINE	8

static bool is_alignment(u32 alignment)
{
	return !alignment || is_power_of_2(alignment);
}

static bool is_too_deep(const struct dtype *part)
{
	return part && evidence_type__of(part)->height >= 2 * DTYPE_MAX_DEPTH;
}

const char *evidence__check_type(const struct dtype *type)
{
	bool is_deep = is_too_deep(type->target) || is_too_deep(type->original);
	bool is_aligned = is_alignment(type->alignment) && is_alignment(type->stated_alignment) &&
			  is_alignment(type->packing);

	if (!type->name || !type->short_name || !type->signature)
		return "has no name or no id";
	if ((type->nr_members && !dtype__is_aggregate(type)) ||
	    (type->target && type->kind != DTYPE_TYPEDEF && type->kind != DTYPE_ARRAY))
		return "has parts that its kind cannot have";

	for (u32 i = 0; i < type->nr_members; i++) {
		const struct dtype_member *member = &type->members[i];

		if (i && member->offset < member[-1].offset)
			return "has its members out of order";
		if (member->first_bit >= 8)
			return "has a bit field that starts past its byte";
		is_aligned &= is_alignment(member->alignment);
		is_deep |= is_too_deep(member->type);
	}
	if (!is_aligned)
		return "has an alignment that is no power of two";
	return is_deep ? "is nested too deep" : NULL;
}

static bool is_line_size(u32 size)
{
	return is_power_of_2(size) && size >= MIN_LINE && size <= EVIDENCE_MAX_LINE;
}

static const char *check_site(const struct evidence_site *site)
{
	if ((site->access.result == DATA_ACCESS_TYPED) != !!site->access.type)
		return "has a result that does not fit its type";
	if (site->access.next_variable && !site->access.variable)
		return "has a second variable, but no first";
	return site->own_source.file && !site->source.file ? "has only half its source" : NULL;
}

const char *evidence__check_row(enum evidence_table_id table, const void *row)
{
	const struct evidence_machine *machine = row;
	const struct evidence_sampler *sampler = row;
	const struct evidence_event *event = row;
	const struct evidence_file *file = row;
	const struct evidence_count *count = row;
	const struct evidence_program_file *program_file = row;
	const struct evidence_declaration *declaration = row;

	if (table == EVIDENCE_MACHINES &&
	    (!is_line_size(machine->line_size) || !is_line_size(machine->real_line_size)))
		return "has an impossible size of a cache line";
	if ((table == EVIDENCE_SAMPLERS && !sampler->name) ||
	    (table == EVIDENCE_EVENTS && !event->name) ||
	    (table == EVIDENCE_DECLARATIONS && !declaration->origin.name) ||
	    (table == EVIDENCE_PROGRAM_FILES && !program_file->path) ||
	    (table == EVIDENCE_FILES && (!file->path || !file->name)))
		return "has no name";
	if ((table == EVIDENCE_EVENTS && !event->count.samples) ||
	    (table == EVIDENCE_COUNTS && !count->count.samples))
		return "has no samples";
	return table == EVIDENCE_SITES ? check_site(row) : NULL;
}
