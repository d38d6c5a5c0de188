/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_H
#define __PERF_DATA_PROFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/compiler.h>
#include <linux/types.h>

/*
 * Data type profiling for architectures that have arch->find_data_access().
 * This is what the rest of perf calls; data-profile/profile.h has the inside.
 */

struct annotated_data_type;
struct hist_entry;
struct map_symbol;
struct perf_sample;
struct thread;

#ifdef HAVE_LIBDW_SUPPORT

/* Whether the recording is of such an architecture. */
bool data_profile__handles_thread(struct thread *thread);
bool data_profile__handles(struct map_symbol *ms);

/* Count @sample and set the type and offset of @he, which is not yet in a tree. */
int data_profile__add_sample(struct hist_entry *he, struct perf_sample *sample);
/* The type to show beside the instruction at @insn_offset in ms->sym, or NULL. */
struct annotated_data_type *data_profile__line_type(struct map_symbol *ms, s64 insn_offset,
						    s64 *type_offset);
/* Whether the table of @he must name its event, because others have samples too. */
bool data_profile__names_event(struct hist_entry *he);

int data_profile__field_name(struct annotated_data_type *adt, u64 offset, char *buf, size_t size);
/* Give the type of @he its members and their counts, until the next call. */
int data_profile__load_table(struct hist_entry *he);

void data_profile__exit(void);

#else /* HAVE_LIBDW_SUPPORT */

static inline bool data_profile__handles_thread(struct thread *thread __maybe_unused)
{
	return false;
}

static inline bool data_profile__handles(struct map_symbol *ms __maybe_unused)
{
	return false;
}

static inline int data_profile__add_sample(struct hist_entry *he __maybe_unused,
					   struct perf_sample *sample __maybe_unused)
{
	return 0;
}

static inline struct annotated_data_type *
data_profile__line_type(struct map_symbol *ms __maybe_unused, s64 insn_offset __maybe_unused,
			s64 *type_offset __maybe_unused)
{
	return NULL;
}

static inline bool data_profile__names_event(struct hist_entry *he __maybe_unused)
{
	return false;
}

static inline int data_profile__load_table(struct hist_entry *he __maybe_unused)
{
	return 0;
}

static inline void data_profile__exit(void)
{
}

#endif /* HAVE_LIBDW_SUPPORT */

#endif /* __PERF_DATA_PROFILE_H */
