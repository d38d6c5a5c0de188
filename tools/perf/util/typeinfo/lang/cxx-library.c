// SPDX-License-Identifier: GPL-2.0
/*
 * The quirks of libstdc++ and libc++.  Their containers link bare links, and cast
 * each to the node around it; libstdc++ then keeps the element in an array of bytes.
 */
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "cxx.h"
#include "../spell/spelling.h"

/**
 * struct container - the types of one kind of container
 * @links: what its pointers are declared to point to
 * @node: what they do point to, if that is not the container's own head
 * @scope: of @node, if it is not that of @links
 * @rest: the template arguments of @node after the element
 * @holders: the container and its iterators
 * @element: which argument of holders[0] is the element.  The others have it first.
 */
struct container {
	const char	*links[2];
	const char	*node;
	const char	*scope;
	const char	*rest;
	const char	*holders[3];
	u32		element;
};

static const struct container containers[] = {
	{
		{ "_Rb_tree_node_base" }, "_Rb_tree_node", NULL, "",
		{ "_Rb_tree", "_Rb_tree_iterator", "_Rb_tree_const_iterator" }, 1,
	}, {
		{ "_List_node_base" }, "_List_node", "std::", "",
		{ "_List_base", "_List_iterator", "_List_const_iterator" }, 0,
	}, {
		{ "_Fwd_list_node_base" }, "_Fwd_list_node", NULL, "",
		{ "_Fwd_list_base", "_Fwd_list_iterator", "_Fwd_list_const_iterator" }, 0,
	}, {
		{ "_Hash_node_base" }, "_Hash_node", NULL, ", false",
		{ "_Hashtable" }, 1,
	}, {
		{ "__tree_node_base", "__tree_end_node" }, "__tree_node", NULL, ", void *",
		{ "__tree", "__tree_iterator", "__tree_const_iterator" }, 0,
	}, {
		{ "__list_node_base" }, "__list_node", NULL, ", void *",
		{ "__list_imp", "__list_iterator", "__list_const_iterator" }, 0,
	}, {
		{ "__hash_node_base" }, "__hash_node", NULL, ", void *",
		{ "__hash_table" }, 0,
	},
};

static const struct container *container_of_type(struct dtype *plain)
{
	for (const struct container *each = containers; each < containers + ARRAY_SIZE(containers);
	     each++) {
		if (quirk__has_stem(plain, each->node))
			return each;
		for (size_t i = 0; i < ARRAY_SIZE(each->holders) && each->holders[i]; i++) {
			if (quirk__has_stem(plain, each->holders[i]))
				return each;
		}
	}
	return NULL;
}

/* A unit that only walks a container may not mention its node, so that goes by name. */
static struct dtype *find_node(struct dtype *pointer)
{
	struct dtype *link = dtype__described_plain(dtype__described_target(pointer));
	struct dtype *holder = pointer->subject, *node;
	const struct container *kind = container_of_type(holder);
	const char *scope = kind->scope ?: dtype__qualified_name(link), *rest = kind->rest;
	u32 index = quirk__has_stem(holder, kind->holders[0]) ? kind->element : 0;
	const char *open = strchr(holder->tag, '<'), *tag;
	struct spelling element;

	if (quirk__has_stem(holder, kind->node))
		return holder;
	if (!open || !spelling__argument(open, index, &element))
		return link;

	if (quirk__has_stem(holder, "_Hashtable") && strrchr(open, '<') &&
	    strstarts(strrchr(open, '<'), "<true"))
		rest = ", true";
	tag = typeinfo__format(holder->info, "%s<%.*s%s%s>", kind->node, element.length,
			       element.text, rest,
			       !*rest && element.text[element.length - 1] == '>' ? " " : "");
	if (!kind->scope)
		scope = typeinfo__format(holder->info, "%.*s",
					 (int)(strlen(scope) - strlen(link->tag)), scope);
	node = dtype__plain(quirk__declare(holder, scope, tag));
	return node && !node->is_declaration ? node : link;
}

