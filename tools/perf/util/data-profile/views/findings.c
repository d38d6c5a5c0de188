// SPDX-License-Identifier: GPL-2.0
/* Put the advice, the verdicts and the gaps of a record into words. */
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <linux/string.h>

#include "util/strbuf.h"
#include "../evidence/places.h"
#include "../fields/part.h"
#include "../fields/text.h"
#include "findings.h"

#define NAME_WIDTH	40
/* The most members, types, functions or files that a sentence lists. */
#define MAX_LISTED	3

/* A sentence is built in @sb.  @run is the cost of the whole run. */
struct writer {
	const struct view_context	*context;
	const struct advice_report	*advice;
	struct findings			*findings;
	struct strbuf			sb;
	double				run;
	int				err;
};

static void __printf(2, 3) put(struct writer *w, const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	if (vasprintf(&text, fmt, args) < 0)
		text = NULL;
	va_end(args);
	if (!text || strbuf_addstr(&w->sb, text))
		w->err = -ENOMEM;
	free(text);
}

/* It lasts until the end of the caller's block. */
#define fit(name)	fit_into((char [DATA_TEXT_FIT_SIZE(NAME_WIDTH)]) {}, name)

static const char *fit_into(char *buf, const char *name)
{
	data_text__fit(buf, name ?: "?", NAME_WIDTH);
	return buf;
}

static char *take(struct writer *w)
{
	return strbuf_detach(&w->sb, NULL);
}

/* With the sentences so far as its text. */
static void add(struct writer *w, struct finding finding)
{
	struct finding *slot = vector__push(w->findings);

	finding.text = take(w);
	if (slot) {
		*slot = finding;
		return;
	}
	free(finding.title);
	free(finding.text);
	free(finding.options);
	w->err = -ENOMEM;
}

static void put_line(struct writer *w, const char *fmt, const char *path, unsigned int line)
{
	char place[DATA_TEXT_FIT_SIZE(NAME_WIDTH) + 16];

	if (!path)
		return;
	scnprintf(place, sizeof(place), "%s:%u", fit((strrchr(path, '/') ?: path - 1) + 1), line);
	put(w, fmt, place);
}

/* A line of the system's libraries says less than their function's name. */
static bool has_own_line(const struct evidence_site *site)
{
	return evidence_site__own_line(site)->file &&
	       !(site->file && (strstarts(site->file->path, "/usr/lib") ||
				strstarts(site->file->path, "/lib")));
}

static void put_site(struct writer *w, const struct evidence_site *site)
{
	const struct evidence_line *line = evidence_site__own_line(site);

	if (has_own_line(site))
		put_line(w, " (%s)", line->file, line->line);
	else if (site->function)
		put(w, " (in %s)", fit(site->function));
}

static void put_side(struct writer *w, const struct sharing_side *side, struct dtype *subject)
{
	char path[FIELD_NAME_MAX];

	if (!sharing_side__path(side, path, sizeof(path)))
		put(w, "`%s`", fit(side->variable ?: data_text__type_name(side->type)));
	else if (dtype__same(side->type, subject))
		put(w, "`%s`", fit(path));
	else
		put(w, "`%s` of %s", fit(path), fit(data_text__type_name(side->type)));
	put_site(w, side->site);
}

static void put_verdict(struct writer *w, const struct sharing_verdict *verdict,
			struct dtype *subject)
{
	put(w, "Writes to ");
	put_side(w, &verdict->written, subject);
	put(w, " %stake the cache line from threads that use ",
	    verdict->fight->is_guess ? "may " : "");
	if (verdict->kind == SHARING_TRUE) {
		put(w, "the same bytes");
		put_site(w, verdict->disturbed.site);
	} else {
		put_side(w, &verdict->disturbed, subject);
	}
	put(w, "%s.", verdict->kind == SHARING_NEIGHBOUR ? " in the object beside it" : "");
}

static void put_list(struct writer *w, const struct shape *shape, const bool *units)
{
	int nr = 0;

	for (u32 i = 0; i < shape->nr_units; i++) {
		if (units[i] && nr++ < MAX_LISTED)
			put(w, "%s`%s`", nr > 1 ? ", " : "", fit(shape__unit_name(shape, i)));
	}
	if (nr > MAX_LISTED)
		put(w, " and %d more", nr - MAX_LISTED);
}

