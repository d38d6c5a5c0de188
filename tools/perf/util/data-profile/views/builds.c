// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>

#include "../fields/text.h"
#include "builds.h"

#define MAX_SHOWN	8

static int compare_files(const void *a, const void *b)
{
	const struct evidence_file *const *x = a, *const *y = b;

	return compare_numbers((*x)->row.index, (*y)->row.index);
}

const struct evidence_file **selected_type__files(const struct selected_type *type)
{
	const struct evidence_file **files = calloc(type->sites.nr + 1, sizeof(*files));
	size_t nr = 0, kept = 0;

	if (!files)
		return NULL;

	vector__for_each(&type->sites, site) {
		if ((*site)->file && (*site)->nr_counts)
			files[nr++] = (*site)->file;
	}
	qsort(files, nr, sizeof(*files), compare_files);
	for (size_t i = 0; i < nr; i++) {
		if (!kept || files[i] != files[kept - 1])
			files[kept++] = files[i];
	}
	files[kept] = NULL;
	return files;
}

static int print_type(const struct selected_type *type)
{
	const struct evidence_file **files = selected_type__files(type);

	if (!files)
		return -ENOMEM;

	printf("# %s of %" PRIu64 " bytes, with %" PRIu64 " samples, is", type->name,
	       dtype__size(type->type), selected_type__count(type, NULL).samples);
	for (size_t i = 0; files[i] && i <= MAX_SHOWN; i++) {
		if (i == MAX_SHOWN)
			printf(" and others");
		else if (files[i]->build_id)
			data_text__print("%s %s (build %.12s)", i ? "," : " in", files[i]->name,
					 files[i]->build_id);
		else
			data_text__print("%s %s", i ? "," : " in", files[i]->path);
	}
	printf("%s\n", files[0] ? "" : " in no known file");
	free(files);
	return 0;
}

static int compare_names(const void *a, const void *b)
{
	const struct selected_type *const *x = a, *const *y = b;

	return strcmp(dtype__name((*x)->type), dtype__name((*y)->type)) ?: compare_numbers(*x, *y);
}

static bool have_one_name(const struct selected_type *a, const struct selected_type *b)
{
	return b && !strcmp(dtype__name(a->type), dtype__name(b->type));
}

int data_builds__print(const struct view_context *context)
{
	size_t nr = context->types.nr;
	const struct selected_type **sorted;
	int err = 0;

	if (evidence__machine(context->evidence)->nr_recordings < 2)
		return 0;

	sorted = calloc(nr + 1, sizeof(*sorted));
	if (!sorted)
		return -ENOMEM;

	for (size_t i = 0; i < nr; i++)
		sorted[i] = &context->types.at[i];
	qsort(sorted, nr, sizeof(*sorted), compare_names);
	for (size_t i = 0; i < nr && !err; i++) {
		if (have_one_name(sorted[i], sorted[i + 1]) ||
		    (i && have_one_name(sorted[i], sorted[i - 1])))
			err = print_type(sorted[i]);
	}
	free(sorted);
	return err;
}
