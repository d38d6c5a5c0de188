// SPDX-License-Identifier: GPL-2.0
/*
 * The return addresses of a sample, from its call chain, stack and link register.
 *
 * perf's own callchain cursor will not do: it is filled only with -g, and its
 * order, depth and inlined frames follow options that must not change an answer.
 */
#include <string.h>
#include <linux/kernel.h>

#include "util/addr_location.h"
#include "util/callchain.h"
#include "util/disasm.h"
#include "util/event.h"
#include "util/map.h"
#include "util/map_symbol.h"
#include "util/perf_regs.h"
#include "util/sample.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "util/typeflow/arch.h"
#include "util/unwind.h"
#include "callers.h"

/* Innermost first.  One more than is asked about, as a chain starts with the sample itself. */
struct chain {
	u64	ips[DATA_ACCESS_MAX_CALLERS + 1];
	int	nr;
};

static int add_unwound(struct unwind_entry *entry, void *arg)
{
	struct chain *chain = arg;

	if (chain->nr < (int)ARRAY_SIZE(chain->ips))
		chain->ips[chain->nr++] = entry->ip;
	return 0;
}

static void unwind_stack(struct chain *chain, struct thread *thread, struct perf_sample *sample)
{
	bool reversed = callchain_param.order == ORDER_CALLER;
	struct chain found = {};

	libdw__get_entries(add_unwound, &found, thread, sample, ARRAY_SIZE(found.ips),
			   /*best_effort=*/true);

	/* For a caller, the unwinder steps back a byte into the call instruction. */
	for (int i = 0; i < found.nr; i++)
		chain->ips[i] = found.ips[reversed ? found.nr - 1 - i : i] + !!i;
	chain->nr = found.nr;
}

static void read_chain(struct chain *chain, struct thread *thread, struct perf_sample *sample)
{
	const struct ip_callchain *recorded = sample->callchain;

	if (sample->cpumode == PERF_RECORD_MISC_USER && sample->user_stack.size &&
	    sample->user_regs && sample->user_regs->regs) {
		unwind_stack(chain, thread, sample);
		if (chain->nr > 1)
			return;
		chain->nr = 0;
	}

	for (u64 i = 0; recorded && i < recorded->nr; i++) {
		if (recorded->ips[i] < PERF_CONTEXT_MAX)
			chain->ips[chain->nr++] = recorded->ips[i];
		else if (chain->nr)
			break;	/* no argument is followed from user space into the kernel */

		if (chain->nr == ARRAY_SIZE(chain->ips))
			break;
	}
}

static bool read_link_register(const struct arch *arch, struct perf_sample *sample, u64 *ip)
{
	struct regs_dump *regs = sample->intr_regs;
	int link = arch->typeflow->link_perf_reg;

	if (link < 0)
		return false;

	if (regs && regs->regs && !perf_reg_value(ip, regs, link))
		return true;

	regs = sample->user_regs;
	return sample->cpumode == PERF_RECORD_MISC_USER && regs && regs->regs &&
	       !perf_reg_value(ip, regs, link);
}

/* @ms is for the caller to map_symbol__exit(). */
static bool resolve(const struct typeflow_arch *arch, struct thread *thread, u8 cpumode, u64 ip,
		    struct map_symbol *ms, struct data_access_frame *frame)
{
	struct addr_location al;
	u64 plain = ip;

	addr_location__init(&al);
	for (unsigned int attempt = 0; plain && !al.map; attempt++) {
		/* A call may be the last instruction of its function. */
		thread__find_symbol(thread, cpumode, plain - 1, &al);
		plain = arch->strip_return_address ? arch->strip_return_address(ip, attempt) : 0;
	}

	if (al.sym) {
		*ms = (struct map_symbol){
			.thread	= thread__get(thread),
			.map	= map__get(al.map),
			.sym	= al.sym,
		};
		*frame = (struct data_access_frame){ .ms = ms, .ip = al.addr + 1 };
	}
	addr_location__exit(&al);
	return ms->sym;
}

static bool ask(const struct arch *arch, const struct data_access_frame *self,
		struct data_access_frame *frames, int nr_callers, struct data_access *access)
{
	if (!nr_callers)
		return false;

	memset(access, 0, sizeof(*access));
	frames[0] = *self;
	data_access__find(arch, frames, 1 + min(nr_callers, DATA_ACCESS_MAX_CALLERS), access);
	return access->nr_callers;
}

bool callers__find_access(const struct arch *arch, const struct data_access_frame *self,
			  struct perf_sample *sample, struct data_access *access)
{
	/* Room for the sample and for the link register, and then the chain. */
	struct data_access_frame frames[DATA_ACCESS_MAX_CALLERS + 3], *callers = frames + 2;
	struct map_symbol ms[DATA_ACCESS_MAX_CALLERS + 1] = {}, link_ms = {};
	struct thread *thread = self->ms->thread;
	struct chain chain = {};
	bool found = false;
	int nr = 0;
	u64 link;

	if (!sample)
		return false;

	read_chain(&chain, thread, sample);
	for (int i = chain.nr && chain.ips[0] == sample->ip; i < chain.nr; i++, nr++) {
		if (!resolve(arch->typeflow, thread, sample->cpumode, chain.ips[i], &ms[nr],
			     &callers[nr]))
			break;
	}

	/*
	 * A function that has set up no frame is missing its caller in the chain, and
	 * has it in the link register.  In one that has, the register repeats the
	 * chain, is left over from a call of its own, or holds something else.
	 */
	if (read_link_register(arch, sample, &link) &&
	    resolve(arch->typeflow, thread, sample->cpumode, link, &link_ms, &frames[1]) &&
	    link_ms.sym != self->ms->sym &&
	    !(nr && link_ms.sym == ms[0].sym && frames[1].ip == callers[0].ip))
		found = ask(arch, self, frames, 1 + nr, access);

	if (!found)
		found = ask(arch, self, frames + 1, nr, access);

	map_symbol__exit(&link_ms);
	while (nr--)
		map_symbol__exit(&ms[nr]);
	return found;
}
