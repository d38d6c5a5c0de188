// SPDX-License-Identifier: GPL-2.0
/* The binaries of the modules in kcore. */
#include <string.h>
#include "../dso.h"
#include "../dsos.h"
#include "../machine.h"
#include "kcore.h"

/* The recording has a dso for the module too, with its path and build ID. */
static struct objfile *kcore_view__open_module(struct kcore_view *kcore, const char *name)
{
	struct machine *machine = kcore->kernel->machine;
	struct dso *dso = dsos__find(&machine->dsos, name, /*cmp_short=*/true);
	struct objfile *module = objfile__new_module(kcore->kernel->arch, machine, dso, name);
	struct objfile_problem problem = {};

	if (module) {
		module->kcore = kcore;
		if (dso && dso__has_build_id(dso))
			objfile__find_files(module, NULL, &problem);
		objfile_problem__clear(&problem);
		module->dso = kcore->kernel->dso;
	}
	dso__put(dso);
	return module;
}

struct objfile *kcore_view__module_named(struct kcore_view *kcore, const char *name)
{
	vector__for_each(&kcore->modules, module) {
		if (strcmp(module->name, name))
			continue;
		if (!module->binary)
			module->binary = kcore_view__open_module(kcore, name);
		return module->binary;
	}
	return NULL;
}

struct objfile *kcore_view__module_at(struct kcore_view *kcore, u64 address)
{
	const struct kcore_symbol *found = kcore_view__symbol_at(kcore, address);
	const struct kcore_module *module;

	if (!found || !found->module)
		return NULL;

	module = &kcore->modules.at[found->module];
	return module->binary ?: kcore_view__module_named(kcore, module->name);
}

/* Take the offset from the nearest earlier symbol whose name is unique in the module's file. */
u64 kcore_view__address_in_module(struct kcore_view *kcore, struct objfile *module, u64 address)
{
	const struct kcore_symbol *found = kcore_view__symbol_at(kcore, address);

	for (size_t i = found ? found - kcore->symbols.at + 1 : 0; i--;) {
		const struct objfile_symbol *running = &kcore->symbols.at[i].symbol;
		u64 in_file;

		if (kcore->symbols.at[i].module != found->module)
			break;
		in_file = objfile__address_by_name(module, running->name, address - running->start);
		if (in_file != OBJFILE_NO_ADDRESS)
			return in_file;
	}
	return OBJFILE_NO_ADDRESS;
}
