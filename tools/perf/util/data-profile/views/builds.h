/* SPDX-License-Identifier: GPL-2.0 */
/* In a sum, two layouts of one name are two types.  These say which builds have which. */
#ifndef __PERF_DATA_PROFILE_VIEWS_BUILDS_H
#define __PERF_DATA_PROFILE_VIEWS_BUILDS_H

#include "view.h"

/* The files that have samples of @type, in the record's order.  NULL ends them; to be freed. */
const struct evidence_file **selected_type__files(const struct selected_type *type);

/* A line for each type whose name another has too.  0 or -ENOMEM. */
int data_builds__print(const struct view_context *context);

#endif /* __PERF_DATA_PROFILE_VIEWS_BUILDS_H */
