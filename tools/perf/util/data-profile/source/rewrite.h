/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SOURCE_REWRITE_H
#define __PERF_DATA_PROFILE_SOURCE_REWRITE_H

/*
 * One plan for one struct, on its way to edits:
 *
 *	locate.c	finds the declaration, whose body its language cuts into items
 *	body.c		ties their fields to the binary's members
 *	arrange.c	puts the items in the new order
 *	the language	mends what depends on the old order, through names.c and lists.c
 *	move.c		moves the text
 *
 * Each of them refuses where the tokens do not settle a question.  The first refusal
 * stands, and what is done after it is thrown away.
 */

#include <linux/compiler.h>
#include "source.h"
#include "text/edits.h"

struct rewrite;

#define NO_INDEX	(-1)

/**
 * struct item - a statement in the body of a struct, or a directive or a label
 * @first: its tokens are [@first, @end)
 * @start: its text, with the comments above and beside it, is [@start, @stop)
 * @access: the label that holds for it, or the keyword "struct" or "class"; if it is unknown,
 *	the token that may have changed it
 * @branch: the index of the #if, #elif or #else that it is under, or NO_INDEX
 * @earlier_branch: of an #elif or #else, the index of the one before it; else NO_INDEX
 * @endif: of an #if, the index of its #endif; else 0
 * @first_field: it declares @nr_fields from this one on
 * @is_opaque: its one field is a macro, or an anonymous struct or union, of any members
 * @is_inseparable: its fields share a type that cannot be written twice
 * @is_fixed: it is not clear where it starts, so it cannot move
 * @is_fence: nothing may pass it
 */
struct item {
	const struct token	*first, *end;
	const char		*start, *stop;
	const struct token	*access;
	int			branch, earlier_branch;
	u32			endif;
	u32			first_field, nr_fields;
	bool			is_opaque, is_inseparable, is_fixed, is_fence, is_label;
};

/**
 * struct body_field - a declarator: the "*b" of "long a, *b;", or the "b" of Go's "a, b int"
 * @first: its tokens are [@first, @end); the rest of its item is what the fields share
 * @name: NULL if it has none
 * @value: the "=" or "{" that starts its initializer, or NULL
 * @member: the first of the binary's @nr_members that it declares
 * @rank: its place among the fields, in the new order
 * @may_overlap: it may take no room, and so lie before a field that it follows
 * @is_optional: a build may leave it out
 * @is_generic: its type differs between the instances of a template
 */
struct body_field {
	const struct token	*first, *end, *name, *value;
	u32			item;
	u32			member, nr_members;
	u32			rank;
	bool			may_overlap, is_optional, is_generic;
};

/* What comes between two members: padding from offset @start on, then alignment. */
struct gap {
	u64	start;
	u32	pad, align;
};

/**
 * struct piece - text that stays or moves as one
 * @item: it has the items from this one to @last_item
 * @first_field: and these of their fields: all of them, unless @is_split
 * @position: of its first member in the new order, or NO_INDEX if it has none
 * @rank: its place among the pieces, in the new order
 */
struct piece {
	u32	item, last_item;
	u32	first_field, nr_fields;
	int	position;
	u32	nr_members;
	u32	rank;
	bool	is_split, moves;
};

/**
 * struct name - a word that stands for the struct, or for something that has one in it
 * @scope: it does so in [@scope, @scope_end); everywhere, if that is NULL
 * @depth: the levels of array around the struct
 * @is_type: else it is an object, a member or a function
 * @is_holder: the struct is somewhere inside it
 * @is_unsure: it may as well stand for another type
 */
struct name {
	const struct token	*word, *scope, *scope_end;
	u32			depth;
	bool			is_type, is_holder, is_member, is_pointer, is_unsure;
};

/* An initializer that starts at @first, of something of which @name is true. */
struct value {
	const struct token	*first;
	struct name		name;
};

/**
 * struct source_language - a row of the table of languages
 * @extensions: of the files that may use its structs
 * @comment: what starts one, and @comment_end what ends it
 * @terminator: what ends a field; "" if the end of its line does
 * @has_declaration_lines: its debug information says where a struct is
 * @has_implicit_this: a member may be named with no object before it
 * @lays_out_freely: the order in memory need not be that of the declaration
 * @definition: if @t is the keyword of a struct's definition, its "{", and *@name or NULL
 * @read: set the head, the tail, the items and the fields
 * @mend: make the edits that the new order takes besides the moves, or refuse it
 * @spell_gap: the malloc()ed lines for @gap, with @newline between them, or NULL for
 *	none.  @neighbour is a field beside it.
 */
