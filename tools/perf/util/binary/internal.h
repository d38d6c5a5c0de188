/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BINARY_INTERNAL_H
#define __PERF_BINARY_INTERNAL_H

#include "../mutex.h"
#include "debug-file.h"
#include "objfile.h"
#include "image.h"
#include "symbols.h"

#define DEBUG_DIR	"/usr/lib/debug"

struct dso;
struct kcore_view;
struct machine;
struct map;

/* The symbols that say where code and data start, by address. */
struct mapping_symbol {
	u64	start;
	bool	is_data;
	bool	is_assembly;
};

/**
 * struct objfile - see objfile.h
 * @name: what messages call it
 * @module_name: as the kernel knows it, if it is a module
 * @dso: that of its samples; not counted, as the binary hangs on it
 * @code: NULL if the code comes from @kcore, or from nowhere
 * @debug: the file with the DWARF, which may be @code
 * @alt: the file to which dwz moved some of that
 * @debug_problem: why a file that should have the DWARF is of no use
 * @kcore: owned by the kernel's binary and shared with those of modules
 * @in_kcore: what answers in the place of a module whose file is missing
 * @lock: guards @problems, and the labels of @symbols
 * @comp: how the file of a module is compressed, as in struct kmod_path
 * @is_incomplete: a table could not be built, for want of memory
 */
struct objfile {
	const struct objfile_arch *arch;
	char			*name;
	char			*module_name;
	struct dso		*dso;
	struct machine		*machine;
	struct elf_image	*code;
	struct elf_image	*debug;
	struct elf_image	*alt;
	struct debug_file	*debug_file;
	struct objfile_problem	debug_problem;
	struct kcore_view	*kcore;
	struct objfile		*in_kcore;

	DECLARE_VECTOR(mappings, struct mapping_symbol);
	DECLARE_VECTOR(relocs, struct objfile_reloc);
	struct symbol_table	symbols;

	struct mutex		lock;
	DECLARE_VECTOR(problems, struct objfile_problem);

	struct objfile_source	source;
	struct objfile_types	*types;
	void			(*delete_types)(struct objfile_types *types);
	void			*priv;
	void			(*delete_priv)(void *priv);

	int			comp;
	bool			is_kernel;
	bool			is_prepared;
	bool			is_incomplete;
	bool			has_debug_file;
};

/* objfile.c */
/* @machine is that of a kernel or module, else NULL.  A module's @name is "[xfs]". */
struct objfile *objfile__new(const struct objfile_arch *arch, struct machine *machine,
			     struct dso *dso, const char *name);
struct objfile *objfile__new_module(const struct objfile_arch *arch, struct machine *machine,
				    struct dso *dso, const char *name);

/* contents.c */
/* For what kallsyms names.  OBJFILE_NO_ADDRESS unless just one symbol has @name. */
u64 objfile__address_by_name(struct objfile *binary, const char *name, u64 offset);

/* find.c */
/* If it finds no code, @problem says why. */
void objfile__find_files(struct objfile *binary, struct objfile_fetcher *fetcher,
			 struct objfile_problem *problem);

/* identity.c */
int objfile__open_image(const struct objfile *binary, const char *path, int comp,
			struct elf_image **image);
/* perf may have padded the recorded build ID with zeros. */
bool build_id__matches(const struct build_id *recorded, const struct build_id *found);
/* Whether this is the kernel, or the module of that name, that runs here and now. */
bool build_id__is_running(const struct build_id *build_id, const char *module_name);
/* Where a distribution puts its debug file, in PATH_MAX bytes. */
void build_id__debug_path(const struct build_id *build_id, char *path);

/* fetch.c */
void objfile__fetch_files(struct objfile *binary, const struct build_id *build_id,
			  struct objfile_fetcher *fetcher);

/* debug-file.c */
/* @problem must have no cause yet.  It gets one if the result is NULL. */
struct debug_file *debug_file__new(struct elf_image *image, bool is_split,
				   struct objfile_problem *problem);

/* debug-find.c */
bool elf_image__alt_link(const struct elf_image *image, const char **name,
			 struct build_id *build_id);
struct elf_image *objfile__find_alt_image(struct objfile *binary, const char *name,
					  const struct build_id *build_id,
					  struct objfile_problem *problem);

/* relocs.c */
int objfile__read_relocs(struct objfile *binary);

/* elf-symbols.c */
int objfile__read_elf_symbols(struct objfile *binary);
/* The table that relocations refer to, and the address of one of its entries. */
const struct elf_section *elf_image__link_symbols(const struct elf_image *image);
u64 elf_image__symbol_address(const struct elf_image *image, const Elf64_Sym *symbols,
			      size_t index);

/* problem.c */
/* Note one that objfile_problem__set() has filled in, if it has. */
void objfile__note_kept(struct objfile *binary, enum objfile_loss loss,
			const struct objfile_problem *problem);

#endif /* __PERF_BINARY_INTERNAL_H */
