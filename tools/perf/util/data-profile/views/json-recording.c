// SPDX-License-Identifier: GPL-2.0
/* The parts of --type-json that tell one recording from another. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/build-id.h"
#include "util/dso.h"
#include "util/env.h"
#include "util/session.h"
#include "json.h"

void data_json__put_recording(struct data_json *json)
{
	struct perf_env *env = perf_session__env(json->profile->session);
	struct json_out *out = &json->out;

	json_out__open(out, "recording", '{');
	json_out__string(out, "host", env->hostname);
	json_out__string(out, "kernel", env->os_release);
	json_out__string(out, "arch", env->arch);
	json_out__string(out, "cpu", env->cpu_desc);
	json_out__string(out, "cpuid", env->cpuid);
	json_out__number(out, "cpus", env->nr_cpus_online);
	json_out__open(out, "command", '[');
	for (int i = 0; env->cmdline_argv && i < env->nr_cmdline; i++)
		json_out__string(out, NULL, env->cmdline_argv[i]);
	json_out__close(out, ']');
	json_out__close(out, '}');
}

static int file_cmp(const void *a, const void *b)
{
	const struct dso *x = (*(const struct data_site * const *)a)->dso;
	const struct dso *y = (*(const struct data_site * const *)b)->dso;

	if (x == y)
		return 0;
	return strcmp(dso__long_name(x), dso__long_name(y)) ?:
	       memcmp(dso__bid(x)->data, dso__bid(y)->data, sizeof(dso__bid(x)->data));
}

static void put_file(struct json_out *out, struct dso *dso, u64 samples)
{
	char id[SBUILD_ID_SIZE];

	build_id__snprintf(dso__bid(dso), id, sizeof(id));
	json_out__open(out, NULL, '{');
	json_out__string(out, "path", dso__long_name(dso));
	json_out__string(out, "build_id", dso__has_build_id(dso) ? id : NULL);
	json_out__number(out, "samples", samples);
	json_out__close(out, '}');
}

int data_json__put_files(struct data_json *json)
{
	DECLARE_VECTOR(sites, struct data_site *) = {};
	struct data_site *site;
	u64 samples = 0;

	list_for_each_entry(site, &json->profile->sites, node) {
		if (vector__reserve(&sites, sites.nr + 1)) {
			free(sites.at);
			return -ENOMEM;
		}
		if (site->dso && site->nr_counts)
			sites.at[sites.nr++] = site;
	}
	vector__sort(&sites, file_cmp);

	json_out__open(&json->out, "files", '[');
	for (size_t i = 0; i < sites.nr; i++) {
		for (int event = 0; event < sites.at[i]->nr_counts; event++)
			samples += sites.at[i]->counts[event].samples;

		if (i + 1 == sites.nr || file_cmp(&sites.at[i], &sites.at[i + 1])) {
			put_file(&json->out, sites.at[i]->dso, samples);
			samples = 0;
		}
	}
	json_out__close(&json->out, ']');
	free(sites.at);
	return 0;
}
