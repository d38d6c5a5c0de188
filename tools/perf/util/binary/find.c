// SPDX-License-Identifier: GPL-2.0
/* Where the files of a binary may be, and whether a file is the one that was recorded. */
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <api/fs/fs.h>
#include <elfutils/libdwelf.h>
#include <linux/string.h>
#ifdef HAVE_ZLIB_SUPPORT
#include <zlib.h>
#endif
#include "../dso.h"
#include "../env.h"
#include "../machine.h"
#include "../path.h"
#include "../symbol.h"
#include "../vdso.h"
#include "internal.h"


/**
 * struct search - the state of a search for code and DWARF
 * @build_id: the one that a file must have, if that is known
 * @code_problem: what was wrong with the first file that should have had the code
 */
struct search {
	struct objfile	*binary;
	struct build_id	build_id;
	struct objfile_problem *code_problem;
	bool		done;
};

static bool debuglink_allows(const struct elf_image *code __maybe_unused,
			     const struct elf_image *debug __maybe_unused)
{
#ifdef HAVE_ZLIB_SUPPORT
	GElf_Word crc;

	if (dwelf_elf_gnu_debuglink(code->elf, &crc))
		return crc == crc32_z(0, debug->file.bytes, debug->file.size);
#endif
	return true;
}

static bool search__accepts(const struct search *search, const struct elf_image *image)
{
	const struct elf_image *code = search->binary->code;

	if (search->build_id.size)
		return build_id__matches(&search->build_id, &image->build_id);
	if (!code)
		return true;
	return !image->build_id.size && elf_image__same_layout(code, image) &&
	       (!strcmp(code->path, image->path) || debuglink_allows(code, image));
}

/* Take from this file whatever is still wanted. */
static int search__try(struct search *search, const char *path)
{
	struct objfile *binary = search->binary;
	struct elf_image *image;
	int err;

	if (search->done)
		return 0;

	err = objfile__open_image(binary, path, binary->comp, &image);
	if (err)
		return err;

	if (search__accepts(search, image)) {
		if (!binary->code && elf_image__has_code(image))
			binary->code = elf_image__get(image);
		if (!binary->debug && elf_image__has_dwarf(image))
			binary->debug = elf_image__get(image);
		if (binary->code && !search->build_id.size)
			search->build_id = binary->code->build_id;
		search->done = binary->code && binary->debug;
	} else {
		err = -OBJFILE_OTHER_BUILD;
	}
	elf_image__put(image);
	return err;
}

/* A file that the recording or the user names. */
static void search__try_named(struct search *search, const char *path)
{
	int err = search__try(search, path);

	if (!search->binary->code)
		objfile_problem__set(search->code_problem, -err ?: OBJFILE_NO_CODE_SECTIONS, path,
				     NULL);
}

/* A file that need not be there, but is worth a word if it is there and of no use. */
static void search__try_debug(struct search *search, const char *path)
{
	int err = search__try(search, path);

	if (err && err != -ENOENT && err != -ENOTDIR)
		objfile_problem__set(&search->binary->debug_problem, -err, path, NULL);
}

static __printf(2, 3) void search__try_in_symfs(struct search *search, const char *fmt, ...)
{
	char name[PATH_MAX], path[PATH_MAX];
	va_list args;

	va_start(args, fmt);
	vsnprintf(name, sizeof(name), fmt, args);
	va_end(args);

	symbol__join_symfs(path, name);
	search__try_debug(search, path);
}

static void search__try_build_id(struct search *search)
{
	struct dso *dso = search->binary->dso;
	char path[PATH_MAX];

	if (__dso__build_id_filename(dso, path, sizeof(path), /*is_debug=*/false, false))
		search__try_debug(search, path);
	if (__dso__build_id_filename(dso, path, sizeof(path), /*is_debug=*/true, false))
		search__try_debug(search, path);

	if (search->build_id.size) {
		build_id__debug_path(&search->build_id, path);
		search__try_debug(search, path);
	}
}

static void search__try_debuglink(struct search *search, const char *name)
{
	const struct elf_image *code = search->binary->code;
	char copy[PATH_MAX];
	const char *link, *dir;
	GElf_Word crc;

	link = code ? dwelf_elf_gnu_debuglink(code->elf, &crc) : NULL;
	if (!link)
		return;

	strlcpy(copy, name, sizeof(copy));
	dir = dirname(copy);
	search__try_in_symfs(search, "%s/%s", dir, link);
	search__try_in_symfs(search, "%s/.debug/%s", dir, link);
	search__try_in_symfs(search, DEBUG_DIR "%s/%s", dir, link);
}

