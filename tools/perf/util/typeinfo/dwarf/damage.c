// SPDX-License-Identifier: GPL-2.0
/* Note that some of the DWARF could not be read. */
#include <errno.h>
#include "provider.h"

void dwarf_file__damaged(struct dwarf_file *file, const char *what)
{
	objfile__note(file->binary, OBJFILE_LOST_SOME_TYPES, OBJFILE_DAMAGED, file->main.file->path,
		      what);
}

bool dwarf_file__check(struct dwarf_file *file, int err)
{
	if (err == -ENOMEM)
		objfile__note(file->binary, OBJFILE_LOST_SOME_TYPES, ENOMEM, NULL, NULL);
	else if (err)
		dwarf_file__damaged(file, "invalid DWARF");
	return !err;
}

void dwarf_provider__damaged(struct dwarf_provider *dp)
{
	objfile__note(dp->info.binary, OBJFILE_LOST_SOME_TYPES, OBJFILE_DAMAGED, NULL,
		      dwarf_errmsg(0) ?: "a reference leads to no type");
}
