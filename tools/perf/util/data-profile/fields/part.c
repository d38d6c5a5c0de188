// SPDX-License-Identifier: GPL-2.0
/* From a byte of an object to the field that a user would name for it. */
#include <string.h>

#include "util/typeinfo/layout.h"
#include "field.h"
#include "part.h"
#include "text.h"

#define MAX_WRAPPER_SIZE	64
#define MAX_WRAPPER_BASES	8
#define FLEXIBLE_SIZE		(1ULL << 40)

static bool has_only_reserved_names(struct dtype *plain, int *nr_bases)
{
	const struct dtype_member *members;

	if (!dtype__is_aggregate(plain))
		return false;

	for (u32 i = 0, nr = dtype__members(plain, &members); i < nr; i++) {
		if (members[i].name ? !data_text__is_reserved(members[i].name) :
		    ++*nr_bases > MAX_WRAPPER_BASES ||
		    !has_only_reserved_names(dtype__plain(dtype__member_type(plain, &members[i])),
					     nr_bases))
			return false;
	}
	return true;
}

static bool is_wrapper(struct dtype *plain)
{
	int nr_bases = 0;

	return plain->size <= MAX_WRAPPER_SIZE && has_only_reserved_names(plain, &nr_bases);
}

bool object_part__is_whole(struct dtype *type)
{
	struct dtype *plain = dtype__plain(type);

	return !dtype__is_aggregate(plain) || is_wrapper(plain);
}

/* Step into the element of @array that holds *@offset. */
static struct dtype *enter_array(struct object_part *part, struct dtype *array, u64 *offset)
{
	u64 outer = *offset;
	struct dtype *element = dtype__descend(array, offset);

	if (!part->array_end) {
		part->array_start = part->offset - outer;
		part->array_end = part->array_start + (array->size ?: FLEXIBLE_SIZE);
	}
	part->first -= outer - *offset;
	part->element_first -= outer - *offset;

	if (!object_part__is_whole(element)) {
		part->element = dtype__plain(element);
		part->element_offset = *offset;
		part->element_first = *offset;
	}
	return element;
}

void object_part__find(struct object_part *part, struct dtype *type, u64 offset)
{
	struct dtype *plain = dtype__plain(type);

	if (plain && plain->kind == DTYPE_ARRAY && dtype__size(data_field__element(plain))) {
		type = data_field__element(plain);
		offset %= type->size;
	}
	*part = (struct object_part){ .type = type, .offset = offset, .first = offset };

	for (int depth = 0; (plain = dtype__plain(type)) && depth < DTYPE_MAX_DEPTH; depth++) {
		bool is_aggregate = dtype__is_aggregate(plain);

		if (plain->kind == DTYPE_ARRAY) {
			part->lead = 0;
			part->size = 0;
			type = enter_array(part, plain, &offset);
			continue;
		}

		if (is_aggregate)
			part->is_wrapped = is_wrapper(plain);
		if (is_aggregate && !part->is_wrapped) {
			part->lead = 0;
			part->size = 0;
		} else if (!part->size && offset < plain->size) {
			part->lead = offset;
			part->size = plain->size;
		}
		type = dtype__descend(plain, &offset);
	}
}

bool object_part__path(struct dtype *type, u64 offset, char *buf, size_t size)
{
	struct object_part part;
	char *last;

	data_field__find(type, offset, buf, size);
	object_part__find(&part, type, offset);
	while (part.is_wrapped && (last = strrchr(buf, '.')) && data_text__is_reserved(last + 1))
		*last = '\0';
	return buf[0];
}
