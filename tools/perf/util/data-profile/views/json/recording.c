// SPDX-License-Identifier: GPL-2.0
/* The parts of --type-json that tell one recording from another. */
#include "json.h"

void data_json__put_recording(struct data_json *json)
{
	const struct evidence_machine *machine = evidence__machine(json->context->evidence);
	char *command = strdup(machine->command ?: "");
	struct json_out *out = &json->out;

	json_out__open(out, "recording", '{');
	json_out__string(out, "host", machine->host);
	json_out__string(out, "kernel", machine->kernel);
	json_out__string(out, "arch", machine->arch);
	json_out__string(out, "cpu", machine->cpu);
	json_out__string(out, "cpuid", machine->cpuid);
	json_out__number(out, "cpus", machine->nr_cpus);
	json_out__open(out, "command", '[');
	for (char *rest = command; rest && *rest;)
		json_out__string(out, NULL, strsep(&rest, (char []){ EVIDENCE_WORD_END, '\0' }));
	json_out__close(out, ']');
	json_out__close(out, '}');
	free(command);
}

int data_json__put_files(struct data_json *json)
{
	const struct evidence *evidence = json->context->evidence;
	u64 *samples = calloc(evidence__nr(evidence, EVIDENCE_FILES) + 1, sizeof(*samples));
	struct json_out *out = &json->out;
	const struct evidence_count *count;
	const struct evidence_file *file;

	if (!samples)
		return -ENOMEM;

	evidence__for_each(evidence, EVIDENCE_COUNTS, count) {
		if (count->site->file)
			samples[count->site->file->row.index] += count->count.samples;
	}

	json_out__open(out, "files", '[');
	evidence__for_each(evidence, EVIDENCE_FILES, file) {
		if (!samples[file->row.index])
			continue;

		json_out__open(out, NULL, '{');
		json_out__string(out, "path", file->path);
		json_out__string(out, "build_id", file->build_id);
		json_out__number(out, "samples", samples[file->row.index]);
		json_out__close(out, '}');
	}
	json_out__close(out, ']');
	free(samples);
	return 0;
}
