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
 * @dso: not counted, as the binary hangs on it; NULL for a module in kcore
 * @code: NULL if the code comes from @kcore, or from nowhere
 * @debug: the file with the DWARF, which may be @code
 * @debug_problem: why a file that should have the DWARF is of no use
 * @kcore: owned by the kernel's binary and shared with those of modules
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
	struct binary_dwarf	dwarf;
	struct typeinfo		*types;
	void			(*delete_types)(struct typeinfo *types);

	struct symbol_table	symbols;
	struct mapping_symbol	*mappings;
	size_t			nr_mappings;
	struct binary_reloc	*relocs;
	size_t			nr_relocs;

	void			*priv;
	void			(*delete_priv)(void *priv);

	bool			is_kernel;
	bool			has_symbols;
	bool			has_mappings;
	bool			has_relocs;
	bool			has_types;
	bool			told;
};

/* binary.c */
/* @machine is that of a kernel or module, else NULL.  A module's @name is "[xfs]". */
struct binary *binary__new(struct machine *machine, struct dso *dso, const char *name);
struct binary *binary__new_module(struct machine *machine, struct dso *dso, const char *name);
/* Find and open its files.  Returns why there is no code, for the caller to free. */
char *binary__open_files(struct binary *binary);
struct symbol_table *binary__symbols(struct binary *binary);

/* binary-find.c */
char *binary__find_files(struct binary *binary);
struct image *binary__find_alt_file(struct binary *binary, const char *name,
				    const struct build_id *build_id);

/* binary-dwarf.c */
void binary__open_dwarf(struct binary *binary);
void binary__close_dwarf(struct binary *binary);

/* binary-elf-symbols.c */
void binary__read_elf_symbols(struct binary *binary);
/* The table that relocations refer to, and the address of one of its entries. */
const struct image_section *image__link_symbols(const struct image *image);
u64 image__symbol_address(const struct image *image, const Elf64_Sym *symbols, size_t index);

/* binary-kcore.c */
struct kcore *kcore__new(struct binary *kernel);
void kcore__delete(struct kcore *kcore);
/* The module that holds this address of the running kernel, or NULL. */
struct binary *kcore__module_at(struct kcore *kcore, u64 address);
/* From an address of the running kernel to one in the file of @module. */
u64 kcore__address_in_module(struct kcore *kcore, struct binary *module, u64 address);
void kcore__read_symbols(struct kcore *kcore, struct binary *binary);
/* What @module uses of the kernel and of other modules, marked as undefined. */
const struct binary_symbol *kcore__import_at(struct kcore *kcore, u64 address);
bool kcore__read(struct kcore *kcore, u64 address, void *buf, size_t size);
bool kcore__section(struct binary *binary, const char *name, u64 *start, u64 *size);

/* binary-warn.c */
/* Show a message, unless the same has been shown before. */
void binary__tell(const char *fmt, ...) __printf(1, 2);
/* A message for later, to be freed; NULL if memory is short. */
char *binary__message(const char *fmt, ...) __printf(1, 2);
void binary__tell_no_code(struct binary *binary, const char *problem);
void binary__tell_no_dwarf(struct binary *binary);

#endif /* __PERF_TYPEINFO_BINARY_INTERNAL_H */
