// SPDX-License-Identifier: GPL-2.0
/* Which provider answers for a binary: DWARF if it is there, else BTF. */
#include <stdlib.h>
#include <string.h>
#include "../debug.h"
#include "../strbuf.h"
#include "../strlist.h"
#include "../binary/internal.h"
#include "source.h"
#include "typeinfo.h"

/* A line for each file that has types. */
static struct strlist *sources;
static bool had_choice;

int type_source__parse(const struct option *opt __maybe_unused, const char *name, int unset)
{
	if (unset) {
		type_source = TYPE_SOURCE_ANY;
	} else if (!strcasecmp(name, "dwarf")) {
		type_source = TYPE_SOURCE_DWARF;
	} else if (!strcasecmp(name, "btf")) {
		type_source = TYPE_SOURCE_BTF;
	} else {
		pr_err("Unknown type source '%s': choose dwarf or btf.\n", name);
		return -1;
	}
	return 0;
}

static void note_source(const struct objfile *binary)
{
	const char *kind = binary->types->ops->name, *path = objfile__types_path(binary);
	char *line;

	if (binary->module_name)
		line = objfile__message("%s for [%s] (%s)", kind, binary->module_name, path);
	else if (binary->is_kernel)
		line = objfile__message("%s for the kernel (%s)", kind, path);
	else if (strcmp(path, binary->name))
		line = objfile__message("%s for %s (%s)", kind, binary->name, path);
	else
		line = objfile__message("%s for %s", kind, path);

	if (!sources)
		sources = strlist__new(NULL, NULL);
	if (sources && line)
		strlist__add(sources, line);
	had_choice |= binary->is_kernel || binary->btf_types || type_source != TYPE_SOURCE_ANY;
	free(line);
}

void type_source__fprintf(FILE *fp)
{
	struct str_node *line;

	if (!had_choice || !sources || quiet)
		return;

	strlist__for_each_entry(line, sources)
		fprintf(fp, "# Types from %s\n", line->s);
}

void type_source__replace_tip(char **tip)
{
	struct strbuf text = STRBUF_INIT;
	struct str_node *line;

	if (!had_choice || !sources)
		return;

	strlist__for_each_entry(line, sources)
		strbuf_addf(&text, "%s %s", text.len ? "," : "Types from", line->s);
	free(*tip);
	*tip = strbuf_detach(&text, NULL);

	/* The TUI may go on to another recording. */
	strlist__delete(sources);
	sources = NULL;
	had_choice = false;
}

static void tell_no_source(struct objfile *binary)
{
	const char *lacks = "debug info";
	const char *remedy = "Install its debug package, or build it with -g.";

	if (type_source == TYPE_SOURCE_BTF) {
		lacks = "BTF";
		remedy = "Leave out --type-source=btf to use DWARF where there is some.";
	} else if (binary->is_kernel && type_source == TYPE_SOURCE_DWARF) {
		lacks = "DWARF";
		remedy = "Install its debug package, or leave out --type-source=dwarf to use BTF.";
	} else if (binary->is_kernel) {
		lacks = "debug info, neither DWARF nor BTF";
		remedy = "Install its debug package, or run a kernel with CONFIG_DEBUG_INFO_BTF.";
	}
	objfile__tell(binary->dso, "%s has no %s, so its samples have no data types.\n%s",
		      binary->name, lacks, remedy);
}

static void tell_problems(struct objfile *binary)
{
	const char *dwarf = type_source == TYPE_SOURCE_BTF ? NULL : binary->debug_problem;
	const char *btf = binary->types ? NULL : binary->btf_problem;

	if (dwarf && binary->types)
		objfile__tell(binary->dso, "%s.\nBTF is used instead.", dwarf);
	else if (dwarf)
		objfile__tell(binary->dso,
			      "%s.\nThe samples that need it have no data types. Install or build the recorded version's debug info anew.",
			      dwarf);

	if (btf)
		objfile__tell(binary->dso,
			      "%s.\nThe samples that need it have no data types. Install the kernel's debug package, or record again with --kcore.",
			      btf);

	if (!binary->types && !dwarf && !btf)
		tell_no_source(binary);
}

struct typeinfo *objfile__typeinfo(struct objfile *binary)
{
	if (binary->has_types)
		return binary->types;

	binary->has_types = true;
	binary->delete_types = typeinfo__delete;
	if (binary->dwarf.dwarf)
		binary->dwarf_types = typeinfo__from_dwarf(binary->dwarf.dwarf, binary);
	if (binary->dwarf_types)
		objfile__check_dwarf_lengths(binary);

	binary->types = binary->dwarf_types;
	if (!binary->types && type_source != TYPE_SOURCE_DWARF)
		binary->types = objfile__btf_types(binary);

	tell_problems(binary);
	if (binary->types)
		note_source(binary);
	else
		binary->told = true;
	return binary->types;
}
