// SPDX-License-Identifier: GPL-2.0
/* What a type is called: the scopes around it, and template arguments that its name leaves out. */
#include <inttypes.h>
#include <string.h>
#include <linux/string.h>
#include "../../strbuf.h"
#include "../../util.h"
#include "provider.h"

/* Templates nest this deep, and their names grow this long, before "..." stands for the rest. */
#define MAX_SPELLED_DEPTH	64
#define MAX_SPELLED_LENGTH	(64 << 10)

static bool is_inside(Dwarf_Die *die, Dwarf_Die *scope)
{
	Dwarf_Die next = {};

	/* After the last sibling comes the end of their list. */
	return die->addr == scope->addr ||
	       (dwarf_siblingof(scope, &next) >= 0 && (!next.addr || die->addr < next.addr));
}

/* A DIE has no link to its parent, but lies between the parent and the parent's next sibling. */
int dwarf_name__parents(struct dwarf_provider *dp, Dwarf_Die *die, Dwarf_Die *parents)
{
	struct typeinfo_unit *unit = dwarf_unit__of(dp, die);
	size_t rank = unit ? vector__rank(&unit->entries, die, die->addr) : 0;
	Dwarf_Die scope, child;
	int nr = 0;

	while (rank && !(dwarf_provider__die(dp, unit->entries.at[rank - 1].die, &scope) &&
			 is_inside(die, &scope)))
		rank = unit->entries.at[rank - 1].parent;
	if (!rank)
		return 0;

	for (u32 up = unit->entries.at[rank - 1].parent; up; up = unit->entries.at[up - 1].parent)
		nr++;
	if (nr >= DWARF_MAX_SCOPES)
		return 0;
	for (int i = nr; i--;) {
		rank = unit->entries.at[rank - 1].parent;
		if (!dwarf_provider__die(dp, unit->entries.at[rank - 1].die, &parents[i]))
			return 0;
	}

	while (scope.addr != die->addr && nr < DWARF_MAX_SCOPES) {
		parents[nr] = scope;
		die_for_each_child(dp, &parents[nr], &child) {
			if (child.addr > die->addr)
				break;
			scope = child;
		}
		if (scope.addr == parents[nr++].addr)
			break;
	}
	return nr;
}

static const char *scope_name(struct dwarf_provider *dp, Dwarf_Die *scope)
{
	struct dtype *type;

	if (dwarf_tag(scope) == DW_TAG_namespace)
		return dwarf_diename(scope);
	if (!is_aggregate_tag(dwarf_tag(scope)))
		return NULL;

	type = typeinfo__type(&dp->info, (uintptr_t)scope->addr);
	return type ? type->tag : NULL;
}

const char *dwarf_name__scopes(struct dwarf_provider *dp, Dwarf_Die *die)
{
	Dwarf_Die parents[DWARF_MAX_SCOPES];
	struct strbuf text = STRBUF_INIT;
	const char *scopes;
	int nr;

	die_follow(die, DW_AT_specification, die);
	nr = dwarf_name__parents(dp, die, parents);
	for (int i = 0; i < nr; i++) {
		const char *name = scope_name(dp, &parents[i]);

		if (name)
			strbuf_addf(&text, "%s::", name);
	}
	scopes = text.len ? typeinfo__format(&dp->info, "%s", text.buf) : "";
	strbuf_release(&text);
	return scopes;
}

const char *dwarf_name__scope_of(struct typeinfo *info, struct dtype *type)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	Dwarf_Die die;

	return dwarf_provider__die(dp, (void *)type->ref, &die) ? dwarf_name__scopes(dp, &die) : "";
}

