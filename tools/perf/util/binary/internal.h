/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BINARY_INTERNAL_H
#define __PERF_BINARY_INTERNAL_H

#include <elfutils/libdwfl.h>
#include "objfile.h"
#include "image.h"
#include "symbols.h"

struct dso;
struct kcore_view;
struct machine;
struct map;

/* The symbols that say where code ($x) and data ($d) start, by address. */
struct mapping_symbol {
	u64	start;
	bool	is_data;
	bool	is_assembly;
};

/* @alt is the file to which dwz moved what several debug files share. */
struct objfile_dwarf {
	Dwarf		*dwarf;
	Dwfl		*dwfl;
	Dwarf		*alt;
	struct elf_image *alt_image;
};

/**
 * struct objfile - see objfile.h
 * @name: what messages call it
 * @module_name: as the kernel knows it, if it is a module
 * @dso: that of its samples; not counted, as the binary hangs on it
 * @code: NULL if the code comes from @kcore, or from nowhere
 * @debug: the file with the DWARF, which may be @code
 * @debug_problem: why a file that should have the DWARF is of no use
 * @kcore: owned by the kernel's binary and shared with those of modules
 * @in_kcore: what answers in the place of a module whose file is missing
 * @types: whichever of @dwarf_types and @btf_types answers for it
 * @comp: how the file of a module is compressed, as in struct kmod_path
 * @told: the user has had a message about it
 */
struct objfile {
	const struct objfile_arch *arch;
	char			*name;
	char			*module_name;
	struct dso		*dso;
	struct machine		*machine;
	struct elf_image	*code;
	struct elf_image	*debug;
	char			*debug_problem;
	struct kcore_view	*kcore;
	struct objfile		*in_kcore;
	struct objfile_dwarf	dwarf;
	struct typeinfo		*dwarf_types;
	struct typeinfo		*btf_types;
	char			*btf_path;
	char			*btf_problem;
	struct typeinfo		*types;
	void			(*delete_types)(struct typeinfo *types);

	DECLARE_VECTOR(mappings, struct mapping_symbol);
	DECLARE_VECTOR(relocs, struct objfile_reloc);
	struct symbol_table	symbols;

	void			*priv;
	void			(*delete_priv)(void *priv);

	int			comp;
	bool			is_kernel;
	bool			has_symbols;
	bool			has_mappings;
	bool			has_relocs;
	bool			has_btf_types;
	bool			has_types;
	bool			told;
};

enum type_source {
	TYPE_SOURCE_ANY,
	TYPE_SOURCE_DWARF,
	TYPE_SOURCE_BTF,
};

/* objfile.c */
extern enum type_source type_source;
/* @machine is that of a kernel or module, else NULL.  A module's @name is "[xfs]". */
struct objfile *objfile__new(const struct objfile_arch *arch, struct machine *machine,
			     struct dso *dso, const char *name);
struct objfile *objfile__new_module(const struct objfile_arch *arch, struct machine *machine,
				    struct dso *dso, const char *name);
/* Find and open its files.  Returns why there is no code, for the caller to free. */
char *objfile__open_files(struct objfile *binary);
struct symbol_table *objfile__symbols(struct objfile *binary);
/* For what kallsyms names.  OBJFILE_NO_ADDRESS unless just one symbol has @name. */
u64 objfile__address_by_name(struct objfile *binary, const char *name, u64 offset);

/* find.c */
char *objfile__find_files(struct objfile *binary);
/* Whether this is the kernel, or the module of that name, that runs here and now. */
bool build_id__is_running(const struct build_id *build_id, const char *module_name);
struct elf_image *objfile__find_alt_file(struct objfile *binary, const char *name,
					 const struct build_id *build_id);

/* dwarf.c */
void objfile__open_dwarf(struct objfile *binary);
void objfile__check_dwarf_lengths(struct objfile *binary);
void objfile__close_dwarf(struct objfile *binary);

/* elf-symbols.c */
void objfile__read_elf_symbols(struct objfile *binary);
/* The table that relocations refer to, and the address of one of its entries. */
const struct elf_section *elf_image__link_symbols(const struct elf_image *image);
u64 elf_image__symbol_address(const struct elf_image *image, const Elf64_Sym *symbols,
			      size_t index);

/* kcore.c */
struct kcore_view *kcore_view__new(struct objfile *kernel);
void kcore_view__delete(struct kcore_view *kcore);
const char *kcore_view__directory(const struct kcore_view *kcore);
/* It is /proc/kcore, not a copy. */
bool kcore_view__is_running(const struct kcore_view *kcore);
/* The module that holds this address of the running kernel, or NULL. */
struct objfile *kcore_view__module_at(struct kcore_view *kcore, u64 address);
struct objfile *kcore_view__module_named(struct kcore_view *kcore, const char *name);
/* From an address of the running kernel to one in the file of @module. */
u64 kcore_view__address_in_module(struct kcore_view *kcore, struct objfile *module, u64 address);
void kcore_view__read_symbols(struct kcore_view *kcore, struct objfile *binary);
/* What @module uses of the kernel and of other modules, marked as undefined. */
const struct objfile_symbol *kcore_view__import_at(struct kcore_view *kcore, u64 address);
bool kcore_view__read(struct kcore_view *kcore, u64 address, void *buf, size_t size);
bool kcore_view__section(struct objfile *binary, const char *name, u64 *start, u64 *size);

/* warn.c */
/* Every message about the samples in a dso goes through here.  None is shown twice. */
void objfile__tell(struct dso *dso, const char *fmt, ...) __printf(2, 3);
/* A message for later, to be freed; NULL if memory is short. */
char *objfile__message(const char *fmt, ...) __printf(1, 2);
const char *objfile__types_path(const struct objfile *binary);
void objfile__tell_no_code(struct objfile *binary, const char *problem);

/* btf-find.c */
#ifdef HAVE_LIBBPF_SUPPORT
/* NULL if it has no BTF, or with btf_problem set if that is of no use. */
struct typeinfo *objfile__btf_types(struct objfile *binary);
#else
static inline struct typeinfo *objfile__btf_types(struct objfile *binary)
{
	if (binary->is_kernel && !binary->btf_problem)
		binary->btf_problem =
			objfile__message("This perf cannot read BTF, as it was built without libbpf");
	return NULL;
}
#endif

#endif /* __PERF_BINARY_INTERNAL_H */
