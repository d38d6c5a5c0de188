// SPDX-License-Identifier: GPL-2.0
/* What DWARF says of how the source declares a type. */
#include <inttypes.h>
#include <string.h>
#include <linux/string.h>
#include "provider.h"
#include "../spell/declare.h"

static bool die_of(struct dtype *type, Dwarf_Die *die)
{
	return dwarf_provider__die(dwarf_provider(type->info), (void *)type->ref, die);
}

static const char *dimensions(struct dwarf_provider *dp, Dwarf_Die *array)
{
	const char *text = "";
	Dwarf_Die range;
	int nr = 0;

	die_for_each_child(dp, array, &range) {
		Dwarf_Word count;

		if (nr++ == DWARF_MAX_NESTING)
			break;
		if (die_number(&range, DW_AT_count, &count))
			text = typeinfo__format(&dp->info, "%s[%" PRIu64 "]", text, count);
		else if (die_number(&range, DW_AT_upper_bound, &count))
			text = typeinfo__format(&dp->info, "%s[%" PRIu64 "]", text, count + 1);
		else
			text = typeinfo__format(&dp->info, "%s[]", text);
	}
	return nr ? text : "[]";
}

/* With the namespaces and classes that it is declared in. */
static const char *scoped_name(struct typeinfo *info, uintptr_t ref)
{
	struct dtype *type = typeinfo__type(info, ref);
	const char *scope;

	if (!type || !type->tag)
		return NULL;

	/* Nobody writes out the default arguments of the standard library's templates. */
	scope = dwarf_name__scope_of(info, type);
	if (dtype__is_aggregate(type) && strstarts(scope, "std::") &&
	    strstarts(dtype__short_name(type), "std::"))
		return dtype__short_name(type);
	return typeinfo__format(info, "%s%s", scope, type->tag);
}

/* Compilers call these "complex double", or only "complex". */
static const char *complex_name(Dwarf_Die *die)
{
	Dwarf_Word encoding, size;

	if (!die_number(die, DW_AT_encoding, &encoding) || encoding != DW_ATE_complex_float ||
	    !die_number(die, DW_AT_byte_size, &size))
		return NULL;
	return size == 8 ? "_Complex float" : size == 16 ? "_Complex double" :
							   "_Complex long double";
}

static void read_named(struct typeinfo *info, Dwarf_Die *die, struct declare_part *part)
{
	part->ref = dwarf_type__skip_qualifiers(info, part->ref);
	if (dwarf_tag(die) == DW_TAG_base_type)
		part->text = complex_name(die);
	else if (dwarf_type__language(die) == DTYPE_LANG_CXX)
		part->text = scoped_name(info, part->ref);
}

static void read_array(struct typeinfo *info, Dwarf_Die *die, struct declare_part *part)
{
	if (dwarf_hasattr(die, DW_AT_GNU_vector)) {
		part->text = typeinfo__format(info, "%s __attribute__((vector_size(%" PRIu64 ")))",
					      dtype__name(typeinfo__type(info, part->next)),
					      dtype__size(typeinfo__type(info, part->ref)));
	} else {
		part->kind = DECLARE_ARRAY;
		part->text = dimensions(dwarf_provider(info), die);
	}
}

static unsigned int qualifier_of(int tag)
{
	switch (tag) {
	case DW_TAG_const_type:
		return DECLARE_CONST;
	case DW_TAG_volatile_type:
		return DECLARE_VOLATILE;
	case DW_TAG_restrict_type:
		return DECLARE_RESTRICT;
	case DW_TAG_atomic_type:
		return DECLARE_ATOMIC;
	default:
		return 0;
	}
}

static void read_part(struct typeinfo *info, struct declare_part *part)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	const char *class = NULL;
	Dwarf_Die die, other;
	int tag;

	if (!dwarf_provider__die(dp, (void *)part->ref, &die))
		return;

	tag = dwarf_tag(&die);
	part->next = dwarf_type__ref(dp, &die);
	switch (tag) {
	case DW_TAG_pointer_type:
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		part->kind = DECLARE_POINTER;
		part->text = tag == DW_TAG_pointer_type ? "*" :
			     tag == DW_TAG_reference_type ? "&" : "&&";
		break;
	case DW_TAG_ptr_to_member_type:
		if (die_follow(&die, DW_AT_containing_type, &other))
			class = scoped_name(info, (uintptr_t)other.addr);
		part->kind = DECLARE_POINTER;
		part->text = typeinfo__format(info, "%s::*", class ?: "?");
		break;
	case DW_TAG_array_type:
		read_array(info, &die, part);
		break;
	case DW_TAG_subroutine_type:
		part->kind = DECLARE_FUNCTION;
		part->text = die_flag(&die, DW_AT_prototyped) ? "void" : "";
		part->is_method = dwarf_provider__first_child(dp, &die, &other) &&
				  die_flag(&other, DW_AT_artificial);
		break;
	default:
		part->qualifiers |= qualifier_of(tag);
		if (qualifier_of(tag))
			part->kind = DECLARE_QUALIFIER;
		else
			read_named(info, &die, part);
	}
}

static void put_enumerators(struct dtype *type, FILE *file)
{
	const char *separator = "";
	Dwarf_Die die, child;

	if (!die_of(type, &die))
		return;

	die_for_each_child(dwarf_provider(type->info), &die, &child) {
		Dwarf_Word value = 0;

		/* A negative one is DW_FORM_sdata, which this extends. */
		die_number(&child, DW_AT_const_value, &value);
		fputs(separator, file);
		declare__name(file, dwarf_diename(&child) ?: "?");
		fprintf(file, " = %" PRId64, (s64)value);
		separator = ", ";
	}
}

static void visit_peers(struct dtype *plain, void (*visit)(struct dtype *peer, void *ctx),
			void *ctx)
{
	Dwarf_Die die;

	if (die_of(plain, &die))
		dwarf_unit__visit_structs(plain->info,
					  dwarf_unit__of(dwarf_provider(plain->info), &die),
					  visit, ctx);
}

/* DW_TAG_atomic_type came with DWARF 5. */
static bool omits_atomic(struct dtype *plain)
{
	Dwarf_Half version = 0;
	Dwarf_Die die;

	if (die_of(plain, &die))
		dwarf_cu_info(die.cu, &version, NULL, NULL, NULL, NULL, NULL, NULL);
	return version < 5;
}

static const char *read_access(struct dtype *plain, const struct dtype_member *member)
{
	struct dwarf_provider *dp = dwarf_provider(plain->info);
	Dwarf_Word access = DW_ACCESS_public;
	Dwarf_Die die, child;

	if (!die_of(plain, &die))
		return "public";

	if (dwarf_tag(&die) == DW_TAG_class_type)
		access = DW_ACCESS_private;

	die_for_each_child(dp, &die, &child) {
		if (dwarf_tag(&child) == (member->is_base ? DW_TAG_inheritance : DW_TAG_member) &&
		    dwarf_type__ref(dp, &child) == member->ref &&
		    !strcmp(dwarf_diename(&child) ?: "", member->name ?: "")) {
			die_number(&child, DW_AT_accessibility, &access);
			break;
		}
	}
	return access == DW_ACCESS_private ? "private" :
	       access == DW_ACCESS_protected ? "protected" : "public";
}

const struct declare_ops dwarf_declare = {
	.part		= read_part,
	.enumerators	= put_enumerators,
	.visit_peers	= visit_peers,
	.omits_atomic	= omits_atomic,
	.access		= read_access,
};
