// SPDX-License-Identifier: GPL-2.0
/* From the children of a DIE to members, parameters and the other lists of a type. */
#include <errno.h>
#include <string.h>
#include <linux/string.h>
#include "call.h"

struct member_list {
	struct dtype_member	*at;
	size_t			nr, room;
};

/* One pass over a member's attributes costs a third of asking for each. */
struct member_reader {
	struct dwarf_provider	*dp;
	struct dtype_member	*member;
	Dwarf_Word		bit_offset, unit_size;
	bool			counts_from_top;
	/* A static member has no offset, and the offset of a virtual base varies. */
	bool			has_no_place;
};

static bool read_offset(Dwarf_Attribute *attr, u64 *offset)
{
	Dwarf_Word number;
	Dwarf_Op *ops;
	size_t nr;

	if (dwarf_formudata(attr, &number)) {
		if (dwarf_getlocation(attr, &ops, &nr) || nr != 1 || ops->atom != DW_OP_plus_uconst)
			return false;
		number = ops->number;
	}
	*offset = number;
	return true;
}

static int read_member_attribute(Dwarf_Attribute *attr, void *ctx)
{
	struct member_reader *reader = ctx;
	struct dtype_member *member = reader->member;
	bool is_sound = true;
	Dwarf_Word bits = 0;
	Dwarf_Die type;

	switch (dwarf_whatattr(attr)) {
	case DW_AT_name:
		member->name = dwarf_formstring(attr);
		is_sound = member->name;
		break;
	case DW_AT_type:
		is_sound = die_reference(attr, &type);
		member->ref = is_sound ? (uintptr_t)type.addr : 0;
		break;
	case DW_AT_data_member_location:
		reader->has_no_place |= !read_offset(attr, &member->offset);
		break;
	case DW_AT_alignment:
		member->alignment = dwarf_type__alignment(attr);
		break;
	case DW_AT_declaration:
		reader->has_no_place = true;
		break;
	case DW_AT_bit_size:
		dwarf_formudata(attr, &bits);
		member->bit_size = bits;
		break;
	case DW_AT_bit_offset:
		reader->counts_from_top = true;
		fallthrough;
	case DW_AT_data_bit_offset:
		dwarf_formudata(attr, &reader->bit_offset);
		break;
	case DW_AT_byte_size:
		dwarf_formudata(attr, &reader->unit_size);
		break;
	default:
		break;
	}
	if (!is_sound)
		dwarf_provider__damaged(reader->dp);
	return DWARF_CB_OK;
}

static bool read_member(struct dwarf_provider *dp, Dwarf_Die *die, struct dtype_member *member)
{
	struct member_reader reader = { .dp = dp, .member = member };
	u64 bit;

	if (dwarf_getattrs(die, read_member_attribute, &reader, 0) < 0)
		dwarf_provider__damaged(dp);

	if (member->bit_size) {
		/* Before DWARF 5: counted from the top of a little-endian storage unit. */
		bit = !reader.counts_from_top ? reader.bit_offset :
		      reader.unit_size * 8 - reader.bit_offset - member->bit_size;
		bit += member->offset * 8;
		member->offset = bit / 8;
		member->first_bit = bit % 8;
	}
	return !reader.has_no_place;
}

static int push(struct member_list *list, const struct dtype_member *member)
{
	struct dtype_member *slot = vector__push(list);

	if (slot)
		*slot = *member;
	return slot ? 0 : -ENOMEM;
}

static bool is_virtual(Dwarf_Die *die)
{
	Dwarf_Word virtuality;

	return die_number(die, DW_AT_virtuality, &virtuality) && virtuality != DW_VIRTUALITY_none;
}

static bool is_call_operator(Dwarf_Die *method)
{
	const char *name = dwarf_diename(method) ?: "";

	return strstarts(name, "operator()") || strstr(name, "<lambda>");
}

static int add_members(struct dwarf_provider *dp, struct dtype *type, Dwarf_Die *parent,
		       struct member_list *list, int depth)
{
	Dwarf_Die die;

	die_for_each_child(dp, parent, &die) {
		struct dtype_member member = {};
		int tag = dwarf_tag(&die);

		switch (tag) {
		case DW_TAG_variant:
			type->has_niche |= !dwarf_hasattr(&die, DW_AT_discr_value);
			fallthrough;
		case DW_TAG_variant_part:
		case DW_TAG_GNU_formal_parameter_pack:
			if (depth < DWARF_MAX_NESTING &&
			    add_members(dp, type, &die, list, depth + 1))
				return -ENOMEM;
			continue;
		case DW_TAG_subprogram:
			type->has_methods = !dwarf_type__is_passed(parent, DW_CC_pass_by_value);
			type->is_lambda |= !type->tag && is_call_operator(&die);
			continue;
		case DW_TAG_unspecified_parameters:
			type->is_variadic = true;
			continue;
		case DW_TAG_inheritance:
			type->has_virtual_bases |= is_virtual(&die);
			fallthrough;
		case DW_TAG_member:
			if (!read_member(dp, &die, &member))
				continue;
			member.is_base = tag == DW_TAG_inheritance;
			member.is_variant = dwarf_tag(parent) == DW_TAG_variant;
			break;
		case DW_TAG_formal_parameter:
			if (!dwarf_call__parameter(dp, type, &die,
						   list->nr ? &list->at[list->nr - 1] : NULL,
						   &member))
				continue;
			break;
		default:
			continue;
		}

		if (push(list, &member))
			return -ENOMEM;
	}
	return 0;
}

