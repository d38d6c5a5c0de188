// SPDX-License-Identifier: GPL-2.0
/* Where the BTF of a binary is.  Each place is tied to the build that was recorded. */
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <api/fs/fs.h>
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <linux/string.h>
#include "../debug.h"
#include "../dso.h"
#include "../kcore-btf.h"
#include "../path.h"
#include "../symbol.h"
#include "../binary/internal.h"
#include "btf-provider.h"

/* What /sys/kernel/btf calls it. */
static const char *objfile__btf_name(const struct objfile *binary)
{
	return binary->module_name ?: "vmlinux";
}

static bool find_in_image(const struct elf_image *image, char *path)
{
	const struct elf_section *section = image ? elf_image__section(image, ".BTF") : NULL;

	if (!section || !section->bytes)
		return false;

	strlcpy(path, image->path, PATH_MAX);
	return true;
}

static bool find_beside_kcore(const struct objfile *binary, char *path)
{
	if (!binary->kcore || kcore_view__is_running(binary->kcore))
		return false;

	snprintf(path, PATH_MAX, "%s/" BTF_COPY_PREFIX "%s", kcore_view__directory(binary->kcore),
		 objfile__btf_name(binary));
	return true;
}

static bool find_in_sysfs(const struct objfile *binary, char *path)
{
	if (!binary->is_kernel)
		return false;
	if (binary->code ? !build_id__is_running(&binary->code->build_id, binary->module_name) :
			   !kcore_view__is_running(binary->kcore))
		return false;

	snprintf(path, PATH_MAX, "%s/kernel/btf/%s", sysfs__mountpoint(),
		 objfile__btf_name(binary));
	return true;
}

/* The path is that of the last place that could have had it, if none does. */
static bool objfile__find_btf(const struct objfile *binary, char *path)
{
	*path = '\0';
	return find_in_image(binary->code, path) || find_in_image(binary->debug, path) ||
	       (find_beside_kcore(binary, path) && !access(path, F_OK)) ||
	       (find_in_sysfs(binary, path) && !access(path, F_OK));
}

static __printf(2, 0) int print_if_verbose(enum libbpf_print_level level __maybe_unused,
					   const char *fmt, va_list args)
{
	return veprintf(1, verbose, fmt, args);
}

/* Sets errno if it returns NULL. */
static struct btf *parse_btf(const char *path, int comp, struct btf *base)
{
	char plain[KMOD_DECOMP_LEN] = "";
	libbpf_print_fn_t print;
	struct btf *btf;
	int err = 0;

	if (comp) {
		int fd = filename__decompress(path, plain, sizeof(plain), comp, &err);

		if (fd < 0) {
			errno = EIO;
			return NULL;
		}
		close(fd);
	}

	print = libbpf_set_print(print_if_verbose);
	btf = btf__parse_split(*plain ? plain : path, base);
	err = errno;
	libbpf_set_print(print);
	if (*plain)
		unlink(plain);
	errno = err;
	return btf;
}

/*
 * Split BTF counts its ids and names on from the kernel's, and nothing in it says
 * which kernel that was.  On another, its functions' names come out as nonsense.
 */
static bool fits_symbols(struct objfile *binary, const struct btf *btf)
{
	const struct btf *base = btf__base_btf(btf);
	u32 nr = 0, nr_found = 0;

	for (u32 id = base ? btf__type_cnt(base) : 1; id < btf__type_cnt(btf) && nr < 1000; id++) {
		const struct btf_type *t = btf__type_by_id(btf, id);

		if (!btf_is_func(t))
			continue;
		nr++;
		nr_found += !!objfile__symbol_named(binary,
						    btf__name_by_offset(btf, t->name_off) ?: "");
	}
	return !nr || nr_found * 4 > nr;
}

static struct typeinfo *objfile__read_btf(struct objfile *binary, const char *path)
{
	struct objfile *kernel = objfile__kernel(binary);
	struct typeinfo *base = kernel ? objfile__btf_types(kernel) : NULL;
	struct btf *btf;

	if (binary->module_name && !base) {
		binary->btf_problem =
			objfile__message("The BTF in %s builds on the kernel's, which is not to be had",
					 path);
		return NULL;
	}

	btf = parse_btf(path, binary->comp, base ? btf_provider(base)->btf : NULL);
	if (!btf && (errno == EACCES || errno == EIO || errno == ENOMEM))
		binary->btf_problem = objfile__message("The BTF in %s cannot be read: %m", path);
	else if (!btf)
		binary->btf_problem =
			objfile__message("The BTF in %s is cut short, corrupt%s or too new for this perf (-v says more)",
					 path, base ? ", made for another kernel" : "");
	else if (!fits_symbols(binary, btf))
		binary->btf_problem = objfile__message("The BTF in %s was made for another kernel",
						       path);
	else
		return typeinfo__from_btf(btf, base, binary);

	btf__free(btf);
	return NULL;
}

struct typeinfo *objfile__btf_types(struct objfile *binary)
{
	char path[PATH_MAX];

	if (binary->has_btf_types)
		return binary->btf_types;

	binary->has_btf_types = true;
	binary->delete_types = typeinfo__delete;
	if (objfile__find_btf(binary, path)) {
		binary->btf_types = objfile__read_btf(binary, path);
		binary->btf_path = strdup(path);
	} else if (*path) {
		binary->btf_problem = objfile__message("The BTF in %s is missing", path);
	}
	return binary->btf_types;
}
