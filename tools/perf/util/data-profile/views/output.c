// SPDX-License-Identifier: GPL-2.0
/* The file that a view is written to.  A slip in its name must not cost the user another. */
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "util/data.h"
#include "util/debug.h"
#include "output.h"

static bool is_open_as(const char *path, int fd)
{
	struct stat a, b;

	return !stat(path, &a) && !fstat(fd, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool data_output__is_stdout(const char *path)
{
	return !strcmp(path, "-") ||
	       (is_open_as(path, STDOUT_FILENO) && strcmp(path, "/dev/null"));
}

/* Follow symbolic links, so that it is their target that gets replaced. */
static int resolve(const char *path, char *real)
{
	char copy[PATH_MAX];
	size_t len;

	if (realpath(path, real))
		return 0;
	if (errno != ENOENT)
		return -errno;

	strlcpy(copy, path, sizeof(copy));
	if (!realpath(dirname(copy), real))
		return -errno;

	strlcpy(copy, path, sizeof(copy));
	len = strlen(real);
	return snprintf(real + len, PATH_MAX - len, "/%s", basename(copy)) < (int)(PATH_MAX - len) ?
	       0 : -ENAMETOOLONG;
}

/* Of a directory, perf reads the files "data" and "data.*", and "kcore_dir". */
static bool is_part_of(const char *path, struct perf_data *recording)
{
	char dir[PATH_MAX], real[PATH_MAX];
	const char *rest;

	if (is_open_as(path, perf_data__fd(recording)))
		return true;
	if (!recording->is_dir || !realpath(recording->path, dir) || resolve(path, real) ||
	    !strstarts(real, dir))
		return false;

	rest = real + strlen(dir);
	return strstarts(rest, "/data.") || strstarts(rest, "/kcore_dir");
}

static int fail(const char *path, int err)
{
	ui__error("Cannot write %s: %s\n",
		  strcmp(path, "-") ? path : "standard output", strerror(-err));
	return err;
}

int data_output__check(const char *path, const struct data_view *view, struct perf_data *recording)
{
	struct stat st;

	if (!path[0] || (path[0] == '-' && path[1])) {
		ui__error("--%s needs a file name, or '-' for standard output, not '%s'.\n",
			  view->option, path);
		return -EINVAL;
	}
	if (data_output__is_stdout(path))
		return 0;

	if (recording && is_part_of(path, recording)) {
		ui__error("%s is a recording; --%s will not write over it.\n", path, view->option);
		return -EEXIST;
	}
	if (stat(path, &st))
		return 0;
	if (S_ISDIR(st.st_mode))
		return fail(path, -EISDIR);

	if (S_ISBLK(st.st_mode) ||
	    (S_ISREG(st.st_mode) && st.st_size && !view->has_format(path))) {
		ui__error("%s is not %s; --%s will not write over it.\n", path, view->format,
			  view->option);
		return -EEXIST;
	}
	return access(path, W_OK) ? fail(path, -errno) : 0;
}

static mode_t mode_for(const char *path)
{
	mode_t mask = umask(0);
	struct stat st;

	umask(mask);
	return stat(path, &st) ? 0666 & ~mask : st.st_mode & 0777;
}

/* Signals wait while there is a temporary file, so that Ctrl-C leaves none behind. */
static int replace(const char *path, const char *text, size_t size)
{
	char real[PATH_MAX], temp[PATH_MAX];
	int fd, err = resolve(path, real);
	sigset_t all, before;

	if (err)
		return err;

	scnprintf(temp, sizeof(temp), "%.*s/.perf-XXXXXX", (int)(strrchr(real, '/') - real), real);
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);

	fd = mkstemp(temp);
	if (fd < 0 || writen(fd, text, size) != (ssize_t)size || fchmod(fd, mode_for(real)))
		err = -errno;
	if (fd >= 0 && close(fd) && !err)
		err = -errno;
	if (!err && rename(temp, real))
		err = -errno;
	if (err && fd >= 0)
		unlink(temp);

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return err;
}

int data_output__write(const char *path, const struct data_view *view,
		       const struct view_context *context)
{
	char *text = NULL;
	struct stat st;
	size_t size;
	FILE *file;
	int err;

	if (data_output__is_stdout(path))
		file = stdout;
	else if (!stat(path, &st) && !S_ISREG(st.st_mode))
		file = fopen(path, "w");
	else
		file = open_memstream(&text, &size);
	if (!file)
		return fail(path, -errno);

	err = view->show(file, context);
	if ((fflush(file) || ferror(file)) && !err)
		err = errno ? -errno : -EIO;
	if (file != stdout && fclose(file) && !err)
		err = -errno;

	/* An earlier run's file must not pass for this one's. */
	if (text && !err && !size)
		err = unlink(path) && errno != ENOENT ? -errno : 0;
	else if (text && !err)
		err = replace(path, text, size);
	free(text);
	return err ? fail(path, err) : 0;
}
