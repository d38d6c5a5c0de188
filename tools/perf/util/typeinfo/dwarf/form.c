// SPDX-License-Identifier: GPL-2.0
/* The values of attributes, as section 7.5 of DWARF 5 encodes them. */
#include "raw.h"

int raw_form__size(const struct raw_unit *unit, u16 form)
{
	switch (form) {
	case DW_FORM_flag_present:
	case DW_FORM_implicit_const:
		return 0;
	case DW_FORM_flag:
	case DW_FORM_data1:
	case DW_FORM_ref1:
		return 1;
	case DW_FORM_data2:
	case DW_FORM_ref2:
		return 2;
	case DW_FORM_data4:
	case DW_FORM_ref4:
	case DW_FORM_ref_sup4:
		return 4;
	case DW_FORM_data8:
	case DW_FORM_ref8:
	case DW_FORM_ref_sig8:
	case DW_FORM_ref_sup8:
		return 8;
	case DW_FORM_data16:
		return 16;
	case DW_FORM_strx1 ... DW_FORM_strx4:
		return form - DW_FORM_strx1 + 1;
	case DW_FORM_addrx1 ... DW_FORM_addrx4:
		return form - DW_FORM_addrx1 + 1;
	case DW_FORM_addr:
		return unit->address_size;
	case DW_FORM_ref_addr:
		return unit->version == 2 ? unit->address_size : unit->offset_size;
	case DW_FORM_sec_offset:
	case DW_FORM_strp:
	case DW_FORM_strp_sup:
	case DW_FORM_line_strp:
	case DW_FORM_GNU_ref_alt:
	case DW_FORM_GNU_strp_alt:
		return unit->offset_size;
	default:
		return -1;
	}
}

void raw_value__read(const struct raw_unit *unit, struct cursor *cursor, u16 form,
		     struct raw_value *value)
{
	int size;

	if (form == DW_FORM_indirect)
		form = cursor__uleb128(cursor);
	*value = (struct raw_value) { .form = form };

	switch (form) {
	case DW_FORM_sdata:
		value->number = cursor__sleb128(cursor);
		return;
	case DW_FORM_udata:
	case DW_FORM_ref_udata:
	case DW_FORM_strx:
	case DW_FORM_addrx:
	case DW_FORM_loclistx:
	case DW_FORM_rnglistx:
	case DW_FORM_GNU_addr_index:
	case DW_FORM_GNU_str_index:
		value->number = cursor__uleb128(cursor);
		return;
	case DW_FORM_string:
		value->bytes = (const u8 *)cursor__string(cursor);
		return;
	case DW_FORM_block:
	case DW_FORM_exprloc:
		value->number = cursor__uleb128(cursor);
		break;
	case DW_FORM_block1:
		value->number = cursor__number(cursor, 1);
		break;
	case DW_FORM_block2:
		value->number = cursor__number(cursor, 2);
		break;
	case DW_FORM_block4:
		value->number = cursor__number(cursor, 4);
		break;
	case DW_FORM_data16:
		value->number = 16;
		break;
	default:
		size = raw_form__size(unit, form);
		if (size < 0)
			cursor__fail(cursor);
		else
			value->number = size ? cursor__number(cursor, size) : 1;
		return;
	}
	value->bytes = cursor__skip(cursor, value->number);
}

bool raw_die__value(const struct raw_unit *unit, const struct raw_die *die, u16 name,
		    struct raw_value *value)
{
	const struct byte_range *table = &unit->part->sections[DEBUG_ABBREV];
	struct cursor specs = { die->specs, table->bytes + table->size, false };
	struct cursor values = { die->attributes, unit->end, false };

	for (;;) {
		u64 attribute = cursor__uleb128(&specs), form = cursor__uleb128(&specs);
		int size = attribute == name ? 0 : raw_form__size(unit, form);

		if (!form)
			return false;
		if (size > 0) {
			cursor__skip(&values, size);
			continue;
		}
		if (form == DW_FORM_implicit_const)
			*value = (struct raw_value) { cursor__sleb128(&specs), NULL, form };
		else
			raw_value__read(unit, &values, form, value);
		if (attribute == name)
			return !values.failed;
	}
}

u64 raw_die__number(const struct raw_unit *unit, const struct raw_die *die, u16 name)
{
	struct raw_value value;

	return raw_die__value(unit, die, name, &value) && !value.bytes ? value.number : 0;
}

static void *byte_at(const struct dwarf_part *part, enum debug_section id, u64 offset)
{
	return part && offset < part->sections[id].size ?
	       (void *)part->sections[id].bytes + offset : NULL;
}

static bool read_entry(const struct byte_range *table, u64 base, u64 index, u8 size, u64 *entry)
{
	struct cursor cursor = cursor__at(table, base + index * size);

	*entry = cursor__number(&cursor, size);
	return !cursor.failed;
}

const char *raw_value__string(const struct raw_unit *unit, const struct raw_value *value)
{
	const struct dwarf_part *part = unit->part;
	u64 offset;

	switch (value->form) {
	case DW_FORM_string:
		return (const char *)value->bytes;
	case DW_FORM_strp:
		return byte_at(part, DEBUG_STR, value->number);
	case DW_FORM_line_strp:
		return byte_at(part, DEBUG_LINE_STR, value->number);
	case DW_FORM_GNU_strp_alt:
		return byte_at(part->alt, DEBUG_STR, value->number);
	case DW_FORM_strx:
	case DW_FORM_strx1 ... DW_FORM_strx4:
	case DW_FORM_GNU_str_index:
		return read_entry(&part->sections[DEBUG_STR_OFFSETS], unit->str_offsets_base,
				  value->number, unit->offset_size, &offset) ?
		       byte_at(part, DEBUG_STR, offset) : NULL;
	default:
		return NULL;
	}
}

const char *raw_die__string(const struct raw_unit *unit, const struct raw_die *die, u16 name)
{
	struct raw_value value;

	return raw_die__value(unit, die, name, &value) ? raw_value__string(unit, &value) : NULL;
}

void *raw_die__reference(const struct raw_unit *unit, const struct raw_die *die, u16 name)
{
	struct raw_value value;

	if (!raw_die__value(unit, die, name, &value))
		return NULL;

	switch (value.form) {
	case DW_FORM_ref1 ... DW_FORM_ref_udata:
		return value.number < (u64)(unit->end - unit->start) ?
		       (void *)unit->start + value.number : NULL;
	case DW_FORM_ref_addr:
		return byte_at(unit->part, DEBUG_INFO, value.number);
	case DW_FORM_GNU_ref_alt:
		return byte_at(unit->part->alt, DEBUG_INFO, value.number);
	default:
		return NULL;
	}
}

bool raw_unit__address(const struct raw_unit *unit, u64 index, u64 *address)
{
	return read_entry(&unit->part->sections[DEBUG_ADDR], unit->addr_base, index,
			  unit->address_size, address);
}

bool raw_die__address(const struct raw_unit *unit, const struct raw_die *die, u16 name,
		      u64 *address)
{
	struct raw_value value;

	if (!raw_die__value(unit, die, name, &value))
		return false;

	switch (value.form) {
	case DW_FORM_addr:
		*address = value.number;
		return true;
	case DW_FORM_addrx:
	case DW_FORM_addrx1 ... DW_FORM_addrx4:
	case DW_FORM_GNU_addr_index:
		return raw_unit__address(unit, value.number, address);
	default:
		return false;
	}
}
