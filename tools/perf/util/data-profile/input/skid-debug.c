// SPDX-License-Identifier: GPL-2.0
/* What "perf --debug type-profile" says of an imprecise sample. */
#include <inttypes.h>
#include <stdio.h>
#include <dwarf-regs.h>

#include "util/debug.h"
#include "util/disasm.h"
#include "util/map_symbol.h"
#include "util/symbol.h"
#include "util/typeflow/exact/formula.h"
#include "skid-debug.h"

/* Further from a register than this, a distance would give away too much of its value. */
#define MAX_DISTANCE	4096

/* Registers hold users' data, so an address goes by the one that is nearest to it. */
static void print_address(FILE *out, const struct skid_registers *registers, u64 address)
{
	u64 least = MAX_DISTANCE;
	const char *name;
	int nearest = -1;

	for_each_reg(reg, registers->regs) {
		u64 distance = min(address - registers->values[reg],
				   registers->values[reg] - address);

		if (distance < least) {
			least = distance;
			nearest = reg;
		}
	}
	if (nearest < 0) {
		fputs(" at a known address", out);
		return;
	}

	name = get_dwarf_regstr(nearest, registers->arch->objfile->e_machine, 0) ?: "?";
	fprintf(out, " at %s%+" PRId64, name + (name[0] == '%'),
		(s64)(address - registers->values[nearest]));
}

static void print_place(FILE *out, const struct data_access_frame *frame)
{
	const struct symbol *sym = frame->ms->sym;

	fprintf(out, "%s+0x%" PRIx64, sym ? sym->name : "", frame->ip - (sym ? sym->start : 0));
}

static void print_access(FILE *out, const struct skid_registers *registers,
			 const struct skid_access *found)
{
	static const char * const kinds[DATA_ACCESS_NR_KINDS] = {
		"load", "store", "atomic", "prefetch",
	};
	const struct data_access *access = found->access;

	if (access->mnemonic) {
		print_place(out, &found->frame);
		fprintf(out, " %s ", kinds[access->kind]);
	}
	if (access->result == DATA_ACCESS_TYPED)
		fprintf(out, "%s +%" PRIu64, dtype__name(access->type), access->offset);
	else
		fprintf(out, "(%s)", data_result__name(access->result));
	if (found->has_address)
		print_address(out, registers, found->address);
}

void skid_result__explain(const struct skid_result *result, const struct data_access_frame *frame,
			  const struct skid_registers *registers)
{
	for (int i = -1; i < (int)result->nr_nearby; i++) {
		char line[1024] = "";
		FILE *out = fmemopen(line, sizeof(line) - 1, "w");

		if (!out)
			return;

		if (i < 0) {
			print_place(out, frame);
			fputs(": sampled after ", out);
			print_access(out, registers, &result->stalled);
			fputs(result->follows_store ? ", and after a store" : "", out);
		} else {
			fprintf(out, "  %s with ",
				result->nearby[i].is_sure ? "always" : "sometimes");
			print_access(out, registers, &result->nearby[i]);
			fputs(result->nearby[i].may_hold_up ? ", which may hold it up" : "", out);
		}
		fclose(out);
		objfile__hide_control_characters(line);
		pr_info("%s\n", line);
	}
}
