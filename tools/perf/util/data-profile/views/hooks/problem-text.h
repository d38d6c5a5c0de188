/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_PROBLEM_TEXT_H
#define __PERF_DATA_PROFILE_PROBLEM_TEXT_H

struct objfile;
struct objfile_problem;

/* Its cause, what it costs and what to do, in lines to be freed.  NULL if memory is short. */
char *problem_text(struct objfile *binary, const struct objfile_problem *problem);

#endif /* __PERF_DATA_PROFILE_PROBLEM_TEXT_H */
