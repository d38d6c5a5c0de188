// SPDX-License-Identifier: GPL-2.0
/* Where the BTF of a binary is.  Each place is tied to the build that was recorded. */
#include <limits.h>
#include <stdio.h>
#include <unistd.h>
#include <api/fs/fs.h>
#include <linux/string.h>
#include "../kcore-btf.h"
#include "kcore.h"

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

bool objfile__find_btf(const struct objfile *binary, char *path, int *comp)
{
	*comp = binary->comp;
	*path = '\0';
	return find_in_image(binary->code, path) || find_in_image(binary->debug, path) ||
	       (find_beside_kcore(binary, path) && !access(path, F_OK)) ||
	       (find_in_sysfs(binary, path) && !access(path, F_OK));
}
