// SPDX-License-Identifier: GPL-2.0
/* The variable at an address in the image. */
#include <string.h>
#include <linux/zalloc.h>
#include "function.h"

/* What a symbol is, as @unit sees it. */
struct known_variable {
	struct typeinfo_unit		*unit;
	struct typeinfo_variable	variable;
	struct dtype			*stand_in;
};

static bool find_in_kernel(struct objfile *module, const struct objfile_symbol *symbol,
			   struct typeinfo_variable *variable)
{
	struct objfile *kernel = symbol->is_undefined ? objfile__kernel(module) : NULL;
	const struct objfile_symbol *defined;
	struct typeinfo *info;

	if (!kernel)
		return false;

	info = objfile__typeinfo(kernel);
	defined = objfile__symbol_named(kernel, symbol->name);
	if (!info || !defined ||
	    !info->ops->variable(info, NULL, defined, defined->start, variable))
		return false;

	variable->address = symbol->start;
	return true;
}

/* With no type to be had, the symbol's name is still worth showing. */
static struct dtype *make_stand_in(struct typeinfo *info, const struct objfile_symbol *symbol)
{
	const char *name = typeinfo__format(info, "typeof(%.*s)", (int)strcspn(symbol->name, "@"),
					    symbol->name);
	struct dtype *type = typeinfo__make_type(info, DTYPE_INTEGER, symbol->size, name);

	if (type) {
		type->is_opaque = true;
		type->ref = symbol->start;
		type->is_declaration = !symbol->size;
	}
	return type;
}

static void describe(struct a64_function *function, const struct objfile_symbol *symbol,
		     struct known_variable *known)
{
	struct typeinfo *info = function->info;

	known->unit = function->described.unit;
	if (info->ops->variable(info, known->unit, symbol, symbol->start, &known->variable) ||
	    find_in_kernel(info->binary, symbol, &known->variable))
		return;

	known->stand_in = known->stand_in ?: make_stand_in(info, symbol);
	known->variable = (struct typeinfo_variable) {
		known->stand_in, symbol->name, symbol->start
	};
}

bool a64_variable_at(u64 address, struct typeinfo_variable *variable, void *ctx)
{
	struct a64_function *function = ctx;
	struct a64_binary *owner = function->owner;
	const struct objfile_symbol *symbol;
	struct known_variable *known;

	if (!function->info)
		return false;

	if (a64_user__is_in_got(owner, address)) {
		*variable = (struct typeinfo_variable) { owner->got_entry, "GOT", address & -8ULL };
		return true;
	}

	/* Clang merges small variables under one symbol. */
	symbol = objfile__symbol_at(owner->binary, address);
	if (!symbol || strstr(symbol->name, "_MergedGlobals"))
		return owner->info->ops->variable(owner->info, function->described.unit, NULL,
						  address, variable);
	if (symbol->is_function)
		return false;

	if (!hashmap__find(&owner->variables, symbol->start, &known)) {
		known = zalloc(sizeof(*known));
		if (!known || hashmap__add(&owner->variables, symbol->start, known)) {
			free(known);
			return false;
		}
	}
	if (!known->variable.type || known->unit != function->described.unit)
		describe(function, symbol, known);

	*variable = known->variable;
	return variable->type;
}

/*
 * Inline assembly can use a variable that its unit does not declare.  To find
 * that takes a scan of all units, so it waits until a sample needs it.
 */
void a64_replace_stand_in(struct typeflow_answer *answer, u32 width)
{
	struct typeinfo *info = answer->type->info->original;
	const struct objfile_symbol *symbol = objfile__symbol_at(info->binary, answer->type->ref);
	struct typeinfo_variable variable;
	struct flow_place place;

	if (!symbol || !info->ops->variable(info, NULL, symbol, symbol->start, &variable))
		return;

	place = (struct flow_place) {
		.type = variable.type, .offset = answer->offset, .source = SOURCE_OBJECT,
	};
	if (flow_place__settle(&place, width) == DATA_ACCESS_TYPED) {
		answer->type = flow_place__is_aggregate(&place) ? dtype__plain(place.type) :
								  place.type;
		answer->offset = place.offset;
	}
}

/* Whether @address, indexed or not, is in the variable that has this name. */
bool a64_is_in_symbol(struct a64_function *function, struct typeflow *flow,
		      struct typeflow_value address, const char *name)
{
	const struct objfile_symbol *symbol;
	size_t length = strlen(name);

	address = typeflow__first_turn(flow, address);
	if (!typeflow__is_based_on(flow, address, TYPEFLOW_IMAGE))
		return false;

	symbol = objfile__symbol_at(function->owner->binary, address.offset);
	return symbol && !strncmp(symbol->name, name, length) &&
	       (!symbol->name[length] || symbol->name[length] == '@');
}
