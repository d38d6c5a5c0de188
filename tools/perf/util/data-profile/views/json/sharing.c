// SPDX-License-Identifier: GPL-2.0
/* The verdicts on contended lines, for --type-json. */
#include <errno.h>
#include <inttypes.h>

#include "../../evidence/places.h"
#include "json.h"

static void put_side(struct json_out *out, const char *key, const struct sharing_side *side)
{
	char path[FIELD_NAME_MAX], id[17];
	const struct evidence_site *site = side->site;
	const struct evidence_line *source = evidence_site__own_line(site);

	scnprintf(id, sizeof(id), "%016" PRIx64, dtype__signature(side->type));
	json_out__open(out, key, '{');
	json_out__string(out, "type", dtype__name(side->type));
	json_out__string(out, "id", id);
	if (sharing_side__path(side, path, sizeof(path)))
		json_out__string(out, "path", path);
	if (side->variable)
		json_out__string(out, "variable", side->variable);
	if (site->access.guess)
		json_out__string(out, "guess", data_guess__name(site->access.guess));
	json_out__number(out, "offset", side->offset);
	json_out__number(out, "size", side->size);
	json_out__number(out, "cpus", side->nr_cpus);
	if (side->alignment) {
		json_out__number(out, "alignment", side->alignment);
		json_out__number(out, "line_offset", side->line_offset);
	}

	if (site->function)
		json_out__string(out, "function", site->function);
	if (source->file) {
		json_out__string(out, "file", source->file);
		json_out__number(out, "line", source->line);
	}
	json_out__close(out, '}');
}

static void put_verdict(struct json_out *out, const struct sharing_verdict *verdict,
			const struct sharing_report *report)
{
	json_out__open(out, NULL, '{');
	json_out__string(out, "kind", evidence__sharing_name(verdict->kind));
	put_side(out, "written", &verdict->written);
	put_side(out, "disturbed", &verdict->disturbed);
	json_out__real(out, "share", verdict->share);
	json_out__string(out, "share_of", sharing__unit(verdict->fight->sampler));
	json_out__number(out, "finding", verdict->lead - report->verdicts);
	json_out__number(out, "cycles", verdict->cycles);
	json_out__number(out, "samples", verdict->samples);
	json_out__number(out, "objects", verdict->fight->nr_objects);
	json_out__number(out, "cpus", verdict->fight->nr_cpus);
	json_out__number(out, "threads", verdict->fight->nr_threads);
	if (verdict->fight->stride)
		json_out__number(out, "stride", verdict->fight->stride);
	json_out__bool(out, "by_alignment", verdict->by_alignment);
	json_out__bool(out, "predicted", verdict->fight->is_predicted);
	json_out__close(out, '}');
}

static void put_verdicts(struct data_json *json, const char *key,
			 const struct sharing_report *report,
			 const struct sharing_verdict *verdicts, size_t nr)
{
	json_out__open(&json->out, key, '[');
	for (size_t i = 0; i < nr; i++) {
		if (view_context__has_verdict(json->context, &verdicts[i]))
			put_verdict(&json->out, &verdicts[i], report);
	}
	json_out__close(&json->out, ']');
}

int data_json__put_sharing(struct data_json *json)
{
	const struct sharing_report *report = &json->context->sharing;
	const struct evidence_machine *machine = evidence__machine(json->context->evidence);
	struct json_out *out = &json->out;

	put_verdicts(json, "sharing", report, report->verdicts, report->nr_verdicts);
	put_verdicts(json, "sharing_guesses", report, report->guesses, report->nr_guesses);
	json_out__string(out, "sharing_doubt", report->doubt);
	json_out__string(out, "sharing_lacks", report->lacks);
	json_out__real(out, "sharing_unexplained", report->unexplained);

	json_out__open(out, "address_checks", '{');
	json_out__number(out, "checked", machine->checked);
	json_out__number(out, "wrong_guesses", machine->wrong_guesses);
	json_out__number(out, "conflicts", machine->conflicts);
	json_out__close(out, '}');
	return 0;
}
