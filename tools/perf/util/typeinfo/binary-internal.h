/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_BINARY_INTERNAL_H
#define __PERF_TYPEINFO_BINARY_INTERNAL_H

#include <elfutils/libdwfl.h>
#include "binary.h"
#include "binary-image.h"
#include "binary-symbols.h"

struct dso;
struct kcore;
struct machine;
struct map;

/* The symbols that say where code ($x) and data ($d) start, by address. */
struct mapping_symbol {
	u64	start;
	bool	is_data;
	bool	is_assembly;
};

/* @alt is the file to which dwz moved what several debug files share. */
struct binary_dwarf {
	Dwarf		*dwarf;
	Dwfl		*dwfl;
	Dwarf		*alt;
	struct image	*alt_image;
};

/**
 * struct binary - see binary.h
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
struct binary {
	char			*name;
	char			*module_name;
	struct dso		*dso;
	struct machine		*machine;
	struct image		*code;
	struct image		*debug;
	char			*debug_problem;
	struct kcore		*kcore;
	struct binary		*in_kcore;
	struct binary_dwarf	dwarf;
	struct typeinfo		*dwarf_types;
	struct typeinfo		*btf_types;
	char			*btf_path;
	char			*btf_problem;
	struct typeinfo		*types;
	void			(*delete_types)(struct typeinfo *types);

	DECLARE_VECTOR(mappings, struct mapping_symbol);
	DECLARE_VECTOR(relocs, struct binary_reloc);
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

/* binary.c */
extern enum type_source type_source;
/* @machine is that of a kernel or module, else NULL.  A module's @name is "[xfs]". */
struct binary *binary__new(struct machine *machine, struct dso *dso, const char *name);
struct binary *binary__new_module(struct machine *machine, struct dso *dso, const char *name);
/* Find and open its files.  Returns why there is no code, for the caller to free. */
char *binary__open_files(struct binary *binary);
struct symbol_table *binary__symbols(struct binary *binary);
/* For what kallsyms names.  BINARY_NO_ADDRESS unless just one symbol has @name. */
u64 binary__address_by_name(struct binary *binary, const char *name, u64 offset);

/* binary-find.c */
char *binary__find_files(struct binary *binary);
/* Whether this is the kernel, or the module of that name, that runs here and now. */
bool build_id__is_running(const struct build_id *build_id, const char *module_name);
struct image *binary__find_alt_file(struct binary *binary, const char *name,
				    const struct build_id *build_id);

/* binary-dwarf.c */
void binary__open_dwarf(struct binary *binary);
void binary__check_dwarf_lengths(struct binary *binary);
void binary__close_dwarf(struct binary *binary);

/* binary-elf-symbols.c */
void binary__read_elf_symbols(struct binary *binary);
/* The table that relocations refer to, and the address of one of its entries. */
const struct image_section *image__link_symbols(const struct image *image);
u64 image__symbol_address(const struct image *image, const Elf64_Sym *symbols, size_t index);

/* binary-kcore.c */
struct kcore *kcore__new(struct binary *kernel);
void kcore__delete(struct kcore *kcore);
const char *kcore__directory(const struct kcore *kcore);
/* It is /proc/kcore, not a copy. */
bool kcore__is_running(const struct kcore *kcore);
/* The module that holds this address of the running kernel, or NULL. */
struct binary *kcore__module_at(struct kcore *kcore, u64 address);
struct binary *kcore__module_named(struct kcore *kcore, const char *name);
/* From an address of the running kernel to one in the file of @module. */
u64 kcore__address_in_module(struct kcore *kcore, struct binary *module, u64 address);
void kcore__read_symbols(struct kcore *kcore, struct binary *binary);
/* What @module uses of the kernel and of other modules, marked as undefined. */
const struct binary_symbol *kcore__import_at(struct kcore *kcore, u64 address);
bool kcore__read(struct kcore *kcore, u64 address, void *buf, size_t size);
bool kcore__section(struct binary *binary, const char *name, u64 *start, u64 *size);

/* binary-warn.c */
/* Every message about the samples in a dso goes through here.  None is shown twice. */
void binary__tell(struct dso *dso, const char *fmt, ...) __printf(2, 3);
/* A message for later, to be freed; NULL if memory is short. */
char *binary__message(const char *fmt, ...) __printf(1, 2);
const char *binary__types_path(const struct binary *binary);
void binary__tell_no_code(struct binary *binary, const char *problem);

/* btf-find.c */
#ifdef HAVE_LIBBPF_SUPPORT
/* NULL if it has no BTF, or with btf_problem set if that is of no use. */
struct typeinfo *binary__btf_types(struct binary *binary);
#else
static inline struct typeinfo *binary__btf_types(struct binary *binary)
{
	if (binary->is_kernel && !binary->btf_problem)
		binary->btf_problem =
			binary__message("This perf cannot read BTF, as it was built without libbpf");
	return NULL;
}
#endif

#endif /* __PERF_TYPEINFO_BINARY_INTERNAL_H */
