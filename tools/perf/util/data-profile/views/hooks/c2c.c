// SPDX-License-Identifier: GPL-2.0
/* The type and field of a row of perf c2c report.  It is no sort key, so no row is split. */
#include <inttypes.h>

#include "util/addr_location.h"
#include "util/data-profile.h"
#include "util/evsel.h"
#include "util/map_symbol.h"
#include "util/sample.h"
#include "../../fields/field.h"
#include "../../evidence/session.h"
#include "../../fields/text.h"
#include "c2c.h"

#define MAX_NAME_WIDTH	200

/* An instruction's own answer, and the outer object that an address later gave it, are one. */
static bool is_refinement(const struct data_site *a, const struct data_site *b)
{
	return a->dso == b->dso && a->ip == b->ip &&
	       (a->access.guess == DATA_GUESS_BY_ADDRESS) !=
	       (b->access.guess == DATA_GUESS_BY_ADDRESS);
}

/* Boyer and Moore's majority vote.  Samples with no type abstain. */
static void vote(struct data_c2c_row *row, const struct data_site *site)
{
	if (!row->site || !row->site->adt->type) {
		row->site = site;
		row->lead = 1;
	} else if (site->adt == row->site->adt && site->access.offset == row->site->access.offset) {
		row->lead++;
		if (site->access.guess == DATA_PROVEN)
			row->site = site;
	} else if (site->adt->type) {
		row->is_mixed |= !is_refinement(site, row->site);
		if (!row->lead--) {
			row->site = site;
			row->lead = 1;
		}
	}
}

int data_c2c_row__add(struct data_c2c_row *row, struct perf_sample *sample,
		      struct addr_location *al)
{
	struct data_profile *profile = data_profile__of_sample(sample->evsel, al->thread);
	struct map_symbol ms = { .thread = al->thread, .map = al->map, .sym = al->sym };
	/* Filtered, it is spared the search for verdicts. */
	struct data_sample s = {
		.raw		= sample,
		.ms		= &ms,
		.ip		= al->addr,
		.filtered	= true,
	};
	int err;

	if (!profile)
		return 0;

	err = data_profile__add(profile, &s);
	if (err)
		return err;

	s.site->samples++;
	vote(row, s.site);
	return s.site->adt->type != NULL;
}

int data_c2c_row__scnprintf(const struct data_c2c_row *row, char *buf, size_t size, int name_width)
{
	char type[DATA_TEXT_FIT_SIZE(MAX_NAME_WIDTH)], field[sizeof(type)], path[FIELD_NAME_MAX];
	const struct data_site *site = row->site;

	if (!site || !site->adt->type)
		return scnprintf(buf, size, "%s", site ? site->adt->self.type_name : "");

	if (!data_profile__field_name(site->adt, site->access.offset, path, sizeof(path)))
		scnprintf(path, sizeof(path), "%s", site->access.variable ?: "no field");
	data_text__fit(type, site->adt->self.type_name, name_width ?: MAX_NAME_WIDTH);
	data_text__fit(field, path, name_width ?: MAX_NAME_WIDTH);

	return scnprintf(buf, size, "%s +%#" PRIx64 " (%s)%s%s", type, (u64)site->access.offset,
			 field, site->access.guess ? " ?" : "",
			 row->is_mixed ? " and others" : "");
}
