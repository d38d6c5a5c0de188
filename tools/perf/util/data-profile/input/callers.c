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

#define HASH_FACTOR	0x9e3779b97f4a7c15ULL

static int add_unwound(struct unwind_entry *entry, void *arg)
{
	struct callers *chain = arg;

	if (chain->nr < (int)ARRAY_SIZE(chain->ips))
		chain->ips[chain->nr++] = entry->ip;
	return 0;
}

static void unwind_stack(struct callers *chain, struct thread *thread, struct perf_sample *sample)
{
	bool reversed = callchain_param.order == ORDER_CALLER;
	struct callers found = {};

	libdw__get_entries(add_unwound, &found, thread, sample, ARRAY_SIZE(found.ips),
			   /*best_effort=*/true);

	/* For a caller, the unwinder steps back a byte into the call instruction. */
	for (int i = 0; i < found.nr; i++)
		chain->ips[i] = found.ips[reversed ? found.nr - 1 - i : i] + !!i;
	chain->nr = found.nr;
}

static void read_chain(struct callers *chain, struct thread *thread, struct perf_sample *sample)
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

void callers__read(struct callers *callers, const struct arch *arch, struct thread *thread,
		   struct perf_sample *sample)
{
	callers->nr = 0;
	callers->cpumode = sample->cpumode;
	read_chain(callers, thread, sample);
	callers__leave(callers, sample->ip);
	if (!read_link_register(arch, sample, &callers->link))
		callers->link = 0;

	callers->hash = (sample->pid * HASH_FACTOR ^ callers->link) * HASH_FACTOR;
	for (int i = 0; i < callers->nr; i++)
		callers->hash = ((callers->hash >> 32) + callers->hash + callers->ips[i]) *
			HASH_FACTOR;
}

void callers__leave(struct callers *callers, u64 address)
{
	callers->link = 0;
	if (callers->nr && callers->ips[0] == address)
		memmove(callers->ips, callers->ips + 1, --callers->nr * sizeof(*callers->ips));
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

/* @frames has room before it for the @nr_own that come first.  True if those after them add. */
static bool ask(const struct arch *arch, const struct data_access_frame *own, int nr_own,
		struct data_access_frame *frames, int nr, struct data_access *access)
{
	memset(access, 0, sizeof(*access));
	if (nr_own + nr == 1)
		return false;

	memcpy(frames - nr_own, own, nr_own * sizeof(*own));
	data_access__find(arch, frames - nr_own, min(nr_own + nr, 1 + DATA_ACCESS_MAX_CALLERS),
			  access);
	return access->nr_callers >= nr_own;
}

bool callers__ask(const struct callers *callers, const struct arch *arch,
		  const struct data_access_frame *own, int nr_own, struct data_access *access)
{
	/* Room for @own and for the link register, and then the chain. */
	struct data_access_frame frames[2 * ARRAY_SIZE(callers->ips) + 1];
	struct data_access_frame *link = frames + nr_own, *chain = link + 1;
	struct map_symbol ms[ARRAY_SIZE(callers->ips)] = {}, link_ms = {};
	struct thread *thread = own->ms->thread;
	bool found = false;
	int nr = 0;

	while (nr < callers->nr && resolve(arch->typeflow, thread, callers->cpumode,
					   callers->ips[nr], &ms[nr], &chain[nr]))
		nr++;

	/*
	 * A function that has set up no frame is missing its caller in the chain, and
	 * has it in the link register.  In one that has, the register repeats the
	 * chain, is left over from a call of its own, or holds something else.
	 */
	if (resolve(arch->typeflow, thread, callers->cpumode, callers->link, &link_ms, link) &&
	    link_ms.sym != own[nr_own - 1].ms->sym &&
	    !(nr && link_ms.sym == ms[0].sym && link->ip == chain->ip))
		found = ask(arch, own, nr_own, link, 1 + nr, access);

	if (!found)
		ask(arch, own, nr_own, chain, nr, access);

	map_symbol__exit(&link_ms);
	while (nr--)
		map_symbol__exit(&ms[nr]);
	return access->nr_callers;
}

bool callers__find_access(const struct arch *arch, const struct data_access_frame *self,
			  struct perf_sample *sample, struct data_access *access)
{
	struct callers callers;

	if (!sample)
		return false;

	callers__read(&callers, arch, self->ms->thread, sample);
	return (callers.link || callers.nr) && callers__ask(&callers, arch, self, 1, access);
}
