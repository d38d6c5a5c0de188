// SPDX-License-Identifier: GPL-2.0
/* Which provider answers for a binary: DWARF if it is there, else BTF. */
#include "source.h"
#include "typeinfo.h"

enum type_source type_source;

static bool has_bad_dwarf(struct objfile *binary)
{
	struct objfile_problem *problems;

	for (int i = objfile__problems(binary, &problems); i--;) {
		if (problems[i].loss == OBJFILE_LOST_DWARF)
			return true;
	}
	return false;
}

struct typeinfo *objfile__typeinfo(struct objfile *binary)
{
	struct objfile_types *types = objfile__findnew_types(binary);

	if (!types || types->has_chosen)
		return types ? types->chosen : NULL;

	types->has_chosen = true;
	if (type_source != TYPE_SOURCE_BTF)
		types->chosen = types->dwarf = typeinfo__from_dwarf(binary);
	if (!types->chosen && type_source != TYPE_SOURCE_DWARF) {
		types->chosen = objfile__btf_types(binary, types);
		if (types->chosen)
			*objfile__source(binary) = (struct objfile_source) {
				types->chosen->ops->name, types->btf_path
			};
	}

	if (!types->chosen && types->btf_cause)
		objfile__note(binary, OBJFILE_LOST_BTF, types->btf_cause, types->btf_path, NULL);
	else if (!types->chosen && !has_bad_dwarf(binary))
		objfile__note(binary, OBJFILE_LOST_DWARF, OBJFILE_NO_DEBUG_INFO, NULL, NULL);
	return types->chosen;
}