/* GCC gives the line of a lambda at most to its call operator. */
static const char *lambda_name(struct dwarf_provider *dp, Dwarf_Die *die)
{
	Dwarf_Die parents[DWARF_MAX_SCOPES], placed = *die;
	bool more = dwarf_hasattr(die, DW_AT_decl_line) ||
		    dwarf_provider__first_child(dp, die, &placed);
	int line;

	while (more && (dwarf_decl_line(&placed, &line) || !die_decl_file(dp, &placed)))
		more = placed.addr != die->addr && dwarf_provider__next_child(dp, &placed);
	if (more) {
		return typeinfo__format(&dp->info, "{lambda at %s:%d}",
					perf_basename(die_decl_file(dp, &placed)), line);
	}

	for (int nr = dwarf_name__parents(dp, die, parents); nr--;) {
		if (dwarf_diename(&parents[nr]))
			return typeinfo__format(&dp->info, "{lambda in %s}",
						dwarf_diename(&parents[nr]));
	}
	return "{lambda}";
}

const char *dwarf_name__of(struct typeinfo *info, struct dtype *type)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	const char *name;
	Dwarf_Die die;

	if ((type->tag && !type->is_class) || !dwarf_provider__die(dp, (void *)type->ref, &die))
		return NULL;

	if (!type->tag) {
		struct typeinfo_unit *unit = dwarf_unit__of(dp, &die);
		void *alias = unit ? dwarf_unit__typedef_of(dp, unit, die.addr) : NULL;

		if (!alias && type->is_class)
			dtype__read_members(type);
		if (!alias || !dwarf_provider__die(dp, alias, &die))
			return type->is_lambda ? lambda_name(dp, &die) : NULL;
	}

	name = type->tag ?: dwarf_diename(&die);
	if (!name || !type->is_class)
		return name;
	return typeinfo__format(info, "%s%s", dwarf_name__scopes(dp, &die), name);
}

static void spell_type(struct dwarf_provider *dp, struct strbuf *text, Dwarf_Die *user);

static void spell_parameters(struct dwarf_provider *dp, struct strbuf *text, Dwarf_Die *function)
{
	const char *comma = "";
	Dwarf_Die die;

	strbuf_addch(text, '(');
	die_for_each_child(dp, function, &die) {
		strbuf_addstr(text, comma);
		if (dwarf_tag(&die) == DW_TAG_formal_parameter)
			spell_type(dp, text, &die);
		else
			strbuf_addstr(text, "...");
		comma = ", ";
	}
	strbuf_addch(text, ')');
}

static void spell_suffix(struct strbuf *text, const char *suffix)
{
	bool is_joined = text->len && strchr("*&", text->buf[text->len - 1]);

	strbuf_addf(text, "%s%s", is_joined ? "" : " ", suffix);
}

static void spell_die(struct dwarf_provider *dp, struct strbuf *text, Dwarf_Die *die)
{
	const char *qualifier = dwarf_tag(die) == DW_TAG_const_type ? "const" : "volatile";
	struct dtype *type;
	Dwarf_Word count;
	Dwarf_Die part;

	switch (dwarf_tag(die)) {
	case DW_TAG_const_type:
	case DW_TAG_volatile_type:
		if (die_follow(die, DW_AT_type, &part) && dwarf_tag(&part) == DW_TAG_pointer_type) {
			spell_type(dp, text, die);
			spell_suffix(text, qualifier);
		} else {
			strbuf_addf(text, "%s ", qualifier);
			spell_type(dp, text, die);
		}
		break;
	case DW_TAG_pointer_type:
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		spell_type(dp, text, die);
		spell_suffix(text, dwarf_tag(die) == DW_TAG_pointer_type ? "*" :
				   dwarf_tag(die) == DW_TAG_reference_type ? "&" : "&&");
		break;
	case DW_TAG_array_type:
		spell_type(dp, text, die);
		die_for_each_child(dp, die, &part) {
			if (die_number(&part, DW_AT_count, &count))
				strbuf_addf(text, "[%" PRIu64 "]", count);
			else
				strbuf_addstr(text, "[]");
		}
		break;
	case DW_TAG_subroutine_type:
		spell_type(dp, text, die);
		spell_suffix(text, "");
		spell_parameters(dp, text, die);
		break;
	case DW_TAG_typedef:
		spell_type(dp, text, die);
		break;
	default:
		type = typeinfo__type(&dp->info, (uintptr_t)die->addr);
		if (type && type->is_enum)
			strbuf_addstr(text, dwarf_name__scope_of(&dp->info, type));
		strbuf_addstr(text, dtype__qualified_name(type));
	}
}

