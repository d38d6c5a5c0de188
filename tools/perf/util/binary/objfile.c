// SPDX-License-Identifier: GPL-2.0
/* From a sample to the binary behind it, and from perf's addresses to that binary's. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <internal/lib.h>
#include <internal/rc_check.h>
#include <linux/sizes.h>
#include <linux/zalloc.h>
#include "../dso.h"
#include "../machine.h"
#include "../map.h"
#include "../map_symbol.h"
#include "../maps.h"
#include "../symbol.h"
#include "internal.h"

enum type_source type_source;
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
	if (!binary->name)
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
	if (!binary->module_name)
		kcore_view__delete(binary->kcore);
	if (binary->delete_types) {
		binary->delete_types(binary->dwarf_types);
		binary->delete_types(binary->btf_types);
	}
	objfile__close_dwarf(binary);
	symbol_table__exit(&binary->symbols);
	elf_image__put(binary->code);
	elf_image__put(binary->debug);
	free(binary->mappings.at);
	free(binary->relocs.at);
	free(binary->debug_problem);
	free(binary->btf_problem);
	free(binary->btf_path);
	free(binary->module_name);
	free(binary->name);
	free(binary);
}

char *objfile__open_files(struct objfile *binary)
{
	char *problem = objfile__find_files(binary);
	char *path = binary->code ? strdup(binary->code->path) : NULL;

	if (path) {
		free(binary->name);
		binary->name = path;
	}

	/* Without the file's code there is only kcore's, at other addresses than the DWARF's. */
	if (binary->code && binary->debug && type_source != TYPE_SOURCE_BTF)
		objfile__open_dwarf(binary);
	elf_image__close_fd(binary->code);
	elf_image__close_fd(binary->debug);
	return problem;
}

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

static void objfile__load(struct objfile *binary)
{
	char *problem = objfile__open_files(binary);

	if (dso__is_kcore(binary->dso))
		binary->kcore = kcore_view__new(binary);
	else if (!binary->code)
		binary->in_kcore = objfile__module_in_kcore(binary);

	if (!objfile__has_code(binary) && !binary->in_kcore)
		objfile__tell_no_code(binary, problem);
	free(problem);
}

static struct objfile *objfile__of_map(struct map *map, const struct objfile_arch *arch)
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
		binary = objfile__new(arch, machine, dso, dso__long_name(dso));

	if (binary) {
		dso__set_objfile(dso, binary);
		objfile__load(binary);
	}
	return binary;
}

static bool is_generated_code(const struct dso *dso)
{
	enum dso_binary_type type = dso__binary_type(dso);

	return type == DSO_BINARY_TYPE__BPF_PROG_INFO || type == DSO_BINARY_TYPE__BPF_IMAGE ||
	       type == DSO_BINARY_TYPE__OOL || is_perf_pid_map_name(dso__long_name(dso));
}

struct objfile *objfile__of(struct map_symbol *ms, const struct objfile_arch *arch)
{
	struct map *map = ms->map;
	struct dso *dso = map ? map__dso(map) : NULL;
	struct objfile *binary;

	if (!dso)
		return NULL;

	binary = dso__objfile(dso);
	if (!binary && is_generated_code(dso)) {
		objfile__tell(dso,
			      "Code made at run time, by a JIT compiler or for BPF, has no data types.");
		return NULL;
	}

	/* Each section of vmlinux but .text has a dso of its own. */
	if (!binary && dso__kernel(dso) && !dso__is_kmod(dso))
		map = machine__kernel_map(maps__machine(map__kmaps(map)));
	if (!binary && map)
		binary = objfile__of_map(map, arch);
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
	struct objfile *kernel = map ? objfile__of_map(map, binary->arch) : NULL;