/* Distributions mirror the path, not always with its /usr, and compress no debug file. */
static void search__try_debug_dir(struct search *search, const char *name)
{
	const char *suffix = strrchr(name, '.');
	int len = suffix && search->binary->comp ? suffix - name : (int)strlen(name);
	const char *usr = "/usr";

	search__try_in_symfs(search, DEBUG_DIR "%.*s", len, name);
	search__try_in_symfs(search, DEBUG_DIR "%.*s.debug", len, name);
	if (strstarts(name, "/usr/")) {
		name += strlen(usr);
		len -= strlen(usr);
		usr = "";
	}
	search__try_in_symfs(search, DEBUG_DIR "%s%.*s", usr, len, name);
	search__try_in_symfs(search, DEBUG_DIR "%s%.*s.debug", usr, len, name);
}

static void search__program_or_module(struct search *search)
{
	struct dso *dso = search->binary->dso;
	const char *name = dso__long_name(dso);
	char path[PATH_MAX];

	symbol__join_symfs(path, name);
	search__try_named(search, name[0] == '[' ? name : path);

	/* With nothing to check a file against, only the recorded path can be trusted. */
	if (!search->binary->code && !search->build_id.size)
		return;

	/* The file that perf took the symbols from is most often the one. */
	if (dso__symsrc_filename(dso))
		search__try(search, dso__symsrc_filename(dso));
	search__try_build_id(search);
	search__try_debuglink(search, name);
	search__try_debug_dir(search, name);
	if (!dso__read_binary_type_filename(dso, DSO_BINARY_TYPE__OPENEMBEDDED_DEBUGINFO, "", path,
					    sizeof(path)))
		search__try_debug(search, path);
}

/* perf names a copy of this host's vDSO, which need not be the recorded one. */
static void search__vdso(struct search *search)
{
	if (search->build_id.size) {
		search__try(search, dso__long_name(search->binary->dso));
		search__try_build_id(search);
	}
	objfile_problem__set(search->code_problem, OBJFILE_NO_VDSO, NULL, NULL);
}

static void search__try_vmlinux(struct search *search, const char *name)
{
	char path[PATH_MAX];

	/* As in dso__load_vmlinux(). */
	symbol__join_symfs(path, name);
	search__try_named(search, name[0] == '/' ? name : path);
}

static void search__kernel(struct search *search)
{
	static const char * const installed[][2] = {
		{ "/boot/vmlinux-", "" },
		{ "/lib/modules/", "/build/vmlinux" },
		{ DEBUG_DIR "/boot/vmlinux-", "" },
		{ DEBUG_DIR "/boot/vmlinux-", ".debug" },
		{ DEBUG_DIR "/lib/modules/", "/vmlinux" },
	};
	struct objfile *binary = search->binary;
	enum dso_binary_type type = dso__binary_type(binary->dso);
	const char *release = perf_env__os_release(binary->machine->env);

	if (type == DSO_BINARY_TYPE__VMLINUX || type == DSO_BINARY_TYPE__GUEST_VMLINUX)
		search__try_vmlinux(search, dso__long_name(binary->dso));
	else if (symbol_conf.vmlinux_name && machine__is_host(binary->machine))
		search__try_vmlinux(search, symbol_conf.vmlinux_name);

	/* What -k names must do for the code, though its DWARF may be elsewhere. */
	if (!search->build_id.size || symbol_conf.ignore_vmlinux || search->code_problem->cause)
		return;

	search__try_build_id(search);
	if (!symbol_conf.vmlinux_name)
		search__try(search, "vmlinux");
	for (size_t i = 0; release && i < ARRAY_SIZE(installed); i++)
		search__try_in_symfs(search, "%s%s%s", installed[i][0], release, installed[i][1]);
}

void objfile__find_files(struct objfile *binary, struct objfile_fetcher *fetcher __maybe_unused,
			 struct objfile_problem *problem)
{
	struct search search = {
		.binary = binary, .build_id = *dso__bid(binary->dso), .code_problem = problem,
	};
	char *name;

	if (!dso__has_build_id(binary->dso) || symbol_conf.ignore_vmlinux_buildid)
		search.build_id.size = 0;

	if (binary->is_kernel && !binary->module_name)
		search__kernel(&search);
	else if (dso__is_vdso(binary->dso))
		search__vdso(&search);
	else
		search__program_or_module(&search);

	name = binary->code && !dso__is_vdso(binary->dso) ? strdup(binary->code->path) : NULL;
	if (name) {
		free(binary->name);
		binary->name = name;
	}
#ifdef HAVE_DEBUGINFOD_SUPPORT
	if (fetcher && search.build_id.size)
		objfile__fetch_files(binary, &search.build_id, fetcher);
#endif
	if (binary->debug)
		objfile_problem__clear(&binary->debug_problem);

	/* Only the kernel's search may end with no file to blame. */
	objfile_problem__set(problem, binary->debug_problem.cause ?: OBJFILE_NO_VMLINUX,
			     binary->debug_problem.path, NULL);
}
