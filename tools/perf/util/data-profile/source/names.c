// SPDX-License-Identifier: GPL-2.0
/*
 * The words that stand for the struct in the program's files: its aliases, the types that
 * hold it, and objects of those.  Without a compiler a word is all that there is to go by,
 * so there are too many of them rather than too few.
 */
#include <linux/ctype.h>

#include "rewrite.h"

/* Past this many names, the struct is refused. */
#define MAX_NAMES	20000

bool rewrite__add_name(struct rewrite *rw, struct name name)
{
	struct name *slot;

	vector__for_each(&rw->names, known) {
		if (known->word == name.word ||
		    (name.is_type && known->is_type && token__is_word(name.word) &&
		     token__same(known->word, name.word) && known->depth == name.depth &&
		     known->is_holder == name.is_holder && known->is_unsure == name.is_unsure))
			return false;
	}
	if (rw->names.nr == MAX_NAMES) {
		rewrite__refuse_all(rw, NULL, "it goes by more than %d names", MAX_NAMES);
		return false;
	}

	slot = rewrite__push(rw, &rw->names);
	if (slot)
		*slot = name;
	return slot;
}

void rewrite__add_object(struct rewrite *rw, const struct token *word, struct name name)
{
	const struct token *parent = token__parent(word), *end = token__partner(parent);

	name.word = word;
	name.is_type = false;
	name.scope = name.scope_end = NULL;

	/* A parameter lasts through the body after its list. */
	if (token__is(parent, "(")) {
		while (!token__in(end, "; {") && !token__ends(token__next(end)))
			end = token__next(end);
		end = token__next(end);
	}
	if (parent->kind != TOKEN_EDGE && !name.is_member &&
	    !token__find(token__statement(parent), parent, "namespace extern")) {
		name.scope = word;
		name.scope_end = end;
	}
	rewrite__add_name(rw, name);
}

void rewrite__add_value(struct rewrite *rw, const struct token *first, struct name name)
{
	struct value *value;

	vector__for_each(&rw->values, known) {
		if (known->first == first)
			return;
	}
	value = rewrite__push(rw, &rw->values);
	if (value)
		*value = (struct value) { first, name };
}

void rewrite__add_rival(struct rewrite *rw, const struct token *name)
{
	const struct token **slot = rewrite__push(rw, &rw->rivals);

	if (slot)
		*slot = name;
}

const struct name *rewrite__name(const struct rewrite *rw, const struct token *t)
{
	const struct name *found = NULL;

	if (!token__is_word(t))
		return NULL;

	vector__for_each(&rw->names, name) {
		if (!token__same(name->word, t))
			continue;
		if (name->scope && (uintptr_t)t >= (uintptr_t)name->scope &&
		    (uintptr_t)t < (uintptr_t)name->scope_end && !token__in(t - 1, ". ->"))
			return name;
		if (name->scope || found)
			continue;
		if (name->is_member ? rw->language->has_implicit_this || token__in(t - 1, ". ->") :
				      !token__is(t - 1, "->"))
			found = name;
	}
	return found;
}

const struct token *rewrite__find_name(const struct rewrite *rw, const struct token *from,
				       const struct token *to)
{
	for (const struct token *t = from; t < to; t++) {
		const struct token *after = t + 1;

		while (token__is(after, "["))
			after = token__next(after);
		if (!token__in(after, ". ->") && rewrite__name(rw, t))
			return t;
	}
	return NULL;
}

const struct token *rewrite__whole(const struct rewrite *rw, const struct token *from,
				   const struct token *to)
{
	while (to > from && to[-1].kind == TOKEN_CLOSE) {
		const struct token *open = token__previous(to);

		/* Parentheses that are no call's hold the expression. */
		to = token__is(open, "(") && (open == from || !token__is_word(open - 1)) ?
		     to - 1 : open;
	}
	return to > from && rewrite__name(rw, to - 1) ? to - 1 : NULL;
}

static bool has_word(struct source_file *file, const struct token *word)
{
	const char *at = source_file__text(file);

	for (; at && (at = memmem(at, file->text + file->size - at, word->text, word->length));
	     at++) {
		if (!isalnum(at[word->length]) && at[word->length] != '_' &&
		    (at == file->text || (!isalnum(at[-1]) && at[-1] != '_')))
			return true;
	}
	return false;
}

const struct token *rewrite__use(struct rewrite *rw, struct source_file *file,
				 const struct token *word)
{
	const struct token *t = has_word(file, word) ?
				source_file__tokens(file, &rw->language->syntax) : NULL;

	if (file->error && source_file_list__has(&rw->program, file))
		rewrite__stop(rw, SOURCE_NOT_AT_HAND, NULL, "the program's file %s cannot be read: %s",
			      file->name, file->error);
	if (t && source_file_list__add(&rw->users, file))
		rewrite__check(rw, NULL);
	return t;
}

void rewrite__add_users(struct rewrite *rw, const struct token *word)
{
	vector__for_each(&rw->files, file)
		rewrite__use(rw, *file, word);
	source_file_list__sort(&rw->users);
}

void rewrite__add_objects_users(struct rewrite *rw)
{
	vector__for_each(&rw->names, name) {
		if (!name->is_type && !name->scope)
			rewrite__add_users(rw, name->word);
	}
}

void rewrite__follow_names(struct rewrite *rw,
			   void (*visit)(struct rewrite *rw, struct name type,
					 const struct token *t))
{
	if (source_file_list__add(&rw->users, rw->file))
		rewrite__check(rw, NULL);
	if (rw->name)
		rewrite__add_name(rw, (struct name) { .word = rw->name, .is_type = true });

	for (size_t i = 0; i < rw->names.nr && !rewrite__has_stopped(rw); i++) {
		struct name type = rw->names.at[i];

		if (!type.is_type || !token__is_word(type.word))
			continue;

		vector__for_each(&rw->files, file) {
			for (const struct token *t = rewrite__use(rw, *file, type.word);
			     t && t->kind != TOKEN_EDGE; t++) {
				if (t != type.word && token__same(t, type.word))
					visit(rw, type, t);
			}
		}
	}
	source_file_list__sort(&rw->users);
}

void rewrite__scan(struct rewrite *rw, void (*visit)(struct rewrite *rw, const struct token *t))
{
	for (size_t i = 0; i < rw->users.nr; i++) {
		for (const struct token *t = rw->users.at[i]->tokens + TOKEN_MARGIN;
		     t->kind != TOKEN_EDGE && !rewrite__has_stopped(rw); t++)
			visit(rw, t);
	}
}
