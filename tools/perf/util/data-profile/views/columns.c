// SPDX-License-Identifier: GPL-2.0
/* The columns of perf report: what follows a type lines up, and every name is plain text. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "util/data-profile.h"
#include "util/hist.h"
#include "util/symbol.h"
#include "../field.h"
#include "../profile.h"
#include "../text.h"

/* A longer name, as templates have, pushes aside only its own row. */
#define MAX_COLUMN_WIDTH	72

static void widen(struct hists *hists, enum hist_column column, int width)
{
	hists__new_col_len(hists, column, min(width, MAX_COLUMN_WIDTH));
}

void data_profile__calc_col_len(struct hists *hists, struct hist_entry *he)
{
	struct annotated_data_type *adt = he->mem_type;
	struct symbol *sym = he->ms.sym;
	char field[MAX_COLUMN_WIDTH];
	int name, place = 0;

	if (!adt || !data_profile__handles_thread(he->thread))
		return;

	if (adt->type) {
		if (!data_profile__field_name(adt, he->mem_type_off, field, sizeof(field)))
			strcpy(field, "no field");
		place = snprintf(NULL, 0, " +%#" PRIx64 " (%s)", he->mem_type_off, field);
	}

	name = strlen(adt->self.type_name);
	widen(hists, HISTC_TYPE, name);
	widen(hists, HISTC_TYPE_OFFSET, name + place);
	widen(hists, HISTC_TYPE_CACHELINE, name + strlen(": cache-line 999"));
	widen(hists, HISTC_SYMBOL_OFFSET,
	      sym ? snprintf(NULL, 0, "[.] %s+0x%" PRIx64, sym->name, he->ip - sym->start) :
		    (int)strlen("[.] 0x") + 16);
}

int data_profile__clean_column(struct hist_entry *he, char *text, int len)
{
	if (len <= 0 || !he->mem_type || !data_profile__handles_thread(he->thread))
		return len;

	data_text__make_printable(text);
	return strlen(text);
}
