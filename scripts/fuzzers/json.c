// SPDX-License-Identifier: GPL-2.0
/* A text is refused with a reason, or can be judged, advised on, saved and read back. */
#include <stdlib.h>
#include <string.h>
#include "data-profile/advice/advice.h"
#include "data-profile/diff/gate.h"
#include "data-profile/evidence/saved/saved.h"
#include "fuzzer.h"

static struct evidence *load(struct json_in *in)
{
	struct evidence *evidence = evidence__new();

	if (evidence__load(evidence, in)) {
		assert(in->error[0]);
		evidence__delete(evidence);
		return NULL;
	}
	evidence__sort(evidence);
	return evidence;
}

static struct json_in save(const struct evidence *evidence)
{
	struct json_in saved = {};
	struct json_out out = { .file = open_memstream(&saved.text, &saved.size) };

	json_out__open(&out, NULL, '{');
	json_out__number(&out, "version", DATA_JSON_VERSION);
	assert(!evidence__save(evidence, &out));
	json_out__close(&out, '}');
	fclose(out.file);
	return saved;
}

static void judge(const struct evidence *evidence)
{
	struct diff_side side = { "", evidence, evidence__leading_sampler(evidence) };
	struct comparison diff = { .sides = { side, side } };
	struct gate gate = { .diff = &diff, .threshold = 5 };

	if (side.sampler && !comparison__init(&diff)) {
		struct data_selection all = {};
		struct advice_report advice;

		gate__judge(&gate);
		advice_report__init(&advice, evidence, &diff.sides->sharing, &all);
		advice_report__exit(&advice);
	}
	gate__exit(&gate);
	comparison__exit(&diff);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct json_in in = { .text = calloc(size + 1, 1), .size = size };
	struct evidence *evidence;

	memcpy(in.text, data, size);
	evidence = load(&in);
	if (evidence) {
		struct json_in first = save(evidence), second;
		struct evidence *again = load(&first);

		assert(again);
		second = save(again);
		assert(!strcmp(first.text, second.text));
		judge(evidence);
		free(first.text);
		free(second.text);
		evidence__delete(again);
	}
	evidence__delete(evidence);
	free(in.text);
	return 0;
}
