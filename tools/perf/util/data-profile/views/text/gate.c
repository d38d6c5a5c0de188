// SPDX-License-Identifier: GPL-2.0
/* The gate's last lines.  Each starts with PASS, FAIL or CANNOT TELL. */
#include <inttypes.h>

#include "../../fields/text.h"
#include "diff.h"

static void print_sharing(const struct gate_finding *finding, const char *before)
{
	data_text__print("%s", before);
	diff__print_verdict(finding->verdict, NULL);
	data_text__print(", %.1f%%", finding->verdict->finding_share);
}

static void print_sampler(const struct diff_side *side)
{
	data_text__print("%s is of %s", side->path, side->sampler->name);
	if (side->sampler->min_latency)
		data_text__print(" from %u cycles on", side->sampler->min_latency);
}

static void print_finding(const struct gate_finding *finding, const struct diff_side *sides)
{
	const struct diff_side *side = &sides[finding->side];
	const struct evidence_machine *old = evidence__machine(sides[DIFF_OLD].evidence);
	const struct evidence_machine *new = evidence__machine(sides[DIFF_NEW].evidence);

	switch (finding->reason) {
	case GATE_NEW_SHARING:
		print_sharing(finding, "new ");
		break;
	case GATE_GROWN_SHARING:
		print_sharing(finding, "more ");
		data_text__print(", at %.1f times the old cost", finding->number);
		break;
	case GATE_SPREAD:
		data_text__print("the hot fields of %s have spread from %" PRIu64 " to %" PRIu64 " lines",
				 diff_type__either(finding->type)->name,
				 diff_type__hot_lines(finding->type, DIFF_OLD, new->line_size),
				 diff_type__hot_lines(finding->type, DIFF_NEW, new->line_size));
		break;
	case GATE_OTHER_SAMPLER:
		print_sampler(&sides[DIFF_OLD]);
		data_text__print(", but ");
		print_sampler(&sides[DIFF_NEW]);
		break;
	case GATE_OTHER_FILTERS:
		data_text__print("%s was made with %s, but %s with %s", sides[DIFF_OLD].path,
				 old->filters ?: "no filter", sides[DIFF_NEW].path,
				 new->filters ?: "no filter");
		break;
	case GATE_OTHER_LINE_SIZE:
		data_text__print("a cache line has %u bytes in %s, but %u in %s", old->line_size,
				 sides[DIFF_OLD].path, new->line_size, sides[DIFF_NEW].path);
		break;
	case GATE_FEW_SAMPLES:
		data_text__print("%s has too few samples: %" PRIu64 ", where %.0f are needed",
				 side->path, side->sampler->count.samples, finding->number);
		break;
	case GATE_OTHER_TYPES:
		data_text__print("%s has no samples of %s; 'perf annotate --type-stat' may say why",
				 side->path, finding->side ? "the types that were hot" : "any type");
		break;
	case GATE_FILE_WITHOUT_TYPES:
		data_text__print("%s has no types in %s, but has in the other profile",
				 finding->name ?: "a file", side->path);
		break;
	case GATE_MISSING_TYPE:
		data_text__print("No type named '%s' has samples in %s", finding->name ?: "?",
				 finding->side == DIFF_NR_SIDES ? "either file" : side->path);
		break;
	case GATE_COLD_TYPE:
		data_text__print("%s has changed, and has fewer than the %.0f samples that show its hot fields",
				 diff_type__either(finding->type)->name, finding->number);
		break;
	case GATE_BLIND_TO_SHARING:
		if (finding->verdict)
			print_sharing(finding, "");
		data_text__print("%s%s lacks %s, so sharing cannot be compared",
				 finding->verdict ? ", but " : "", side->path, side->sharing.lacks);
		break;
	case GATE_IN_TURN:
		if (finding->verdict)
			print_sharing(finding, "");
		data_text__print("%sthe threads of %s seldom ran side by side, so sharing cannot be compared",
				 finding->verdict ? ", but " : "", side->path);
		break;
	case GATE_UNNAMED_SHARING:
		data_text__print("stalls that may be sharing have grown to %.1f%% of %s, and lack a type or an address",
				 finding->number, side->path);
		break;
	case GATE_UNSURE_SHARING:
	default:
		print_sharing(finding, "too few samples show whether this has grown: ");
	}
}

void gate__print(const struct gate *gate)
{
	const struct diff_side *new = &gate->diff->sides[DIFF_NEW];

	if (new->sharing.lacks)
		data_text__print("Not checked: false sharing, as %s lacks %s.", new->path,
				 new->sharing.lacks);
	else if (new->sharing.doubt)
		data_text__print("False sharing may have gone unseen: %s.", new->sharing.doubt);
	if (new->sharing.lacks || new->sharing.doubt)
		printf("\n");

	vector__for_each(&gate->findings, finding) {
		printf(finding->reason <= GATE_SPREAD ? "FAIL: " : "CANNOT TELL: ");
		print_finding(finding, gate->diff->sides);
		printf(".\n");
	}
	if (!gate->findings.nr)
		printf("PASS: nothing got worse from %g%% on.\n", gate->threshold);
}
