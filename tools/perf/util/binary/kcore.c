// SPDX-License-Identifier: GPL-2.0
/*
 * A running kernel, or the copy that "perf record --kcore" makes of one.  perf
 * has a single dso for it, modules included; kallsyms says which is where.
 */
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include <symbol/kallsyms.h>
#include "../dso.h"
#include "../dsos.h"
#include "../machine.h"
#include "../map.h"
#include "../maps.h"
#include "../path.h"
#include "../symbol.h"
#include "kcore.h"

/* A symbol is taken to reach the next one, unless that is in some other region. */
#define MAX_SYMBOL_SIZE	(16 << 20)

/* kallsyms lists a module's symbols together. */
static int kcore_view__enter_module(struct kcore_view *kcore, const char *name)
{
	struct kcore_module *module;
	char *copy;

	for (int i = kcore->modules.nr - 1; i >= 0; i--) {
		if (!strcmp(kcore->modules.at[i].name, name))
			return i;
	}

	copy = strdup(name);
	module = copy ? vector__push(&kcore->modules) : NULL;
	if (!module) {
		free(copy);
		return -1;
	}
	*module = (struct kcore_module) { .name = copy };
	return kcore->modules.nr - 1;
}

static int kcore_view__add_symbol(void *arg, const char *line, char type, u64 start)
{
	const char *tab = strchr(line, '\t');
	struct kcore_view *kcore = arg;
	int module = tab ? kcore_view__enter_module(kcore, tab + 1) : 0;
	struct kcore_symbol *symbol;
	char *name;

	if (line[0] == '$' || strstarts(line, ".L"))
		return 0;

	name = module < 0 ? NULL : strndup(line, strcspn(line, "\t"));
	symbol = name ? vector__push(&kcore->symbols) : NULL;
	if (!symbol) {
		free(name);
		return -1;
	}

	*symbol = (struct kcore_symbol) {
		.symbol = {
			.name		= name,
			.start		= start,
			.is_function	= kallsyms__is_function(type),
			.is_local	= islower(type),
			.is_undefined	= true,
		},
		.module = module,
	};
	return 0;
}

/* The linker script's labels share their address with the first thing that they mark. */
static bool is_region_label(const char *name)
{
	const char *last = strrchr(name, '_');

	if (name[0] != '_')
		return false;
	return last == name || strstarts(name, "__start_") || strstarts(name, "__stop_") ||
	       strstarts(name, "__end_") ||
	       (strstarts(name, "__") &&
		(strstr(name, "_text_") || strstarts(name, "__per_cpu_")) &&
		(!strcmp(last, "_start") || !strcmp(last, "_end") || !strcmp(last, "_load")));
}

/* Of aliases, the best name comes last. */
static int kcore_symbol__cmp(const void *left, const void *right)
{
	const struct objfile_symbol *a = left, *b = right;

	return compare_numbers(a->start, b->start) ?:
	       (is_region_label(b->name) - is_region_label(a->name)) ?:
	       (b->is_local - a->is_local) ?: strcmp(a->name, b->name);
}

static void kcore_view__size_symbols(struct kcore_view *kcore)
{
	for (size_t i = 0; i < kcore->symbols.nr; i++) {
		struct objfile_symbol *symbol = &kcore->symbols.at[i].symbol;
		u64 to_page_end = PERF_ALIGN(symbol->start + 1, 4096) - symbol->start;
		const struct kcore_symbol *next = &kcore->symbols.at[i + 1];

		if (i + 1 == kcore->symbols.nr ||
		    next->symbol.start - symbol->start > MAX_SYMBOL_SIZE)
			symbol->size = to_page_end;
		else if (next->module != kcore->symbols.at[i].module)
			symbol->size = min(to_page_end, next->symbol.start - symbol->start);
		else
			symbol->size = next->symbol.start - symbol->start;
	}
}

const char *kcore_view__directory(const struct kcore_view *kcore)
{
	return kcore->directory;
}

bool kcore_view__is_running(const struct kcore_view *kcore)
{
	return !strcmp(kcore->directory, "/proc");
}

