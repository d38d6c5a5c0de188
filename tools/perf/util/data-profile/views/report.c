// SPDX-License-Identifier: GPL-2.0
/* From a type or a field to the code, in perf report: filters, and source lines. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/string.h>

#include "ui/ui.h"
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
#include "../fields/field.h"
#include "../origin.h"
#include "../evidence/session.h"
#include "../select.h"
#include "../fields/text.h"
#include "columns.h"
#include "empty.h"
#include "report.h"

#define WHOLE_TYPE	(1ULL << 62)
#define NAME_WIDTH	90

/* Whether the bytes [@start, @end) of @type reach into the field at @path, such as "node.prev". */
static bool touches(const struct data_field_scope *outer, struct dtype *type, const char *path,
		    u64 start, u64 end)
{
	struct dtype *plain = data_field__element(type);
	size_t len = strcspn(path, ".:[");
	const char *rest = strchr(path, '.');
	const struct dtype_member *members;
	struct data_field_scope scope;
	u32 nr;

	if (!dtype__is_aggregate(plain) || !data_field_scope__enter(&scope, outer, plain))
		return false;

	if (plain != dtype__plain(type) && plain->size) {
		end -= start - start % plain->size;
		start %= plain->size;
	}

	nr = dtype__members(plain, &members);
	for (u32 i = 0; i < nr && members[i].offset < end; i++) {
		const struct dtype_member *member = &members[i];
		const char *name = member->name;

		if ((name && (strncmp(name, path, len) || name[len])) ||
		    (start >= data_field__end(plain, i) && !data_field__is_open(plain, i)))
			continue;

		if ((name && !rest) ||
		    touches(&scope, dtype__member_type(plain, member), name ? rest + 1 : path,
			    max(start, member->offset) - member->offset, end - member->offset))
			return true;
	}
	return false;
}

/*
 * The FIELD of @only, "" if there is none, or NULL if it is not about @access, which
 * becomes one to the part that @only names.  The name of a type may hold dots itself.
 */
static const char *field_of(const char *only, struct data_access *access)
{
	char *type = strdup(only), *dot;
	const char *field = NULL;

	while (type && !field) {
		struct dtype *part = data_selection__find_part(type, access->type, &access->offset);
		size_t len = strlen(type);

		if (part) {
			access->type = part;
			field = only + len + !!only[len];
		}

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

	for (char *only; !found && (only = data_selection__next(&list)); free(only)) {
		struct data_access access = site->access;
		const char *field = site->adt->type ? field_of(only, &access) :
				    strcmp(only, site->adt->self.type_name) ? NULL : "";

		found = field && (!*field || touches(NULL, access.type, field, access.offset,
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
	return 0;
}

/* False, in silence, if there are samples that pass --data-type. */
static bool tell_of_filter(struct data_profile *profile, const char *only)
{
	char name[DATA_TEXT_FIT_SIZE(NAME_WIDTH)];
	const char *field = NULL;
	struct data_site *site;
	bool exists = false;

	list_for_each_entry(site, &profile->sites, node) {
		if (!site->is_rejected && site->nr_counts)
			return false;
	}

	list_for_each_entry(site, &profile->sites, node) {
		struct data_access access = site->access;
		const char *rest = site->adt->type ? field_of(only, &access) : NULL;

		if (rest && *rest) {
			field = rest;
			data_text__fit(name, data_text__type_name(access.type), NAME_WIDTH);
			exists |= touches(NULL, access.type, field, 0, WHOLE_TYPE);
		}
	}

	if (exists)
		ui__error("No sample touches '%s' in '%s'.\n", field, name);
	else if (field)
		ui__error("'%s' has no field '%s'.\n", name, field);
	else
		data_empty__no_such_type(profile, only);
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
	if (has_row(session->evlist, report->min_percent))
		return true;

	if (has_row(session->evlist, 0))
		ui__warning("No row reaches --percent-limit, which is %g%%.\n",
			    report->min_percent);
	else if (!report->only || list_empty(&profile->sites) ||
		 !tell_of_filter(profile, report->only))
		data_empty__no_samples(session, report->function);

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

static bool find_line(struct hist_entry *he, struct data_origin *origin)
{
	struct data_site site = { .map = he->ms.map, .ip = he->ip };
	struct data_profile *profile;
	bool found;

	if (!hists__has(he->hists, data_type) || !site.map)
		return false;

	profile = evsel__session(hists_to_evsel(he->hists))->data_profile;
	if (!profile || !profile->arch)
		return false;

	mutex_lock(&profile->lock);
	found = data_origin__source_line(origin, &site);
	mutex_unlock(&profile->lock);
	return found;
}

char *data_report__srcline(struct hist_entry *he)
{
	struct data_origin origin;

	return find_line(he, &origin) ? data_origin__describe_line(&origin) : NULL;
}

char *data_report__srcfile(struct hist_entry *he)
{
	struct data_origin origin;

	if (!find_line(he, &origin))
		return NULL;
	return strdup(srcline_full_filename ? origin.name : perf_basename(origin.name));
}
