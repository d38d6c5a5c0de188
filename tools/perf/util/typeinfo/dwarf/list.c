// SPDX-License-Identifier: GPL-2.0
/* Range and location lists: those of DWARF 5, of earlier versions, and of GNU's split DWARF. */
#include "raw.h"

enum entry {
	ENTRY_END,
	ENTRY_RANGE,
	/* The entry has an expression, but no range of addresses. */
	ENTRY_DEFAULT,
	ENTRY_OTHER,
};

/* @base is where the unit's table of offsets starts. */
static struct raw_list open_list(const struct raw_unit *unit, enum debug_section id, u64 base,
				 const struct raw_value *value)
{
	const struct byte_range *section = &unit->part->sections[id];
	u64 offset = value->number;
	struct cursor table;

	if (value->form == DW_FORM_rnglistx || value->form == DW_FORM_loclistx) {
		table = cursor__at(section, base + offset * unit->offset_size);
		offset = base + cursor__number(&table, unit->offset_size);
		if (table.failed)
			return (struct raw_list) { .cursor = table };
	} else if (unit->version < 5) {
		offset += base;
	}
	return (struct raw_list) {
		.cursor = cursor__at(section, offset), .unit = unit, .base = unit->base_address,
		.has_expressions = id == DEBUG_LOC || id == DEBUG_LOCLISTS,
	};
}

struct raw_list raw_list__of_code(const struct raw_unit *unit, const struct raw_die *die)
{
	struct raw_list list = {};
	struct raw_value value;

	if (!(die->flags & RAW_CODE))
		return list;
	if (raw_die__value(unit, die, DW_AT_ranges, &value))
		return open_list(unit, unit->version < 5 ? DEBUG_RANGES : DEBUG_RNGLISTS,
				 unit->ranges_base, &value);

	list.is_single = raw_die__address(unit, die, DW_AT_low_pc, &list.start) &&
			 raw_die__value(unit, die, DW_AT_high_pc, &value);
	if (list.is_single && !raw_die__address(unit, die, DW_AT_high_pc, &list.end))
		list.end = list.start + value.number;
	return list;
}

struct raw_list raw_list__of_locations(const struct raw_unit *unit, const struct raw_value *value)
{
	return open_list(unit, unit->version < 5 ? DEBUG_LOC : DEBUG_LOCLISTS, unit->loclists_base,
			 value);
}

static u64 read_address(struct raw_list *list)
{
	return cursor__number(&list->cursor, list->unit->address_size);
}

static u64 read_indexed(struct raw_list *list)
{
	u64 address;

	if (!raw_unit__address(list->unit, cursor__uleb128(&list->cursor), &address))
		cursor__fail(&list->cursor);
	return address;
}

static enum entry read_pair(struct raw_list *list)
{
	u64 start = read_address(list), end = read_address(list);

	if (!start && !end)
		return ENTRY_END;
	if (start == ~0ULL >> (64 - 8 * list->unit->address_size)) {
		list->base = end;
		return ENTRY_OTHER;
	}
	list->start = list->base + start;
	list->end = list->base + end;
	return ENTRY_RANGE;
}

static enum entry set_base(struct raw_list *list, u64 base)
{
	list->base = base;
	list->is_discarded = !base;
	return ENTRY_OTHER;
}

static enum entry read_coded(struct raw_list *list)
{
	struct cursor *cursor = &list->cursor;
	u8 code = cursor__number(cursor, 1);

	/* The codes of the two kinds of list are the same, but for this one. */
	if (!list->has_expressions && code >= DW_LLE_default_location)
		code++;

	switch (code) {
	case DW_LLE_end_of_list:
		return ENTRY_END;
	case DW_LLE_base_addressx:
		return set_base(list, read_indexed(list));
	case DW_LLE_base_address:
		return set_base(list, read_address(list));
	case DW_LLE_startx_endx:
		list->start = read_indexed(list);
		list->end = read_indexed(list);
		return ENTRY_RANGE;
	case DW_LLE_startx_length:
		list->start = read_indexed(list);
		list->end = list->start + (list->unit->version < 5 ? cursor__number(cursor, 4) :
								     cursor__uleb128(cursor));
		return ENTRY_RANGE;
	case DW_LLE_offset_pair:
		list->start = list->base + cursor__uleb128(cursor);
		list->end = list->base + cursor__uleb128(cursor);
		if (list->is_discarded)
			list->start = list->end = 0;
		return ENTRY_RANGE;
	case DW_LLE_start_end:
		list->start = read_address(list);
		list->end = read_address(list);
		return ENTRY_RANGE;
	case DW_LLE_start_length:
		list->start = read_address(list);
		list->end = list->start + cursor__uleb128(cursor);
		return ENTRY_RANGE;
	case DW_LLE_default_location:
		return ENTRY_DEFAULT;
	case DW_LLE_start_length + 1: /* DW_LLE_GNU_view_pair */
		cursor__uleb128(cursor);
		cursor__uleb128(cursor);
		return ENTRY_OTHER;
	default:
		cursor__fail(cursor);
		return ENTRY_END;
	}
}

bool raw_list__next(struct raw_list *list)
{
	const struct raw_unit *unit = list->unit;
	struct cursor *cursor = &list->cursor;
	bool is_single = list->is_single;
	enum entry entry;

	list->is_single = false;
	if (!unit)
		return is_single;

	do {
		if (unit->version >= 5 ||
		    (list->has_expressions && unit->type == DW_UT_split_compile))
			entry = read_coded(list);
		else
			entry = read_pair(list);

		if (list->has_expressions && (entry == ENTRY_RANGE || entry == ENTRY_DEFAULT)) {
			list->expression.size = unit->version < 5 ? cursor__number(cursor, 2) :
								    cursor__uleb128(cursor);
			list->expression.bytes = cursor__skip(cursor, list->expression.size);
		}
	} while (entry == ENTRY_DEFAULT || entry == ENTRY_OTHER);
	return entry == ENTRY_RANGE && !cursor->failed;
}
