// SPDX-License-Identifier: GPL-2.0
/* perf annotate with a saved file or with several -i, where it has no session of its own. */
#include <sys/stat.h>
#include <unistd.h>
#include <linux/zalloc.h>

#include "ui/ui.h"
#include "util/cut-short.h"
#include "util/debug.h"
#include "../../evidence/evidence.h"
#include "annotate.h"

/* As perf chooses it, if there is no -i. */
static const char *default_input(void)
{
	struct stat st;

	return !fstat(STDIN_FILENO, &st) && S_ISFIFO(st.st_mode) ? "-" : "perf.data";
}

static int add_input(const struct data_inputs *inputs, const char *path, struct evidence *evidence)
{
	bool was_cut = cut_short__happened();
	int err;

	if (inputs->filters[0] && data_input__is_saved(path)) {
		pr_err("The filter %s cannot be applied to %s, which has only sums of samples.\n",
		       inputs->filters, path);
		return -EINVAL;
	}
	err = data_inputs__add(inputs, path, evidence);
	if (err)
		return err;

	if (!was_cut && cut_short__happened()) {
		pr_err("Cannot read %s to its end.\n", path);
		return -EINVAL;
	}
	return 0;
}

/* Each file that cannot be read is named, so that one run finds them all. */
static int show_sum(struct data_views *views)
{
	struct evidence *evidence = evidence__new();
	struct data_inputs *inputs = &views->inputs;
	int err = evidence ? data_views__check(views, NULL) : -ENOMEM, last = 0;

	inputs->needs = data_views__needs(views);
	for (size_t i = 0; i < inputs->paths.nr && !err; i++)
		last = add_input(inputs, inputs->paths.at[i], evidence) ?: last;

	err = err ?: last;
	if (!err) {
		evidence__sort(evidence);
		use_browser = 0;
		setup_browser(/*fallback_to_pager=*/true);
		err = data_views__show(views, evidence, NULL);
	}
	evidence__delete(evidence);
	return err;
}

bool data_annotate__show_sum(struct data_views *views, bool has_types, int *err)
{
	struct data_inputs *inputs = &views->inputs;
	const char *path = input_name ?: default_input();
	bool is_sum = data_input__is_saved(path) || (has_types && inputs->paths.nr > 1);
	struct option option = { .value = inputs };

	inputs->function = views->function;
	inputs->line_size = views->line_size;
	data_inputs__describe_filters(inputs);

	*err = is_sum && !inputs->paths.nr ? data_inputs__parse(&option, path, 0) : 0;
	if (is_sum && !has_types) {
		pr_err("%s is no recording.  Only --data-type and the type views read JSON.\n",
		       path);
		*err = -EINVAL;
	}
	if (is_sum && !*err)
		*err = show_sum(views);

	zfree(&inputs->paths.at);
	inputs->paths.nr = 0;
	return is_sum;
}
