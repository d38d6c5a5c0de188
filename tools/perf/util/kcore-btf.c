// SPDX-License-Identifier: GPL-2.0
/* With its BTF beside the copy of kcore, a recording has all that data types need. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <api/fs/fs.h>
#include <internal/lib.h>
#include "debug.h"
#include "kcore-btf.h"
#include "strlist.h"
#include "util.h"

/* Not copyfile(), which needs to map its source. */
static int copy_from_sysfs(const char *from, const char *to)
{
	char *bytes;
	size_t size;
	int fd, err = filename__read_str(from, &bytes, &size);

	if (err)
		return err;

	fd = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0400);
	if (fd < 0 || writen(fd, bytes, size) < 0)
		err = -errno;
	if (fd >= 0 && close(fd) && !err)
		err = -errno;
	if (fd >= 0 && err)
		unlink(to);
	free(bytes);
	return err;
}

void kcore_copy__btf(const char *root_dir, const char *kcore_dir)
{
	char dir[PATH_MAX], from[PATH_MAX], to[PATH_MAX];
	struct str_node *name;
	struct strlist *names;

	scnprintf(dir, sizeof(dir), "%s%s/kernel/btf", root_dir, sysfs__mountpoint());
	names = lsdir(dir, lsdir_no_dot_filter);
	if (!names)
		return;

	strlist__for_each_entry(name, names) {
		scnprintf(from, sizeof(from), "%s/%s", dir, name->s);
		scnprintf(to, sizeof(to), "%s/" BTF_COPY_PREFIX "%s", kcore_dir, name->s);
		errno = -copy_from_sysfs(from, to);
		if (errno)
			pr_warning("Cannot copy %s to %s: %m\n", from, to);
	}
	strlist__delete(names);
}
