// SPDX-License-Identifier: GPL-2.0
/* What DWARF says of how a function is called, and of how a class is passed to it. */
#include <string.h>
#include "call.h"

/* Calling conventions of LLVM, which libdw's header lacks. */
enum {
	CC_WIN64		= 0xc1,
	CC_X86_64_SYSV		= 0xc2,
	CC_AAPCS		= 0xc3,
	CC_PRESERVE_MOST	= 0xc9,
	CC_PRESERVE_ALL		= 0xca,
};

static enum dtype_convention convention_of_language(Dwarf_Die *die)
{
	Dwarf_Die unit;

	/* What dwz has moved to a partial unit has no language any more. */
	return dwarf_diecu(die, &unit, NULL, NULL) && dwarf_srclang(&unit) < 0 ?
	       DTYPE_CALL_STANDARD : languages[dwarf_type__language(die)]->convention;
}

u8 dwarf_call__convention(Dwarf_Die *die)
{
	Dwarf_Word stated = DW_CC_normal;
	Dwarf_Attribute attr;

	if (dwarf_attr_integrate(die, DW_AT_calling_convention, &attr))
		dwarf_formudata(&attr, &stated);

	switch (stated) {
	case DW_CC_normal:
	case DW_CC_program:
	case CC_X86_64_SYSV:
	case CC_AAPCS:
		return convention_of_language(die);
	case CC_PRESERVE_MOST:
	case CC_PRESERVE_ALL:
		return DTYPE_CALL_KEEPS_MOST;
	case DW_CC_nocall:
	case CC_WIN64:
		return DTYPE_CALL_LOOSE;
	default:
		return DTYPE_CALL_UNKNOWN;
	}
}

bool dwarf_call__parameter(struct dwarf_provider *dp, const struct dtype *function, Dwarf_Die *die,
			   const struct dtype_member *previous, struct dtype_member *member)
{
	member->name = dwarf_diename(die);
	member->ref = dwarf_type__ref(dp, die);

	if (dtype__language(function)->read_parameter)
		return dtype__language(function)->read_parameter(die, previous, member);

	/* GCC lists the hidden parameters of all variants of a constructor, in each variant. */
	if (previous && die_flag(die, DW_AT_artificial))
		member->ref = 0;
	return true;
}

/**
 * struct special_members - those that decide how a class is passed
 * @has_copy: a copy or move constructor is declared
 * @may_copy: one that is not deleted
 * @has_code: one of those, or the destructor, is the programmer's
 * @has_default: by kind, one is "= default" in the class
 * @has_move_assignment: which deletes the copy constructor that is not declared
 */
struct special_members {
	u8	has_code, has_default;
	bool	has_copy, may_copy, has_move_assignment;
	bool	is_unclear;
};

enum special_kind { SPECIAL_DESTRUCTOR = 1, SPECIAL_COPY = 2, SPECIAL_MOVE = 4 };

/* Whether @method takes a reference to @class, and which kind.  *@has_more: and further ones. */
static enum special_kind takes_own_class(struct dwarf_provider *dp, Dwarf_Die *method,
					 struct dtype *class, bool *has_more)
{
	enum special_kind kind = 0;
	Dwarf_Die die, type;

	*has_more = false;
	die_for_each_child(dp, method, &die) {
		struct dtype *target;

		if (dwarf_tag(&die) != DW_TAG_formal_parameter || die_flag(&die, DW_AT_artificial))
			continue;
		*has_more = kind;
		if (kind || !die_follow(&die, DW_AT_type, &type) || dwarf_peel_type(&type, &type))
			break;

		if (dwarf_tag(&type) == DW_TAG_reference_type)
			kind = SPECIAL_COPY;
		else if (dwarf_tag(&type) == DW_TAG_rvalue_reference_type)
			kind = SPECIAL_MOVE;

		target = kind ? typeinfo__type(&dp->info, dwarf_type__ref(dp, &type)) : NULL;
		target = dtype__described_plain(target);
		if (target != class && (!target || !target->is_declaration ||
					strcmp(dtype__name(target), dtype__name(class))))
			return 0;
	}
	return kind;
}

