// SPDX-License-Identifier: GPL-2.0
/*
 * Clang cuts a coroutine into functions whose one parameter is its frame, but
 * describes each with the parameters of the source.  Once optimized, it describes
 * no more of the frame than the promise.
 */
#include <string.h>
#include <linux/align.h>
#include "../dwarf/provider.h"
#include "cxx.h"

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
	struct dtype *code = quirk__make_word(promise, "void (*)()");
	struct dtype *frame = quirk__make_struct(promise, tag, end, 4);
	const struct dtype_member members[] = {
		{ .name = "__resume_fn", .type = code },
		{ .name = "__destroy_fn", .type = code, .offset = sizeof(u64) },
		{ .name = "__promise", .type = promise, .offset = start },
		{ .name = "locals", .type = quirk__make_bytes(promise, 0), .offset = end },
	};

	for (size_t i = 0; frame && i < ARRAY_SIZE(members); i++)
		quirk__insert(frame, members[i]);
	return frame;
}

/* The real type of @function if it is a part of a coroutine; else NULL. */
static struct dtype *type_of_part(struct dwarf_provider *dp, Dwarf_Die *function,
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
	if (!type || !quirk__edit(type, 1))
		return NULL;

	quirk__insert(type, (struct dtype_member) { .type = dtype__pointer_to(frame) });
	return type;
}

bool cxx_coroutine__prototype(struct dwarf_provider *dp, Dwarf_Die *die,
			      const struct objfile_symbol *symbol,
			      struct typeinfo_prototype *prototype)
{
	prototype->type = symbol ? type_of_part(dp, die, symbol->name) : NULL;
	prototype->follows_abi = true;
	return prototype->type;
}
