// SPDX-License-Identifier: GPL-2.0
/* From a DIE to a struct dtype. */
#include <errno.h>
#include <string.h>
#include <linux/overflow.h>
#include "dwarf-provider.h"

struct member_list {
	struct dtype_member	*at;
	size_t			nr, room;
};

uintptr_t dwarf_type__ref(struct dwarf_provider *dp, Dwarf_Die *die)
{
	Dwarf_Attribute attr;
	Dwarf_Die type;

	if (!dwarf_attr_integrate(die, DW_AT_type, &attr))
		return 0;
	if (dwarf_formref_die(&attr, &type))
		return (uintptr_t)type.addr;

	dwarf_provider__damaged(dp);
	return 0;
}

uintptr_t dwarf_type__skip_qualifiers(struct typeinfo *info, uintptr_t ref)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	Dwarf_Die die;

	if (!dwarf_provider__die(dp, (void *)ref, &die))
		return 0;

	for (int depth = 0; depth < DTYPE_MAX_DEPTH; depth++) {
		switch (dwarf_tag(&die)) {
		case DW_TAG_const_type:
		case DW_TAG_volatile_type:
		case DW_TAG_restrict_type:
		case DW_TAG_atomic_type:
		case DW_TAG_immutable_type:
			if (!die_follow(&die, DW_AT_type, &die))
				return 0;
			break;
		default:
			/* What is left in a unit of a type that moved to a type unit. */
			if (!die_follow(&die, DW_AT_signature, &die))
				return (uintptr_t)die.addr;
		}
	}
	dwarf_provider__damaged(dp);
	return 0;
}

static const char *read_name(struct dwarf_provider *dp, Dwarf_Die *die)
{
	const char *name;

	if (!dwarf_hasattr(die, DW_AT_name) && !dwarf_hasattr(die, DW_AT_specification))
		return NULL;

	name = dwarf_diename(die);
	if (!name && dwarf_hasattr(die, DW_AT_name))
		dwarf_provider__damaged(dp);
	return name;
}

/* Of DWARF 6, and newer than some of the libdw headers in use. */
enum { LANG_CXX_17 = 0x2a, LANG_CXX_20 = 0x2b, LANG_C17 = 0x2c, LANG_FORTRAN18 = 0x2d };

enum dtype_language dwarf_type__language(Dwarf_Die *die)
{
	Dwarf_Die unit;

	switch (dwarf_diecu(die, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1) {
	case DW_LANG_C89:
	case DW_LANG_C:
	case DW_LANG_C99:
	case DW_LANG_C11:
	case LANG_C17:
		return DTYPE_LANG_C;
	case DW_LANG_C_plus_plus:
	case DW_LANG_C_plus_plus_03:
	case DW_LANG_C_plus_plus_11:
	case DW_LANG_C_plus_plus_14:
	case LANG_CXX_17:
	case LANG_CXX_20:
		return DTYPE_LANG_CXX;
	case DW_LANG_Rust:
		return DTYPE_LANG_RUST;
	case DW_LANG_Go:
		return DTYPE_LANG_GO;
	case DW_LANG_Fortran77:
	case DW_LANG_Fortran90:
	case DW_LANG_Fortran95:
	case DW_LANG_Fortran03:
	case DW_LANG_Fortran08:
	case LANG_FORTRAN18:
		return DTYPE_LANG_FORTRAN;
	default:
		return DTYPE_LANG_OTHER;
	}
}

static u32 read_alignment(Dwarf_Attribute *attr)
{
	Dwarf_Word bytes;

	return !dwarf_formudata(attr, &bytes) && !(bytes & (bytes - 1)) ? bytes : 0;
}

static bool is_passed(Dwarf_Die *die, Dwarf_Word how)
{
	Dwarf_Word convention;

	return die_number(die, DW_AT_calling_convention, &convention) && convention == how;
}

/* Several dimensions make one long array.  0 if a bound is not a constant. */
static u64 size_of_array(struct dwarf_provider *dp, Dwarf_Die *die, struct dtype *array)
{
	Dwarf_Die range;
	u64 size = 0;

	if (dp->depth++ < DTYPE_MAX_DEPTH)
		size = dtype__size(dtype__target(array));
	dp->depth--;

	die_for_each_child(dp, die, &range) {
		Dwarf_Word count = 0;

		if (!die_number(&range, DW_AT_count, &count) &&
		    die_number(&range, DW_AT_upper_bound, &count))
			count++;
		if (check_mul_overflow(size, (u64)count, &size))
			return 0;
	}
	return size;
}

int dwarf_type__read(struct typeinfo *info, struct dtype *type)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	Dwarf_Word size = 0, encoding = 0;
	Dwarf_Attribute attr;
	Dwarf_Die die;
	int tag;

