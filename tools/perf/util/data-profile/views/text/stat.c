// SPDX-License-Identifier: GPL-2.0
/* How many samples have an answer, and why the others have none. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <linux/zalloc.h>

#include "util/annotate.h"
#include "util/evsel.h"
#include "stat.h"

static bool is_answer(enum data_access_result result)
{
	return !data_result__meaning(result);
}

static double percent(u64 part, u64 whole)
{
	return 100.0 * part / (whole ?: 1);
}

static void print_guesses(const u64 *samples, u64 total)
{
	int width = 0;
	u64 sum = 0;

	for (int i = DATA_PROVEN + 1; i < DATA_NR_GUESSES; i++) {
		sum += samples[i];
		if (samples[i])
			width = max_t(int, width, strlen(data_guess__name(i)));
	}
	if (!sum)
		return;

	printf("Guessed: %" PRIu64 " (%.1f%%), which annotate.type_guesses=false leaves out.\n",
	       sum, percent(sum, total));
	for (int i = DATA_PROVEN + 1; i < DATA_NR_GUESSES; i++) {
		if (samples[i])
			printf("%10" PRIu64 " : %-*s  %5.1f%%  %s\n", samples[i], width,
			       data_guess__name(i), percent(samples[i], total),
			       data_guess__meaning(i));
	}
	printf("\n");
}

static void print_checks(const struct evidence_machine *checks)
{
	u64 contradicted = checks->wrong_guesses + checks->conflicts;

	if (!checks->checked)
		return;

	printf("Checked by address: %" PRIu64 " answers, of which %" PRIu64
	       " (%.2f%%) contradict an earlier one.\n",
	       checks->checked, contradicted, 100.0 * contradicted / checks->checked);
	if (checks->wrong_guesses)
		printf("%10" PRIu64 " : guesses, which were dropped\n", checks->wrong_guesses);
	if (checks->conflicts)
		printf("%10" PRIu64 " : both proven: the memory was reused, or one is wrong\n",
		       checks->conflicts);
	printf("\n");
}

static void print_results(const struct event_group *group)
{
	u64 samples[DATA_ACCESS_NR_RESULTS] = {}, total = 0, ok = 0, by_callers = 0, inferred = 0;
	u64 guesses[DATA_NR_GUESSES] = {};
	const struct evidence_site *site;

	evidence__for_each(group->evidence, EVIDENCE_SITES, site) {
		struct data_count count = event_group__count(group, site);
		u64 nr = count.samples;

		inferred += count.inferred;
		samples[site->access.result] += nr;
		guesses[site->access.guess] += nr;
		total += nr;
		ok += is_answer(site->access.result) ? nr : 0;
		by_callers += site->access.nr_callers && site->access.type ? nr : 0;
	}

	printf("Annotate data type stats:\n");
	printf("total %" PRIu64 ", ok %" PRIu64 " (%.1f%%), bad %" PRIu64 " (%.1f%%)\n",
	       total, ok, percent(ok, total), total - ok, percent(total - ok, total));
	printf("-----------------------------------------------------------\n");
	for (int i = 0; i < DATA_ACCESS_NR_RESULTS; i++) {
		if (samples[i] && !is_answer(i))
			printf("%10" PRIu64 " : %-10s  %5.1f%%  %s\n", samples[i],
			       data_result__name(i), percent(samples[i], total),
			       data_result__meaning(i));
	}

	printf("\nThese are samples of %s%s.  Leaving out those that access no memory, %.1f%% are ok.\n",
	       group->nr_events > 1 ? "the group of " : "", evsel__name(group->leader),
	       percent(ok, total - samples[DATA_ACCESS_NO_MEMORY]));
	printf("Ok: %" PRIu64 " typed (%" PRIu64 " through a caller), %" PRIu64
	       " stack operations, %" PRIu64 " stack canary.\n", samples[DATA_ACCESS_TYPED],
	       by_callers, samples[DATA_ACCESS_STACK_OP], samples[DATA_ACCESS_CANARY]);
	if (samples[DATA_ACCESS_GOT] || samples[DATA_ACCESS_CONSTANT])
		printf("Also ok: %" PRIu64 " in the GOT, %" PRIu64 " constants.\n",
		       samples[DATA_ACCESS_GOT], samples[DATA_ACCESS_CONSTANT]);
	printf("\n");
	if (inferred)
		printf("Inferred: %" PRIu64 " (%.1f%%) are imprecise samples, charged to the access that ran just before.\n\n",
		       inferred, percent(inferred, total));
	print_guesses(guesses, total);
	print_checks(evidence__machine(group->evidence));
}

static struct annotated_item_stat *findnew_item(struct list_head *items, const char *name)
{
	struct annotated_item_stat *item;

	list_for_each_entry(item, items, list) {
		if (!strcmp(item->name, name))
			return item;
	}

	item = zalloc(sizeof(*item));
	if (item) {
		item->name = (char *)name;
		list_add_tail(&item->list, items);
	}
	return item;
}

static void print_instructions(const struct event_group *group, data_profile__item_printer_t print)
{
	struct annotated_item_stat *item, *next;
	const struct evidence_site *site;
	LIST_HEAD(items);

	evidence__for_each(group->evidence, EVIDENCE_SITES, site) {
		u64 nr = event_group__count(group, site).samples;

		item = nr ? findnew_item(&items, site->access.mnemonic ?: "(not read)") : NULL;
		if (item && is_answer(site->access.result))
			item->good += nr;
		else if (item)
			item->bad += nr;
	}

	print(&items, "Instruction");
	list_for_each_entry_safe(item, next, &items, list)
		free(item);
}

void data_stat__tell_of_inference(const struct evidence *evidence)
{
	const struct evidence_event *event;

	evidence__for_each(evidence, EVIDENCE_EVENTS, event) {
		if (event->count.inferred) {
			printf("# %s\n", DATA_INFERENCE_NOTE);
			return;
		}
	}
}

void data_stat__print(const struct data_views *views, const struct event_group *group)
{
	if (views->has_stat)
		print_results(group);
	if (views->print_insn_stat)
		print_instructions(group, views->print_insn_stat);
}