static void put_misses(struct writer *w, const struct advice *advice, const struct visit *visit)
{
	const struct model *model = advice->model;
	bool is_used[SHAPE_MAX_MEMBERS] = {};

	vector__for_each(&visit->touches, touch)
		is_used[model->uses[touch->use].unit] |= touch->chance >= MODEL_SELDOM;

	put(w, "`%s`", fit(visit->site->function));
	if (has_own_line(visit->site))
		put_site(w, visit->site);
	put(w, " uses ");
	put_list(w, &advice->shape, is_used);
	put(w, ", and %s for %.1f cache lines of each object where %.1f would do.",
	    advice->plans->is_guess ? "may wait" : "waits",
	    model__lines(model, &advice->today, visit),
	    model__lines(model, &advice->plans->order, visit));
}

/* "Move `hits`, and pad before `hits`: 56 bytes become 112." */
static void put_action(struct writer *w, const struct advice *advice)
{
	const struct order *order = &advice->plans->order;
	u32 nr_units = advice->shape.nr_units;
	bool is_moved[SHAPE_MAX_MEMBERS], has_gap[SHAPE_MAX_MEMBERS];
	bool moves = false, has_gaps = false, pads_end = order->pads[nr_units];

	for (u32 i = 0; i < nr_units; i++) {
		moves |= is_moved[i] = advice->plans->units[i].is_moved;
		has_gaps |= has_gap[i] = order->pads[i] || order__is_aligned(order, i);
	}

	if (moves) {
		put(w, " Move ");
		put_list(w, &advice->shape, is_moved);
	}
	if (has_gaps || pads_end || advice->plans->source.align)
		put(w, "%s", order->aligns ? (moves ? ", and align" : " Align") :
					     (moves ? ", and pad" : " Pad"));
	if (has_gaps && !memcmp(is_moved, has_gap, nr_units)) {
		put(w, "%s %s", order->aligns ? "" : " before",
		    order__nr_moved(order) == 1 ? "it" : "each");
	} else if (has_gaps) {
		put(w, order->aligns ? " " : " before ");
		put_list(w, &advice->shape, has_gap);
	}
	if (pads_end || advice->plans->source.align)
		put(w, "%s %s", has_gaps ? " and" : "", pads_end ? "at the end" : "the struct");
	if (order->size != advice->today.size)
		put(w, ": %" PRIu64 " bytes become %" PRIu64, advice->today.size, order->size);
	put(w, ".");
}

/* A name that a shell or the screen would garble is left out, which shows all types. */
static char *options_for(struct writer *w, const char *view, struct dtype *type)
{
	const char *name = type ? data_text__type_name(type) : NULL;
	char *shown = name ? data_text__printable(name) : NULL;

	if (shown && !strcmp(name, shown) && !strchr(name, '\''))
		put(w, "--data-type='%s' ", name);
	free(shown);
	put(w, "%s", view);
	return take(w);
}

/* Whether one of the first @nr pieces of advice ends @verdict, as either neighbour may. */
static bool is_mended(const struct advice_report *report, size_t nr,
		      const struct sharing_verdict *verdict, bool with_finding)
{
	for (size_t i = 0; verdict && i < nr; i++) {
		const struct advice *advice = report->at[i];

		if (advice->nr_plans && advice__mends(advice, advice->plans, verdict, with_finding))
			return true;
	}
	return false;
}

static void add_change(struct writer *w, const struct advice *advice)
{
	const struct advice_plan *plan = advice->plans;
	struct finding finding = {
		.kind = FINDING_CHANGE, .type = advice->type->type, .share = plan->run_gain,
	};
	char words[64];

	/* Those with plans come first, so the second tells whether this change is the only one. */
	if (!advice->patch.diff)
		finding.options = options_for(w, "--type-advice", finding.type);
	else if (w->context->selection.name || (w->advice->nr > 1 && w->advice->at[1]->nr_plans))
		finding.options = options_for(w, "--type-patch advice.patch", finding.type);
	else
		finding.options = options_for(w, "--type-patch advice.patch", NULL);
	advice_plan__gain(plan, words, sizeof(words));
	put(w, "%s", fit(advice->type->name));
	put_line(w, ", %s", advice->source.file, advice->source.line);
	put(w, ": saves %s", words);
	finding.title = take(w);

	if (plan->cause->verdict)
		put_verdict(w, plan->cause->verdict, finding.type);
	else
		put_misses(w, advice, plan->cause->visits[0]);
	put_action(w, advice);
	if (advice->patch.is_refused)
		put(w, " That may not be safe: %s.", advice->patch.refusal);
	add(w, finding);
}

