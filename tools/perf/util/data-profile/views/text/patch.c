// SPDX-License-Identifier: GPL-2.0
/* The advice as one unified diff, --type-patch.  What is in it, and what is not, goes to stderr. */
#include <limits.h>
#include <linux/string.h>

#include "util/debug.h"
#include "../../fields/text.h"
#include "../advised.h"
#include "../list.h"

static int tell(const char *name, const char *what, const char *detail)
{
	char *line;

	if (asprintf(&line, "%s: %s%s.", name, what, detail) < 0)
		return -ENOMEM;
	data_text__make_printable(line);
	pr_info("%s\n", line);
	free(line);
	return 0;
}

static int tell_of(const struct advice *advice)
{
	const struct advice_patch *patch = &advice->patch;
	const char *name = advice->type->name;
	char action[64], gain[64], saving[80];

	if (!advice->nr_plans)
		return tell(name, "no change is advised: ", advice->why);
	if (!patch->diff)
		return tell(name, "not patched: ", patch->refusal);

	advice_plan__action(advice->plans, action, sizeof(action));
	advice_plan__gain(advice->plans, gain, sizeof(gain));
	scnprintf(saving, sizeof(saving), "; saves %s", gain);
	if (tell(name, action, saving))
		return -ENOMEM;
	return patch->passed_over ?
	       tell(name, "a better layout is refused: ", patch->passed_over) : 0;
}

static int write_patch(FILE *file, const struct view_context *context)
{
	struct advice_report report;
	int err = view_context__advise(context, &context->selection, &report);

	/* With no change at all, the answer for the costliest struct says why. */
	vector__for_each(&report, advice) {
		if (!err && ((*advice)->nr_plans || context->selection.name || advice == report.at))
			err = tell_of(*advice);
	}

	if (!err && *report.diff)
		fputs(report.diff, file);
	else if (!err)
		pr_info("There is no patch to write%s.\n", report.nr ? "" : ": no struct has samples");
	advice_report__exit(&report);
	return err;
}

static bool is_patch(const char *path)
{
	FILE *file = fopen(path, "r");
	char start[PATH_MAX] = "";
	const char *second;

	if (file) {
		start[fread(start, 1, sizeof(start) - 1, file)] = '\0';
		fclose(file);
	}
	second = strchrnul(start, '\n');
	return strstarts(start, "--- ") ? strstarts(second, "\n+++ ") :
	       strstarts(start, "diff -") && strstr(second, "\n@@ -");
}

const struct data_view patch_view = {
	.option		= "type-patch",
	.help		= "Write the advice as a patch of the source ('-' for stdout)",
	.needs		= EVIDENCE_ALL,
	.show		= write_patch,
	.format		= "a patch",
	.has_format	= is_patch,
};
