// SPDX-License-Identifier: GPL-2.0
/* --type-source, and the lines that say whether DWARF or BTF gave each file's types. */
#include <stdlib.h>
#include <string.h>

#include "util/debug.h"
#include "util/session.h"
#include "util/strbuf.h"
#include "util/strlist.h"
#include "util/typeinfo/source.h"
#include "type-source.h"

struct sources {
	struct strlist	*lines;
	bool		had_choice;
};

int type_source__parse(const struct option *opt __maybe_unused, const char *name, int unset)
{
	if (unset) {
		type_source = TYPE_SOURCE_ANY;
	} else if (!strcasecmp(name, "dwarf")) {
		type_source = TYPE_SOURCE_DWARF;
	} else if (!strcasecmp(name, "btf")) {
		type_source = TYPE_SOURCE_BTF;
	} else {
		pr_err("Unknown type source '%s': choose dwarf or btf.\n", name);
		return -1;
	}
	return 0;
}

static void add_source(struct objfile *binary, void *ctx)
{
	const struct objfile_source *source = objfile__source(binary);
	const char *kind = source->kind, *path = source->path;
	struct strbuf line = STRBUF_INIT;
	struct sources *sources = ctx;

	if (!kind)
		return;

	if (objfile__module_name(binary))
		strbuf_addf(&line, "%s for [%s] (%s)", kind, objfile__module_name(binary), path);
	else if (objfile__is_kernel(binary))
		strbuf_addf(&line, "%s for the kernel (%s)", kind, path);
	else if (strcmp(path, objfile__name(binary)))
		strbuf_addf(&line, "%s for %s (%s)", kind, objfile__name(binary), path);
	else
		strbuf_addf(&line, "%s for %s", kind, path);

	if (line.len) {
		objfile__hide_control_characters(line.buf);
		strlist__add(sources->lines, line.buf);
	}
	sources->had_choice |= objfile__is_kernel(binary) || objfile__types(binary)->btf;
	strbuf_release(&line);
}

/* A line for each file that has types, or NULL if they could have come from nowhere else. */
static struct strlist *list_sources(struct perf_session *session)
{
	struct sources sources = { strlist__new(NULL, NULL), type_source != TYPE_SOURCE_ANY };

	if (sources.lines)
		objfile__for_each(&session->machines, add_source, &sources);
	if (sources.lines && sources.had_choice && !strlist__empty(sources.lines))
		return sources.lines;

	strlist__delete(sources.lines);
	return NULL;
}

void type_source__fprintf(struct perf_session *session, FILE *fp)
{
	struct strlist *lines = quiet ? NULL : list_sources(session);
	struct str_node *line;

	if (!lines)
		return;

	strlist__for_each_entry(line, lines)
		fprintf(fp, "# Types from %s\n", line->s);
	strlist__delete(lines);
}

void type_source__replace_tip(struct perf_session *session, char **tip)
{
	struct strlist *lines = list_sources(session);
	struct strbuf text = STRBUF_INIT;
	struct str_node *line;

	if (!lines)
		return;

	strlist__for_each_entry(line, lines)
		strbuf_addf(&text, "%s %s", text.len ? "," : "Types from", line->s);
	free(*tip);
	*tip = strbuf_detach(&text, NULL);
	strlist__delete(lines);
}
