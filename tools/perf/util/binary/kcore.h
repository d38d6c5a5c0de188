/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BINARY_KCORE_H
#define __PERF_BINARY_KCORE_H

#include <limits.h>
#include "internal.h"

struct kcore_module {
	char		*name;
	struct objfile	*binary;
};

/* @module is an index in kcore.modules, where the first stands for the kernel. */
struct kcore_symbol {
	struct objfile_symbol	symbol;
	u32			module;
};

/* The symbols are by rising address, and all marked undefined: see kcore_view__import_at(). */
struct kcore_view {
	DECLARE_VECTOR(symbols, struct kcore_symbol);
	DECLARE_VECTOR(modules, struct kcore_module);
	struct objfile			*kernel;
	char				directory[PATH_MAX];
};

/* kcore.c */
struct kcore_view *kcore_view__new(struct objfile *kernel);
/* The modules' binaries are the caller's to delete first. */
void kcore_view__delete(struct kcore_view *kcore);
const char *kcore_view__directory(const struct kcore_view *kcore);
/* It is /proc/kcore, not a copy. */
bool kcore_view__is_running(const struct kcore_view *kcore);
void kcore_view__visit_modules(struct kcore_view *kcore,
			       void (*visit)(struct objfile *binary, void *ctx), void *ctx);
const struct kcore_symbol *kcore_view__symbol_at(const struct kcore_view *kcore, u64 address);
int kcore_view__read_symbols(struct kcore_view *kcore, struct objfile *binary);
/* What @module uses of the kernel and of other modules, marked as undefined. */
const struct objfile_symbol *kcore_view__import_at(struct kcore_view *kcore, u64 address);
bool kcore_view__read(struct kcore_view *kcore, u64 address, void *buf, size_t size);

/* kcore-module.c */
/* The module that holds this address of the running kernel, or NULL. */
struct objfile *kcore_view__module_at(struct kcore_view *kcore, u64 address);
struct objfile *kcore_view__module_named(struct kcore_view *kcore, const char *name);
/* From an address of the running kernel to one in the file of @module. */
u64 kcore_view__address_in_module(struct kcore_view *kcore, struct objfile *module, u64 address);

#endif /* __PERF_BINARY_KCORE_H */
