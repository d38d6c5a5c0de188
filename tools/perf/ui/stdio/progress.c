// SPDX-License-Identifier: GPL-2.0
/* One line of progress on a terminal, once a run has gone on for a second. */
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>
#include <linux/time64.h>

#include "ui/progress.h"
#include "util/debug.h"
#include "util/time-utils.h"
#include "progress.h"

#define FIRST_DELAY	NSEC_PER_SEC
#define LATER_DELAY	(NSEC_PER_SEC / 10)
/* How often in a task the clock is looked at. */
#define NR_STEPS	4096

static int terminal = -1;
static u64 next_time;
static bool is_shown;

static void stdio_progress__start(struct ui_progress *p)
{
	p->step = p->total / NR_STEPS ?: 1;
	p->next = p->step;
}

static void stdio_progress__update(struct ui_progress *p)
{
	u64 now = rdclock();

	if (now < next_time || !p->total)
		return;

	/* Back at the start of the line, so that a message writes over it. */
	dprintf(terminal, "%s %3.0f%%\033[K\r", p->title,
		p->curr < p->total ? 100.0 * p->curr / p->total : 100);
	next_time = now + LATER_DELAY;
	is_shown = true;
}

static void stdio_progress__finish(void)
{
	if (is_shown)
		dprintf(terminal, "\033[K");
	is_shown = false;
}

void stdio_progress__init(void)
{
	static struct ui_progress_ops ops = {
		.init	= stdio_progress__start,
		.update	= stdio_progress__update,
		.finish	= stdio_progress__finish,
	};

	if (quiet || dump_trace || terminal >= 0 || !isatty(STDERR_FILENO))
		return;

	terminal = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
	next_time = rdclock() + FIRST_DELAY;
	ui_progress__ops = &ops;
}
