// SPDX-License-Identifier: GPL-2.0
/*
 * What no token shows, the authors often say: "must be first", "do not reorder".  Assembly,
 * another program or a file format may be the reason, so their word is taken.
 */
#include <regex.h>
#include <linux/kernel.h>

#include "rewrite.h"

/* Between two words of a comment, which may go on in the next line. */
#define _	"[[:space:]*/!]+"
#define PLACE	"(first|last|top|end|start|beginning|together|adjacent|contiguous"

enum demand {
	KEEPS_PLACE,
	KEEPS_ORDER,
	KEEPS_LAYOUT,
};

static const char * const phrases[] = {
	[KEEPS_PLACE]	= "\\b((must|should|has" _ "to|have" _ "to|needs?" _ "to)"
			  "(" _ "(always|be|come|stay|remain|go|declared|defined|placed|kept|as|at|the|very))+"
			  _ PLACE "|before|after)"
			  "|(keep|leave)(" _ "(this|it|these|them|member|field|as|at" _ "the))*"
			  _ PLACE "))\\b",
	[KEEPS_ORDER]	= "\\b((do" _ "not|don't|never)" _ "(re-?order|change" _ "the" _ "order)"
			  "|(field|member|declaration)" _ "order" _ "(matters|is)"
			  "|order" _ "of" _ "(the" _ "|these" _ ")?(fields|members)" _ "(matters|is))\\b",
	[KEEPS_LAYOUT]	= "\\b((on-disk|wire)" _ "(format|layout|structure)|same" _ "layout" _ "as"
			  "|layout" _ "must|change" _ "the" _ "layout)\\b",
};

/* Refuse if [@from, @to), the text of @field or of the struct, has such a phrase. */
static void heed(struct rewrite *rw, const regex_t *phrase, const struct body_field *field,
		 const char *from, const char *to)
{
	char *text = rewrite__check(rw, strndup(from, to - from));
	regmatch_t match;

	if (text && !regexec(phrase, text, 1, &match, 0)) {
		struct token at = { .text = from + match.rm_so };

		at.line = source_file__line(rw->file, at.text);
		rewrite__ask(rw, SOURCE_KEEP_PLACE, field, field);
		rewrite__refuse(rw, &at, "a comment says \"%.*s\"",
				(int)min_t(size_t, match.rm_eo - match.rm_so,
					   strcspn(at.text, "\r\n")), at.text);
	}
	free(text);
}

void rewrite__heed_comments(struct rewrite *rw)
{
	const char *above = rewrite__comments_above(rw, token__end(rw->head - 1), rw->head->text);

	for (size_t demand = 0; demand < ARRAY_SIZE(phrases); demand++) {
		regex_t phrase;

		if (regcomp(&phrase, phrases[demand], REG_EXTENDED | REG_ICASE)) {
			rewrite__check(rw, NULL);
			return;
		}
		if (demand == KEEPS_LAYOUT || (demand == KEEPS_ORDER && rw->is_reordered))
			heed(rw, &phrase, NULL, above, rw->tail[-1].text);

		vector__for_each(&rw->fields, field) {
			const struct item *item = &rw->items.at[field->item];

			if (demand == KEEPS_PLACE && !rewrite__keeps_place(rw, field))
				heed(rw, &phrase, field, item->start, item->stop);
		}
		regfree(&phrase);
	}
}
