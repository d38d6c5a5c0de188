// SPDX-License-Identifier: GPL-2.0
/* Open, cache and free a binary, with its types and its analysis. */
#include <stdlib.h>
#include <string.h>
#include <internal/rc_check.h>
#include <linux/zalloc.h>
#include "../dso.h"
#include "kcore.h"

static bool is_exiting;

struct objfile *objfile__new(const struct objfile_arch *arch, struct machine *machine,
			     struct dso *dso, const char *name)
{
	struct objfile *binary = zalloc(sizeof(*binary));

	if (!binary)
		return NULL;

	binary->arch = arch;
	binary->machine = machine;
	binary->dso = dso;
	binary->is_kernel = machine;
	binary->name = strdup(name);
	if (binary->name)
		mutex_init(&binary->lock);
	else
		zfree(&binary);
	return binary;
}

struct objfile *objfile__new_module(const struct objfile_arch *arch, struct machine *machine,
				    struct dso *dso, const char *name)
{
	struct objfile *binary = objfile__new(arch, machine, dso, name);

	if (!binary)
		return NULL;

	binary->comp = dso ? dso__comp(dso) : 0;
	name += name[0] == '[';
	binary->module_name = strndup(name, strcspn(name, "]"));
	if (binary->module_name)
		return binary;

	objfile__delete(binary);
	return NULL;
}

void objfile__keep_until_exit(void)
{
	/* A debug build frees everything, so that leaks show. */
#if defined(NDEBUG) && !defined(REFCNT_CHECKING)
	is_exiting = true;
#endif
}

void objfile__delete(struct objfile *binary)
{
	if (!binary || is_exiting)
		return;

	objfile__set_priv(binary, NULL, NULL);
	if (binary->kcore && !binary->module_name) {
		vector__for_each(&binary->kcore->modules, module)
			objfile__delete(module->binary);
		kcore_view__delete(binary->kcore);
	}
	if (binary->types)
		binary->delete_types(binary->types);
	debug_file__delete(binary->debug_file);
	symbol_table__exit(&binary->symbols);
	elf_image__put(binary->code);
	elf_image__put(binary->debug);
	elf_image__put(binary->alt);
	free(binary->mappings.at);
	free(binary->relocs.at);
	objfile_problem__clear(&binary->debug_problem);
	vector__for_each(&binary->problems, problem)
		objfile_problem__clear(problem);
	free(binary->problems.at);
	mutex_destroy(&binary->lock);
	free(binary->module_name);
	free(binary->name);
	free(binary);
}

bool objfile__is_kernel(const struct objfile *binary)
{
	return binary->is_kernel;
}

bool objfile__is_live(const struct objfile *binary)
{
	return !binary->code;
}

const char *objfile__name(const struct objfile *binary)
{
	return binary->name;
}

const char *objfile__module_name(const struct objfile *binary)
{
	return binary->module_name;
}

struct dso *objfile__dso(const struct objfile *binary)
{
	return binary->dso;
}

struct objfile_source *objfile__source(struct objfile *binary)
{
	return &binary->source;
}

void objfile__release_pages(struct objfile *binary)
{
	if (binary->debug_file)
		debug_file__release_pages(binary->debug_file);
}

struct objfile_types *objfile__types(const struct objfile *binary)
{
	return binary->types;
}

void objfile__set_types(struct objfile *binary, struct objfile_types *types,
			void (*delete)(struct objfile_types *types))
{
	binary->types = types;
	binary->delete_types = delete;
}

void *objfile__priv(const struct objfile *binary)
{
	return binary->priv;
}

void objfile__set_priv(struct objfile *binary, void *priv, void (*delete)(void *priv))
{
	if (binary->delete_priv)
		binary->delete_priv(binary->priv);
	binary->priv = priv;
	binary->delete_priv = delete;
}
