// SPDX-License-Identifier: GPL-2.0
/* In place of perf's options and user interface, which the flow fuzzer does without. */
#include <limits.h>
#include <linux/compiler.h>
#include <internal/lib.h>
#include "debug.h"
#include "symbol_conf.h"

int verbose;
bool quiet;
unsigned int page_size = 4096;
char buildid_dir[PATH_MAX];
struct symbol_conf symbol_conf;

int eprintf(int level __maybe_unused, int var __maybe_unused, const char *fmt __maybe_unused, ...)
{
	return 0;
}
