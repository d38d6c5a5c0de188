// SPDX-License-Identifier: GPL-2.0
/* Step from unit to unit and from DIE to DIE, reading as little as that takes. */
#include "raw.h"

/* Returns the form, which is 0 after the last attribute. */
static u64 read_spec(struct cursor *specs, u64 *name)
{
	u64 form;

	*name = cursor__uleb128(specs);
	form = cursor__uleb128(specs);
	if (form == DW_FORM_implicit_const)
		cursor__sleb128(specs);
	return form;
}

/* All but its attributes.  False at the end of the table. */
static bool read_abbrev(struct cursor *table, struct raw_abbrev *abbrev)
{
	*abbrev = (struct raw_abbrev) { .code = cursor__uleb128(table) };
	if (!abbrev->code)
		return false;

	abbrev->tag = cursor__uleb128(table);
	abbrev->flags = cursor__number(table, 1) ? RAW_CHILDREN : 0;
	abbrev->specs = table->at;
	return !table->failed;
}

static struct cursor abbrev_table(const struct raw_unit *unit)
{
	return cursor__at(&unit->part->sections[DEBUG_ABBREV], unit->abbrev_offset);
}

bool raw_unit__root(const struct raw_unit *unit, struct raw_die *root)
{
	struct cursor die = { unit->root, unit->end, false }, table = abbrev_table(unit);
	u64 code = cursor__uleb128(&die), name;
	struct raw_abbrev abbrev;

	while (read_abbrev(&table, &abbrev)) {
		if (abbrev.code == code) {
			*root = (struct raw_die) {
				.at = unit->root, .attributes = die.at, .specs = abbrev.specs,
				.tag = abbrev.tag, .flags = abbrev.flags | RAW_CODE,
			};
			return true;
		}
		while (read_spec(&table, &name))
			;
	}
	return false;
}

static bool read_header(struct raw_unit *unit, struct cursor header, enum debug_section id)
{
	unit->version = cursor__number(&header, 2);
	if (unit->version >= 5) {
		unit->type = cursor__number(&header, 1);
		unit->address_size = cursor__number(&header, 1);
		unit->abbrev_offset = cursor__number(&header, unit->offset_size);
	} else {
		unit->type = id == DEBUG_TYPES ? DW_UT_type : DW_UT_compile;
		unit->abbrev_offset = cursor__number(&header, unit->offset_size);
		unit->address_size = cursor__number(&header, 1);
	}

	if (unit->type != DW_UT_compile && unit->type != DW_UT_partial)
		unit->id = cursor__number(&header, 8);
	if (unit->type == DW_UT_type || unit->type == DW_UT_split_type)
		unit->type_offset = cursor__number(&header, unit->offset_size);

	unit->root = header.at;
	unit->end = header.end;
	return !header.failed && unit->version >= 2 && unit->version <= 5 &&
	       (unit->address_size == 4 || unit->address_size == 8) &&
	       unit->type >= DW_UT_compile && unit->type <= DW_UT_split_type;
}

static bool read_root(struct raw_unit *unit)
{
	/* A split unit has tables of its own, whose entries start after a header. */
	u64 length_size = unit->offset_size == 8 ? 12 : 4;
	bool is_split = unit->type == DW_UT_split_compile || unit->type == DW_UT_split_type;
	struct raw_value id;
	struct raw_die root;

	if (!raw_unit__root(unit, &root))
		return false;

	unit->language = raw_die__number(unit, &root, DW_AT_language);
	if (is_split) {
		unit->str_offsets_base = length_size + 4;
		unit->ranges_base = unit->loclists_base = length_size + 8;
	} else if (unit->version >= 5) {
		unit->str_offsets_base = raw_die__number(unit, &root, DW_AT_str_offsets_base);
		unit->ranges_base = raw_die__number(unit, &root, DW_AT_rnglists_base);
		unit->loclists_base = raw_die__number(unit, &root, DW_AT_loclists_base);
		unit->addr_base = raw_die__number(unit, &root, DW_AT_addr_base);
	} else if (raw_die__value(unit, &root, DW_AT_GNU_dwo_id, &id)) {
		unit->type = unit->part->file->is_split ? DW_UT_split_compile : DW_UT_skeleton;
		unit->id = id.number;
		unit->addr_base = raw_die__number(unit, &root, DW_AT_GNU_addr_base);
	}
	raw_die__address(unit, &root, DW_AT_low_pc, &unit->base_address);
	return true;
}

