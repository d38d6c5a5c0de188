// SPDX-License-Identifier: GPL-2.0
/*
 *	announce(std::string("start"));
 *	Builder builder;		// in scope all along, and in the string's slot
 *
 * Of the objects that share a stack slot, a load reads the one that was last
 * pointed to, and a store fills the one that is pointed to next.  With no such
 * pointer, the slot is its variable's, even out of scope: compilers move code.
 * Not for a C variable that is passed as another struct, which is a cast.
 */
#include "idioms.h"

/* For a variable that is not said to be in its slot at the access.  False to leave it out. */
bool idiom__out_of_scope(const struct typeinfo_location *location, struct flow_place *place)
{
	place->is_doubtful = true;
	flow_place__rest_on(place, DATA_GUESS_SHARED_SLOT);
	return location->is_scoped || flow_place__is_aggregate(place);
}

static bool are_one_object(const struct flow_place *a, const struct flow_place *b)
{
	return flow_place__owns(a, b) || flow_place__contains(b, a);
}

/* Take in @other if it is the same object; else note that the slot is shared. */
static void widen(struct flow_place *tenant, const struct flow_place *other, bool *is_shared)
{
	if (!other->type || (tenant->type && flow_place__owns(tenant, other)))
		return;

	if (!tenant->type || flow_place__owns(other, tenant) ||
	    (!flow_place__is_aggregate(tenant) && flow_place__is_aggregate(other)))
		*tenant = *other;
	else
		*is_shared |= flow_place__is_aggregate(other);
}

static struct flow_place pick_tenant(const struct flow_tenants *tenants, bool is_load)
{
	struct flow_place tenant = !is_load && tenants->is_imminent ? tenants->after :
								      tenants->during;
	bool is_shared = false;

	widen(&tenant, &tenants->during, &is_shared);
	if (is_shared)
		flow_place__rest_on(&tenant, DATA_GUESS_SHARED_SLOT);
	widen(&tenant, is_load ? &tenants->before : &tenants->after, &is_shared);
	widen(&tenant, is_load ? &tenants->after : &tenants->before, &is_shared);
	if (is_shared && !tenants->during.type)
		flow_place__rest_on(&tenant, DATA_GUESS_SHARED_SLOT);
	return tenant;
}

/* Whether the variable is there, but is used as storage for @tenant or cast to it. */
static bool may_house(const struct flow_place *variable, const struct flow_place *tenant)
{
	struct dtype_leaf leaf;

	if (!dtype__plain(tenant->type)->is_class && !dtype__plain(variable->type)->is_class)
		return true;

	dtype__leaf_at(variable->type, variable->offset, 1, &leaf);
	return leaf.in_bytes && variable->offset >= tenant->offset &&
	       variable->offset - tenant->offset + dtype__size(tenant->type) <=
	       dtype__size(variable->type);
}

/* Plain data has no constructor that would show when an inner scope's turn is. */
static bool borrows_slot(const struct flow_place *inner, const struct flow_place *outer)
{
	return !inner->is_doubtful && inner->recency > outer->recency &&
	       !dtype__plain(inner->type)->is_class && !dtype__plain(outer->type)->is_class;
}

/* Add @variables, those of a slot, to @set, but for those that @tenants show not to be there. */
void idiom__shared_slot(const struct flow_places *variables, const struct flow_tenants *tenants,
			bool is_load, struct flow_places *set)
{
	struct flow_place tenant = pick_tenant(tenants, is_load);
	const struct flow_place *named = NULL;

	for (u32 i = 0; tenant.type && i < variables->nr; i++) {
		if (are_one_object(&variables->at[i], &tenant))
			named = &variables->at[i];
	}

	for (u32 i = 0; i < variables->nr; i++) {
		struct flow_place variable = variables->at[i];

		if (!flow_place__is_aggregate(&tenant)) {
			/* A pointer to a scalar shows nothing of what that is in. */
		} else if (are_one_object(&variable, &tenant)) {
			variable.is_doubtful = false;
			if (tenant.guess || flow_place__same(&variable, &tenant))
				variable.guess = tenant.guess;
		} else if (named && !tenants->during.type && borrows_slot(&variable, named)) {
			flow_place__rest_on(&variable, DATA_GUESS_SHARED_SLOT);
			flow_place__rest_on(&tenant, DATA_GUESS_SHARED_SLOT);
		} else if (named || !may_house(&variable, &tenant)) {
			if (!variable.is_doubtful && !tenants->during.type && !named)
				flow_place__rest_on(&tenant, DATA_GUESS_SHARED_SLOT);
			continue;
		}
		flow_places__add(set, &variable);
	}
	if (tenant.type)
		flow_places__add(set, &tenant);
}