static void link_nodes(struct dtype *plain)
{
	const struct container *kind = container_of_type(plain);

	for (size_t i = 0; i < ARRAY_SIZE(kind->links) && kind->links[i]; i++) {
		/* A node's element may be a container too, with nodes of its own. */
		if (quirk__has_stem(plain, kind->node))
			quirk__retarget(plain, 0, kind->links[i], find_node);
		else
			quirk__retarget_all(plain, kind->links[i], find_node);
	}
}

/* libc++ has a link that names its node: __hash_node_base<NODE *>. */
static struct dtype *find_named_node(struct dtype *pointer)
{
	struct dtype *link = dtype__plain(dtype__described_target(pointer));

	return dtype__pointee(dtype__argument(link, 0)) ?: link;
}

static void link_named_nodes(struct dtype *plain)
{
	quirk__retarget_all(plain, "__hash_node_base", find_named_node);
	quirk__retarget_all(plain, "__forward_begin_node", find_named_node);
}

static void hold_argument(struct dtype *plain)
{
	struct dtype *element = dtype__argument(plain, 0);

	if (dtype__size(element) != plain->size || !quirk__edit(plain, 1))
		return;

	plain->nr_members = 0;
	quirk__insert(plain, (struct dtype_member) { .type = element });
}

/* The name of its one member has changed over time. */
static void hold_pair(struct dtype *plain)
{
	if (plain->nr_members == 1)
		plain->payload = plain->members[0].name;
}

#define STD(name, ...)	{ .scope = "std::", .stem = name, __VA_ARGS__ }
#define LINKS(name)	STD(name, .reshape = link_nodes)
#define NODE(name, at)	STD(name, .reshape = link_nodes, .payload = at)
#define SEALED(name)	STD(name, .is_sealed = true)

static const struct quirk quirks[] = {
	{ "__gnu_cxx::", "__aligned_membuf", hold_argument, NULL, false },
	{ "__gnu_cxx::", "__aligned_buffer", hold_argument, NULL, false },
	LINKS("_Rb_tree"), LINKS("_Rb_tree_iterator"), LINKS("_Rb_tree_const_iterator"),
	LINKS("_List_base"), LINKS("_List_iterator"), LINKS("_List_const_iterator"),
	LINKS("_Fwd_list_base"), LINKS("_Fwd_list_iterator"), LINKS("_Fwd_list_const_iterator"),
	LINKS("_Hashtable"),
	NODE("_Rb_tree_node", "_M_storage"), NODE("_List_node", "_M_storage"),
	NODE("_Fwd_list_node", "_M_storage"), NODE("_Hash_node", "_M_storage"),

	LINKS("__tree"), LINKS("__tree_iterator"), LINKS("__tree_const_iterator"),
	LINKS("__list_imp"), LINKS("__list_iterator"), LINKS("__list_const_iterator"),
	LINKS("__hash_table"),
	NODE("__tree_node", "__value_"), NODE("__list_node", "__value_"),
	NODE("__hash_node", "__value_"),
	STD("__hash_iterator", .reshape = link_named_nodes),
	STD("__hash_const_iterator", .reshape = link_named_nodes),
	STD("__forward_list_iterator", .reshape = link_named_nodes),
	STD("__forward_list_const_iterator", .reshape = link_named_nodes),
	STD("__forward_list_node", .payload = "__value_"),
	STD("__value_type", .reshape = hold_pair),
	STD("__hash_value_type", .reshape = hold_pair),

	SEALED("atomic"), SEALED("atomic_flag"), SEALED("basic_string"), SEALED("mutex"),
	SEALED("recursive_mutex"), SEALED("timed_mutex"), SEALED("recursive_timed_mutex"),
	SEALED("shared_mutex"), SEALED("shared_timed_mutex"), SEALED("condition_variable"),
	SEALED("unique_ptr"), SEALED("shared_ptr"), SEALED("weak_ptr"),
};

void cxx_library__reshape(struct dtype *plain)
{
	quirk__apply(plain, quirks, ARRAY_SIZE(quirks));
}
