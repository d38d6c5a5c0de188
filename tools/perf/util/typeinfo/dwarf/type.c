// SPDX-License-Identifier: GPL-2.0
/* From a DIE to a struct dtype. */
#include <errno.h>
#include <string.h>
#include <linux/overflow.h>
#include <linux/string.h>
#include "call.h"

/* A vendor's tag, or one that is newer than DWARF 5. */
static bool is_unknown_tag(int tag)
{
	return tag > DW_TAG_immutable_type;
}

static bool is_qualifier(Dwarf_Die *die)
{
	switch (dwarf_tag(die)) {
	case DW_TAG_const_type:
	case DW_TAG_volatile_type:
	case DW_TAG_restrict_type:
	case DW_TAG_atomic_type:
	case DW_TAG_immutable_type:
	case DW_TAG_packed_type:
	case DW_TAG_shared_type:
		return true;
	case DW_TAG_typedef:
		/* No source has such a name.  It is a type argument of generic code. */
		return strstarts(dwarf_diename(die) ?: "", ".param") &&
		       dwarf_hasattr(die, DW_AT_type);
	default:
		/* Such as Clang's __ptrauth: it has the layout of the type that it wraps. */
		return is_unknown_tag(dwarf_tag(die)) && dwarf_hasattr(die, DW_AT_type) &&
		       !dwarf_hasattr(die, DW_AT_byte_size);
	}
}