int dwarf_part__read_units(struct dwarf_part *part)
{
	int err = 0;

	for (int id = DEBUG_INFO; id <= DEBUG_TYPES; id++) {
		struct cursor section = cursor__at(&part->sections[id], 0);

		while (section.at < section.end) {
			struct raw_unit unit = { .part = part, .start = section.at }, *slot;
			struct cursor header = cursor__table(&section, &unit.offset_size);

			if (!read_header(&unit, header, id) || !read_root(&unit)) {
				err = -EINVAL;
				continue;
			}
			slot = vector__push(&part->units[id]);
			if (!slot)
				return -ENOMEM;
			*slot = unit;
		}
		vector__trim(&part->units[id]);
	}
	return err;
}

void dwarf_part__exit(struct dwarf_part *part)
{
	free(part->units[DEBUG_INFO].at);
	free(part->units[DEBUG_TYPES].at);
}

struct raw_unit *dwarf_part__unit_of(const struct dwarf_part *part, const void *die)
{
	int id = byte_range__holds(&part->sections[DEBUG_INFO], die) ? DEBUG_INFO : DEBUG_TYPES;
	size_t rank = vector__rank(&part->units[id], root, (const u8 *)die);
	struct raw_unit *unit = rank ? &part->units[id].at[rank - 1] : NULL;

	return unit && (const u8 *)die < unit->end ? unit : NULL;
}

static u16 flag_of(u64 name)
{
	switch (name) {
	case DW_AT_low_pc:
	case DW_AT_ranges:
		return RAW_CODE;
	case DW_AT_location:
		return RAW_LOCATION;
	case DW_AT_declaration:
		return RAW_DECLARATION;
	case DW_AT_inline:
		return RAW_INLINE;
	case DW_AT_type:
		return RAW_TYPE;
	case DW_AT_prototyped:
		return RAW_PROTOTYPED;
	default:
		return 0;
	}
}

/* Attributes of a fixed size are skipped together, so most DIEs take one step. */
static int add_steps(struct raw_reader *reader, struct cursor *table, struct raw_abbrev *abbrev)
{
	u64 name, form;
	u16 skipped = 0;

	abbrev->first_step = reader->steps.nr;
	do {
		struct raw_step *step;
		int size;

		form = read_spec(table, &name);
		size = raw_form__size(reader->unit, form);
		abbrev->flags |= flag_of(name);
		if (size >= 0 && name != DW_AT_sibling && skipped < INT16_MAX) {
			skipped += size;
			continue;
		}

		step = vector__push(&reader->steps);
		if (!step)
			return -ENOMEM;
		*step = (struct raw_step) {
			skipped, form,
			name == DW_AT_sibling && form >= DW_FORM_ref1 && form <= DW_FORM_ref_udata
		};
		skipped = 0;
	} while (form);
	return 0;
}

static int compare_codes(const void *a, const void *b)
{
	return compare_numbers(((const struct raw_abbrev *)a)->code,
			       ((const struct raw_abbrev *)b)->code);
}

int raw_reader__start(struct raw_reader *reader, const struct raw_unit *unit)
{
	const struct raw_unit *before = reader->unit;
	struct cursor table = abbrev_table(unit);
	struct raw_abbrev abbrev, *slot;
	bool is_sorted = true;

	reader->unit = unit;
	reader->failed = false;
	if (before && abbrev_table(before).at == table.at && before->version == unit->version &&
	    before->offset_size == unit->offset_size && before->address_size == unit->address_size)
		return 0;

	reader->abbrevs.nr = reader->steps.nr = 0;
	while (read_abbrev(&table, &abbrev)) {
		slot = add_steps(reader, &table, &abbrev) ? NULL : vector__push(&reader->abbrevs);
		if (!slot) {
			reader->unit = NULL;
			return -ENOMEM;
		}
		*slot = abbrev;
		is_sorted &= abbrev.code == reader->abbrevs.nr;
	}
	if (!is_sorted)
		vector__sort(&reader->abbrevs, compare_codes);
	return 0;
}

