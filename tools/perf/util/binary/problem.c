// SPDX-License-Identifier: GPL-2.0
/* Keep the reasons why a binary's samples have no types, for the profile to put in words. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "internal.h"

void objfile__hide_control_characters(char *text)
{
	for (u8 *c = (u8 *)text; *c; c++) {
		bool is_utf8_c1 = c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0;

		if (is_utf8_c1)
			c[0] = c[1] = '?';
		else if ((*c < ' ' && *c != '\n') || *c == 0x7f)
			*c = '?';
	}
}

void objfile_problem__set(struct objfile_problem *problem, int cause, const char *path,
			  const char *detail)
{
	if (problem->cause)
		return;

	problem->cause = cause;
	problem->path = path ? strdup(path) : NULL;
	problem->detail = detail ? strdup(detail) : NULL;
}

void objfile_problem__clear(struct objfile_problem *problem)
{
	free(problem->path);
	free(problem->detail);
	*problem = (struct objfile_problem) {};
}

static struct objfile_problem *findnew(struct objfile *binary, const struct objfile_problem *key)
{
	vector__for_each(&binary->problems, each) {
		if (each->cause == key->cause && each->loss == key->loss &&
		    !strcmp(each->kind ?: "", key->kind ?: ""))
			return each;
	}
	return vector__push(&binary->problems);
}

/* Of similar problems keep the first in the alphabet: their order in time depends on threads. */
static void keep(struct objfile *binary, const struct objfile_problem *key, const char *path,
		 const char *detail)
{
	struct objfile_problem *kept;

	path = path ?: binary->source.path ?: binary->name;
	mutex_lock(&binary->lock);
	kept = findnew(binary, key);
	if (kept && !kept->is_told) {
		int order = strcmp(path, kept->path ?: "") ?: strcmp(detail ?: "", kept->detail ?: "");
		bool has_more = kept->has_more || (kept->cause && order);

		if (order < 0)
			objfile_problem__clear(kept);
		objfile_problem__set(kept, key->cause, path, detail);
		kept->loss = key->loss;
		kept->kind = key->kind;
		kept->has_more = has_more;
	}
	mutex_unlock(&binary->lock);
}

void objfile__note(struct objfile *binary, enum objfile_loss loss, int cause, const char *path,
		   const char *detail)
{
	keep(binary, &(struct objfile_problem) { .cause = cause, .loss = loss }, path, detail);
}

void objfile__warn(struct objfile *binary, const char *fmt, ...)
{
	struct objfile_problem key = {
		.cause = OBJFILE_WARNING, .loss = OBJFILE_LOST_SOME_TYPES, .kind = fmt,
	};
	va_list args;
	char *text;

	/* A type that was copied out of its debug info has no binary. */
	if (!binary)
		return;

	va_start(args, fmt);
	if (vasprintf(&text, fmt, args) < 0)
		text = NULL;
	va_end(args);

	keep(binary, &key, NULL, text ?: fmt);
	free(text);
}

void objfile__note_kept(struct objfile *binary, enum objfile_loss loss,
			const struct objfile_problem *problem)
{
	if (problem->cause)
		objfile__note(binary, loss, problem->cause, problem->path,
			      problem->cause == OBJFILE_OTHER_ARCH ? binary->arch->name :
								     problem->detail);
}

int objfile__problems(struct objfile *binary, struct objfile_problem **problems)
{
	*problems = binary->problems.at;
	return binary->problems.nr;
}