	if (!dwarf_provider__die(dp, (void *)type->ref, &die))
		return -EINVAL;

	tag = dwarf_tag(&die);
	die_number(&die, DW_AT_byte_size, &size);
	type->size = size;
	type->tag = read_name(dp, &die);
	type->language = dwarf_type__language(&die);
	if (dwarf_hasattr(&die, DW_AT_alignment))
		type->stated_alignment = read_alignment(dwarf_attr(&die, DW_AT_alignment, &attr));
	if (!is_aggregate_tag(tag) && tag != DW_TAG_base_type)
		type->target_ref = dwarf_type__ref(dp, &die);

	switch (tag) {
	case DW_TAG_base_type:
		die_number(&die, DW_AT_encoding, &encoding);
		if (encoding == DW_ATE_float || encoding == DW_ATE_complex_float)
			type->kind = DTYPE_FLOAT;
		type->is_pair = encoding == DW_ATE_complex_float;
		return 0;
	case DW_TAG_enumeration_type:
		type->is_enum = true;
		return 0;
	case DW_TAG_ptr_to_member_type:
	case DW_TAG_unspecified_type:
		type->tag = type->tag ?: "pointer to member";
		type->size = size ?: sizeof(u64);
		return 0;
	case DW_TAG_pointer_type:
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		type->kind = DTYPE_POINTER;
		type->size = size ?: sizeof(u64);
		return 0;
	case DW_TAG_array_type:
		type->kind = dwarf_hasattr(&die, DW_AT_GNU_vector) ? DTYPE_FLOAT : DTYPE_ARRAY;
		type->size = size_of_array(dp, &die, type);
		return 0;
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		type->kind = tag == DW_TAG_union_type ? DTYPE_UNION : DTYPE_STRUCT;
		type->is_declaration = dwarf_hasattr(&die, DW_AT_declaration);
		type->is_class = type->language != DTYPE_LANG_C;
		type->is_by_reference = type->is_class && is_passed(&die, DW_CC_pass_by_reference);
		return 0;
	case DW_TAG_subroutine_type:
	case DW_TAG_subprogram:
		type->kind = DTYPE_FUNCTION;
		return 0;
	case DW_TAG_typedef:
	case DW_TAG_template_alias:
		type->kind = DTYPE_TYPEDEF;
		return 0;
	default:
		dwarf_provider__damaged(dp);
		return -EINVAL;
	}
}

/* One pass over a member's attributes costs a third of asking for each. */
struct member_reader {
	struct dwarf_provider	*dp;
	struct dtype_member	*member;
	Dwarf_Word		bit_offset, unit_size;
	bool			counts_from_top;
	/* A static member has none, and that of a virtual base varies. */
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
		is_sound = dwarf_formref_die(attr, &type);
		member->ref = is_sound ? (uintptr_t)type.addr : 0;
		break;
	case DW_AT_data_member_location:
		reader->has_no_place |= !read_offset(attr, &member->offset);
		break;
	case DW_AT_alignment:
		member->alignment = read_alignment(attr);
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

static int add_members(struct dwarf_provider *dp, struct dtype *type, Dwarf_Die *parent,
		       struct member_list *list, int depth)
{
	Dwarf_Die die;

