// SPDX-License-Identifier: GPL-2.0
/* Keep each answer of a session once, so that memory follows the answers and not the samples. */
#include <stdlib.h>
#include <string.h>
#include <linux/log2.h>
#include <linux/zalloc.h>

#include "util/binary/objfile.h"
#include "util/config.h"
#include "util/data-profile.h"
#include "util/disasm.h"
#include "util/env.h"
#include "util/header.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/map_symbol.h"
#include "util/maps.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/thread.h"
#include "util/typeinfo/language.h"
#include "util/typeinfo/layout.h"
#include "util/typeinfo/typeinfo.h"
#include "../fields/field.h"
#include "../fields/text.h"
#include "memory.h"
#include "profile.h"

static size_t address_hash(long key, void *ctx __maybe_unused)
{
	const struct data_site *site = (void *)key;

	return (size_t)site->dso + site->ip;
}

static bool address_equal(long key1, long key2, void *ctx __maybe_unused)
{
	const struct data_site *a = (void *)key1, *b = (void *)key2;

	return a->dso == b->dso && a->ip == b->ip;
}

static size_t answer_hash(long key, void *ctx)
{
	const struct data_site *site = (void *)key;

	return (address_hash(key, ctx) * 31 + (size_t)site->adt) * 31 + site->access.offset;
}

static bool answer_equal(long key1, long key2, void *ctx)
{
	const struct data_site *a = (void *)key1, *b = (void *)key2;

	return address_equal(key1, key2, ctx) && a->adt == b->adt &&
	       a->access.offset == b->access.offset && a->access.result == b->access.result &&
	       a->access.guess == b->access.guess && a->access.kind == b->access.kind &&
	       !strcmp(a->access.variable ?: "", b->access.variable ?: "");
}

static int read_config(const char *name, const char *value, void *arg)
{
	struct data_profile *profile = arg;

	if (!strcmp(name, "annotate.type_guesses"))
		profile->allows_guesses = perf_config_bool(name, value);
	else if (!strcmp(name, "annotate.type_skid"))
		profile->follows_skid = perf_config_bool(name, value);
	return 0;
}

struct data_profile *data_profile__new(struct perf_session *session)
{
	struct data_profile *profile = zalloc(sizeof(*profile));

	if (!profile)
		return NULL;

	profile->session = session;
	profile->allows_guesses = true;
	profile->follows_skid = true;
	perf_config(read_config, profile);
	mutex_init(&profile->lock);
	INIT_LIST_HEAD(&profile->sites);
	INIT_LIST_HEAD(&profile->types);
	hashmap__init(&profile->own_sites, address_hash, address_equal, NULL);
	hashmap__init(&profile->other_sites, answer_hash, answer_equal, NULL);
	hashmap__init_by_number(&profile->types_by_signature);
	return profile;
}

void data_profile__delete(struct data_profile *profile)
{
	struct data_site *site, *next_site;
	struct data_type *dt, *next_type;

	hashmap__clear(&profile->own_sites);
	hashmap__clear(&profile->other_sites);
	hashmap__clear(&profile->types_by_signature);

	list_for_each_entry_safe(site, next_site, &profile->sites, node) {
		map__put(site->map);
		free(site->field);
		free(site);
	}
	list_for_each_entry_safe(dt, next_type, &profile->types, node) {
		free(dt->column_name);
		free(dt->adt.self.type_name);
		free(dt);
	}
	mutex_destroy(&profile->lock);
	free(profile);
}

u32 data_profile__real_line_size(const struct data_profile *profile)
{
	u32 size = profile->session->header.env.cln_size;

	return is_power_of_2(size) ? size : DEFAULT_CACHELINE_SIZE;
}

u32 data_profile__line_size(const struct data_profile *profile)
{
	return profile->line_size ?: data_profile__real_line_size(profile);
}

