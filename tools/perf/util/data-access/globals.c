// SPDX-License-Identifier: GPL-2.0
/* The variables and structs that a function can name. */
#include <string.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include "function.h"

#define EMULATED_TLS	"__emutls_v."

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

static void describe(struct access_function *function, const struct objfile_symbol *symbol,
		     struct known_variable *known)
{
	struct typeinfo *info = function->info;
	struct objfile_symbol renamed = *symbol;

	/* Emulated TLS has a symbol only for the control block of a variable. */
	if (strstarts(symbol->name, EMULATED_TLS)) {
		renamed.name += strlen(EMULATED_TLS);
		symbol = &renamed;
	}

	known->unit = function->described.unit;
	if (info->ops->variable(info, known->unit, symbol, symbol->start, &known->variable) ||
	    find_in_kernel(info->binary, symbol, &known->variable))
		return;

	known->stand_in = known->stand_in ?: make_stand_in(info, symbol);
	known->variable = (struct typeinfo_variable) {
		known->stand_in, symbol->name, symbol->start
	};
}

bool access_scope__variable_at(struct typeflow_input *input, u64 address,
			       struct typeinfo_variable *variable)
{
	struct access_function *function = access_function__of(input);
	struct access_solver *solver = function->solver;
	const struct objfile_symbol *symbol;
	struct known_variable *known;

	if (!function->info)
		return false;

	/* Clang merges small variables under one symbol. */
	symbol = objfile__symbol_at(solver->binary, address);
	if (!symbol || strstr(symbol->name, "_MergedGlobals"))
		return solver->info->ops->variable(solver->info, function->described.unit, NULL,
						   address, variable);
	if (symbol->is_function)
		return false;

	if (!hashmap__find(&solver->variables, symbol->start, &known)) {
		known = zalloc(sizeof(*known));
		if (!known || hashmap__add(&solver->variables, symbol->start, known)) {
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
void access_answer__replace_stand_in(struct typeflow_answer *answer, u32 width)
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

struct dtype *access_scope__struct_named(struct typeflow_input *input, const char *tag)
{
	struct access_function *function = access_function__of(input);
	struct typeinfo *info = function->info;
	struct objfile *kernel;
	struct dtype *type;

	if (!info)
		return NULL;

	type = info->ops->struct_named(info, function->described.unit, tag);
	kernel = type ? NULL : objfile__kernel(input->binary);
	info = kernel ? objfile__typeinfo(kernel) : NULL;
	return info ? info->ops->struct_named(info, NULL, tag) : type;
}
