// SPDX-License-Identifier: GPL-2.0
/* From a type or a field to the code, in perf report: filters, and source lines. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/string.h>

#include "ui/ui.h"
#include "util/data.h"
#include "util/data-profile.h"
#include "util/debug.h"
#include "util/env.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/map.h"
#include "util/path.h"
#include "util/session.h"
#include "util/srcline.h"
#include "util/symbol.h"
#include "../../evidence/places.h"
#include "../../evidence/session.h"
#include "../../fields/field.h"
#include "../../fields/names.h"
#include "../../fields/text.h"
#include "../empty.h"
#include "../text/stat.h"
#include "columns.h"
#include "report.h"

#define WHOLE_TYPE	(1ULL << 62)
#define NAME_WIDTH	90

static int is_named(struct dtype *type, void *wanted)
{
	return type_name__is_of(wanted, type);
}

/* Make @access one to the outermost of its type and that type's parts that has the name. */
static bool enter_part(char *wanted, const struct data_site *site, struct data_access *access)
{
	for_each_type_part(part, access->type, access->offset) {
		if (is_named(part.type, wanted) ||
		    (part.depth && is_named(dtype__plain(part.type), wanted)) ||
		    data_site__visit_typedefs(site, part.type, is_named, wanted)) {
			access->type = part.depth ? dtype__plain(part.type) : part.type;
			access->offset = part.offset;
			return true;
		}
	}
	return false;
}

/*
 * The FIELD of @only, "" if there is none, or NULL if it is not about @access, which
 * becomes one to the part that @only names.  The name of a type may hold dots itself.
 */
static const char *field_of(const char *only, const struct data_site *site,
			    struct data_access *access)
{
	char *type = strdup(only), *dot;
	const char *field = NULL;

	while (type && !field) {
		size_t len = strlen(type);

		if (enter_part(type, site, access))
			field = only + len + !!only[len];

		dot = strrchr(type, '.');
		if (!dot)
			break;
		*dot = '\0';
	}
	free(type);
	return field;
}

static bool accepts(const struct data_site *site, const char *list)
{
	bool found = false;

	for (char *only; !found && (only = type_name__next(&list)); free(only)) {
		struct data_access access = site->access;
		const char *field = site->adt->type ? field_of(only, site, &access) :
				    strcmp(only, site->adt->self.type_name) ? NULL : "";

		found = field && (!*field ||
				  data_field__touches(access.type, field, access.offset,
						      access.offset + (access.width ?: 1)));
	}
	return found;
}

int data_report__prepare(struct data_report *report, struct perf_session *session)
{
	struct data_profile *profile = data_profile__findnew(session);

	if (!profile)
		return -ENOMEM;

	/* In the TUI a row leads to the table of one type. */
	profile->joins_typedefs = use_browser != 1;
	if (report->only) {
		perf_hpp_list.data_type = 1;
		profile->accepts = accepts;
		profile->filter = report->only;
	}

	/* If nothing passes, the record has the names to suggest.  The TUI makes its own. */
	return report->only && use_browser != 1 ? data_profile__collect(profile, NULL, 0) : 0;
}

/* False, in silence, if there are samples that pass --data-type. */
static bool tell_of_filter(struct data_profile *profile, const char *only)
{
	char name[DATA_TEXT_FIT_SIZE(NAME_WIDTH)];
	const char *field = NULL;
	struct data_site *site;
	bool exists = false;

	list_for_each_entry(site, &profile->sites, node) {
		if (!site->is_rejected && site->samples)
			return false;
	}

	list_for_each_entry(site, &profile->sites, node) {
		struct data_access access = site->access;
		const char *rest = site->adt->type ? field_of(only, site, &access) : NULL;

		if (rest && *rest) {
			field = rest;
			data_text__fit(name, data_text__type_name(access.type), NAME_WIDTH);
			exists |= data_field__touches(access.type, field, 0, WHOLE_TYPE);
		}
	}

	if (exists)
		ui__error("No sample touches '%s' in '%s'.\n", field, name);
	else if (field)
		ui__error("'%s' has no field '%s'.\n", name, field);
	else if (data_profile__evidence(profile))
		data_empty__no_such_type(data_profile__evidence(profile), only);
	return true;
}

static bool has_row(struct evlist *evlist, float min_percent)
{
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		for (struct rb_node *node = rb_first_cached(&evsel__hists(evsel)->entries); node;
		     node = rb_next(node)) {
			struct hist_entry *he = rb_entry(node, struct hist_entry, rb_node);

			if (!he->filtered && hist_entry__get_percent_limit(he) >= min_percent)
				return true;
		}
	}
	return false;
}

