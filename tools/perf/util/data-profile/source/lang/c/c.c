// SPDX-License-Identifier: GPL-2.0
/* The rows of C and C++, and how they spell alignment and padding. */
#include <linux/kernel.h>

#include "../languages.h"
#include "c.h"

#define BITFIELDS_PER_LINE	8

/* GCC and Clang take the attribute in any version of either language. */
static void add_alignment(struct rewrite *rw)
{
	if (rw->plan->align)
		rewrite__insert(rw, token__end(token__partner(rw->body)),
				" __attribute__((aligned(%u)))", rw->plan->align);

	vector__for_each(&rw->fields, field) {
		for (u32 i = 0; i < field->nr_members; i++) {
			u32 alignment = rw->gaps[rw->positions[field->member + i]].align;

			if (alignment && !field->name && !token__is(field->end - 1, "}"))
				rewrite__refuse(rw, field->first, "a macro declares the member to align");
			if (alignment)
				rewrite__insert(rw, token__end((field->value ?: field->end) - 1),
						" __attribute__((aligned(%u)))", alignment);
		}
	}
}

static void mend(struct rewrite *rw)
{
	c__find_names(rw);
	c__check_layout(rw);
	c__check_casts(rw);
	if (rewrite__has_stopped(rw))
		return;

	rw->pad_suffix = c__is_cxx(rw) && rw->is_padded ? cxx__pad_suffix(rw) : "";
	if (c__is_cxx(rw) ? rw->is_reordered && cxx__is_aggregate(rw) :
			    rw->is_reordered || rw->is_padded)
		c__mend_values(rw);
	if (c__is_cxx(rw) && rw->is_reordered)
		cxx__mend_class(rw);

	/* If only the padding is in the way of an initializer, it need not be. */
	if (!rw->is_reordered && (rw->edits.nr || rw->change->outcome == SOURCE_PLAN_REFUSED)) {
		source_change__exit(rw->change);
		source_edits__exit(&rw->edits);
		rw->pad_suffix = NULL;
	}
	add_alignment(rw);
}

/* Each bit-field reaches to the end of a word, so that none is moved on to the next. */
static char *spell_bitfields(struct rewrite *rw, const struct gap *gap, const char *newline)
{
	char *text = rewrite__format(rw, "%s", ""), *longer;
	u64 at = gap->start, end = at + gap->pad;

	for (u32 nr = 0; text && at < end; nr++) {
		u64 next = min(end, round_down(at, 8) + 8);
		bool is_first = !(nr % BITFIELDS_PER_LINE);
		bool is_last = next == end || !((nr + 1) % BITFIELDS_PER_LINE);

		longer = rewrite__format(rw, "%s%s%s :%u%s", text,
					 nr && is_first ? newline : "",
					 is_first ? "long long" : "", (u32)(next - at) * 8,
					 is_last ? ";" : ",");
		free(text);
		text = longer;
		at = next;
	}
	return text;
}

static char *spell_gap(struct rewrite *rw, const struct gap *gap,
		       const struct body_field *neighbour __maybe_unused, const char *newline)
{
	if (!gap->pad)
		return NULL;
	if (!rw->pad_suffix)
		return spell_bitfields(rw, gap, newline);
	return rewrite__format(rw, "char cache_pad%u[%u]%s;", rewrite__gap_number(rw, gap),
			       gap->pad, rw->pad_suffix);
}

#define C_FAMILY							\
	.extensions		= "c h inc def " CXX_EXTENSIONS,	\
	.comment		= "/*",					\
	.comment_end		= " */",				\
	.terminator		= ";",					\
	.syntax			= { .has_directives = true, .has_delimited_strings = true }, \
	.has_declaration_lines	= true,					\
	.definition		= c__definition,			\
	.read			= c__read,				\
	.mend			= mend,					\
	.spell_gap		= spell_gap

const struct source_language source_c = { .name = "C", C_FAMILY };
const struct source_language source_cxx = { .name = "C++", .has_implicit_this = true, C_FAMILY };