uintptr_t dwarf_type__skip_qualifiers(struct typeinfo *info, uintptr_t ref)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	Dwarf_Die die;

	if (!dwarf_provider__die(dp, (void *)ref, &die))
		return 0;

	for (int depth = 0; depth < DTYPE_MAX_DEPTH; depth++) {
		if (is_qualifier(&die)) {
			if (!die_follow(&die, DW_AT_type, &die))
				return 0;
		} else if (!die_follow(&die, DW_AT_signature, &die)) {
			/* A signature is what is left of a type that moved to a type unit. */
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

/* False if it is worked out as the program runs. */
static bool read_bound(Dwarf_Die *range, unsigned int name, Dwarf_Sword *bound)
{
	Dwarf_Attribute attr;

	if (!dwarf_attr(range, name, &attr))
		return false;
	if (dwarf_whatform(&attr) == DW_FORM_sdata)
		return !dwarf_formsdata(&attr, bound);
	return !dwarf_formudata(&attr, (Dwarf_Word *)bound);
}

static u64 count_of(Dwarf_Die *range, enum dtype_language language)
{
	Dwarf_Sword count, lower = 0, upper;
	Dwarf_Die unit;

	if (read_bound(range, DW_AT_count, &count))
		return max_t(s64, count, 0);
	if (!read_bound(range, DW_AT_upper_bound, &upper))
		return 0;

	if (dwarf_hasattr(range, DW_AT_lower_bound)) {
		if (!read_bound(range, DW_AT_lower_bound, &lower))
			return 0;
	} else if (language != DTYPE_LANG_C && dwarf_diecu(range, &unit, NULL, NULL)) {
		dwarf_default_lower_bound(dwarf_srclang(&unit), &lower);
	}
	return upper < lower ? 0 : (u64)upper - lower + 1;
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
		if (check_mul_overflow(size, count_of(&range, array->language), &size))
			return 0;
	}
	return size;
}

/* A pointer to a member function also holds how far to move "this". */
static void read_member_pointer(Dwarf_Die *die, struct dtype *type)
{
	Dwarf_Die target;

	type->tag = type->tag ?: "pointer to member";
	type->is_pair = die_follow(die, DW_AT_type, &target) &&
			!dwarf_peel_type(&target, &target) &&
			dwarf_tag(&target) == DW_TAG_subroutine_type;
	type->size = type->size ?: sizeof(u64) << type->is_pair;
}

static void read_aggregate(struct dwarf_provider *dp, Dwarf_Die *die, struct dtype *type)
{
	Dwarf_Die first;

	type->kind = dwarf_tag(die) == DW_TAG_union_type ? DTYPE_UNION : DTYPE_STRUCT;
	type->is_declaration = dwarf_hasattr(die, DW_AT_declaration);
	type->is_class = type->language != DTYPE_LANG_C;
	if (!type->is_class)
		return;

	type->is_keyword_class = dwarf_tag(die) == DW_TAG_class_type;
	type->is_by_reference = dwarf_type__is_passed(die, DW_CC_pass_by_reference);
	if (dwarf_provider__first_child(dp, die, &first) &&
	    dwarf_tag(&first) == DW_TAG_variant_part) {
		type->kind = DTYPE_UNION;
		type->has_variants = true;
		for_each_language(id) {
			if (languages[id]->has_variants && type->language == DTYPE_LANG_OTHER)
				type->language = id;
		}
	}
	if (!dtype__language(type)->has_whole_names)
		type->tag = dwarf_name__with_arguments(dp, die, type->tag);
}

static int read_type(struct dwarf_provider *dp, Dwarf_Die *die, struct dtype *type)
{
	Dwarf_Word size = 0, encoding = 0;
	int tag = dwarf_tag(die);
	Dwarf_Attribute attr;

	die_number(die, DW_AT_byte_size, &size);
	type->size = size;
	type->tag = read_name(dp, die);
	type->language = dwarf_type__language(die);
	if (dwarf_hasattr(die, DW_AT_alignment))
		type->stated_alignment = dwarf_type__alignment(dwarf_attr(die, DW_AT_alignment,
									  &attr));
	if (!is_aggregate_tag(tag) && tag != DW_TAG_base_type)
		type->target_ref = dwarf_type__ref(dp, die);

	switch (tag) {
	case DW_TAG_base_type:
		die_number(die, DW_AT_encoding, &encoding);
		if (encoding == DW_ATE_float || encoding == DW_ATE_complex_float)
			type->kind = DTYPE_FLOAT;
		type->is_pair = encoding == DW_ATE_complex_float;
		return 0;
	case DW_TAG_enumeration_type:
		type->is_enum = true;
		return 0;
	case DW_TAG_ptr_to_member_type:
		read_member_pointer(die, type);
		return 0;
	case DW_TAG_unspecified_type:
		type->size = size ?: sizeof(u64);
		return 0;
	case DW_TAG_string_type:
		type->tag = type->tag ?: "character";
		return 0;
	case DW_TAG_pointer_type:
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		type->kind = DTYPE_POINTER;
		type->size = size ?: sizeof(u64);
		return 0;
	case DW_TAG_array_type:
		type->kind = dwarf_hasattr(die, DW_AT_GNU_vector) ? DTYPE_FLOAT : DTYPE_ARRAY;
		type->size = size ?: size_of_array(dp, die, type);
		return 0;
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		read_aggregate(dp, die, type);
		return 0;
	case DW_TAG_subroutine_type:
	case DW_TAG_subprogram:
		type->kind = DTYPE_FUNCTION;
		type->convention = dwarf_call__convention(die);
		return 0;
	case DW_TAG_typedef:
	case DW_TAG_template_alias:
		type->kind = DTYPE_TYPEDEF;
		return 0;
	case DW_TAG_subrange_type:
	case DW_TAG_set_type:
	case DW_TAG_file_type:
	case DW_TAG_interface_type:
	case DW_TAG_dynamic_type:
	case DW_TAG_coarray_type:
		return 0;
	default:
		/* Like those above, a kind of type that is not known is just so many bytes. */
		if (is_unknown_tag(tag))
			return 0;
		dwarf_provider__damaged(dp);
		return -EINVAL;
	}
}

int dwarf_type__read(struct typeinfo *info, struct dtype *type)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	Dwarf_Die die;

	if (!dwarf_provider__die(dp, (void *)type->ref, &die) || read_type(dp, &die, type))
		return -EINVAL;

	if (dtype__language(type)->read_type)
		dtype__language(type)->read_type(&die, type);
	return 0;
}

/* A class's quirks look at its bases and members, and theirs do the same. */
void dwarf_type__reshape(struct typeinfo *info, struct dtype *type)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	const struct language *language = language__for_quirks(type->language);

	if (dp->depth++ < DWARF_MAX_NESTING && language->reshape)
		language->reshape(type);
	dp->depth--;
}

const char *dwarf_type__declared_at(struct typeinfo *info, struct dtype *type, unsigned int *line)
{
	Dwarf_Die die;
	int number;

	if (!dwarf_provider__die(dwarf_provider(info), (void *)type->ref, &die) ||
	    dwarf_decl_line(&die, &number))
		return NULL;

	*line = number;
	return die_decl_file(dwarf_provider(info), &die);
}
