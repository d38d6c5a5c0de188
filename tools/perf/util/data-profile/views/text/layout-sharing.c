// SPDX-License-Identifier: GPL-2.0
/* The findings on sharing, under the cache lines of a struct's picture. */
#include "util/color.h"
#include "../../fields/names.h"
#include "../../fields/part.h"
#include "../../fields/text.h"
#include "layout.h"

/* --type-sharing has the rest. */
#define MAX_FINDINGS	4
/* Two of these and the words of a verdict fill a line. */
#define NAME_WIDTH	24

/* A field of another type goes by its variable, or else by that type. */
static void print_side(FILE *file, const struct data_layout *layout,
		       const struct sharing_side *side)
{
	const char *name = side->variable ?: data_text__type_name(side->type);
	char path[FIELD_NAME_MAX], text[DATA_TEXT_FIT_SIZE(NAME_WIDTH)];

	for_each_type_part(part, side->type, side->offset) {
		if (dtype__same(part.type, layout->type) &&
		    object_part__path(part.type, part.offset, path, sizeof(path)))
			name = path;
	}
	data_text__fit(text, name, NAME_WIDTH);
	fputs(text, file);
}

/* @verdict is the costliest of @nr with one cause, which have @share in all. */
static void print_finding(FILE *file, const struct data_layout *layout,
			  const struct sharing_verdict *verdict, size_t nr, double share)
{
	const struct evidence_fight *fight = verdict->fight;

	fprintf(file, "| ");
	color_fprintf(file, fight->is_guess ? PERF_COLOR_YELLOW : PERF_COLOR_RED,
		      "! %s sharing, %s%.1f%%: ", evidence__sharing_name(verdict->kind),
		      fight->is_guess ? "guessed " : fight->is_predicted ? "predicted " : "",
		      share);
	print_side(file, layout, &verdict->written);
	if (verdict->kind == SHARING_TRUE) {
		fprintf(file, " is written, and used on other CPUs\n");
	} else {
		fprintf(file, " disturbs ");
		print_side(file, layout, &verdict->disturbed);
		fprintf(file, "\n");
	}

	if (nr > 1)
		fprintf(file, "|   with %zu more pair%s of fields, for the same cause\n", nr - 1,
			plural(nr - 1));
	if (verdict->by_alignment)
		fprintf(file, "|   because the object starts %u bytes into a line, not as drawn\n",
			verdict->written.line_offset);
}

/* Returns how many findings are under @block. */
static size_t print_findings(FILE *file, const struct view_context *context,
			     const struct data_layout *layout,
			     const struct data_layout_block *block,
			     const struct sharing_verdict *verdicts, size_t nr_verdicts)
{
	struct finding {
		const struct sharing_verdict	*first;
		size_t				nr;
		double				share;
	};
	DECLARE_VECTOR(findings, struct finding) = {};

	for (const struct sharing_verdict *v = verdicts; v != verdicts + nr_verdicts; v++) {
		struct finding *own = NULL;

		if (!view_context__is_under(context, v, layout, block))
			continue;

		vector__for_each(&findings, finding)
			own = finding->first->lead == v->lead ? finding : own;
		own = own ?: vector__push(&findings);
		if (own)
			*own = (struct finding){ own->first ?: v, own->nr + 1,
						 own->share + v->share };
	}

	for (size_t i = 0; i < min_t(size_t, findings.nr, MAX_FINDINGS); i++)
		print_finding(file, layout, findings.at[i].first, findings.at[i].nr,
			      findings.at[i].share);
	if (findings.nr > MAX_FINDINGS)
		fprintf(file, "| ! and %zu more, which --type-sharing lists\n",
			findings.nr - MAX_FINDINGS);
	free(findings.at);
	return findings.nr;
}

bool data_picture__print_sharing(FILE *file, const struct view_context *context,
				 const struct data_layout *layout,
				 const struct data_layout_block *block)
{
	const struct sharing_report *report = &context->sharing;

	print_findings(file, context, layout, block, report->verdicts, report->nr_verdicts);
	return print_findings(file, context, layout, block, report->guesses, report->nr_guesses);
}
