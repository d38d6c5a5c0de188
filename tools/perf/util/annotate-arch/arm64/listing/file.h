/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM64_LISTING_FILE_H
#define __PERF_ARM64_LISTING_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/compiler.h>
#include <linux/types.h>

struct map_symbol;

/* "@address <@name+@offset>", or "-@offset" if @is_before.  @name may be NULL. */
struct listing_label {
	u64		address;
	const char	*name;
	u64		offset;
	bool		is_before;
};

/*
 * What a listing needs of the ELF file beyond perf's symbols.  Each @offset is
 * from the start of the function @ms.
 */
#ifdef HAVE_LIBDW_SUPPORT
bool listing_file__read(struct map_symbol *ms, u64 offset, void *buf, size_t size);
bool listing_file__is_data(struct map_symbol *ms, u64 offset);
/* Name label->address after the nearest symbol. */
void listing_file__name(struct map_symbol *ms, struct listing_label *label);
/* Where the relocation of a module's instruction points.  False if it has none. */
bool listing_file__relocation(struct map_symbol *ms, u64 offset, struct listing_label *label);
/* The function's section, and its offset in there. */
const char *listing_file__section(struct map_symbol *ms, u64 *offset_in_section);
#else
static inline bool listing_file__read(struct map_symbol *ms __maybe_unused,
				      u64 offset __maybe_unused, void *buf __maybe_unused,
				      size_t size __maybe_unused)
{
	return false;
}

static inline bool listing_file__is_data(struct map_symbol *ms __maybe_unused,
					 u64 offset __maybe_unused)
{
	return false;
}

static inline void listing_file__name(struct map_symbol *ms __maybe_unused,
				      struct listing_label *label __maybe_unused)
{
}

static inline bool listing_file__relocation(struct map_symbol *ms __maybe_unused,
					    u64 offset __maybe_unused,
					    struct listing_label *label __maybe_unused)
{
	return false;
}

static inline const char *listing_file__section(struct map_symbol *ms __maybe_unused,
						u64 *offset_in_section __maybe_unused)
{
	return NULL;
}
#endif

#endif /* __PERF_ARM64_LISTING_FILE_H */