struct source_language {
	const char		*name;
	const char		*extensions;
	const char		*comment, *comment_end;
	const char		*terminator;
	struct syntax		syntax;
	bool			has_declaration_lines;
	bool			has_implicit_this;
	bool			lays_out_freely;
	const struct token	*(*definition)(const struct token *t, const struct token **name);
	void			(*read)(struct rewrite *rw);
	void			(*mend)(struct rewrite *rw);
	char			*(*spell_gap)(struct rewrite *rw, const struct gap *gap,
					      const struct body_field *neighbour,
					      const char *newline);
};

/**
 * struct rewrite - the state of one plan for one struct
 * @stem: the struct's name with no scope or argument
 * @program: the files that the binary was built from
 * @files: those, and their neighbours
 * @users: the ones of @files that name the struct or something that holds it
 * @file: that declares it
 * @head: the declaration's tokens are [@head, @tail), and @body is its "{"
 * @name: its name there, or NULL
 * @positions: by member, its place in the new order, with no implicit member counted
 * @gaps: by position, what comes before it; the last comes after all @nr_positions
 * @order: the indexes of @pieces, in the new order
 * @nr_kept: values that an initializer without names may have, and still mean the same
 * @values: the initializers of @names
 * @rivals: the names in the definitions of other structs that have its name
 * @macros: what all @files define, once @has_macros
 * @pad_suffix: what follows the declarator of padding in C and C++; if NULL, padding is made
 *	of unnamed bit-fields, which initializers pass over
 */
struct rewrite {
	const struct source_struct	*type;
	const struct source_plan	*plan;
	const struct source_language	*language;
	struct source_change		*change;
	struct source_files		*sources;
	struct source_edits		edits;
	bool				is_short_of_memory;

	struct token			stem;
	struct source_file_list		program, files, users;
	struct source_file		*file;
	const struct token		*head, *keyword, *name, *body, *tail;
	DECLARE_VECTOR(items, struct item);
	DECLARE_VECTOR(fields, struct body_field);

	u32				*positions;
	struct gap			*gaps;
	u32				nr_positions;
	DECLARE_VECTOR(pieces, struct piece);
	DECLARE_VECTOR(order, u32);
	u32				nr_kept;
	bool				is_reordered, is_padded, is_aligned;

	DECLARE_VECTOR(names, struct name);
	DECLARE_VECTOR(values, struct value);
	DECLARE_VECTOR(rivals, const struct token *);
	DECLARE_VECTOR(macros, struct token);
	bool				has_macros;
	const char			*pad_suffix;
};

/* rewrite.c */
/* @at may be NULL for the declaration. */
__printf(4, 5) void rewrite__stop(struct rewrite *rw, enum source_outcome outcome,
				  const struct token *at, const char *format, ...);
#define rewrite__refuse(rw, ...)	rewrite__stop(rw, SOURCE_PLAN_REFUSED, __VA_ARGS__)
#define rewrite__refuse_all(rw, ...)	rewrite__stop(rw, SOURCE_REFUSED, __VA_ARGS__)

/* Before a refusal: what another plan has to keep, of two fields in either order. */
void rewrite__ask(struct rewrite *rw, int kind, const struct body_field *a,
		  const struct body_field *b);
#define rewrite__refuse_swap(rw, a, b, ...) \
	(rewrite__ask(rw, SOURCE_KEEP_ORDER, a, b), rewrite__refuse(rw, __VA_ARGS__))
#define rewrite__refuse_move(rw, a, b, ...) \
	(rewrite__ask(rw, SOURCE_KEEP_PLACE, a, b), rewrite__refuse(rw, __VA_ARGS__))

static inline bool rewrite__has_stopped(const struct rewrite *rw)
{
	return rw->change->outcome != SOURCE_CHANGED;
}

/* Returns @memory, and stops if that is NULL. */
void *rewrite__check(struct rewrite *rw, void *memory);
#define rewrite__push(rw, v)	((typeof((v)->at))rewrite__check(rw, vector__push(v)))
/* malloc()ed, or NULL. */
__printf(2, 3) char *rewrite__format(struct rewrite *rw, const char *format, ...);

struct source_file *rewrite__file_of(struct rewrite *rw, const char *text);
/* Put text in the place of [@start, @end), in any file. */
__printf(4, 5) void rewrite__replace(struct rewrite *rw, const char *start, const char *end,
				     const char *format, ...);
#define rewrite__insert(rw, at, ...)	rewrite__replace(rw, at, at, __VA_ARGS__)

/* What ends the line of @text, and for printf("%.*s") the white space that starts it. */
const char *text__newline(const char *text);
#define INDENTATION(rw, text)	PARAMS((int)strspn(rewrite__line_start(rw, text), " \t"), \
				       rewrite__line_start(rw, text))
