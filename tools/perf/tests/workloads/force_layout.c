// SPDX-License-Identifier: GPL-2.0
/*
 * Patch the source of a binary for layouts that a test chooses, with no recording:
 *
 *	perf test -w force_layout BINARY 'conn=fd pending +56 name@64' ... > PATCH
 *
 * A word is a member, by name or as "#INDEX"; "+N" is padding, and "@N" the alignment of
 * a member or, alone, of the struct.  The word "static" says that it is never allocated.
 * What becomes of each layout goes to standard error.  With no layout it lists the
 * structs, and of each member its name, offset and traits.
 */
#include <elf.h>
#include <stdio.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "util/binary/internal.h"
#include "util/data-profile/source/source.h"
#include "util/string2.h"
#include "util/typeinfo/dwarf/provider.h"
#include "util/typeinfo/origin.h"
#include "../tests.h"

#define FAIL_IF(condition)	fail_if(condition, #condition)

static void fail_if(bool has_failed, const char *condition)
{
	if (has_failed) {
		fprintf(stderr, "force_layout: %s\n", condition);
		exit(1);
	}
}

struct types {
	struct dtype	**at;
	size_t		nr, room;
};

static void add_type(struct dtype *type, void *ctx)
{
	struct types *types = ctx;

	if (!type || type->kind != DTYPE_STRUCT || type->is_declaration)
		return;

	vector__for_each(types, known) {
		if (!strcmp(dtype__name(*known), dtype__name(type)))
			return;
	}
	FAIL_IF(!vector__push(types));
	types->at[types->nr - 1] = type;
}

static void find_types(struct objfile *binary, struct types *types)
{
	struct dwarf_provider *dp = objfile__dwarf_provider(binary);

	/* The index has the nested ones, and only the units have those with no tag. */
	vector__for_each(&dwarf_file__index(dp->file)->definitions, definition) {
		if (!definition->is_variable)
			add_type(typeinfo__type(&dp->info, (uintptr_t)definition->die), types);
	}
	vector__for_each(&dp->file->main.units[DEBUG_INFO], unit)
		dwarf_unit__visit_structs(&dp->info, dwarf_unit__full(dp, unit), add_type, types);
}

/* Its traits: implicit, struct, array (or ends in one), bit-field, owns memory, destructor. */
static void list_member(struct dtype *type, const struct dtype_member *member)
{
	struct dtype *plain = dtype__plain(dtype__member_type(type, member)), *last = plain;
	struct dtype_member_origin origin;
	const struct dtype_member *parts;

	for (u32 nr; dtype__is_aggregate(last) && (nr = dtype__members(last, &parts));)
		last = dtype__plain(dtype__member_type(last, &parts[nr - 1]));

	dtype__member_origin(type, member, &origin);
	printf("\t%s,%llu,%s%s%s%s%s%s", member->name ?: "", (unsigned long long)member->offset,
	       origin.is_implicit ? "i" : "", dtype__is_aggregate(plain) ? "s" : "",
	       last && last->kind == DTYPE_ARRAY ? "a" : "", member->bit_size ? "b" : "",
	       origin.owns_memory ? "m" : "", origin.has_destructor ? "d" : "");
}

static void list_type(struct dtype *type)
{
	const struct dtype_member *members;
	struct dtype_origin origin;

	dtype__origin(type, &origin);
	printf("%s\t%llu\t%s", origin.name, (unsigned long long)type->size, origin.file ?: "");
	for (u32 i = 0, nr = dtype__members(type, &members); i < nr; i++)
		list_member(type, &members[i]);
	putchar('\n');
}

static u32 find_member(struct dtype *type, const char *word)
{
	const struct dtype_member *members;
	u32 nr = dtype__members(type, &members), index = *word == '#' ? (u32)atoi(word + 1) : 0;

	while (*word != '#' && index < nr && strcmp(members[index].name ?: "", word))
		index++;
	FAIL_IF(index >= nr);
	return index;
}

static void read_plan(struct dtype *type, char *words, struct source_plan *plan,
		      struct source_step *steps)
{
	const struct dtype_member *members;
	u32 nr = dtype__members(type, &members);
	struct source_step *step = steps;
	u64 end = 0;

