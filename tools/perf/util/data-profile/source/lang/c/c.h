/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SOURCE_C_H
#define __PERF_DATA_PROFILE_SOURCE_C_H

/* C and C++, whose files may use each other's structs. */

#include "../../rewrite.h"

#define CXX_EXTENSIONS	"cc cpp cxx c++ C hh hpp hxx h++ H ipp tcc tpp inl cu cuh mm"

/* Of a file that is compiled, as a header is not. */
#define C_UNIT_EXTENSIONS "c cc cpp cxx"

#define C_TYPE_WORDS	"void char short int long float double signed unsigned bool _Bool"
#define C_QUALIFIERS	"const volatile restrict _Atomic static extern constexpr mutable inline"
/* Each has its argument in parentheses. */
#define C_ATTRIBUTES	"__attribute__ __attribute __declspec alignas _Alignas"
#define C_TYPE_OPERATORS "typeof __typeof__ __typeof decltype"

static inline bool c__is_cxx(const struct rewrite *rw)
{
	return !strcmp(rw->language->name, "C++");
}

/* macros.c */
/* "NAME" and "__name" are most often macros, if the tokens leave a choice. */
bool c__looks_like_macro(const struct token *t);
/* The first token of the next body that the files give the macro @t, from *@index on. */
const struct token *c__next_macro(struct rewrite *rw, const struct token *t, size_t *index);

#define c__for_each_macro(rw, t, body) \
	for (size_t __index = 0; (body = c__next_macro(rw, t, &__index));)

/* body.c */
const struct token *c__definition(const struct token *t, const struct token **name);
/* The keyword of the struct, class or union whose body starts at @open, or NULL. */
const struct token *c__keyword_of(const struct token *open, const struct token **name);
void c__read(struct rewrite *rw);

/* names.c */
/* Whether @t is a "{" with values in it, rather than statements or declarations. */
bool c__is_list(const struct token *t);
void c__find_names(struct rewrite *rw);

/* casts.c */
void c__check_casts(struct rewrite *rw);

/* layout.c */
void c__check_layout(struct rewrite *rw);

/* effects.c */
/* Refuse if the values in @given must run in their old order.  @parameters may be NULL. */
void c__check_effects(struct rewrite *rw, const struct elements *given,
		      const struct token *parameters);

/* values.c */
/* The first list in @list, or that itself, whose values the new order could give to others. */
const struct token *c__find_harm(struct rewrite *rw, const struct token *list);
void c__mend_values(struct rewrite *rw);

/* class.c */
bool cxx__is_aggregate(const struct rewrite *rw);
/* For rw->pad_suffix, before any edit.  NULL if some code might notice another member. */
const char *cxx__pad_suffix(struct rewrite *rw);
void cxx__mend_class(struct rewrite *rw);

#endif /* __PERF_DATA_PROFILE_SOURCE_C_H */