void raw_reader__exit(struct raw_reader *reader)
{
	free(reader->abbrevs.at);
	free(reader->steps.at);
}

static inline const struct raw_abbrev *find_abbrev(const struct raw_reader *reader, u64 code)
{
	size_t rank = code;

	if (unlikely(code > reader->abbrevs.nr || reader->abbrevs.at[code - 1].code != code))
		rank = vector__rank(&reader->abbrevs, code, code);
	return rank && reader->abbrevs.at[rank - 1].code == code ?
	       &reader->abbrevs.at[rank - 1] : NULL;
}

/* False after the last child, and then only die->end is set. */
static __always_inline bool read_die(struct raw_reader *reader, const u8 *at, struct raw_die *die)
{
	const struct raw_unit *unit = reader->unit;
	struct cursor cursor = { at, unit->end, false };
	u64 code = cursor__uleb128(&cursor);
	const struct raw_abbrev *abbrev;
	const u8 *sibling = NULL;

	/* Some producers leave out the zeros at the end of a unit. */
	die->end = cursor.at;
	if (!code)
		return false;

	abbrev = find_abbrev(reader, code);
	if (!abbrev)
		goto damaged;

	/* A walk hops from sibling to sibling, in steps that the hardware cannot foresee. */
	__builtin_prefetch(at + 512);
	__builtin_prefetch(at + 1024);

	die->attributes = cursor.at;
	for (const struct raw_step *step = &reader->steps.at[abbrev->first_step];; step++) {
		struct raw_value value;

		cursor__skip(&cursor, step->size);
		if (!step->form)
			break;
		if (step->form == DW_FORM_ref4) {
			value.number = cursor__number(&cursor, 4);
		} else {
			struct cursor copy = cursor;

			raw_value__read(unit, &copy, step->form, &value);
			cursor = copy;
		}
		if (step->is_sibling && value.number <= (u64)(unit->end - unit->start))
			sibling = unit->start + value.number;
	}
	if (cursor.failed || (sibling && sibling < cursor.at))
		goto damaged;

	die->at = at;
	die->end = cursor.at;
	die->sibling = abbrev->flags & RAW_CHILDREN ? sibling : cursor.at;
	die->specs = abbrev->specs;
	die->tag = abbrev->tag;
	die->flags = abbrev->flags;
	return true;
damaged:
	reader->failed = true;
	die->end = unit->end;
	return false;
}

bool raw_reader__die(struct raw_reader *reader, const void *at, struct raw_die *die)
{
	return at && (const u8 *)at >= reader->unit->root && (const u8 *)at < reader->unit->end &&
	       read_die(reader, at, die);
}

/* Where its next sibling is. */
static const u8 *skip_children(struct raw_reader *reader, const struct raw_die *parent)
{
	const u8 *at = parent->end;
	struct raw_die die;

	for (size_t depth = 1; depth && at < reader->unit->end;) {
		if (!read_die(reader, at, &die)) {
			depth--;
			at = die.end;
		} else {
			depth += !die.sibling;
			at = die.sibling ?: die.end;
		}
	}
	return at;
}

bool raw_reader__first_child(struct raw_reader *reader, struct raw_die *parent,
			     struct raw_die *child)
{
	child->sibling = parent->end;
	return parent->flags & RAW_CHILDREN && raw_reader__next_child(reader, parent, child);
}

bool raw_reader__next_child(struct raw_reader *reader, struct raw_die *parent,
			    struct raw_die *child)
{
	if (read_die(reader, child->sibling ?: skip_children(reader, child), child))
		return true;

	parent->sibling = child->end;
	return false;
}
