/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_H
#define __PERF_DATA_PROFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/compiler.h>
#include <linux/types.h>

/*
 * Data type profiling for architectures that have arch->typeflow.
 * This is what the rest of perf calls; data-profile/input/profile.h has the inside.
 */

struct annotated_data_type;
struct evsel;
struct hist_entry;
struct list_head;
struct map_symbol;
struct perf_sample;
struct perf_session;
struct thread;

/**
 * struct data_selection - the types to show
 * @name: a list of names and globs, or NULL for all
 * @min_percent: of any event
 * @with_parts: each struct also has the accesses that touch it inside another, as a named one has
 */
struct data_selection {
	const char	*name;
	float		min_percent;
	bool		with_parts;
};

typedef void (*data_profile__item_printer_t)(struct list_head *items, const char *title);

#ifdef HAVE_LIBDW_SUPPORT

/* Whether the recording is of such an architecture. */
bool data_profile__handles_thread(struct thread *thread);
bool data_profile__handles(struct map_symbol *ms);

/* Before the events of @session are read: learn which samples are to come. */
void data_profile__look_ahead(struct perf_session *session);
/* Count @sample and set the type and offset of @he, which is not yet in a tree. */
int data_profile__add_sample(struct hist_entry *he, struct perf_sample *sample);
/* The type to show beside the instruction at @insn_offset in ms->sym, or NULL. */
struct annotated_data_type *data_profile__line_type(struct evsel *evsel, struct map_symbol *ms,
						    s64 insn_offset, s64 *type_offset);
/* Whether it stands for the GOT or for literals, which have no offsets. */
bool data_profile__is_placeholder(const struct annotated_data_type *adt);
/* Whether the table of @he must name its event, because others have samples too. */
bool data_profile__names_event(struct hist_entry *he);

int data_profile__field_name(struct annotated_data_type *adt, u64 offset, char *buf, size_t size);

/* Around the reading of samples: keep what is to be said of files, then say it with shares. */
void data_profile__show_messages(struct perf_session *session);
/* The same for what has turned up since, as the views read more. */
void data_profile__show_late_messages(struct perf_session *session);
/* There is no sample, or none has passed the filters.  @function is one of them, or NULL. */
void data_profile__tell_of_no_samples(struct perf_session *session, const char *function);

void data_profile__exit(struct perf_session *session);

#else /* HAVE_LIBDW_SUPPORT */

static inline bool data_profile__handles_thread(struct thread *thread __maybe_unused)
{
	return false;
}

static inline bool data_profile__handles(struct map_symbol *ms __maybe_unused)
{
	return false;
}

static inline void data_profile__look_ahead(struct perf_session *session __maybe_unused)
{
}

static inline int data_profile__add_sample(struct hist_entry *he __maybe_unused,
					   struct perf_sample *sample __maybe_unused)
{
	return 0;
}

static inline struct annotated_data_type *
data_profile__line_type(struct evsel *evsel __maybe_unused, struct map_symbol *ms __maybe_unused,
			s64 insn_offset __maybe_unused, s64 *type_offset __maybe_unused)
{
	return NULL;
}

static inline bool
data_profile__is_placeholder(const struct annotated_data_type *adt __maybe_unused)
{
	return false;
}

static inline bool data_profile__names_event(struct hist_entry *he __maybe_unused)
{
	return false;
}

static inline void data_profile__show_late_messages(struct perf_session *session __maybe_unused)
{
}

static inline void data_profile__show_messages(struct perf_session *session __maybe_unused)
{
}

static inline void data_profile__exit(struct perf_session *session __maybe_unused)
{
}

#endif /* HAVE_LIBDW_SUPPORT */

#endif /* __PERF_DATA_PROFILE_H */