/* The recording says what it is of.  Only if it does not, the thread's ELF files do. */
const struct arch *data_profile__arch(struct thread *thread)
{
	const struct arch *arch;
	struct machine *machine;
	u32 e_flags;
	u16 e_machine;

	if (!thread)
		return NULL;

	machine = maps__machine(thread__maps(thread));
	if (machine->env && machine->env->arch)
		e_machine = perf_env__e_machine_nocache(machine->env, &e_flags);
	else
		e_machine = thread__e_machine(thread, machine, &e_flags);

	arch = arch__find(e_machine, e_flags, machine->env ? machine->env->cpuid : NULL);
	return arch && arch->typeflow ? arch : NULL;
}

bool data_profile__handles_thread(struct thread *thread)
{
	return data_profile__arch(thread);
}

bool data_profile__handles(struct map_symbol *ms)
{
	return data_profile__arch(ms->thread);
}

static bool is_typedef_of_number(struct dtype *type)
{
	struct dtype *plain = dtype__plain(type);

	return plain && plain != type && plain->tag && !plain->is_enum &&
	       (plain->kind == DTYPE_INTEGER || plain->kind == DTYPE_FLOAT);
}

static struct annotated_data_type *findnew_type(struct data_profile *profile, struct dtype *type)
{
	u64 signature = dtype__signature(type);
	struct data_type *dt;

	if (hashmap__find(&profile->types_by_signature, signature, &dt))
		return &dt->adt;

	dt = zalloc(sizeof(*dt));
	if (!dt)
		return NULL;

	type = data_field__shown_type(type);
	dt->profile = profile;
	dt->adt.type = type;
	dt->adt.signature = signature;
	dt->adt.self.size = dtype__size(type);
	dt->adt.self.type_name = data_text__printable(data_text__type_name(type));
	INIT_LIST_HEAD(&dt->adt.self.children);
	INIT_LIST_HEAD(&dt->sites);

	if (!dt->adt.self.type_name || hashmap__add(&profile->types_by_signature, signature, dt)) {
		free(dt->adt.self.type_name);
		free(dt);
		return NULL;
	}
	list_add_tail(&dt->node, &profile->types);

	if (is_typedef_of_number(type)) {
		struct annotated_data_type *number = findnew_type(profile, dtype__plain(type));

		dt->number = number ? data_type__of(number) : NULL;
		if (number)
			dt->number->nr_typedefs++;
	}
	return &dt->adt;
}

static struct annotated_data_type got_type = {
	.self = {
		.type_name = (char *)"(GOT)",
		.children = LIST_HEAD_INIT(got_type.self.children),
	},
};

static struct annotated_data_type constant_type = {
	.self = {
		.type_name = (char *)"(constant)",
		.children = LIST_HEAD_INIT(constant_type.self.children),
	},
};

bool data_profile__is_placeholder(const struct annotated_data_type *adt)
{
	return adt == &got_type || adt == &constant_type;
}

struct annotated_data_type *data_profile__type_of(struct data_profile *profile,
						  struct data_access *access)
{
	if (access->guess && !profile->allows_guesses) {
		access->result = DATA_ACCESS_NO_TYPE;
		access->guess = DATA_PROVEN;
		access->type = NULL;
		access->variable = NULL;
	}

	switch (access->result) {
	case DATA_ACCESS_TYPED:
		return findnew_type(profile, access->type);
	case DATA_ACCESS_STACK_OP:
		return &stackop_type;
	case DATA_ACCESS_CANARY:
		return &canary_type;
	case DATA_ACCESS_GOT:
		return &got_type;
	case DATA_ACCESS_CONSTANT:
		return &constant_type;
	case DATA_ACCESS_NO_MEMORY:
		return &no_access_type;
	default:
		return &unknown_type;
	}
}