/* The type of @user, as Clang spells it. */
static void spell_type(struct dwarf_provider *dp, struct strbuf *text, Dwarf_Die *user)
{
	Dwarf_Die die;

	if (dp->depth++ >= MAX_SPELLED_DEPTH || text->len > MAX_SPELLED_LENGTH)
		strbuf_addstr(text, "...");
	else if (die_follow(user, DW_AT_type, &die))
		spell_die(dp, text, &die);
	else
		strbuf_addstr(text, "void");
	dp->depth--;
}

static void spell_value(struct dwarf_provider *dp, struct strbuf *text, Dwarf_Die *parameter)
{
	struct dtype *type = dtype__plain(typeinfo__type(&dp->info,
							 dwarf_type__ref(dp, parameter)));
	const char *name = type && type->tag ? type->tag : "";
	bool is_unsigned = strstarts(name, "unsigned ");
	Dwarf_Attribute attr;
	Dwarf_Sword value;

	if (dwarf_formsdata(dwarf_attr(parameter, DW_AT_const_value, &attr), &value)) {
		strbuf_addch(text, '?');
	} else if (!strcmp(name, "bool")) {
		strbuf_addstr(text, value ? "true" : "false");
	} else if (type && type->is_enum) {
		strbuf_addch(text, '(');
		spell_type(dp, text, parameter);
		strbuf_addf(text, ")%" PRId64, value);
	} else {
		strbuf_addf(text, is_unsigned ? "%" PRIu64 "U" : "%" PRId64, value);
		strbuf_addstr(text, strstr(name, "long long") ? "LL" :
				    strstr(name, "long") ? "L" : "");
	}
}

static bool is_template_argument(Dwarf_Die *die)
{
	int tag = dwarf_tag(die);

	return tag == DW_TAG_template_type_parameter || tag == DW_TAG_template_value_parameter ||
	       tag == DW_TAG_GNU_template_template_param ||
	       tag == DW_TAG_GNU_template_parameter_pack;
}

static void spell_arguments(struct dwarf_provider *dp, struct strbuf *text, Dwarf_Die *parent,
			    bool in_pack)
{
	Dwarf_Attribute attr;
	Dwarf_Die die;

	die_for_each_child(dp, parent, &die) {
		if (!is_template_argument(&die) || text->len > MAX_SPELLED_LENGTH)
			break;
		if (dwarf_tag(&die) == DW_TAG_GNU_template_parameter_pack) {
			if (!in_pack)
				spell_arguments(dp, text, &die, true);
			continue;
		}

		if (text->len)
			strbuf_addstr(text, ", ");
		if (dwarf_tag(&die) == DW_TAG_template_type_parameter)
			spell_type(dp, text, &die);
		else if (dwarf_tag(&die) == DW_TAG_template_value_parameter)
			spell_value(dp, text, &die);
		else
			strbuf_addstr(text, dwarf_formstring(dwarf_attr(&die,
									DW_AT_GNU_template_name,
									&attr)) ?: "?");
	}
}

/* Under -gsimple-template-names, Clang leaves the arguments to the first children. */
const char *dwarf_name__with_arguments(struct dwarf_provider *dp, Dwarf_Die *die, const char *name)
{
	struct strbuf text = STRBUF_INIT;
	Dwarf_Die first;

	if (!name || strchr(name, '<') || !dwarf_provider__first_child(dp, die, &first) ||
	    !is_template_argument(&first))
		return name;

	spell_arguments(dp, &text, die, false);
	name = typeinfo__format(&dp->info, "%s<%.*s%s>", name, MAX_SPELLED_LENGTH, text.buf,
				text.len && text.buf[text.len - 1] == '>' ? " " : "");
	strbuf_release(&text);
	return name;
}
