// SPDX-License-Identifier: GPL-2.0
/* What Go adds to DWARF: the descriptors of types, closures, and variables of its own. */
#include <errno.h>
#include <string.h>
#include <linux/string.h>
#include "../../strbuf.h"
#include "../dwarf/provider.h"
#include "go.h"

#define AT_GO_KIND		0x2900
#define AT_GO_ELEM		0x2902
#define AT_GO_RUNTIME_TYPE	0x2904
#define AT_GO_CLOSURE_OFFSET	0x2907

/* A value of AT_GO_KIND, which has the numbers of package reflect. */
#define KIND_INTERFACE		20

static int list_descriptors(struct dwarf_provider *dp, struct dwarf_spans *spans)
{
	struct dtype *any = dp->info.ops->struct_named(&dp->info, NULL, "runtime.g");
	Dwarf_Attribute attr;
	Dwarf_Die unit, die;
	Dwarf_Addr address;

	/* One compile unit has all types. */
	if (!any || !dwarf_provider__die(dp, (void *)any->ref, &die) ||
	    !dwarf_diecu(&die, &unit, NULL, NULL))
		return 0;

	die_for_each_child(dp, &unit, &die) {
		if (!dwarf_attr(&die, AT_GO_RUNTIME_TYPE, &attr) ||
		    dwarf_formaddr(&attr, &address) || !address)
			continue;
		if (dwarf_spans__add(spans,
				     &(struct dwarf_span) { address, address + 1, die.addr, 0 }))
			return -ENOMEM;
	}
	dwarf_spans__sort(spans);
	return 0;
}

static void index_descriptors(struct dwarf_provider *dp, struct go_state *state)
{
	const struct objfile_symbol *types = objfile__symbol_named(dp->info.binary, "runtime.types");
	struct dwarf_spans spans = {};

	state->has_descriptors = true;
	if (types && dwarf_file__check(dp->file, list_descriptors(dp, &spans)) && spans.nr)
		state->descriptors = typeinfo__alloc(&dp->info, spans.nr * sizeof(*spans.at));
	if (state->descriptors) {
		memcpy(state->descriptors, spans.at, spans.nr * sizeof(*spans.at));
		state->nr_descriptors = spans.nr;
		/* Newer linkers give the distance from the first descriptor. */
		if (spans.at[0].start < types->start)
			state->descriptor_base = types->start;
	}
	free(spans.at);
}

struct dtype *go__described_at(struct typeinfo *info, u64 address, bool element)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	struct go_state *state = go__state(info);
	const struct dwarf_span *span;
	Dwarf_Die die;

	if (!state)
		return NULL;
	if (!state->has_descriptors)
		index_descriptors(dp, state);

	span = dwarf_spans__find(&(struct dwarf_spans) { state->descriptors,
							 state->nr_descriptors, 0 },
				 address - state->descriptor_base);
	if (!span || !dwarf_provider__die(dp, span->die, &die) ||
	    (element && !die_follow(&die, AT_GO_ELEM, &die)))
		return NULL;
	return typeinfo__type(info, (uintptr_t)die.addr);
}

/* The compiler makes variables that it does not describe, of structs that the runtime has. */
static bool made_variable(struct typeinfo *info, const struct objfile_symbol *symbol,
			  struct typeinfo_variable *variable)
{
	static const struct { const char *mark, *tag; } kinds[] = {
		{ "..typeAssert.", "internal/abi.TypeAssert" },
		{ "..interfaceSwitch.", "internal/abi.InterfaceSwitch" },
		{ "go:itab.", "internal/abi.ITab" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (strstr(symbol->name, kinds[i].mark)) {
			*variable = (struct typeinfo_variable) {
				.name = symbol->name, .address = symbol->start,
				.type = info->ops->struct_named(info, NULL, kinds[i].tag),
			};
			return variable->type;
		}
	}
	return false;
}

static bool read_capture(struct dwarf_provider *dp, Dwarf_Die *die, struct dtype_member *member)
{
	Dwarf_Word offset;

	if (!die_number(die, AT_GO_CLOSURE_OFFSET, &offset) || offset > UINT32_MAX)
		return false;

	*member = (struct dtype_member) {
		.name = dwarf_diename(die), .offset = offset,
		.type = typeinfo__type(&dp->info, dwarf_type__ref(dp, die)),
	};
	return member->type;
}

/* Since Go 1.23, a variable that a function literal has captured says where it lies. */
static struct dtype *read_closure(struct dwarf_provider *dp, Dwarf_Die *function,
				  struct dtype *like)
{
	struct dtype_member member;
	struct dtype *closure;
	Dwarf_Die die;
	u64 size = 0;
	u32 nr = 0;

