/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_TYPE_SOURCE_H
#define __PERF_DATA_PROFILE_TYPE_SOURCE_H

#include <stdio.h>
#include <linux/compiler.h>

struct option;
struct perf_session;

#ifdef HAVE_LIBDW_SUPPORT
int type_source__parse(const struct option *opt, const char *name, int unset);
/* Where there was a choice, which is for a kernel, say what each file's types came from. */
void type_source__fprintf(struct perf_session *session, FILE *fp);
/* The same in one line, in place of the malloc()ed one at the foot of the TUI. */
void type_source__replace_tip(struct perf_session *session, char **tip);
#else
static inline void type_source__fprintf(struct perf_session *session __maybe_unused,
					FILE *fp __maybe_unused)
{
}

static inline void type_source__replace_tip(struct perf_session *session __maybe_unused,
					    char **tip __maybe_unused)
{
}
#endif

#endif /* __PERF_DATA_PROFILE_TYPE_SOURCE_H */
