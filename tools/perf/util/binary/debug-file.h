/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BINARY_DEBUG_FILE_H
#define __PERF_BINARY_DEBUG_FILE_H

#include "cursor.h"

struct objfile;

enum debug_section {
	DEBUG_INFO,
	DEBUG_TYPES,
	DEBUG_ABBREV,
	DEBUG_STR,
	DEBUG_LINE_STR,
	DEBUG_STR_OFFSETS,
	DEBUG_ADDR,
	DEBUG_RANGES,
	DEBUG_RNGLISTS,
	DEBUG_LOC,
	DEBUG_LOCLISTS,
	DEBUG_LINE,
	/* The sections from here on are not given to libdw. */
	DEBUG_CU_INDEX,
	DEBUG_TU_INDEX,
	NR_DEBUG_SECTIONS
};

extern const char * const debug_section_names[NR_DEBUG_SECTIONS];

/**
 * struct debug_file - the DWARF sections of one file, ready to be read by any thread
 * @sections: decompressed and relocated; several of one name are joined.  A section of
 *	strings ends in a NUL.  The line table is all zeros until debug_file__read_lines().
 * @alt: the file to which dwz moved what several debug files share, or NULL
 */
struct debug_file {
	struct byte_range	sections[NR_DEBUG_SECTIONS];
	struct debug_file	*alt;
	const char		*path;
	/* private: */
	struct elf_image	*image;
	u32			owned;
	bool			is_split;
	bool			has_lines;
};

/* The DWARF of @binary, read on first use.  DWARF that is of no use is noted as a problem. */
struct debug_file *objfile__debug_file(struct objfile *binary);
/* The .dwo file that a skeleton unit names, from the first place where @is_right. */
struct debug_file *objfile__open_dwo(struct objfile *binary, const char *name,
				     const char *directory,
				     bool (*is_right)(struct debug_file *file, void *ctx),
				     void *ctx);
/* The package of all its .dwo files, or NULL. */
struct debug_file *objfile__open_dwp(struct objfile *binary);
/* For a .dwo or .dwp file.  A binary frees its own DWARF. */
void debug_file__delete(struct debug_file *file);

/* Few views need source lines.  One thread at a time may call this. */
void debug_file__read_lines(struct debug_file *file);
/* Unmap the pages of the file that have been read.  They come back if they are needed. */
void debug_file__release_pages(struct debug_file *file);
void debug_file__release_section(const struct debug_file *file, enum debug_section id);

#endif /* __PERF_BINARY_DEBUG_FILE_H */
