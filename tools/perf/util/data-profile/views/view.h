/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_VIEW_H
#define __PERF_DATA_PROFILE_VIEW_H

#include <stdbool.h>
#include <stdio.h>

struct data_profile;
struct data_selection;
struct data_type;

/* A view returns 0 or a negative errno, which its caller reports.  Errors of @file stay in it. */
typedef int data_view__write_t(FILE *file, struct data_profile *profile,
			       const struct data_selection *selection);
typedef int data_view__print_t(struct data_profile *profile,
			       const struct data_selection *selection);

data_view__print_t data_view__print_layouts;
data_view__print_t data_view__print_sharing;
data_view__print_t data_view__print_advice;
data_view__write_t data_view__write_json;
data_view__write_t data_view__write_html;
bool data_view__is_json(const char *path);
bool data_view__is_html(const char *path);
extern const char data_html__template[];

/* Nothing, unless it is a struct. */
int data_view__write_advice_for(FILE *file, struct data_type *dt);

/* The JSON in memory, to be freed. */
int data_view__json_text(struct data_profile *profile, const struct data_selection *selection,
			 char **text);

#endif /* __PERF_DATA_PROFILE_VIEW_H */
