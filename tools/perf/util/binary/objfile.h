/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BINARY_OBJFILE_H
#define __PERF_BINARY_OBJFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/compiler.h>
#include <linux/types.h>
#include "arch.h"
#include "problem.h"

struct dso;
struct machines;
struct map;
struct map_symbol;
struct objfile_types;

/*
 * A program, library, kernel or module: its bytes, symbols, relocations and
 * types, wherever each was found, in one address space, that of its debug info.
 * A module's sections are laid out apart from each other.
 */
struct objfile;

/*
 * An undefined symbol gets a made-up address outside the binary, far from the
 * next, so that a relocation against it is an address like any other.  A TLS
 * symbol lies at OBJFILE_TLS_BASE plus its offset in the TLS segment.
 */
#define OBJFILE_UNDEFINED_BASE	(1ULL << 52)
#define OBJFILE_UNDEFINED_STRIDE (1ULL << 32)
#define OBJFILE_TLS_BASE	(1ULL << 56)
/* What objfile__address() makes of an address outside the binary. */
#define OBJFILE_NO_ADDRESS	(~0ULL)

struct objfile_symbol {
	const char	*name;
	/* The next alias, in a symbol from objfile__symbol_at(). */
	const struct objfile_symbol *alias;
	u64		start;
	u64		size;
	bool		is_function;
	/* Its code only picks the function that a call goes to. */
	bool		is_ifunc;
	bool		is_local;
	/* Other object files saw it, even if the linker has made it local since. */
	bool		is_hidden;
	bool		is_undefined;
};

/* @target is the symbol's address plus the addend, by the rules above. */
struct objfile_reloc {
	u64		address;
	u64		target;
	u32		type;
};

/*
 * The binary behind a sample, cached on its dso.  NULL if its code is not to be
 * had; why is then among its problems.
 */
struct objfile *objfile__of(struct map_symbol *ms, const struct objfile_arch *arch);
/* The same, but NULL unless objfile__of() has opened it. */
struct objfile *objfile__opened(struct map_symbol *ms);

/**
 * struct objfile_fetcher - one download through debuginfod
 * @progress: returns whether to go on.  @total is not above 0 while it is not known.
 * @err: why it failed, as for a problem; 0 also if no server has the file
 */
struct objfile_fetcher {
	bool	(*progress)(struct objfile_fetcher *fetcher, long done, long total);
	int	err;
};

/* Open the binary of @map if that is yet to do, and let @fetcher, if any, get what it lacks. */
struct objfile *objfile__fetch(struct map *map, const struct objfile_arch *arch,
			       struct objfile_fetcher *fetcher);
void objfile__delete(struct objfile *binary);
/* Make objfile__delete() do nothing, as the process is about to end and that is faster. */
void objfile__keep_until_exit(void);

/* From an address in the space of ms->sym->start, as hist entries have. */
u64 objfile__address(struct objfile *binary, struct map_symbol *ms, u64 ip);

/* Visit each binary that has been asked for, also if it has no code. */
void objfile__for_each(struct machines *machines, void (*visit)(struct objfile *binary, void *ctx),
		       void *ctx);
/* The path of its code if that was found, else the name in the recording. */
const char *objfile__name(const struct objfile *binary);
/* The name that the kernel knows a module by; NULL for any other binary. */
const char *objfile__module_name(const struct objfile *binary);
/* The dso of its samples.  Under kcore, a kernel and its modules share one dso. */
struct dso *objfile__dso(const struct objfile *binary);

/*
 * Put the path of its BTF in @path, which has PATH_MAX bytes, and how that file is
 * compressed in *@comp.  If there is none, @path is where it should be, or empty.
 */
bool objfile__find_btf(const struct objfile *binary, char *path, int *comp);

/* Where its types come from.  @kind is "DWARF" or "BTF", or NULL while it has none. */
struct objfile_source {
	const char	*kind;
	const char	*path;
};

struct objfile_source *objfile__source(struct objfile *binary);

/* A name from a recording or a binary must not drive the terminal. */
void objfile__hide_control_characters(char *text);

/* The kernel or a module. */
bool objfile__is_kernel(const struct objfile *binary);
/* Its code was read from a running kernel, with its patches applied. */
bool objfile__is_live(const struct objfile *binary);
/* Of a module: the kernel, in which its undefined symbols are; else NULL. */
struct objfile *objfile__kernel(struct objfile *binary);

/* Copy bytes as the file has them, not relocated.  False unless all of them are there. */
bool objfile__read(struct objfile *binary, u64 address, void *buf, size_t size);
bool objfile__section(struct objfile *binary, const char *name, u64 *start, u64 *size);
/* The name of the section of its file that holds @address, or NULL. */
const char *objfile__section_at(const struct objfile *binary, u64 address, u64 *start);
bool objfile__is_code(const struct objfile *binary, u64 address);
/* Whether mapping symbols mark @address as data among code. */
bool objfile__is_data(struct objfile *binary, u64 address);
/* Whether the symbol table shows that the code at @address is from an assembly file. */
bool objfile__is_assembly(struct objfile *binary, u64 address);
/* Whether its .comment section says that Clang built any of it. */
bool objfile__is_from_clang(const struct objfile *binary);
/* Whether it is from a linker that can fold functions of the same code into one. */
bool objfile__may_be_folded(const struct objfile *binary);
/* Whether its code may hold its own addresses as plain numbers, with no relocation. */
bool objfile__is_fixed(const struct objfile *binary);
/* The alignment of the TLS segment, 0 if there is no such segment. */
u64 objfile__tls_align(const struct objfile *binary);
u64 objfile__tls_size(const struct objfile *binary);

/*
 * The function or variable that holds @address.  An undefined one may have size
 * 0 all the same.  In a live binary, those of other binaries count as undefined.
 */
const struct objfile_symbol *objfile__symbol_at(struct objfile *binary, u64 address);
/* The last symbol or label at or before @address, else the first of all. */
const struct objfile_symbol *objfile__symbol_near(struct objfile *binary, u64 address);
/* A global symbol before a local one.  Labels with no size count too. */
const struct objfile_symbol *objfile__symbol_named(struct objfile *binary, const char *name);
/* The region from one label to another, if it has both. */
bool objfile__between(struct objfile *binary, const char *first_label, const char *end_label,
		      u64 *start, u64 *size);
/* Whether symbols at different addresses have this name, as static ones may. */
bool objfile__name_is_shared(struct objfile *binary, const char *name);

/*
 * The relocations in [@start, @end) by rising address: a module's static ones,
 * else the dynamic ones.  Returns their number.
 */
size_t objfile__relocs(struct objfile *binary, u64 start, u64 end,
		       const struct objfile_reloc **relocs);

/*
 * Build the indexes that are otherwise built on first use.  If memory is short this
 * is false, and the binary has no more code to read: half a table gives wrong answers.
 */
bool objfile__prepare(struct objfile *binary);
/* Whether threads may from now on ask for bytes, symbols and relocations at once. */
bool objfile__share(struct objfile *binary);
/* Unmap the pages of debug info read so far.  They come back if they are needed. */
void objfile__release_pages(struct objfile *binary);

/* One pointer for the architecture's analysis, freed with the binary. */
void *objfile__priv(const struct objfile *binary);
void objfile__set_priv(struct objfile *binary, void *priv, void (*delete)(void *priv));
/* A pointer for its types, which are freed after the analysis. */
struct objfile_types *objfile__types(const struct objfile *binary);
void objfile__set_types(struct objfile *binary, struct objfile_types *types,
			void (*delete)(struct objfile_types *types));

#endif /* __PERF_BINARY_OBJFILE_H */
