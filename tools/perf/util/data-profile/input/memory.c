// SPDX-License-Identifier: GPL-2.0
/* Whose memory a data address is in, and whether it is a stack's or a static variable's. */
#include <sys/mman.h>
#include <linux/string.h>
#include <linux/zalloc.h>

#include "util/binary/objfile.h"
#include "util/data-access.h"
#include "util/dso.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/map_symbol.h"
#include "util/thread.h"
#include "memory.h"

#define STACK_PAGE	4096
/* No usual code model puts a variable further from the code. */
#define IMAGE_REACH	(1ULL << 32)

static size_t space_hash(long key, void *ctx __maybe_unused)
{
	return (size_t)((struct memory_space *)key)->owner;
}

static bool space_equal(long key1, long key2, void *ctx __maybe_unused)
{
	const struct memory_space *a = (void *)key1, *b = (void *)key2;

	return a->owner == b->owner && a->program == b->program;
}

void memory__init(struct memory *memory)
{
	hashmap__init(&memory->spaces, space_hash, space_equal, NULL);
	hashmap__init_by_number(&memory->by_comm);
	hashmap__init_by_number(&memory->variables);
}

void memory__exit(struct memory *memory)
{
	struct hashmap_entry *entry;
	size_t bucket;

	hashmap__for_each_entry(&memory->spaces, entry, bucket) {
		struct memory_space *space = entry->pvalue;

		hashmap__clear(&space->stack_pages);
		free(space->images.at);
		free(space);
	}
	hashmap__for_each_entry(&memory->variables, entry, bucket)
		free(entry->pvalue);
	vector__for_each(&memory->threads, thread)
		thread__put(*thread);

	hashmap__clear(&memory->spaces);
	hashmap__clear(&memory->by_comm);
	hashmap__clear(&memory->variables);
	free(memory->threads.at);
}

static struct memory_space *findnew_space(struct memory *memory, const void *owner,
					  const void *program)
{
	struct memory_space *space, key = { .owner = owner, .program = program };

	if (hashmap__find(&memory->spaces, &key, &space))
		return space;

	space = memdup(&key, sizeof(key));
	if (!space || hashmap__add(&memory->spaces, space, space)) {
		free(space);
		return NULL;
	}
	space->id = hashmap__size(&memory->spaces);
	hashmap__init_by_number(&space->stack_pages);
	return space;
}

/* The reference keeps the addresses of its maps and names from being used again. */
static bool keep_thread(struct memory *memory, struct thread *thread)
{
	struct thread **kept = vector__push(&memory->threads);

	if (kept)
		*kept = thread__get(thread);
	return kept;
}

/* perf keeps a process's maps across an exec, but gives it a new name. */
static struct memory_space *space_of_thread(struct memory *memory, struct thread *thread)
{
	struct maps *maps = thread__maps(thread);
	struct comm *comm = thread__comm(thread);
	struct memory_space *space = NULL;
	pid_t pid = thread__pid(thread);
	struct thread *leader;

	if (hashmap__find(&memory->by_comm, comm, &space))
		return space;

	leader = machine__find_thread(maps__machine(maps), pid, pid);
	if (keep_thread(memory, thread) && keep_thread(memory, leader ?: thread))
		space = findnew_space(memory, thread__maps(leader ?: thread),
				      thread__exec_comm(leader ?: thread));
	thread__put(leader);
	return space && !hashmap__add(&memory->by_comm, comm, space) ? space : NULL;
}

static int note_image(struct memory_space *space, const struct data_access_frame *frame)
{
	struct dso *dso = map__dso(frame->ms->map);
	struct memory_image *image;
	struct objfile *binary;

	vector__for_each(&space->images, known) {
		if (known->dso == dso)
			return 0;
	}

	/* A module's sections lie apart, so its code does not say where its data is. */
	binary = objfile__opened(frame->ms);
	if (!binary || objfile__kernel(binary))
		return 0;

	image = vector__push(&space->images);
	if (!image)
		return -ENOMEM;

	image->dso = dso;
	image->binary = binary;
	image->code = map__unmap_ip(frame->ms->map, frame->ip);
	image->bias = image->code - objfile__address(binary, frame->ms, frame->ip);
	return 0;
}

static bool is_stack_access(const struct data_access *access)
{
	return access->result == DATA_ACCESS_STACK_OP || access->storage == DATA_ON_STACK;
}

/* The frames of callers, whose variables a function is handed, lie above its own. */
static int note_stack(struct memory_place *place, const struct data_access *access)
{
	struct hashmap *pages = &place->space->stack_pages;
	long page = place->address / STACK_PAGE;

	if (is_stack_access(access) && (hashmap__set(pages, page, 1, NULL, NULL) ||
					hashmap__set(pages, page + 1, 1, NULL, NULL)))
		return -ENOMEM;

	place->is_stack = hashmap__find(pages, page, NULL) ||
			  (place->map && strstarts(dso__long_name(map__dso(place->map)), "[stack"));
	return 0;
}

int memory__locate(struct memory *memory, const struct data_access_frame *frame,
		   const struct data_access *access, u64 address, struct memory_place *place)
{
	struct maps *maps = thread__maps(frame->ms->thread);
	bool is_kernel = (s64)address < 0;
	struct map *map = is_kernel ? NULL : maps__find(maps, address);

	*place = (struct memory_place){ .address = address, .map = map };
	if (map && (map__flags(map) & MAP_SHARED)) {
		place->space = findnew_space(memory, RC_CHK_ACCESS(map__dso(map)), NULL);
		place->address = map__dso_map_ip(map, place->address);
		map__zput(place->map);
		return place->space ? 0 : -ENOMEM;
	}

	place->space = is_kernel ? findnew_space(memory, maps__machine(maps), NULL) :
				   space_of_thread(memory, frame->ms->thread);
	if (!place->space)
		return -ENOMEM;

	if (frame->ms->map && is_kernel == !!dso__kernel(map__dso(frame->ms->map)) &&
	    note_image(place->space, frame))
		return -ENOMEM;
	return note_stack(place, access);
}

static const struct typeinfo_variable *describe(struct memory *memory, struct objfile *binary,
						const struct objfile_symbol *symbol)
{
	struct typeinfo_variable *variable;
	struct typeinfo *info;

	if (hashmap__find(&memory->variables, symbol, &variable))
		return variable;

	variable = zalloc(sizeof(*variable));
	if (!variable || hashmap__add(&memory->variables, symbol, variable)) {
		free(variable);
		return NULL;
	}

	info = objfile__typeinfo(binary);
	if (info && !info->ops->variable(info, NULL, symbol, symbol->start, variable))
		variable->type = NULL;
	return variable;
}

bool memory__variable(struct memory *memory, const struct memory_space *space, u64 address,
		      struct typeinfo_variable *variable)
{
	vector__for_each(&space->images, image) {
		const struct typeinfo_variable *known;
		const struct objfile_symbol *symbol;

		if (address - image->code + IMAGE_REACH > 2 * IMAGE_REACH)
			continue;

		symbol = objfile__symbol_at(image->binary, address - image->bias);
		if (!symbol || symbol->is_function || symbol->is_undefined)
			continue;

		known = describe(memory, image->binary, symbol);
		if (!known || !known->type)
			return false;

		*variable = *known;
		variable->address += image->bias;
		return address - variable->address < dtype__size(variable->type);
	}
	return false;
}