bool data_report__has_rows(struct data_report *report, struct perf_session *session)
{
	struct data_profile *profile = session->data_profile;

	data_columns__clean_events(session->evlist);

	if (report->only && !profile->arch && has_row(session->evlist, 0)) {
		ui__error("--data-type cannot filter a recording of %s: use -s type.\n",
			  perf_env__arch(perf_session__env(session)));
		report->err = -ENOTSUP;
		return false;
	}
	if (has_row(session->evlist, report->min_percent)) {
		if (profile->has_inferred && !use_browser && !quiet)
			printf("# %s\n", DATA_INFERENCE_NOTE);
		return true;
	}

	if (has_row(session->evlist, 0))
		ui__warning("No row reaches --percent-limit, which is %g%%.\n",
			    report->min_percent);
	else if (!report->only || list_empty(&profile->sites) ||
		 !tell_of_filter(profile, report->only))
		data_profile__tell_of_no_samples(session, report->function);

	if (report->only && !has_row(session->evlist, 0))
		report->err = -ENOENT;
	return false;
}

/* In a hierarchy, only those of its own level. */
static bool has_column(struct hist_entry *he, const char *heading)
{
	struct perf_hpp_list *list = he->hpp_list ?: he->hists->hpp_list;
	struct perf_hpp_fmt *fmt;

	perf_hpp_list__for_each_sort_list(list, fmt) {
		if (!strcmp(fmt->name, heading))
			return true;
	}
	return false;
}

enum data_row_kind data_report__row_kind(struct hist_entry *he)
{
	if (!he || !he->mem_type || !data_profile__handles_thread(he->thread))
		return DATA_ROW_OTHER;

	return (has_column(he, "Data Type") ? DATA_ROW_TYPE : 0) |
	       (has_column(he, "Data Type Cacheline") ? DATA_ROW_TYPE : 0) |
	       (has_column(he, "Data Type Offset") ? DATA_ROW_FIELD : 0);
}

static bool field_has_text(struct annotated_data_type *adt, u64 offset, const char *text)
{
	char field[FIELD_NAME_MAX];

	data_field__find(adt->type, offset, field, sizeof(field));
	return strstr(field, text);
}

/* A row that stands for a whole type is found by any field that has samples. */
static bool has_text(struct hist_entry *he, const char *text)
{
	struct annotated_data_type *adt = he->mem_type;
	struct data_site *site;
	struct data_type *dt;
	bool found = false;

	if (strstr(adt->self.type_name, text) || strstr(he->mem_field ?: "", text) ||
	    (hists__has(he->hists, sym) && he->ms.sym && strstr(he->ms.sym->name, text)))
		return true;
	if (!adt->type)
		return false;

	dt = data_type__of(adt);
	mutex_lock(&dt->profile->lock);
	if (data_report__row_kind(he) & DATA_ROW_FIELD) {
		found = field_has_text(adt, he->mem_type_off, text);
	} else {
		list_for_each_entry(site, &dt->sites, type_node)
			found = found || field_has_text(adt, site->access.offset, text);
	}
	mutex_unlock(&dt->profile->lock);
	return found;
}

int data_report__filter_row(struct hist_entry *he, int filter, const void *arg)
{
	if (filter == HIST_FILTER__DATA_TYPE)
		return arg && he->mem_type != arg;
	if (filter == HIST_FILTER__SYMBOL && data_report__row_kind(he))
		return arg && !has_text(he, arg);
	return -1;
}

static bool find_line(struct hist_entry *he, struct evidence_site *site)
{
	struct data_profile *profile;

	if (!hists__has(he->hists, data_type) || !he->ms.map)
		return false;

	profile = evsel__session(hists_to_evsel(he->hists))->data_profile;
	if (!profile || !profile->arch)
		return false;

	*site = (struct evidence_site){ .ip = he->ip };
	mutex_lock(&profile->lock);
	evidence_site__find_source(site, he->ms.map);
	mutex_unlock(&profile->lock);
	return site->source.file;
}

char *data_report__srcline(struct hist_entry *he)
{
	struct evidence_site site;

	return find_line(he, &site) ? evidence_site__describe_line(&site) : NULL;
}

char *data_report__srcfile(struct hist_entry *he)
{
	struct evidence_site site;
	const char *path = find_line(he, &site) ? evidence_site__own_line(&site)->file : NULL;

	return path ? strdup(srcline_full_filename ? path : perf_basename(path)) : NULL;
}