	for (char *word; (word = strsep(&words, " "));) {
		char *name = strsep(&word, "@");

		if (!strcmp(name, "static")) {
			plan->is_never_allocated = true;
		} else if (*name == '+') {
			*(step > steps ? &step[-1].pad_after : &step->pad_before) = atoi(name);
			end += atoi(name);
		} else if (!*name) {
			plan->align = atoi(word);
		} else {
			FAIL_IF(step == steps + nr);
			step->member = find_member(type, name);
			step->align = word ? atoi(word) : 0;
			end = roundup(end, dtype__member_alignment(type, &members[step->member]));
			end = roundup(end, step->align ?: 1);
			end += dtype__member_size(type, &members[step->member]);
			step++->end = end;
		}
	}
	FAIL_IF(step != steps + nr);
}

static void force(struct source_tree *tree, struct dtype *type, char *words,
		  struct source_struct request)
{
	const struct dtype_member *members;
	u32 nr = dtype__members(type, &members);
	struct source_member *plain = calloc(nr, sizeof(*plain));
	struct source_step *steps = calloc(nr, sizeof(*steps));
	struct source_plan plan = { .steps = steps };
	struct source_change change;
	struct dtype_origin origin;

	FAIL_IF(!plain || !steps);
	for (u32 i = 0; i < nr; i++) {
		struct dtype_member_origin member;

		dtype__member_origin(type, &members[i], &member);
		plain[i] = (struct source_member) {
			members[i].name, member.line, member.is_implicit, member.is_aggregate,
			member.owns_memory, member.has_destructor,
		};
	}
	dtype__origin(type, &origin);
	request = (struct source_struct) {
		origin.name, origin.language, origin.file, origin.line, origin.build_dir,
		origin.md5, request.program_files, request.nr_program_files, plain, nr,
	};
	read_plan(type, words, &plan, steps);

	FAIL_IF(source_tree__try(tree, &request, &plan, &change));
	FAIL_IF(source_tree__accept(tree, &change));
	fprintf(stderr, "%s: %s:%u: %s\n", origin.name, change.file ?: "", change.line,
		change.reason ?: "patched");
	source_change__exit(&change);
	free(plain);
	free(steps);
}

/* Only the types of a linked file are read, so no relocation matters. */
static bool is_tls_reloc(u32 type __maybe_unused)
{
	return false;
}

static int absolute_size(u32 type __maybe_unused)
{
	return 0;
}

static struct objfile *open_binary(const char *path, struct objfile_arch *arch)
{
	FILE *file = fopen(path, "r");
	struct objfile *binary;
	Elf64_Ehdr header;

	FAIL_IF(!file || fread(&header, sizeof(header), 1, file) != 1);
	fclose(file);
	arch->e_machine = header.e_machine;
	elf_version(EV_CURRENT);
	binary = objfile__new(arch, NULL, NULL, path);
	FAIL_IF(!binary || elf_image__open(path, 0, arch, &binary->code));
	binary->debug = elf_image__get(binary->code);
	FAIL_IF(!objfile__typeinfo(binary) || !objfile__dwarf_provider(binary));
	return binary;
}

static int force_layout(int argc, const char **argv)
{
	struct objfile_arch arch = {
		.name = "any", .is_tls_reloc = is_tls_reloc, .absolute_size = absolute_size,
	};
	struct source_tree *tree = source_tree__new(NULL, NULL);
	struct source_struct request = {};
	struct types types = {};
	struct objfile *binary;
	char *diff;

	FAIL_IF(!argc || !tree);
	binary = open_binary(argv[0], &arch);
	find_types(binary, &types);
	request.program_files = objfile__source_files(binary, &request.nr_program_files);

	for (size_t i = 0; argc == 1 && i < types.nr; i++)
		list_type(types.at[i]);
	for (int i = 1; i < argc; i++) {
		char *words = strdup(argv[i]), *name = strsep(&words, "=");
		size_t k = 0;

		/* A "*" stands for the rest of a name, which differs between compilers. */
		while (k < types.nr && !strglobmatch(dtype__qualified_name(types.at[k]), name) &&
		       strcmp(dtype__qualified_name(types.at[k]), name))
			k++;
		FAIL_IF(!words || k == types.nr);
		force(tree, types.at[k], words, request);
		free(name);
	}

	FAIL_IF(source_tree__diff(tree, &diff));
	fputs(diff, stdout);
	free(diff);
	source_tree__delete(tree);
	free(types.at);
	objfile__delete(binary);
	return 0;
}

DEFINE_WORKLOAD(force_layout);
