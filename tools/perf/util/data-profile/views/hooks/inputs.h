/* SPDX-License-Identifier: GPL-2.0 */
/* From any file, a recording or the output of --type-json, to the record. */
#ifndef __PERF_DATA_PROFILE_HOOKS_INPUTS_H
#define __PERF_DATA_PROFILE_HOOKS_INPUTS_H

#include <limits.h>
#include <subcmd/parse-options.h>
#include <linux/compiler.h>
#include "util/binary/vector.h"
#include "util/util.h"

struct evidence;
struct itrace_synth_opts;
struct symbol;

/**
 * struct data_inputs - the files that a command was given, and how to read recordings
 * @function: the only one whose samples count, or NULL; @is_function says whether a symbol is that
 * @line_size: of a cache line, if not the recording's
 * @needs: enum evidence_need
 * @filters: as in struct evidence_machine, or empty
 */
struct data_inputs {
	DECLARE_VECTOR(paths, const char *);
	const char			*cpus, *time, *function;
	bool				(*is_function)(const char *function, struct symbol *sym);
	const struct itrace_synth_opts	*itrace;
	bool				force;
	unsigned int			line_size;
	unsigned int			needs;
	char				filters[PATH_MAX];
};

/* The option -i.  For all but the type views, the last one counts. */
static inline int data_inputs__parse(const struct option *opt, const char *path,
				     int unset __maybe_unused)
{
	struct data_inputs *inputs = opt->value;

	if (vector__reserve(&inputs->paths, inputs->paths.nr + 1))
		return -1;

	input_name = path;
	inputs->paths.at[inputs->paths.nr] = path;
	inputs->paths.nr = path ? inputs->paths.nr + 1 : 0;
	return 0;
}

/* Set @inputs->filters. */
void data_inputs__describe_filters(struct data_inputs *inputs);

/* Whether it is no recording.  Nothing is taken from a pipe.  "-" is standard input. */
bool data_input__is_saved(const char *path);

/*
 * These tell of any error, and leave @evidence unsorted.  The first is for an empty record.  The
 * second adds to any, and what it adds does not depend on what is there.
 */
int data_inputs__read(const struct data_inputs *inputs, const char *path,
		      struct evidence *evidence);
int data_inputs__add(const struct data_inputs *inputs, const char *path, struct evidence *evidence);

#endif /* __PERF_DATA_PROFILE_HOOKS_INPUTS_H */
