// SPDX-License-Identifier: GPL-2.0
/* One page for a browser, --type-html: the JSON, inside a template that draws it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/data-profile.h"
#include "view.h"

#define PLACEHOLDER	"@PROFILE@"
#define GENERATOR	"<meta name=\"generator\" content=\"perf annotate --type-html\">"
/* A page of every type in a kernel is slow to open, and nobody reads its end. */
#define USUAL_PERCENT	0.1

/* Global, or a linker may give its GOT slot the address of the section. */
asm(".pushsection .rodata\n"
	".globl data_html__template\n"
	"data_html__template: .incbin \"util/data-profile/views/page.html\"\n"
	".byte 0\n"
	".popsection");

int data_view__write_html(FILE *file, struct data_profile *profile,
			  const struct data_selection *selection)
{
	const char *place = strstr(data_html__template, PLACEHOLDER);
	struct data_selection hot = *selection;
	char *json;
	int err;

	if (!hot.name && !hot.min_percent)
		hot.min_percent = USUAL_PERCENT;

	err = data_view__json_text(profile, &hot, &json);
	if (err)
		return err;

	fwrite(data_html__template, 1, place - data_html__template, file);
	for (const char *c = json; *c; c++) {
		/* It is in a string, where "</script>" would end the JSON. */
		if (*c == '<')
			fputs("\\u003c", file);
		else
			fputc(*c, file);
	}
	fputs(place + strlen(PLACEHOLDER), file);
	free(json);
	return 0;
}

bool data_view__is_html(const char *path)
{
	FILE *file = fopen(path, "r");
	char start[512] = "";

	if (file) {
		start[fread(start, 1, sizeof(start) - 1, file)] = '\0';
		fclose(file);
	}
	return strstr(start, GENERATOR);
}