static void kcore_view__note_cut_short(const struct kcore_view *kcore, const char *file, int cause)
{
	char path[PATH_MAX];

	path__join(path, sizeof(path), kcore->directory, file);
	objfile__note(kcore->kernel, OBJFILE_LOST_SOME_TYPES, cause, path, NULL);
}

static bool ends_within_line(const char *path)
{
	FILE *file = fopen(path, "r");
	bool is_within = file && !fseek(file, -1, SEEK_END) && fgetc(file) != '\n';

	if (file)
		fclose(file);
	return is_within;
}

struct kcore_view *kcore_view__new(struct objfile *kernel)
{
	struct kcore_view *kcore = zalloc(sizeof(*kcore));
	char path[PATH_MAX];

	if (!kcore)
		return NULL;

	kcore->kernel = kernel;
	strlcpy(path, dso__long_name(kernel->dso), sizeof(path));
	strlcpy(kcore->directory, dirname(path), sizeof(kcore->directory));
	path__join(path, sizeof(path), kcore->directory, "kallsyms");

	/* perf goes by addresses alone, which two kernels without KASLR may share. */
	if ((kcore_view__is_running(kcore) && !build_id__is_running(dso__bid(kernel->dso), NULL)) ||
	    kcore_view__enter_module(kcore, "") ||
	    kallsyms__parse(path, kcore, kcore_view__add_symbol) || !kcore->symbols.nr) {
		kcore_view__delete(kcore);
		return NULL;
	}

	if (!kcore_view__is_running(kcore) && ends_within_line(path))
		kcore_view__note_cut_short(kcore, "kallsyms", OBJFILE_KALLSYMS_CUT_SHORT);

	vector__sort(&kcore->symbols, kcore_symbol__cmp);
	kcore_view__size_symbols(kcore);
	return kcore;
}

void kcore_view__delete(struct kcore_view *kcore)
{
	if (!kcore)
		return;

	vector__for_each(&kcore->modules, module)
		free(module->name);
	vector__for_each(&kcore->symbols, each)
		free((char *)each->symbol.name);
	free(kcore->modules.at);
	free(kcore->symbols.at);
	free(kcore);
}

const struct kcore_symbol *kcore_view__symbol_at(const struct kcore_view *kcore, u64 address)
{
	size_t rank = vector__rank(&kcore->symbols, symbol.start, address);
	const struct kcore_symbol *found = rank ? &kcore->symbols.at[rank - 1] : NULL;

	return found && address - found->symbol.start < found->symbol.size ? found : NULL;
}

const struct objfile_symbol *kcore_view__import_at(struct kcore_view *kcore, u64 address)
{
	const struct kcore_symbol *found = kcore_view__symbol_at(kcore, address);

	return found ? &found->symbol : NULL;
}

void kcore_view__visit_modules(struct kcore_view *kcore,
			       void (*visit)(struct objfile *binary, void *ctx), void *ctx)
{
	vector__for_each(&kcore->modules, module) {
		if (module->binary)
			visit(module->binary, ctx);
	}
}

int kcore_view__read_symbols(struct kcore_view *kcore, struct objfile *binary)
{
	vector__for_each(&kcore->symbols, running) {
		struct objfile *module = kcore->modules.at[running->module].binary;
		struct symbol_entry *entry;

		if (binary != (running->module ? module : kcore->kernel))
			continue;

		entry = vector__push(&binary->symbols.entries);
		if (!entry)
			return -ENOMEM;
		*entry = (struct symbol_entry) { .symbol = running->symbol };
		entry->symbol.is_undefined = false;
	}
	return 0;
}

bool kcore_view__read(struct kcore_view *kcore, u64 address, void *buf, size_t size)
{
	struct objfile *kernel = kcore->kernel;
	struct map *map = maps__find(machine__kernel_maps(kernel->machine), address);
	bool is_mapped = map && RC_CHK_EQUAL(map__dso(map), kernel->dso) &&
			 size <= map__end(map) - address;
	bool done = is_mapped && dso__data_read_addr(kernel->dso, map, kernel->machine, address,
						     buf, size) == (ssize_t)size;

	if (is_mapped && !done && !kcore_view__is_running(kcore))
		kcore_view__note_cut_short(kcore, "kcore", OBJFILE_KCORE_CUT_SHORT);
	map__put(map);
	return done;
}