static void note_method(struct dwarf_provider *dp, Dwarf_Die *method, struct dtype *class,
			struct special_members *special)
{
	const char *name = dwarf_diename(method) ?: "", *tag = class->tag ?: "";
	enum special_kind kind = SPECIAL_DESTRUCTOR;
	size_t length = strcspn(tag, "<");
	Dwarf_Word defaulted = 0;
	bool has_more = false;

	/* A method that the compiler declares follows from the bases and members. */
	if (dwarf_hasattr(method, DW_AT_artificial))
		return;
	if (!strcmp(name, "operator=")) {
		special->has_move_assignment |=
			takes_own_class(dp, method, class, &has_more) == SPECIAL_MOVE;
		return;
	}

	/* An instance of a template has arguments in its name, and is no copy constructor. */
	if (name[0] != '~')
		kind = length && !strncmp(name, tag, length) && !name[length] ?
		       takes_own_class(dp, method, class, &has_more) : 0;
	/* It copies only if the further parameters have defaults, which DWARF does not show. */
	special->is_unclear |= has_more;
	if (!kind || has_more)
		return;

	special->has_copy |= kind != SPECIAL_DESTRUCTOR;
	if (dwarf_hasattr(method, DW_AT_deleted))
		return;

	special->may_copy |= kind != SPECIAL_DESTRUCTOR;
	die_number(method, DW_AT_defaulted, &defaulted);
	if (defaulted == DW_DEFAULTED_in_class)
		special->has_default |= kind;
	else
		special->has_code |= kind;
}

/* Before DWARF 5, GCC can be told to leave out "= default" and "= delete". */
static bool marks_defaults(Dwarf_Die *die)
{
	const char *producer;
	Dwarf_Attribute attr;
	Dwarf_Half version;
	Dwarf_Die unit;

	if (!dwarf_cu_die(die->cu, &unit, &version, NULL, NULL, NULL, NULL, NULL))
		return false;

	producer = dwarf_formstring(dwarf_attr(&unit, DW_AT_producer, &attr));
	return version >= 5 || !producer || !strstr(producer, " -gstrict-dwarf");
}

/* Clang states how a class is passed.  GCC lists the methods from which that follows. */
u8 dwarf_call__passing(struct typeinfo *info, struct dtype *plain)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	struct special_members special = {};
	Dwarf_Word number;
	Dwarf_Die class, die;

	if (!dwarf_provider__die(dp, (void *)plain->ref, &class))
		return DTYPE_PASSED_SOMEHOW;
	if (dtype__language(plain)->copies_bytes)
		return DTYPE_PASSED_BY_VALUE;
	if (die_number(&class, DW_AT_calling_convention, &number))
		return number == DW_CC_pass_by_reference ? DTYPE_PASSED_BY_REFERENCE :
							   DTYPE_PASSED_BY_VALUE;

	die_for_each_child(dp, &class, &die) {
		if (die_number(&die, DW_AT_virtuality, &number) && number != DW_VIRTUALITY_none)
			return DTYPE_PASSED_BY_REFERENCE;
		if (dwarf_tag(&die) == DW_TAG_subprogram)
			note_method(dp, &die, plain, &special);
	}

	/* Of a pair of overloads, a constraint picks one. */
	if (special.has_code & ~special.has_default)
		return marks_defaults(&class) ? DTYPE_PASSED_BY_REFERENCE : DTYPE_PASSED_SOMEHOW;
	if (special.has_code || special.is_unclear)
		return DTYPE_PASSED_SOMEHOW;
	if (special.has_copy ? !special.may_copy : special.has_move_assignment)
		return DTYPE_PASSED_BY_REFERENCE;
	return DTYPE_PASSED_AS_ITS_PARTS;
}
