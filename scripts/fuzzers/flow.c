// SPDX-License-Identifier: GPL-2.0
/*
 * The analysis of any words ends, with no fault or leak.  They take the place
 * of the code of subject() in the program $FUZZ_SUBJECT, under its real DWARF.
 */
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include "util/annotate-arch/arm64/elf.h"
#include "annotate-arch/arm64/flow/flow.h"
#include "binary/internal.h"
#include "data-access/solution.h"
#include "fuzzer.h"

static struct objfile *binary;
static struct elf_section *section;
static const void *original;
static u8 *code;

int LLVMFuzzerInitialize(int *argc __maybe_unused, char ***argv __maybe_unused)
{
	const char *path = getenv("FUZZ_SUBJECT");

	elf_version(EV_CURRENT);
	assert(path);
	binary = objfile__new(&arm64_objfile, NULL, NULL, path);
	assert(binary && !elf_image__open(path, 0, &arm64_objfile, &binary->code));
	binary->debug = elf_image__get(binary->code);
	assert(objfile__typeinfo(binary));

	section = (struct elf_section *)elf_image__section(binary->code, "fuzzed");
	original = section->bytes;
	code = malloc(section->size);
	section->bytes = code;
	return 0;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	const struct access_solution *solution;

	memcpy(code, original, section->size);
	memcpy(code, data, min_t(size_t, size, section->size));
	/* The kernel has idioms of its own. */
	binary->is_kernel = size % 2;

	solution = access_solver__solve(access_solver__of(&arm64_typeflow, binary),
					section->address);
	for (u64 offset = 0; offset < section->size; offset += A64_INSN_SIZE) {
		struct typeflow_answer answer;

		access_solution__answer(solution, section->address + offset, ACCESS_OF_INSN,
					&answer);
		assert(answer.result != DATA_ACCESS_TYPED || answer.type);
		assert(answer.result != DATA_ACCESS_NO_DEBUG_INFO);
	}
	objfile__set_priv(binary, NULL, NULL);
	return 0;
}