const char *rewrite__line_start(struct rewrite *rw, const char *text);
bool rewrite__starts_line(struct rewrite *rw, const char *text);

static inline bool text__ends_line(const char *text)
{
	return text[strspn(text, " \t\r")] == '\n';
}

/* The end of the comments that follow @text on its line; @text if there are none. */
const char *rewrite__comments_beside(struct rewrite *rw, const char *text);
/* The start of the comments in [@from, @to) that have no empty line between them and @to. */
const char *rewrite__comments_above(struct rewrite *rw, const char *from, const char *to);

/* locate.c */
void rewrite__locate(struct rewrite *rw);

/* body.c */
/* These two return NULL if memory is short.  A field belongs to the last item. */
struct item *rewrite__add_item(struct rewrite *rw, const struct token *first,
			       const struct token *end);
struct body_field *rewrite__add_field(struct rewrite *rw, const struct token *first,
				      const struct token *end, const struct token *name);
/* Whether the binary has a member of that name. */
bool rewrite__is_member(const struct rewrite *rw, const struct token *name);
/* The field that has that name, or has it inside; else NULL. */
struct body_field *rewrite__field(const struct rewrite *rw, const struct token *name);
/* For a message: its name, or a token that stands for it. */
#define FIELD_TEXT(field)	TOKEN_TEXT((field)->name ?: (field)->first)
/* Whether one of the generic @parameters is a part of the type in [@from, @to), by value. */
bool tokens__are_generic(const struct token *from, const struct token *to,
			 const struct token *parameters);
void rewrite__read_body(struct rewrite *rw);

/* arrange.c */
void rewrite__arrange(struct rewrite *rw);
/* A number for the names of what fills @gap, which no earlier patch has given out. */
u32 rewrite__gap_number(const struct rewrite *rw, const struct gap *gap);

static inline bool fields__swap(const struct body_field *a, const struct body_field *b)
{
	return (a < b) != (a->rank < b->rank) && a != b;
}

/* Whether it passes no other field, and is still at the start or the end if it was. */
bool rewrite__keeps_place(const struct rewrite *rw, const struct body_field *field);

/* comments.c */
void rewrite__heed_comments(struct rewrite *rw);

/* move.c */
void rewrite__move(struct rewrite *rw);

/* names.c */
/* Add @name, unless it is there.  Returns whether it was added. */
bool rewrite__add_name(struct rewrite *rw, struct name name);
/* The same for an object that @word declares, in the block or function that holds it. */
void rewrite__add_object(struct rewrite *rw, const struct token *word, struct name name);
void rewrite__add_value(struct rewrite *rw, const struct token *first, struct name name);
void rewrite__add_rival(struct rewrite *rw, const struct token *name);
/* What @t stands for where it is, or NULL. */
const struct name *rewrite__name(const struct rewrite *rw, const struct token *t);
/* The first token in [@from, @to) that stands for a whole object or type, or NULL. */
const struct token *rewrite__find_name(const struct rewrite *rw, const struct token *from,
				       const struct token *to);
/* If the expression in [@from, @to) is a whole object, as "&a.b[i]" may be, its word; or NULL. */
const struct token *rewrite__whole(const struct rewrite *rw, const struct token *from,
				   const struct token *to);
/* Call @visit for each use of the struct's name, and of each type name that @visit adds. */
void rewrite__follow_names(struct rewrite *rw,
			   void (*visit)(struct rewrite *rw, struct name type,
					 const struct token *t));
/* The tokens of @file if it has @word, which makes it a user; else NULL. */
const struct token *rewrite__use(struct rewrite *rw, struct source_file *file,
				 const struct token *word);
/* Add the files that have @word to the users. */
void rewrite__add_users(struct rewrite *rw, const struct token *word);
/* And those that may get hold of an object without naming its type. */
void rewrite__add_objects_users(struct rewrite *rw);
/* Call @visit for each token of the users. */
void rewrite__scan(struct rewrite *rw, void (*visit)(struct rewrite *rw, const struct token *t));

/* lists.c */
/* Write @before and @after around each field's name, ahead of its value in the list. */
void rewrite__name_values(struct rewrite *rw, const struct token *list, const char *before,
			  const char *after);

/* An element of a list, [@first, @end), that is for @field. */
struct element {
	const struct token	*first, *end;
	const struct body_field	*field;
};

struct elements {
	struct element	*at;
	size_t		nr, room;
};

void rewrite__add_element(struct rewrite *rw, struct elements *elements, struct element element);
/* Put them in the new order of their fields. */
void rewrite__sort_elements(struct rewrite *rw, const struct elements *elements);

#endif /* __PERF_DATA_PROFILE_SOURCE_REWRITE_H */
