// SPDX-License-Identifier: GPL-2.0
/* From perf's maps, symbols and debug info to the plain names and numbers of the record. */
#include "util/binary/objfile.h"
#include "util/build-id.h"
#include "util/dso.h"
#include "util/env.h"
#include "util/map.h"
#include "util/map_symbol.h"
#include "util/session.h"
#include "util/strbuf.h"
#include "util/symbol.h"
#include "util/typeinfo/lines.h"
#include "util/vdso.h"
#include "../fields/names.h"
#include "../input/memory.h"
#include "copier.h"

void evidence_copier__init(struct evidence_copier *copier, struct evidence *evidence,
			   bool with_source)
{
	copier->evidence = evidence;
	copier->with_source = with_source;
	hashmap__init_by_number(&copier->types);
	hashmap__init_by_number(&copier->sites);
}

void evidence_copier__exit(struct evidence_copier *copier)
{
	hashmap__clear(&copier->types);
	hashmap__clear(&copier->sites);
}

static const struct evidence_file *copy_file(struct evidence *evidence, struct dso *dso)
{
	char id[SBUILD_ID_SIZE];
	struct evidence_file file = {
		/* The vdso is read from a temporary copy, which has another path each time. */
		.path		= dso__is_vdso(dso) ? dso__short_name(dso) : dso__long_name(dso),
		.name		= dso__short_name(dso),
		.build_id	= dso__has_build_id(dso) ? id : NULL,
		.is_kernel	= dso__kernel(dso),
	};

	build_id__snprintf(dso__bid(dso), id, sizeof(id));
	return evidence__add(evidence, EVIDENCE_FILES, &file);
}

void evidence_site__find_source(struct evidence_site *copy, struct map *map)
{
	struct map_symbol ms = { .map = map, .sym = map__find_symbol(map, copy->ip) };
	struct objfile *binary = objfile__opened(&ms);
	struct evidence_line own, inner;
	u64 address;

	if (!binary)
		return;

	address = objfile__address(binary, &ms, copy->ip);
	inner.file = objfile__source_line(binary, address, &inner.line);
	own.file = inner.file ? objfile__own_caller(binary, address, &own.line) : NULL;
	if (inner.file)
		copy->source = inner;
	if (own.file)
		copy->own_source = own;
}

static int copy_typedef(struct dtype *type, void *arg)
{
	struct evidence_copier *copier = arg;
	struct evidence_alias alias = { .type = type };
	int err = evidence_copier__type(copier, &alias.type);

	if (!err && alias.type && !evidence__add(copier->evidence, EVIDENCE_ALIASES, &alias))
		return -ENOMEM;
	return err;
}

static int copy_typedefs(struct evidence_copier *copier, const struct data_site *site)
{
	int err = 0;

	for_each_type_part(part, site->access.type, site->access.offset)
		err = err ?: data_site__visit_typedefs(site, part.type, copy_typedef, copier);
	return err;
}

const struct evidence_site *evidence_copier__site(struct evidence_copier *copier,
						  const struct data_site *site)
{
	struct map_symbol ms = { .map = site->map };
	struct evidence_site *kept, copy = {
		.access = { .result = site->access.result, .mnemonic = site->access.mnemonic },
	};

	if (hashmap__find(&copier->sites, site, &kept))
		return kept;

	if (site->map) {
		ms.sym = map__find_symbol(site->map, site->ip);
		copy.function = ms.sym ? ms.sym->name : NULL;
		copy.file = copy_file(copier->evidence, site->dso);
		if (!copy.file)
			return NULL;
	}
	if (site->access.result == DATA_ACCESS_TYPED) {
		copy.ip = site->ip;
		copy.access = site->access;
		if (evidence_copier__type(copier, &copy.access.type) ||
		    (copier->with_typedefs && copy_typedefs(copier, site)))
			return NULL;
		if (copier->with_source && site->map)
			evidence_site__find_source(&copy, site->map);
	}

	kept = evidence__add(copier->evidence, EVIDENCE_SITES, &copy);
	return kept && !hashmap__add(&copier->sites, site, kept) ? kept : NULL;
}

struct evidence_machine *evidence_copier__machine(struct evidence_copier *copier,
						  const struct data_profile *profile)
{
	struct perf_env *env = perf_session__env(profile->session);
	struct strbuf command = STRBUF_INIT;
	struct evidence_machine *kept, machine = {
		.host		= env->hostname,
		.kernel		= env->os_release,
		.arch		= env->arch,
		.cpu		= env->cpu_desc,
		.cpuid		= env->cpuid,
		.filters	= profile->filters && profile->filters[0] ? profile->filters : NULL,
		.nr_cpus	= env->nr_cpus_online,
		.line_size	= data_profile__line_size(profile),
		.real_line_size	= data_profile__real_line_size(profile),
		.nr_recordings	= 1,
	};
	int err = 0;

	for (int i = 0; i < env->caches_cnt; i++) {
		const struct cpu_cache_level *cache = &env->caches[i];

		if (cache->level - 1 < ARRAY_SIZE(machine.cache_sizes) && cache->type &&
		    strcmp(cache->type, "Instruction"))
			machine.cache_sizes[cache->level - 1] =
				(u64)cache->line_size * cache->sets * cache->ways;
	}
	for (int i = 0; env->cmdline_argv && i < env->nr_cmdline && !err; i++)
		err = strbuf_addf(&command, "%s%c", env->cmdline_argv[i], EVIDENCE_WORD_END);

	machine.command = command.len ? command.buf : NULL;
	kept = err ? NULL : evidence__add(copier->evidence, EVIDENCE_MACHINES, &machine);
	strbuf_release(&command);
	return kept;
}