static void put_remedy(struct writer *w, const struct sharing_verdict *lead)
{
	const struct advice *advice = advice_report__find(w->advice, lead->written.type);

	if (lead->kind == SHARING_TRUE)
		put(w, " No layout helps: write it less often, or give each thread a copy.");
	else if (!advice || (lead->kind == SHARING_FALSE &&
			     lead->written.offset == lead->disturbed.offset))
		put(w, " Give what each thread writes %u bytes of its own.",
		    evidence__machine(w->context->evidence)->line_size);
	else
		put(w, " No layout is advised for that: %s.",
		    advice->nr_plans ? "it would cost more than it gains" : advice->why);
}

static void add_fight(struct writer *w, const struct sharing_verdict *lead)
{
	const struct evidence_sampler *sampler = lead->fight->sampler;
	struct finding finding = {
		.kind = FINDING_FIGHT, .type = lead->written.type,
		.share = lead->finding_share / 100 *
			 ((double)sampler->count.cost + sampler->predicted) /
			 evidence_sampler__run_cost(sampler),
	};

	if (finding.share < ADVICE_MIN_GAIN || !view_context__has_verdict(w->context, lead) ||
	    is_mended(w->advice, w->advice->nr, lead, true))
		return;

	finding.options = options_for(w, "--type-sharing", finding.type);
	if (lead->written.variable && !dtype__is_aggregate(dtype__plain(finding.type)))
		put(w, "`%s`", fit(lead->written.variable));
	else
		put(w, "%s", fit(data_text__type_name(finding.type)));
	put(w, ": %s sharing %s %.0f%% of the run",
	    evidence__sharing_name(lead->kind), lead->fight->is_guess ? "may cost up to" : "costs",
	    100 * finding.share);
	finding.title = take(w);
	put_verdict(w, lead, finding.type);
	put_remedy(w, lead);
	add(w, finding);
}

/* Each gives the name under which a site's cost is listed, or NULL. */

static const char *by_type(const struct evidence_site *site)
{
	return site->access.type ? data_text__type_name(site->access.type) : NULL;
}

static const char *by_function(const struct evidence_site *site)
{
	return site->function;
}

static const char *by_file_without_types(const struct evidence_site *site)
{
	return site->file && (site->access.result == DATA_ACCESS_NO_DEBUG_INFO ||
			      site->access.result == DATA_ACCESS_NO_CODE) ? site->file->name : NULL;
}

struct item {
	const char	*name;
	double		cost;
};

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct item *)a)->name, ((const struct item *)b)->name);
}

static int compare_costs(const void *a, const void *b)
{
	return compare_numbers(((const struct item *)b)->cost, ((const struct item *)a)->cost) ?:
	       compare_names(a, b);
}

/* @lead, with the share of all that have a name, and the costliest.  False if that is little. */
static bool put_ranking(struct writer *w, const char *lead,
			const char *(*name_of)(const struct evidence_site *site))
{
	const struct evidence_site *site;
	DECLARE_VECTOR(items, struct item) = {};
	struct item *first = NULL;
	double sum = 0;

	w->err = w->err ?:
		 vector__reserve(&items, evidence__nr(w->context->evidence, EVIDENCE_SITES));
	evidence__for_each(w->context->evidence, EVIDENCE_SITES, site) {
		if (!w->err && site->nr_counts && name_of(site))
			items.at[items.nr++] = (struct item){
				name_of(site), evidence_site__cost(site, w->advice->sampler).cost
			};
	}

	vector__sort(&items, compare_names);
	vector__for_each(&items, item) {
		sum += item->cost;
		if (first && !compare_names(first, item)) {
			first->cost += item->cost;
			item->cost = 0;
		} else {
			first = item;
		}
	}
	vector__sort(&items, compare_costs);

	if (sum >= ADVICE_MIN_GAIN * w->run) {
		put(w, lead, 100 * sum / w->run);
		for (size_t i = 0; i < items.nr && i < MAX_LISTED; i++) {
			if (!i || items.at[i].cost >= ADVICE_MIN_GAIN * w->run)
				put(w, "%s %s (%.1f%%)", i ? "," : "", fit(items.at[i].name),
				    100 * items.at[i].cost / w->run);
		}
		put(w, ".");
	}
	free(items.at);
	return sum >= ADVICE_MIN_GAIN * w->run;
}

static void add_share(struct writer *w, enum finding_kind kind, double cost, const char *text)
{
	if (cost < ADVICE_MIN_GAIN * w->run)
		return;
	put(w, "%.0f%% of the run %s", 100 * cost / w->run, text);
	add(w, (struct finding){ .kind = kind });
}

