// SPDX-License-Identifier: GPL-2.0
/* Whether a file is the one that was recorded, and of the right kind. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <api/fs/fs.h>
#include <linux/string.h>
#include "../dso.h"
#include "../namespaces.h"
#include "../symbol.h"
#include "internal.h"

bool build_id__matches(const struct build_id *recorded, const struct build_id *found)
{
	return found->size && found->size <= recorded->size &&
	       !memcmp(recorded->data, found->data, found->size) &&
	       !memchr_inv(recorded->data + found->size, 0, recorded->size - found->size);
}

bool build_id__is_running(const struct build_id *build_id, const char *module_name)
{
	struct build_id running = {};
	char path[PATH_MAX];

	if (module_name)
		snprintf(path, sizeof(path), "%s/module/%s/notes/.note.gnu.build-id",
			 sysfs__mountpoint(), module_name);
	else
		snprintf(path, sizeof(path), "%s/kernel/notes", sysfs__mountpoint());
	return !sysfs__read_build_id(path, &running) && build_id__matches(build_id, &running);
}

void build_id__debug_path(const struct build_id *build_id, char *path)
{
	char hex[SBUILD_ID_SIZE], name[PATH_MAX];

	build_id__snprintf(build_id, hex, sizeof(hex));
	snprintf(name, sizeof(name), DEBUG_DIR "/.build-id/%.2s/%s.debug", hex, hex + 2);
	__symbol__join_symfs(path, PATH_MAX, name);
}

/* The file is looked for as the recorded process saw it, then as we see it. */
int objfile__open_image(const struct objfile *binary, const char *path, int comp,
			struct elf_image **image)
{
	struct nsinfo *nsi = dso__nsinfo(binary->dso);
	struct nscookie cookie;
	char *in_root;
	int err;

	nsinfo__mountns_enter(nsi, &cookie);
	err = elf_image__open(path, comp, binary->arch, image);
	nsinfo__mountns_exit(&cookie);
	if (err != -ENOENT || !nsi)
		return err;

	if (nsinfo__need_setns(nsi) && !elf_image__open(path, comp, binary->arch, image))
		return 0;

	in_root = dso__filename_with_chroot(binary->dso, path);
	if (in_root)
		err = elf_image__open(in_root, comp, binary->arch, image);
	free(in_root);
	return err;
}