	die_for_each_child(dp, function, &die) {
		if (read_capture(dp, &die, &member)) {
			size = max(size, member.offset + dtype__size(member.type));
			nr++;
		}
	}
	if (!nr)
		return NULL;

	closure = quirk__make_struct(like, typeinfo__format(&dp->info, "closure of %s",
							    dwarf_diename(function) ?: "?"),
				     round_up(size, sizeof(u64)), nr + 1);
	if (!closure)
		return NULL;

	quirk__insert(closure, (struct dtype_member) {
		.name = "fn", .type = quirk__make_word(like, "uintptr"),
	});
	die_for_each_child(dp, function, &die) {
		if (read_capture(dp, &die, &member))
			quirk__insert(closure, member);
	}
	return closure;
}

static void read_type(Dwarf_Die *die, struct dtype *type)
{
	Dwarf_Word kind;

	/* A struct that has no name goes by its whole declaration. */
	if (type->kind == DTYPE_STRUCT)
		type->is_unnamed = strstarts(type->tag ?: "", "struct {");
	else if (dwarf_tag(die) == DW_TAG_base_type)
		go__adopt_number(type);
	else if (dwarf_tag(die) == DW_TAG_subroutine_type)
		go__adopt_function(type);
	else if (type->kind == DTYPE_TYPEDEF && die_number(die, AT_GO_KIND, &kind) &&
		 kind == KIND_INTERFACE)
		go__adopt_interface(type);
}

/* Go lists results as parameters, and some of them twice. */
static bool read_parameter(Dwarf_Die *die, const struct dtype_member *previous,
			   struct dtype_member *member)
{
	member->is_result = die_flag(die, DW_AT_variable_parameter);
	return !member->is_result || !previous || !member->name || !previous->name ||
	       strcmp(member->name, previous->name);
}

/* Only the concrete instance of a function has all its parameters, not the abstract one. */
static bool read_prototype(struct dwarf_provider *dp, Dwarf_Die *die,
			   const struct objfile_symbol *symbol,
			   struct typeinfo_prototype *prototype)
{
	struct dtype *type = typeinfo__type(&dp->info, (uintptr_t)die->addr);

	/* The older convention has all on the stack. */
	if (!type || type->kind != DTYPE_FUNCTION || (symbol && strstr(symbol->name, ".abi0")))
		return true;

	prototype->type = type;
	/* Generic code takes a dictionary that DWARF leaves out. */
	prototype->follows_abi = symbol && !strstr(symbol->name, "go.shape.");
	return true;
}

/* A package goes by the last part of its path: "[]go/ast.Expr" is "[]ast.Expr". */
static void put_name(struct strbuf *text, const char *name)
{
	while (*name) {
		size_t length = strcspn(name, "/*[](){}<>,; ");

		if (name[length] != '/')
			strbuf_add(text, name, length + !!name[length]);
		name += length + !!name[length];
	}
}

/* The top folders of the standard library.  A package inside one goes on with '/', not '.'. */
#define PACKAGE(name)	name ".", name "/"
static const char * const library[] = {
	PACKAGE("archive"), PACKAGE("bufio"), PACKAGE("bytes"), PACKAGE("compress"),
	PACKAGE("container"), PACKAGE("context"), PACKAGE("crypto"), PACKAGE("database"),
	PACKAGE("encoding"), PACKAGE("fmt"), PACKAGE("hash"), PACKAGE("html"), PACKAGE("image"),
	PACKAGE("internal"), PACKAGE("io"), PACKAGE("log"), PACKAGE("math"), PACKAGE("net"),
	PACKAGE("os"), PACKAGE("reflect"), PACKAGE("regexp"), PACKAGE("runtime"), PACKAGE("sort"),
	PACKAGE("strconv"), PACKAGE("strings"), PACKAGE("sync"), PACKAGE("syscall"),
	PACKAGE("text"), PACKAGE("time"), PACKAGE("unicode"), PACKAGE("vendor"),
	"[]", "hash<", "hchan<", "bucket<", "sudog<", "waitq<", NULL
};

const struct language go_language = {
	.name			= "Go",
	.codes			= (const u16[]) { DW_LANG_Go, 0 },
	.system_folders		= (const char * const[]) {
		"/go/src/sync/", "/go/src/runtime/", "/go/src/internal/", NULL
	},
	.convention		= DTYPE_CALL_OWN,
	.layout			= { .library = library, .can_change = true },
	.copies_bytes		= true,
	.moves_values		= true,
	.has_stale_locations	= true,
	.keeps_types_apart	= true,
	.pointer		= { "*", "" },
	.array			= { "[]", "" },
	.put_name		= put_name,
	.put_symbol		= put_name,
	.reshape		= go__reshape,
	.read_type		= read_type,
	.read_parameter		= read_parameter,
	.read_prototype		= read_prototype,
	.read_closure		= read_closure,
	.made_variable		= made_variable,
};
