// SPDX-License-Identifier: GPL-2.0
/* In place of perf's options, user interface and demanglers, which the fuzzers do without. */
#include <limits.h>
#include <linux/compiler.h>
#include <internal/lib.h>
#include "debug.h"
#include "symbol.h"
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

char *dso__demangle_sym(struct dso *dso __maybe_unused, int kmodule __maybe_unused,
			const char *name __maybe_unused)
{
	return NULL;
}
