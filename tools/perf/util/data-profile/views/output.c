// SPDX-License-Identifier: GPL-2.0
/* The file that a view is written to. */
#include <errno.h>
#include <string.h>

#include "util/debug.h"
#include "util/header.h"
#include "util/path.h"
#include "output.h"

static bool is_recording(const char *path)
{
	bool found = false;
	u64 magic;
	FILE *file = is_regular_file(path) ? fopen(path, "r") : NULL;

	if (file) {
		found = fread(&magic, sizeof(magic), 1, file) == 1 && is_perf_magic(magic);
		fclose(file);
	}
	return found;
}

int data_output__write(const char *path, const char *option, data_view__write_t *write,
		       struct data_profile *profile, const struct data_selection *selection)
{
	bool to_stdout = !strcmp(path, "-");
	FILE *file;
	int err;

	if (!to_stdout && is_recording(path)) {
		ui__error("%s is a recording; %s will not write over it.\n", path, option);
		return -EEXIST;
	}

	file = to_stdout ? stdout : fopen(path, "w");
	err = file ? write(file, profile, selection) : -errno;

	if (file && (fflush(file) || ferror(file)) && !err)
		err = errno ? -errno : -EIO;
	if (file && !to_stdout && fclose(file) && !err)
		err = -errno;

	if (err)
		ui__error("Cannot write %s: %s\n", to_stdout ? "standard output" : path,
			  strerror(-err));
	return err;
}