	return objfile__has_code(kernel) ? kernel : NULL;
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

u64 objfile__address_by_name(struct objfile *binary, const char *name, u64 offset)
{
	const struct objfile_symbol *symbol = objfile__symbol_named(binary, name);

	if (!symbol || symbol->is_undefined || objfile__name_is_shared(binary, name))
		return OBJFILE_NO_ADDRESS;
	return symbol->start + offset;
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
	return elf_image__address_in_module(binary->code, running - map__start(ms->map));
}

bool objfile__is_kernel(const struct objfile *binary)
{
	return binary->is_kernel;
}

bool objfile__is_live(const struct objfile *binary)
{
	return !binary->code;
}

bool objfile__read(struct objfile *binary, u64 address, void *buf, size_t size)
{
	if (!binary->code)
		return kcore_view__read(binary->kcore, address, buf, size);
	return elf_image__read(binary->code, address, buf, size);
}

bool objfile__section(struct objfile *binary, const char *name, u64 *start, u64 *size)
{
	const struct elf_section *section;

	if (!binary->code)
		return kcore_view__section(binary, name, start, size);

	section = elf_image__section(binary->code, name);
	if (!section || !(section->flags & SHF_ALLOC))
		return false;

	*start = section->address;
	*size = section->size;
	return true;
}

const char *objfile__section_at(const struct objfile *binary, u64 address, u64 *start)
{
	for (size_t i = 0; binary->code && i < binary->code->nr_sections; i++) {
		const struct elf_section *section = &binary->code->sections[i];

		if (section->flags & SHF_ALLOC && address - section->address < section->size) {
			*start = section->address;
			return section->name;
		}
	}
	return NULL;
}

bool objfile__is_from_clang(const struct objfile *binary)
{
	const struct elf_section *comment;
	static const char mark[] = "clang version";

	comment = binary->code ? elf_image__section(binary->code, ".comment") : NULL;
	return comment && comment->bytes &&
	       memmem(comment->bytes, comment->size, mark, strlen(mark));
}

u64 objfile__tls_align(const struct objfile *binary)
{
	for (size_t i = 0; binary->code && i < binary->code->nr_segments; i++) {
		if (binary->code->segments[i].p_type == PT_TLS)
			return binary->code->segments[i].p_align ?: 1;
	}
	return 0;
}

struct symbol_table *objfile__symbols(struct objfile *binary)
{
	if (binary->has_symbols)
		return &binary->symbols;

	binary->has_symbols = true;
	if (binary->code)
		objfile__read_elf_symbols(binary);
	else
		kcore_view__read_symbols(binary->kcore, binary);
	return &binary->symbols;
}

const struct objfile_symbol *objfile__symbol_at(struct objfile *binary, u64 address)
{
	const struct symbol_entry *entry = symbol_table__at(objfile__symbols(binary), address);

	if (entry)
		return &entry->symbol;
	return binary->code ? NULL : kcore_view__import_at(binary->kcore, address);
}

const struct objfile_symbol *objfile__symbol_near(struct objfile *binary, u64 address)
{
	const struct symbol_entry *entry = symbol_table__near(objfile__symbols(binary), address);

	return entry ? &entry->symbol : NULL;
}

const struct objfile_symbol *objfile__symbol_named(struct objfile *binary, const char *name)
{
	bool is_shared;
	struct symbol_entry *entry = symbol_table__named(objfile__symbols(binary), name,
							 &is_shared);

	return entry ? &entry->symbol : NULL;
}

bool objfile__between(struct objfile *binary, const char *first_label, const char *end_label,
		      u64 *start, u64 *size)
{
	const struct objfile_symbol *first = objfile__symbol_named(binary, first_label);
	const struct objfile_symbol *end = objfile__symbol_named(binary, end_label);

	if (!first || !end || end->start < first->start)
		return false;

	*start = first->start;
	*size = end->start - first->start;
	return true;
}

bool objfile__name_is_shared(struct objfile *binary, const char *name)
{
	bool is_shared;

	symbol_table__named(objfile__symbols(binary), name, &is_shared);
	return is_shared;
}

bool objfile__share(struct objfile *binary)
{
	const struct objfile_reloc *relocs;

	if (!binary->code || binary->module_name)
		return false;

	objfile__symbol_at(binary, 0);
	objfile__symbol_named(binary, "");
	objfile__is_data(binary, 0);
	objfile__relocs(binary, 0, 0, &relocs);
	return true;
}

void objfile__release_pages(struct objfile *binary)
{
	size_t size = 0;
	char *file = binary->dwarf.dwarf ? elf_rawfile(binary->debug->elf, &size) : NULL;

	/* What libelf cannot map it reads into a block that, this large, is never page-aligned. */
	if (size >= SZ_64M && !binary->debug->is_relocatable && !((uintptr_t)file % page_size))
		madvise(file, size, MADV_DONTNEED);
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