	die_for_each_child(dp, parent, &die) {
		struct dtype_member member = {}, *slot;
		int tag = dwarf_tag(&die);

		switch (tag) {
		case DW_TAG_variant_part:
		case DW_TAG_variant:
		case DW_TAG_GNU_formal_parameter_pack:
			if (depth < DWARF_MAX_NESTING &&
			    add_members(dp, type, &die, list, depth + 1))
				return -ENOMEM;
			continue;
		case DW_TAG_subprogram:
			type->has_methods = !is_passed(parent, DW_CC_pass_by_value);
			continue;
		case DW_TAG_unspecified_parameters:
			type->is_variadic = true;
			continue;
		case DW_TAG_member:
		case DW_TAG_inheritance:
			if (!read_member(dp, &die, &member))
				continue;
			member.is_base = tag == DW_TAG_inheritance;
			break;
		case DW_TAG_formal_parameter:
			member.ref = dwarf_type__ref(dp, &die);
			break;
		default:
			continue;
		}

		slot = vector__push(list);
		if (!slot)
			return -ENOMEM;
		*slot = member;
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

int dwarf_type__read_members(struct typeinfo *info, struct dtype *type)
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

static const char *add_scope(struct dwarf_provider *dp, const char *scopes, Dwarf_Die *die)
{
	const char *name = dwarf_diename(die);
	Dwarf_Die full;

	if (!name && die_follow(die, DW_AT_signature, &full))
		name = dwarf_diename(&full);
	if (!name || dwarf_tag(die) == DW_TAG_subprogram)
		return scopes;
	return typeinfo__format(&dp->info, "%s%s::", scopes, name);
}

static const char *namespaces_of(struct dwarf_provider *dp, struct typeinfo_unit *unit, u32 parent)
{
	const struct dwarf_entry *entry;
	Dwarf_Die die;

	if (!parent)
		return "";

	entry = &unit->entries.at[parent - 1];
	if (!dwarf_provider__die(dp, entry->die, &die))
		return "";
	return add_scope(dp, namespaces_of(dp, unit, entry->parent), &die);
}

/* "ns::Outer::".  A DIE knows no parent, but lies between that and its next sibling. */
static const char *scopes_of(struct dwarf_provider *dp, Dwarf_Die *die)
{
	struct typeinfo_unit *unit = dwarf_unit__of(dp, die);
	size_t rank = unit ? vector__rank(&unit->entries, die, die->addr) : 0;
	Dwarf_Die scope, child;
	const char *scopes;

	if (!rank || !dwarf_provider__die(dp, unit->entries.at[rank - 1].die, &scope))
		return "";

	scopes = namespaces_of(dp, unit, unit->entries.at[rank - 1].parent);
	for (int depth = 0; scope.addr != die->addr && depth < DWARF_MAX_NESTING; depth++) {
		Dwarf_Die parent = scope;

		scopes = add_scope(dp, scopes, &parent);
		die_for_each_child(dp, &parent, &child) {
			if (child.addr > die->addr)
				break;
			scope = child;
		}
		if (scope.addr == parent.addr)
			break;
	}
	return scopes;
}

const char *dwarf_type__name(struct typeinfo *info, struct dtype *type)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	struct typeinfo_unit *unit;
	const char *name;
	Dwarf_Die die;

	if ((type->tag && !type->is_class) || !dwarf_provider__die(dp, (void *)type->ref, &die))
		return NULL;

	if (type->tag) {
		die_follow(&die, DW_AT_specification, &die);
	} else {
		unit = dwarf_unit__of(dp, &die);
		if (!unit ||
		    !dwarf_provider__die(dp, dwarf_unit__typedef_of(dp, unit, die.addr), &die))
			return NULL;
	}

	name = type->tag ?: dwarf_diename(&die);
	if (!name || !type->is_class)
		return name;
	return typeinfo__format(info, "%s%s", scopes_of(dp, &die), name);
}

const char *dwarf_type__declared_at(struct typeinfo *info, struct dtype *type, unsigned int *line)
{
	Dwarf_Die die;
	int number;

	if (!dwarf_provider__die(dwarf_provider(info), (void *)type->ref, &die) ||
	    dwarf_decl_line(&die, &number))
		return NULL;

	*line = number;
	return dwarf_decl_file(&die);
}