/* Members at one offset stay in the order of their declarations. */
static int compare_members(const void *a, const void *b)
{
	const struct dtype_member *left = *(const void * const *)a;
	const struct dtype_member *right = *(const void * const *)b;

	return compare_numbers(left->offset, right->offset) ?: compare_numbers(left, right);
}

static int store_members(struct dtype *type, const struct member_list *list)
{
	const struct dtype_member **order;
	bool sorted = true;

	type->members = typeinfo__alloc(type->info, list->nr * sizeof(*list->at));
	if (!type->members)
		return -ENOMEM;
	type->nr_members = list->nr;

	for (size_t i = 0; i < list->nr; i++) {
		type->members[i] = list->at[i];
		sorted &= !i || list->at[i - 1].offset <= list->at[i].offset;
	}
	if (sorted)
		return 0;

	order = calloc(list->nr, sizeof(*order));
	if (!order)
		return -ENOMEM;
	for (size_t i = 0; i < list->nr; i++)
		order[i] = &list->at[i];
	qsort(order, list->nr, sizeof(*order), compare_members);
	for (size_t i = 0; i < list->nr; i++)
		type->members[i] = *order[i];
	free(order);
	return 0;
}

int dwarf_member__read_all(struct typeinfo *info, struct dtype *type)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	struct member_list list = {};
	Dwarf_Die die;
	int err;

	if (!dwarf_provider__die(dp, (void *)type->ref, &die))
		return -EINVAL;

	err = add_members(dp, type, &die, &list, 0) ?: store_members(type, &list);
	free(list.at);
	return err;
}

static u64 slot_of(Dwarf_Die *method)
{
	Dwarf_Attribute attr;
	Dwarf_Op *op;
	size_t nr;

	if (!dwarf_attr(method, DW_AT_vtable_elem_location, &attr) ||
	    dwarf_getlocation(&attr, &op, &nr) || nr != 1)
		return DTYPE_NO_SLOT;
	if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
		return op->atom - DW_OP_lit0;
	return op->atom == DW_OP_constu ? op->number : DTYPE_NO_SLOT;
}

static bool read_listed(struct dwarf_provider *dp, Dwarf_Die *die, enum dtype_list which,
			struct dtype_member *member)
{
	switch (dwarf_tag(die)) {
	case DW_TAG_template_type_parameter:
		member->ref = dwarf_type__ref(dp, die);
		fallthrough;
	case DW_TAG_template_value_parameter:
	case DW_TAG_GNU_template_template_param:
		member->is_default = die_flag(die, DW_AT_default_value);
		return which == DTYPE_ARGUMENTS;
	case DW_TAG_inheritance:
		member->ref = dwarf_type__ref(dp, die);
		member->is_virtual = is_virtual(die);
		return which == DTYPE_BASES;
	case DW_TAG_subprogram:
		if (which != DTYPE_VIRTUAL_METHODS || !is_virtual(die))
			return false;
		member->name = dwarf_diename(die);
		member->ref = (uintptr_t)die->addr;
		member->offset = slot_of(die);
		return true;
	default:
		return false;
	}
}

static int list_children(struct dwarf_provider *dp, Dwarf_Die *parent, enum dtype_list which,
			 struct member_list *list)
{
	bool in_pack = dwarf_tag(parent) == DW_TAG_GNU_template_parameter_pack;
	Dwarf_Die die;

	die_for_each_child(dp, parent, &die) {
		struct dtype_member member = {};

		if (!in_pack && dwarf_tag(&die) == DW_TAG_GNU_template_parameter_pack &&
		    list_children(dp, &die, which, list))
			return -ENOMEM;
		if (read_listed(dp, &die, which, &member) && push(list, &member))
			return -ENOMEM;
	}
	return 0;
}

static int list_inline_scopes(struct dwarf_provider *dp, Dwarf_Die *in_unit,
			      struct member_list *list)
{
	struct typeinfo_unit *unit = dwarf_unit__of(dp, in_unit);
	Dwarf_Die die;

	for (size_t i = 0; unit && i < unit->entries.nr; i++) {
		struct dtype_member member = {};

		if (unit->entries.at[i].tag != DW_TAG_namespace ||
		    !dwarf_provider__die(dp, unit->entries.at[i].die, &die) ||
		    !die_flag(&die, DW_AT_export_symbols) || !dwarf_diename(&die))
			continue;

		member.name = dwarf_diename(&die);
		member.name = typeinfo__format(&dp->info, "%s%s::", dwarf_name__scopes(dp, &die),
					       member.name);
		if (push(list, &member))
			return -ENOMEM;
	}
	return 0;
}

u32 dwarf_member__list(struct typeinfo *info, struct dtype *type, enum dtype_list which,
		       const struct dtype_member **members)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	struct member_list list = {};
	struct dtype_member *kept = NULL;
	Dwarf_Die die;

	if (dwarf_provider__die(dp, (void *)type->ref, &die) &&
	    !(which == DTYPE_INLINE_SCOPES ? list_inline_scopes(dp, &die, &list) :
					     list_children(dp, &die, which, &list)) && list.nr)
		kept = typeinfo__alloc(info, list.nr * sizeof(*kept));
	if (kept)
		memcpy(kept, list.at, list.nr * sizeof(*kept));
	free(list.at);
	*members = kept;
	return kept ? list.nr : 0;
}
