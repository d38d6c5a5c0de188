/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM64_LISTING_H
#define __PERF_ARM64_LISTING_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct map_symbol;

/* As dso__read_symbol(), but whole words only, and of modules too. */
const u8 *arm64_listing__read(struct map_symbol *ms, const char *filename, u8 **to_free, u64 *len);

/*
 * Turn what a library printed for the word at @code + @offset, just an indent
 * if it could not decode it, into what objdump prints.  False if a real
 * instruction had to be left as a number.
 */
bool arm64_listing__complete(struct map_symbol *ms, const u8 *code, u64 offset,
			     char *line, size_t size);

/*
 * Where objdump has to look for a function of a module: its section, and what
 * to add to the addresses there.  NULL for other functions.
 */
const char *arm64_listing__module_section(struct map_symbol *ms, u64 *adjustment);

/* The line that objdump printed, or a copy in @text with a module's relocation applied. */
char *arm64_listing__relocate(struct map_symbol *ms, u64 offset, char *line,
			      char *text, size_t size);

#endif /* __PERF_ARM64_LISTING_H */
