// SPDX-License-Identifier: GPL-2.0
/* Fetch what a binary lacks from the servers in DEBUGINFOD_URLS, into their client's cache. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>
#include <elfutils/debuginfod.h>
#include "internal.h"

static int report_progress(debuginfod_client *client, long done, long total)
{
	struct objfile_fetcher *fetcher = debuginfod_get_user_data(client);

	/* With no URL it is cleaning its cache, or waiting for a server. */
	if (!fetcher->progress(fetcher, done, debuginfod_get_url(client) ? total : 0))
		fetcher->err = ECANCELED;
	return fetcher->err;
}

static struct elf_image *fetch(struct objfile *binary, struct objfile_fetcher *fetcher,
			       typeof(&debuginfod_find_debuginfo) find,
			       const struct build_id *build_id)
{
	debuginfod_client *client = fetcher->err ? NULL : debuginfod_begin();
	struct elf_image *image = NULL;
	char *path = NULL;
	int fd, err;

	if (!client)
		return NULL;

	/* By default the client waits out its timeout three times. */
	setenv(DEBUGINFOD_RETRY_LIMIT_ENV_VAR, "0", /*overwrite=*/0);
	debuginfod_set_user_data(client, fetcher);
	debuginfod_set_progressfn(client, report_progress);
	fd = find(client, build_id->data, build_id->size, &path);
	debuginfod_end(client);
	if (fd < 0) {
		if (fd != -ENOENT && !fetcher->err)
			fetcher->err = -fd;
		return NULL;
	}
	close(fd);

	err = elf_image__open(path, /*comp=*/0, binary->arch, &image);
	if (!err && !build_id__matches(build_id, &image->build_id)) {
		elf_image__put(image);
		image = NULL;
		err = -OBJFILE_OTHER_BUILD;
	}
	fetcher->err = -err;

	/* The client would hand out a bad file for good. */
	if (err == -OBJFILE_CUT_SHORT || err == -OBJFILE_NOT_ELF || err == -OBJFILE_OTHER_BUILD)
		unlink(path);
	free(path);
	return image;
}

/* A vmlinux, or any file that was never stripped, is both code and debug file. */
static void take(struct objfile *binary, struct elf_image *image)
{
	if (image && !binary->code && elf_image__has_code(image))
		binary->code = elf_image__get(image);
	if (image && !binary->debug && elf_image__has_dwarf(image))
		binary->debug = elf_image__get(image);
	elf_image__put(image);
}

void objfile__fetch_files(struct objfile *binary, const struct build_id *build_id,
			  struct objfile_fetcher *fetcher)
{
	struct objfile_problem problem = {};
	struct build_id alt_id;
	const char *alt_name;

	if (!binary->debug)
		take(binary, fetch(binary, fetcher, debuginfod_find_debuginfo, build_id));
	if (!binary->code && binary->debug)
		take(binary, fetch(binary, fetcher, debuginfod_find_executable, build_id));

	if (binary->debug && elf_image__alt_link(binary->debug, &alt_name, &alt_id))
		binary->alt = objfile__find_alt_image(binary, alt_name, &alt_id, &problem) ?:
			      fetch(binary, fetcher, debuginfod_find_debuginfo, &alt_id);
	objfile_problem__clear(&problem);

	if (fetcher->err)
		objfile__note(binary, OBJFILE_LOST_DOWNLOAD, fetcher->err, NULL, NULL);
}
