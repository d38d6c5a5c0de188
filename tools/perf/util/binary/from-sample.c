// SPDX-License-Identifier: GPL-2.0
/* From a sample to the binary behind it, and from perf's addresses to that binary's. */
#include <stdlib.h>
#include <string.h>
#include <internal/rc_check.h>
#include "../dso.h"
#include "../dsos.h"
#include "../machine.h"
#include "../map.h"
#include "../map_symbol.h"
#include "../maps.h"
#include "../symbol.h"
#include "../vdso.h"
#include "kcore.h"

static bool objfile__has_code(const struct objfile *binary)
{
	return binary && (binary->code || binary->kcore);
}

/* A module that is sampled before perf has opened kcore still has a dso of its own. */
static struct objfile *objfile__module_in_kcore(struct objfile *binary)
{
	struct map *map = binary->module_name ? machine__kernel_map(binary->machine) : NULL;
	struct objfile *kernel;

	if (!map)
		return NULL;

	map__load(map);
	kernel = dso__is_kcore(map__dso(map)) ? objfile__kernel(binary) : NULL;
	return kernel && kernel->kcore ?
	       kcore_view__module_named(kernel->kcore, dso__short_name(binary->dso)) : NULL;
}

static bool is_generated_code(const struct dso *dso)
{
	enum dso_binary_type type = dso__binary_type(dso);

	return type == DSO_BINARY_TYPE__BPF_PROG_INFO || type == DSO_BINARY_TYPE__BPF_IMAGE ||
	       type == DSO_BINARY_TYPE__OOL || is_perf_pid_map_name(dso__long_name(dso));
}

static void objfile__load(struct objfile *binary, struct objfile_fetcher *fetcher)
{
	struct objfile_problem problem = {};

	if (is_generated_code(binary->dso)) {
		objfile__note(binary, OBJFILE_LOST_CODE, OBJFILE_GENERATED, NULL, NULL);
		return;
	}

	objfile__find_files(binary, fetcher, &problem);
	if (dso__is_kcore(binary->dso))
		binary->kcore = kcore_view__new(binary);
	else if (!binary->code)
		binary->in_kcore = objfile__module_in_kcore(binary);

	if (!objfile__has_code(binary) && !binary->in_kcore)
		objfile__note_kept(binary, OBJFILE_LOST_CODE, &problem);
	objfile_problem__clear(&problem);
}

struct objfile *objfile__fetch(struct map *map, const struct objfile_arch *arch,
			       struct objfile_fetcher *fetcher)
{
	struct dso *dso = map__dso(map);
	struct machine *machine = dso__kernel(dso) ? maps__machine(map__kmaps(map)) : NULL;
	struct objfile *binary = dso__objfile(dso);

	if (binary || !arch)
		return binary;

	map__load(map);
	if (machine && dso__is_kmod(dso))
		binary = objfile__new_module(arch, machine, dso, dso__short_name(dso));
	else
		binary = objfile__new(arch, machine, dso,
				      dso__is_vdso(dso) ? dso__short_name(dso) :
							  dso__long_name(dso));

	if (binary) {
		dso__set_objfile(dso, binary);
		objfile__load(binary, fetcher);
	}
	return binary;
}

struct objfile *objfile__of(struct map_symbol *ms, const struct objfile_arch *arch)
{
	struct map *map = ms->map;
	struct dso *dso = map ? map__dso(map) : NULL;
	struct objfile *binary;

	if (!dso)
		return NULL;

	binary = dso__objfile(dso);

	/* Each section of vmlinux but .text has a dso of its own. */
	if (!binary && dso__kernel(dso) && !dso__is_kmod(dso) && !is_generated_code(dso))
		map = machine__kernel_map(maps__machine(map__kmaps(map)));
	if (!binary && map)
		binary = objfile__fetch(map, arch, NULL);
	if (!objfile__has_code(binary))
		return binary ? binary->in_kcore : NULL;

	if (binary->kcore && ms->sym)
		return kcore_view__module_at(binary->kcore,
					     map__unmap_ip(ms->map, ms->sym->start)) ?: binary;
	return binary;
}

struct objfile *objfile__opened(struct map_symbol *ms)
{
	return objfile__of(ms, NULL);
}

struct objfile *objfile__kernel(struct objfile *binary)
{
	struct map *map = binary->module_name ? machine__kernel_map(binary->machine) : NULL;
	struct objfile *kernel = map ? objfile__fetch(map, binary->arch, NULL) : NULL;

	return objfile__has_code(kernel) ? kernel : NULL;
}

struct visitor {
	void	(*visit)(struct objfile *binary, void *ctx);
	void	*ctx;
};

static int visit_dso(struct dso *dso, void *data)
{
	struct objfile *binary = dso__objfile(dso);
	const struct visitor *visitor = data;

	if (binary)
		visitor->visit(binary, visitor->ctx);
	if (binary && binary->kcore)
		kcore_view__visit_modules(binary->kcore, visitor->visit, visitor->ctx);
	return 0;
}

void objfile__for_each(struct machines *machines, void (*visit)(struct objfile *binary, void *ctx),
		       void *ctx)
{
	struct visitor visitor = { visit, ctx };

	dsos__for_each_dso(&machines->host.dsos, visit_dso, &visitor);
	for (struct rb_node *node = rb_first_cached(&machines->guests); node; node = rb_next(node))
		dsos__for_each_dso(&rb_entry(node, struct machine, rb_node)->dsos, visit_dso,
				   &visitor);
}

/* How far KASLR moved the kernel from where vmlinux has it. */
static u64 objfile__slide(struct objfile *binary)
{
	struct ref_reloc_sym *ref = map__kmap(machine__kernel_map(binary->machine))->ref_reloc_sym;
	const struct objfile_symbol *symbol;

	if (!ref || !ref->name)
		return 0;
	if (ref->unrelocated_addr)
		return ref->addr - ref->unrelocated_addr;

	symbol = objfile__symbol_named(binary, ref->name);
	return symbol ? ref->addr - symbol->start : 0;
}

u64 objfile__address(struct objfile *binary, struct map_symbol *ms, u64 ip)
{
	u64 running = map__unmap_ip(ms->map, ip);

	if (!binary->code)
		return running;
	if (!binary->is_kernel)
		return elf_image__address_of_offset(binary->code, ip);
	if (!binary->module_name)
		return running - objfile__slide(binary);
	if (binary->kcore)
		return kcore_view__address_in_module(binary->kcore, binary, running);
	if (ms->sym && !dso__rel(binary->dso))
		return objfile__address_by_name(binary, ms->sym->name, ip - ms->sym->start);
	return elf_image__address_in_module(binary->code, binary->machine->env,
					    running - map__start(ms->map));
}