/* Where type and offset alone would name less.  NULL if they say all. */
static char *name_field(const struct data_access *access)
{
	char field[FIELD_NAME_MAX];

	if (dtype__is_aggregate(data_field__element(access->type))) {
		if (!dtype__language(access->type)->has_variants)
			return NULL;
		data_field__of_access(access->type, access->offset, access->width, field,
				      sizeof(field));
		return field[0] ? data_text__printable(field) : NULL;
	}

	/* The stand-in for a type that is not described has the variable's name already. */
	if (!access->variable || access->type->is_opaque ||
	    (access->storage != DATA_STATIC && access->storage != DATA_PER_CPU))
		return NULL;
	return data_text__printable(access->variable);
}

static struct data_site *add_site(struct data_profile *profile, struct hashmap *index,
				  const struct data_site *key)
{
	struct data_site *site = malloc(sizeof(*site));

	if (!site)
		return NULL;

	*site = *key;
	if (!site->adt || hashmap__add(index, site, site)) {
		free(site);
		return NULL;
	}

	site->map = map__get(key->map);
	site->is_rejected = profile->accepts && !profile->accepts(site, profile->filter);
	list_add_tail(&site->node, &profile->sites);
	site->field = site->adt->type ? name_field(&site->access) : NULL;
	if (site->adt->type) {
		list_add_tail(&site->type_node, &data_type__of(site->adt)->sites);
		data_type__of(site->adt)->nr_sites++;
	}
	return site;
}

struct data_site *data_profile__own_site(struct data_profile *profile,
					 const struct data_access_frame *frame)
{
	struct data_site *site, key = { .access.result = DATA_ACCESS_NO_CODE };

	if (frame->ms->map) {
		key.map = frame->ms->map;
		key.dso = map__dso(key.map);
		key.ip = frame->ip;
	}
	if (hashmap__find(&profile->own_sites, &key, &site))
		return site;

	if (key.map)
		data_access__find(profile->arch, frame, 1, &key.access);
	key.adt = data_profile__type_of(profile, &key.access);
	return add_site(profile, &profile->own_sites, &key);
}

struct data_site *data_profile__other_site(struct data_profile *profile, struct data_site *site,
					   const struct data_access *access)
{
	struct data_site *other, key = {
		.dso	= site->dso,
		.map	= site->map,
		.ip	= site->ip,
		.access	= *access,
	};

	if (access->guess && !profile->allows_guesses)
		return site;

	key.adt = data_profile__type_of(profile, &key.access);
	if (hashmap__find(&profile->other_sites, &key, &other))
		return other;
	return add_site(profile, &profile->other_sites, &key);
}

struct typedef_search {
	struct dtype	*plain;
	int		(*visit)(struct dtype *alias, void *arg);
	void		*arg;
	int		result;
};

static void try_typedef(struct dtype *alias, void *ctx)
{
	struct typedef_search *search = ctx;

	if (!search->result && dtype__same(alias, search->plain))
		search->result = search->visit(alias, search->arg);
}

int data_site__visit_typedefs(const struct data_site *site, struct dtype *type,
			      int (*visit)(struct dtype *alias, void *arg), void *arg)
{
	struct typedef_search search = { dtype__plain(type), visit, arg, 0 };
	struct map_symbol ms = { .map = site->map };
	struct typeinfo *info;
	struct objfile *binary;

	if (!site->map || !dtype__is_aggregate(search.plain))
		return 0;

	ms.sym = map__find_symbol(site->map, site->ip);
	binary = objfile__opened(&ms);
	info = binary ? objfile__typeinfo(binary) : NULL;
	if (info)
		info->ops->for_each_typedef(info, objfile__address(binary, &ms, site->ip),
					    search.plain->tag ?: "", try_typedef, &search);
	return search.result;
}

int data_profile__field_name(struct annotated_data_type *adt, u64 offset, char *buf, size_t size)
{
	struct data_profile *profile = data_type__of(adt)->profile;

	mutex_lock(&profile->lock);
	data_field__find(adt->type, offset, buf, size);
	mutex_unlock(&profile->lock);

	data_text__make_printable(buf);
	return strlen(buf);
}
