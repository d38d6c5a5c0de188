// SPDX-License-Identifier: GPL-2.0
/*
 * Clang cuts a coroutine into functions whose one parameter is its frame, but
 * describes each with the parameters of the source.  Once optimized, it describes
 * no more of the frame than the promise.
 */
#include <string.h>
#include <linux/align.h>
#include "provider.h"
#include "../lang/habit.h"

/* The pointers to the functions that resume and destroy it. */
#define HEADER_SIZE	(2 * sizeof(u64))

static struct dtype *variable_type(struct dwarf_provider *dp, Dwarf_Die *function, const char *name)
{
	Dwarf_Die die;

	die_for_each_child(dp, function, &die) {
		if (dwarf_tag(&die) == DW_TAG_variable && !strcmp(dwarf_diename(&die) ?: "", name))
			return typeinfo__type(&dp->info, dwarf_type__ref(dp, &die));
	}
	return NULL;
}

static struct dtype *make_frame(struct dtype *promise, const char *tag)
{
	u64 start = ALIGN(HEADER_SIZE, dtype__alignment(promise));
	u64 end = start + dtype__size(promise);
	struct dtype *code = habit__make_word(promise, "void (*)()");
	struct dtype *frame = habit__make_struct(promise, tag, end, 4);
	const struct dtype_member members[] = {
		{ .name = "__resume_fn", .type = code },
		{ .name = "__destroy_fn", .type = code, .offset = sizeof(u64) },
		{ .name = "__promise", .type = promise, .offset = start },
		{ .name = "locals", .type = habit__make_bytes(promise, 0), .offset = end },
	};

	for (size_t i = 0; frame && i < ARRAY_SIZE(members); i++)
		habit__insert(frame, members[i]);
	return frame;
}

struct dtype *dwarf_coroutine__prototype(struct dwarf_provider *dp, Dwarf_Die *function,
					 const char *symbol)
{
	const char *suffix = strchr(symbol, '.');
	struct dtype *frame, *promise, *type;

	if (!suffix || (strcmp(suffix, ".resume") && strcmp(suffix, ".destroy") &&
			strcmp(suffix, ".cleanup")))
		return NULL;

	frame = variable_type(dp, function, "__coro_frame");
	promise = frame ? NULL : variable_type(dp, function, "__promise");
	if (promise) {
		frame = make_frame(promise, typeinfo__format(&dp->info, "%.*s.coro_frame_ty",
							     (int)(suffix - symbol), symbol));
	}

	type = frame ? typeinfo__make_type(&dp->info, DTYPE_FUNCTION, 0, NULL) : NULL;
	if (!type || !habit__edit(type, 1))
		return NULL;

	habit__insert(type, (struct dtype_member) { .type = dtype__pointer_to(frame) });
	return type;
}