/* @costs is by enum data_access_result. */
static void add_time(struct writer *w, const double *costs)
{
	const struct evidence_site *site;
	double in_kernel = 0;

	evidence__for_each(w->context->evidence, EVIDENCE_SITES, site) {
		if (site->file && site->file->is_kernel)
			in_kernel += evidence_site__cost(site, w->advice->sampler).cost;
	}

	if (put_ranking(w, "%.0f%% of the run is in accesses that have a type:", by_type))
		add(w, (struct finding){ .kind = FINDING_TIME });
	add_share(w, FINDING_TIME, costs[DATA_ACCESS_NO_MEMORY],
		  "is in instructions that touch no memory.");
	add_share(w, FINDING_TIME, in_kernel, "is in the kernel.");
	add_share(w, FINDING_TIME,
		  w->run - w->advice->sampler->count.cost - w->advice->sampler->predicted,
		  "is outside the accesses that were sampled.");
	if (put_ranking(w, "The costliest functions are", by_function))
		add(w, (struct finding){ .kind = FINDING_TIME });
}

static void add_limit(struct writer *w, const char *text)
{
	put(w, "%s", text);
	add(w, (struct finding){ .kind = FINDING_LIMIT });
}

static void add_limits(struct writer *w, const double *costs)
{
	const struct sharing_report *sharing = &w->context->sharing;
	const struct evidence_sampler *sampler = w->advice->sampler, *other;
	double untyped = 0;

	if (evidence__machine(w->context->evidence)->nr_migrated)
		add_limit(w, "A file of an earlier release lacks what advice needs; save the recording again.");
	evidence__for_each(w->context->evidence, EVIDENCE_SAMPLERS, other) {
		if (other == sampler)
			continue;
		put(w, "Shares and advice go by %s, and leave out %" PRIu64 " samples of %s",
		    fit(sampler->name), other->count.samples, fit(other->name));
		add_limit(w, ".");
	}

	if (sharing->lacks) {
		put(w, "The samples have no %s, so they cannot show who fights over a cache line. ",
		    sharing->lacks);
		add_limit(w, SHARING_HOW_TO_RECORD);
	} else if (sharing->doubt) {
		put(w, "A fight over a cache line may not have shown: %s", sharing->doubt);
		add_limit(w, ".");
	}

	if (evidence_sampler__is_filtered(sampler))
		add_limit(w, "A latency filter hid the fast accesses, so a field with no samples may still be hot.");
	else if (sampler->count.inferred && !sampler->count.with_latency)
		add_limit(w, "The sampler sees no misses or latencies, so the access that stalled is inferred.");
	else if (!sampler->count.with_latency && !sampler->count.with_level)
		add_limit(w, "The samples have no misses or latencies, so a hot field need not be a slow one.");

	if (put_ranking(w, "%.0f%% of the run has no type for want of a debug package or of the binary:",
			by_file_without_types))
		add_limit(w, "");
	for (int i = DATA_ACCESS_NO_INSN; i < DATA_ACCESS_NR_RESULTS; i++)
		untyped += i == DATA_ACCESS_NO_DEBUG_INFO ? 0 : costs[i];
	add_share(w, FINDING_LIMIT, untyped,
		  "has debug info but no type; 'perf annotate --type-stat' says why.");
}

int findings__init(struct findings *findings, const struct view_context *context,
		   const struct advice_report *advice)
{
	const struct sharing_report *sharing = &context->sharing;
	struct writer w = {
		.context = context, .advice = advice, .findings = findings, .sb = STRBUF_INIT,
	};
	double costs[DATA_ACCESS_NR_RESULTS] = {};
	const struct evidence_site *site;

	*findings = (struct findings){ .context = context };
	if (!advice->sampler)
		return 0;

	w.run = fmax(evidence_sampler__run_cost(advice->sampler), 1);
	evidence__for_each(context->evidence, EVIDENCE_SITES, site)
		costs[site->access.result] += evidence_site__cost(site, advice->sampler).cost;

	vector__for_each(advice, each) {
		if ((*each)->nr_plans &&
		    !is_mended(advice, each - advice->at, (*each)->plans->cause->verdict, false))
			add_change(&w, *each);
	}
	for (size_t i = 0; i < sharing->nr_verdicts + sharing->nr_guesses; i++) {
		if (sharing->verdicts[i].lead == &sharing->verdicts[i])
			add_fight(&w, &sharing->verdicts[i]);
	}
	add_time(&w, costs);
	add_limits(&w, costs);
	return w.err;
}

void findings__exit(struct findings *findings)
{
	vector__for_each(findings, finding) {
		free(finding->title);
		free(finding->text);
		free(finding->options);
	}
	free(findings->at);
}
