// SPDX-License-Identifier: GPL-2.0
/* One page for a browser, --type-html: the JSON, inside a template that draws it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../json/json.h"
#include "parts.h"

#define GENERATOR	"<meta name=\"generator\" content=\"perf annotate --type-html\">"
/* A page of every type in a kernel is slow to open, and nobody reads its end. */
#define USUAL_PERCENT	0.1

/* Write *@markup up to @placeholder, and step past that. */
static void write_until(FILE *file, const char **markup, const char *placeholder)
{
	const char *place = strstr(*markup, placeholder);

	fwrite(*markup, 1, place - *markup, file);
	*markup = place + strlen(placeholder);
}

static int write_page(FILE *file, const struct view_context *context)
{
	const char *markup = data_page__markup;
	struct view_context hot = *context;
	char *json;
	int err;

	if (!hot.selection.name && !hot.selection.min_percent)
		hot.selection.min_percent = USUAL_PERCENT;
	while (hot.types.nr && hot.types.at[hot.types.nr - 1].share < hot.selection.min_percent)
		hot.types.nr--;

	err = data_json__text(&hot, &json);
	if (err)
		return err;

	write_until(file, &markup, "@STYLE@");
	fputs(data_page__style, file);
	write_until(file, &markup, "@PROFILE@");
	for (const char *c = json; *c; c++) {
		/* It is in a string, where "</script>" would end the JSON. */
		if (*c == '<')
			fputs("\\u003c", file);
		else
			fputc(*c, file);
		/* Indentation would be a third of the page. */
		if (*c == '\n')
			c += strspn(c + 1, " ");
	}
	write_until(file, &markup, "@SCRIPT@");
	fputs(data_page__script, file);
	fputs(markup, file);
	free(json);
	return 0;
}

static bool is_page(const char *path)
{
	FILE *file = fopen(path, "r");
	char start[512] = "";

	if (file) {
		start[fread(start, 1, sizeof(start) - 1, file)] = '\0';
		fclose(file);
	}
	return strstr(start, GENERATOR);
}

const struct data_view page_view = {
	.option		= "type-html",
	.help		= "Write the data type profile as one web page ('-' for stdout)",
	.needs		= EVIDENCE_ALL,
	.show		= write_page,
	.format		= "a page that perf wrote",
	.has_format	= is_page,
};
