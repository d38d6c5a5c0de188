/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_UI_STDIO_PROGRESS_H
#define __PERF_UI_STDIO_PROGRESS_H

/* Call it before setup_browser(): a pager takes over stderr, and the TUI has its own. */
void stdio_progress__init(void);

#endif /* __PERF_UI_STDIO_PROGRESS_H */
