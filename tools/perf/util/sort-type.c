// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <strings.h>
#include "sort.h"
#include "sort-type.h"

static bool names_type(const char *keys)
{
	for (size_t len; keys && *keys; keys += len ?: 1) {
		len = strcspn(keys, "+{}, ");
		/* A key may be shortened, but "t" is taken by another. */
		if (len > 1 &&
		    (!strncasecmp(keys, "typeoff", len) || !strncasecmp(keys, "typecln", len)))
			return true;
	}
	return false;
}

bool sort__has_type_key(void)
{
	bool has_default = sort_order ? !is_strict_order(sort_order) :
					!is_strict_order(field_order);

	return names_type(sort_order) || names_type(field_order) ||
	       (has_default && sort__mode == SORT_MODE__NORMAL && names_type(default_sort_order));
}
