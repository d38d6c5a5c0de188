// SPDX-License-Identifier: GPL-2.0
/* The verdicts on contended lines, for --type-json. */
#include <errno.h>
#include <inttypes.h>

#include "../field.h"
#include "../origin.h"
#include "../select.h"
#include "../sharing/sharing.h"
#include "json.h"

static void put_side(struct json_out *out, const char *key, const struct sharing_side *side)
{
	char path[FIELD_NAME_MAX], id[17];
	struct data_origin origin;

	scnprintf(id, sizeof(id), "%016" PRIx64, dtype__signature(side->type));
	json_out__open(out, key, '{');
	json_out__string(out, "type", dtype__name(side->type));
	json_out__string(out, "id", id);
	if (sharing_side__path(side, path, sizeof(path)))
		json_out__string(out, "path", path);
	if (side->variable)
		json_out__string(out, "variable", side->variable);
	if (side->site->access.guess)
		json_out__string(out, "guess", data_guess__name(side->site->access.guess));
	json_out__number(out, "offset", side->offset);
	json_out__number(out, "size", side->size);
	json_out__number(out, "cpus", side->nr_cpus);
	if (side->alignment) {
		json_out__number(out, "alignment", side->alignment);
		json_out__number(out, "line_offset", side->line_offset);
	}

	if (side->site->map && data_origin__function(&origin, side->site))
		json_out__string(out, "function", origin.name);
	if (side->site->map && data_origin__source_line(&origin, side->site)) {
		json_out__string(out, "file", origin.name);
		json_out__number(out, "line", origin.line);
	}
	json_out__close(out, '}');
}

static void put_verdict(struct json_out *out, const struct sharing_verdict *verdict)
{
	json_out__open(out, NULL, '{');
	json_out__string(out, "kind", sharing_kind__name(verdict->kind));
	put_side(out, "written", &verdict->written);
	put_side(out, "disturbed", &verdict->disturbed);
	json_out__real(out, "share", verdict->share);
	json_out__number(out, "cycles", verdict->cycles);
	json_out__number(out, "samples", verdict->samples);
	json_out__number(out, "objects", verdict->nr_objects);
	json_out__number(out, "cpus", verdict->nr_cpus);
	json_out__number(out, "threads", verdict->nr_threads);
	if (verdict->stride)
		json_out__number(out, "stride", verdict->stride);
	json_out__bool(out, "by_alignment", verdict->by_alignment);
	json_out__bool(out, "predicted", verdict->is_predicted);
	json_out__close(out, '}');
}

int data_json__put_sharing(struct data_json *json)
{
	const struct sharing_report *report = sharing__report(json->profile);
	struct sharing_checks checks = sharing__checks(json->profile);
	struct json_out *out = &json->out;

	if (!report)
		return -ENOMEM;

	json_out__open(out, "sharing", '[');
	for (size_t i = 0; i < report->nr_verdicts; i++) {
		if (data_selection__has_verdict(json->selection, &report->verdicts[i]))
			put_verdict(out, &report->verdicts[i]);
	}
	json_out__close(out, ']');
	json_out__string(out, "sharing_lacks", report->lacks);
	json_out__real(out, "sharing_unexplained", report->unexplained);

	json_out__open(out, "address_checks", '{');
	json_out__number(out, "checked", checks.checked);
	json_out__number(out, "wrong_guesses", checks.wrong_guesses);
	json_out__number(out, "conflicts", checks.conflicts);
	json_out__close(out, '}');
	return 0;
}
