// SPDX-License-Identifier: GPL-2.0
/* The quirks of Go.  Its linker already describes slices, strings and maps by their elements. */
#include <fnmatch.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "go.h"

/* Else every interface would go by the name of runtime.iface. */
void go__adopt_interface(struct dtype *type)
{
	if (!quirk__edit(type, 1))
		return;

	quirk__insert(type, (struct dtype_member) { .ref = type->target_ref });
	type->kind = DTYPE_STRUCT;
	type->size = 2 * sizeof(u64);
	type->target_ref = 0;
	type->is_class = true;
	type->is_synthetic = true;
	type->has_members = true;
}

/* The address of the code that the func @value calls. */
static struct dtype *make_code_pointer(struct dtype *value)
{
	struct dtype *function = typeinfo__make_type(value->info, DTYPE_FUNCTION, 0, "code");
	struct dtype *word = quirk__make_word(value, "uintptr");

	if (function && word) {
		function->ref = value->ref;
		function->language = value->language;
		function->convention = value->convention;
		function->has_members = !value->ref;
		word->kind = DTYPE_POINTER;
		word->name = word->tag;
		word->target = function;
	}
	return word;
}

static struct dtype *find_closure(struct dtype *pointer)
{
	struct dtype *word = make_code_pointer(pointer);
	struct dtype *closure = quirk__make_struct(pointer, "closure", sizeof(u64), 2);

	if (closure) {
		quirk__insert(closure, (struct dtype_member) { .name = "fn", .type = word });
		quirk__insert(closure, (struct dtype_member) {
			.name = "captures", .offset = sizeof(u64),
			.type = quirk__make_bytes(pointer, 0),
		});
	}
	return closure;
}

/* A func value points to the address of its code, and what it captured comes after that. */
void go__adopt_function(struct dtype *type)
{
	type->kind = DTYPE_POINTER;
	type->size = sizeof(u64);
	type->target_ref = 0;
	type->find_target = find_closure;
}

struct dtype *go__any_function(struct dtype *like)
{
	struct go_state *state = go__state(like->info);

	if (state && !state->any_function) {
		state->any_function = quirk__make_word(like, "func");
		if (state->any_function) {
			state->any_function->name = state->any_function->tag;
			go__adopt_function(state->any_function);
		}
	}
	return state ? state->any_function : NULL;
}

static struct dtype *find_hidden(struct dtype *pointer)
{
	struct typeinfo *info = pointer->info;
	const char *tag = typeinfo__format(info, "%.*s", (int)strlen("runtime.g"), pointer->tag);

	return tag ? info->ops->struct_named(info, NULL, tag) : NULL;
}

/* The scheduler hides its pointers to a g, m or p from the collector. */
void go__adopt_number(struct dtype *type)
{
	if (type->tag && !fnmatch("runtime.[gmp]uintptr", type->tag, 0)) {
		type->kind = DTYPE_POINTER;
		type->name = type->tag;
		type->find_target = find_hidden;
	}
}

/* A slice is described as pointing to one element, which s[1] would be outside of. */
static void open_slice(struct dtype *plain)
{
	struct dtype *pointer;

	if (plain->nr_members != 3 || strcmp(plain->members[0].name ?: "", "array") ||
	    strcmp(plain->members[2].name ?: "", "cap"))
		return;

	pointer = dtype__plain(dtype__member_type(plain, &plain->members[0]));
	pointer = pointer && quirk__edit(plain, 0) ? quirk__copy(pointer) : NULL;
	if (pointer) {
		pointer->is_to_elements = true;
		plain->members[0].type = pointer;
	}
}

void go__reshape(struct dtype *plain)
{
	static const char * const sealed[] = {
		"sync.Mutex", "sync.RWMutex", "sync/atomic.", "internal/runtime/atomic.",
		"runtime/internal/atomic.",
	};

	if (!plain->tag)
		return;

	open_slice(plain);
	plain->is_sealed = !strcmp(plain->tag, "string");
	for (size_t i = 0; i < ARRAY_SIZE(sealed); i++)
		plain->is_sealed |= strstarts(plain->tag, sealed[i]);
}
