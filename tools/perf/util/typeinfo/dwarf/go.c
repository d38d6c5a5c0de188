// SPDX-License-Identifier: GPL-2.0
/* What Go adds to DWARF: the descriptors of types, closures, and variables of its own. */
#include <errno.h>
#include <string.h>
#include "call.h"
#include "../lang/habit.h"

#define AT_GO_ELEM		0x2902
#define AT_GO_RUNTIME_TYPE	0x2904
#define AT_GO_CLOSURE_OFFSET	0x2907

static int index_descriptors(struct dwarf_provider *dp)
{
	struct dtype *any = dp->info.ops->struct_named(&dp->info, NULL, "runtime.g");
	const struct objfile_symbol *types = objfile__symbol_named(dp->info.binary, "runtime.types");
	Dwarf_Attribute attr;
	Dwarf_Die unit, die;
	Dwarf_Addr address;

	/* One unit has all types. */
	if (!any || !types || !dwarf_provider__die(dp, (void *)any->ref, &die) ||
	    !dwarf_diecu(&die, &unit, NULL, NULL))
		return 0;

	die_for_each_child(dp, &unit, &die) {
		if (!dwarf_attr(&die, AT_GO_RUNTIME_TYPE, &attr) ||
		    dwarf_formaddr(&attr, &address) || !address)
			continue;
		if (dwarf_spans__add(&dp->descriptors,
				     &(struct dwarf_span) { address, address + 1, die.addr, 0 }))
			return -ENOMEM;
	}
	dwarf_spans__sort(&dp->descriptors);

	/* Newer linkers give the distance from the first. */
	if (dp->descriptors.nr && dp->descriptors.at[0].start < types->start)
		dp->descriptor_base = types->start;
	return 0;
}

struct dtype *dwarf_go__described_at(struct typeinfo *info, u64 address, bool element)
{
	struct dwarf_provider *dp = dwarf_provider(info);
	const struct dwarf_span *span;
	Dwarf_Die die;

	if (!dp->has_descriptors && !dwarf_file__check(dp->file, index_descriptors(dp)))
		dp->descriptors.nr = 0;
	dp->has_descriptors = true;

	span = dwarf_spans__find(&dp->descriptors, address - dp->descriptor_base);
	if (!span || !dwarf_provider__die(dp, span->die, &die) ||
	    (element && !die_follow(&die, AT_GO_ELEM, &die)))
		return NULL;
	return typeinfo__type(info, (uintptr_t)die.addr);
}

/* The compiler makes variables that it does not describe, of structs that the runtime has. */
bool dwarf_go__made_variable(struct typeinfo *info, const struct objfile_symbol *symbol,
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
struct dtype *dwarf_go__closure(struct dwarf_provider *dp, Dwarf_Die *function, struct dtype *like)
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

	closure = habit__make_struct(like, typeinfo__format(&dp->info, "closure of %s",
							    dwarf_diename(function) ?: "?"),
				     round_up(size, sizeof(u64)), nr + 1);
	if (!closure)
		return NULL;

	habit__insert(closure, (struct dtype_member) {
		.name = "fn", .type = habit__make_word(like, "uintptr"),
	});
	die_for_each_child(dp, function, &die) {
		if (read_capture(dp, &die, &member))
			habit__insert(closure, member);
	}
	return closure;
}
