// SPDX-License-Identifier: GPL-2.0
/* Read the BTF of a binary, and check that it fits. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include "../../debug.h"
#include "../../dso.h"
#include "../../binary/objfile.h"
#include "provider.h"
#include "../source.h"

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

/* Returns 0 or an objfile_cause. */
static int read_btf(struct objfile *binary, struct objfile_types *types, int comp)
{
	struct objfile *kernel = objfile__kernel(binary);
	struct objfile_types *of_kernel = kernel ? objfile__findnew_types(kernel) : NULL;
	struct typeinfo *base = of_kernel ? objfile__btf_types(kernel, of_kernel) : NULL;
	struct btf *btf;

	if (objfile__module_name(binary) && !base)
		return OBJFILE_BTF_NO_BASE;

	btf = parse_btf(types->btf_path, comp, base ? btf_provider(base)->btf : NULL);
	if (!btf)
		return errno == EACCES || errno == EIO || errno == ENOMEM ? errno :
									    OBJFILE_BTF_CORRUPT;

	if (!fits_symbols(binary, btf)) {
		btf__free(btf);
		return OBJFILE_BTF_OTHER_KERNEL;
	}
	types->btf = typeinfo__from_btf(btf, base, binary);
	return types->btf ? 0 : ENOMEM;
}

struct typeinfo *objfile__btf_types(struct objfile *binary, struct objfile_types *types)
{
	char path[PATH_MAX];
	bool is_found;
	int comp;

	if (types->has_btf)
		return types->btf;

	types->has_btf = true;
	is_found = objfile__find_btf(binary, path, &comp);
	if (!*path)
		return NULL;

	types->btf_path = strdup(path);
	if (!types->btf_path)
		types->btf_cause = ENOMEM;
	else
		types->btf_cause = is_found ? read_btf(binary, types, comp) : ENOENT;
	return types->btf;
}
