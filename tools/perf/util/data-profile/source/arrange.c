// SPDX-License-Identifier: GPL-2.0
/*
 * Cut the body into pieces, and put those in the order of the plan.  As many as can
 * stay where they are, with all that is no member between them: functions, types,
 * labels.  Each of the others goes right behind the piece that is to precede it.
 */
#include <linux/kernel.h>

#include "rewrite.h"

static void read_plan(struct rewrite *rw)
{
	u32 nr = rw->type->nr_members;
	struct gap *gap;

	rw->positions = rewrite__check(rw, calloc(nr + 1, sizeof(*rw->positions)));
	rw->gaps = gap = rewrite__check(rw, calloc(nr + 1, sizeof(*rw->gaps)));
	if (rewrite__has_stopped(rw))
		return;

	rw->is_aligned = rw->plan->align;
	for (const struct source_step *step = rw->plan->steps; nr--; step++) {
		gap->pad += step->pad_before;
		if (!rw->type->members[step->member].is_implicit) {
			rw->positions[step->member] = rw->nr_positions++;
			gap++->align = step->align;
		}
		if (!gap->pad)
			gap->start = step->end;
		gap->pad += step->pad_after;
		rw->is_padded |= step->pad_before || step->pad_after;
		rw->is_aligned |= step->align;
	}
}

u32 rewrite__gap_number(const struct rewrite *rw, const struct gap *gap)
{
	u32 number = 0;

	for (const struct token *t = rw->body; t < rw->tail; t++) {
		if (token__holds(t, "cache_pad cache_line"))
			number = max_t(u32, number, atoi(strpbrk(t->text, "0123456789}")) + 1);
	}
	while (gap-- > rw->gaps)
		number += gap->pad || gap->align;
	return number;
}

/* Whether @member is to come right after the members that @piece has so far. */
static bool continues(const struct rewrite *rw, const struct piece *piece, u32 member)
{
	u32 position = rw->positions[member];

	return !piece->nr_members ||
	       (position == piece->position + piece->nr_members && !rw->gaps[position].pad);
}

/* False if @field has to be apart from what @piece has, which is then left in any state. */
static bool extend(const struct rewrite *rw, struct piece *piece, const struct body_field *field)
{
	for (u32 member = field->member; member < field->member + field->nr_members; member++) {
		if (!continues(rw, piece, member))
			return false;
		if (!piece->nr_members++)
			piece->position = rw->positions[member];
	}
	piece->nr_fields++;
	return true;
}

/* Add the items from @first to @last as one piece, if their members stay together. */
static bool add_whole(struct rewrite *rw, u32 first, u32 last)
{
	const struct item *items = rw->items.at;
	struct piece piece = {
		.item = first, .last_item = last, .first_field = items[first].first_field,
		.position = NO_INDEX,
	}, *slot;

	for (u32 i = first; i <= last; i++) {
		if (first < last && (items[i].is_label || items[i].is_fence))
			return false;
		for (u32 k = 0; k < items[i].nr_fields; k++) {
			if (!extend(rw, &piece, &rw->fields.at[items[i].first_field + k]))
				return false;
		}
	}

	slot = rewrite__push(rw, &rw->pieces);
	if (slot)
		*slot = piece;
	return true;
}

static void add_split(struct rewrite *rw, u32 index)
{
	const struct item *item = &rw->items.at[index];
	const struct body_field *fields = &rw->fields.at[item->first_field];
	struct piece *piece = NULL;

	if (item->is_opaque || item->is_inseparable || item->is_fixed)
		rewrite__refuse_move(rw, fields, &fields[item->nr_fields - 1], item->first,
				     "the members that are declared here would part, and the declaration cannot be split");

	for (u32 i = item->first_field; i < item->first_field + item->nr_fields; i++) {
		if (piece && extend(rw, piece, &rw->fields.at[i]))
			continue;

		piece = rewrite__push(rw, &rw->pieces);
		if (!piece)
			return;
		*piece = (struct piece) {
			.item = index, .last_item = index, .first_field = i, .position = NO_INDEX,
			.is_split = true,
		};
		extend(rw, piece, &rw->fields.at[i]);
	}
}

/* Bit-fields with no name, which go with the member before them. */
static bool is_filler(const struct rewrite *rw, u32 index)
{
	const struct item *item = &rw->items.at[index];

	for (u32 i = 0; index < rw->items.nr && i < item->nr_fields; i++) {
		if (item->is_opaque || rw->fields.at[item->first_field + i].name)
			return false;
	}
	return index < rw->items.nr && item->nr_fields;
}

static void cut_pieces(struct rewrite *rw)
{
	for (u32 i = 0, last; i < rw->items.nr; i = last + 1) {
		last = rw->items.at[i].endif ?: i;
		while (rw->items.at[i].nr_fields && is_filler(rw, last + 1))
			last++;
		if (add_whole(rw, i, last))
			continue;

		/* An #if whose members part is a piece for each of its lines. */
		last = i;
		if (!add_whole(rw, i, i))
			add_split(rw, i);
	}
}

/* Whether @item declares @t: a type, a constant, an enumerator or a macro. */
static bool declares(const struct item *item, const struct token *t)
{
	const struct token *parent = token__parent(t);

	if (!token__is_word(t))
		return false;
	if (token__is_directive(item->first))
		return t == item->first + 2 && token__in(t - 1, "define undef");
	if (token__is(parent, "{") && token__in(t - 1, "{ ,") &&
	    token__find(token__statement(parent), parent, "enum"))
		return true;
	if (token__in(t - 1, "struct class union enum"))
		return token__in(t + 1, "{ : ; final");
	if (token__in(t - 1, "* &") && token__is(t + 1, ")"))
		return token__is(item->first, "typedef");
	return parent == token__parent(item->first) && token__in(t + 1, "= ; , [ { (") &&
	       token__find(item->first, t, "typedef using static");
}

/* A use of @word that has to come after its declaration: not one in code that runs. */
static const struct token *find_use(const struct rewrite *rw, const struct piece *piece,
				    const struct token *word, bool is_field)
{
	const struct token *t = rw->items.at[piece->item].first;

	for (; (t = token__find_same(t, rw->items.at[piece->last_item].end, word)); t++) {
		const struct token *parent = token__parent(t);

		if (token__in(t - 1, ". -> ::"))
			continue;
		if (!is_field)
			return t;
		if (token__holds(parent - 1, "sizeof typeof decltype alignof") &&
		    token__parent(token__statement(t)) == rw->body)
			return t;
	}
	return NULL;
}

/*
 * Call @visit for each piece that uses a word that an earlier one declares.  Only a
 * use by or of a member matters, as all else stays in its order.
 */
static void visit_uses(struct rewrite *rw,
		       void (*visit)(struct rewrite *rw, struct piece *declarer,
				     struct piece *user, const struct token *use))
{
	bool has_operators = false;

	for (const struct token *t = rw->body; t < token__partner(rw->body); t++)
		has_operators |= token__holds(t, "sizeof typeof decltype alignof");

	vector__for_each(&rw->pieces, declarer) {
		const struct item *item = &rw->items.at[declarer->item];

		for (const struct token *t = item->first;
		     t < rw->items.at[declarer->last_item].end; t++) {
			bool is_field = false;

			item += t == item->end;
			for (u32 i = 0; has_operators && i < declarer->nr_fields; i++)
				is_field |= rw->fields.at[declarer->first_field + i].name == t;
			if (!is_field && !declares(item, t))
				continue;

			vector__for_each(&rw->pieces, user) {
				const struct token *use = user->item == declarer->item ? NULL :
							  find_use(rw, user, t, is_field);

				if (use)
					visit(rw, declarer, user, use);
			}
		}
	}
}

/* Until choose_movers() has chosen, @moves is false for a piece that should stay. */
static void hold(struct rewrite *rw __maybe_unused, struct piece *declarer, struct piece *user,
		 const struct token *use __maybe_unused)
{
	declarer->moves = user->moves = false;
}

static const struct body_field *first_field(const struct rewrite *rw, const struct piece *piece)
{
	return piece->nr_fields ? &rw->fields.at[piece->first_field] : NULL;
}

static void check_use(struct rewrite *rw, struct piece *declarer, struct piece *user,
		      const struct token *use)
{
	const struct body_field *a = first_field(rw, declarer), *b = first_field(rw, user);

	if ((declarer < user) == (declarer->rank < user->rank))
		return;
	rewrite__ask(rw, a && b ? SOURCE_KEEP_ORDER : SOURCE_KEEP_PLACE, a ?: b, b ?: a);
	rewrite__refuse(rw, use, "this use of '%.*s' would pass its declaration", TOKEN_TEXT(use));
}

/* What stays is the heaviest run of pieces whose positions rise. */
static void choose_movers(struct rewrite *rw)
{
	struct piece *pieces = rw->pieces.at;
	struct {
		u64	weight;
		int	previous;
	} *runs = rewrite__check(rw, calloc(rw->pieces.nr + 1, sizeof(*runs)));
	int last = NO_INDEX;

	if (!runs)
		return;

	vector__for_each(&rw->pieces, piece)
		piece->moves = !rw->items.at[piece->item].is_fixed;
	visit_uses(rw, hold);

	for (int i = 0; i < (int)rw->pieces.nr; i++) {
		runs[i].previous = NO_INDEX;
		if (!pieces[i].nr_members)
			continue;

		for (int k = 0; k < i; k++) {
			if (pieces[k].position < pieces[i].position &&
			    runs[k].weight > runs[i].weight) {
				runs[i].weight = runs[k].weight;
				runs[i].previous = k;
			}
		}
		runs[i].weight += pieces[i].moves ? pieces[i].nr_members : rw->nr_positions;
		if (last == NO_INDEX || runs[i].weight > runs[last].weight)
			last = i;
	}

	vector__for_each(&rw->pieces, piece)
		piece->moves = piece->nr_members;
	for (; last != NO_INDEX; last = runs[last].previous)
		pieces[last].moves = false;
	free(runs);
}

static void append(struct rewrite *rw, struct piece *piece)
{
	u32 *slot = rewrite__push(rw, &rw->order);

	piece->rank = rw->order.nr - 1;
	if (slot)
		*slot = piece - rw->pieces.at;
}

/* Append the pieces that move, from @position up to the next that stays. */
static void append_movers(struct rewrite *rw, int position)
{
	for (size_t i = 0; i < rw->pieces.nr;) {
		struct piece *piece = &rw->pieces.at[i++];

		if (piece->moves && piece->position == position) {
			append(rw, piece);
			position += piece->nr_members;
			i = 0;
		}
	}
}

static void put_in_order(struct rewrite *rw)
{
	bool is_first = true;
	u32 rank = 0;

	vector__for_each(&rw->pieces, piece) {
		if (piece->moves)
			continue;
		if (piece->nr_members && is_first)
			append_movers(rw, 0);
		append(rw, piece);
		if (piece->nr_members)
			append_movers(rw, piece->position + piece->nr_members);
		is_first &= !piece->nr_members;
	}

	vector__for_each(&rw->order, index) {
		const struct piece *piece = &rw->pieces.at[*index];

		for (u32 i = 0; i < piece->nr_fields; i++)
			rw->fields.at[piece->first_field + i].rank = rank++;
		rw->is_reordered |= piece->moves;
	}
}

static void check_moves(struct rewrite *rw)
{
	vector__for_each(&rw->pieces, piece) {
		const struct item *item = &rw->items.at[piece->item];

		if (item->is_fixed && piece->nr_members && piece->rank != piece[-1].rank + 1)
			rewrite__refuse(rw, item[-1].first,
					"it is not clear whether this macro belongs to the member after it");
		vector__for_each(&rw->pieces, other) {
			if (item->is_fence && (piece < other) != (piece->rank < other->rank))
				rewrite__refuse(rw, item->first, "a member would pass this line");
		}
	}
	visit_uses(rw, check_use);
}

/* What a build or an instance has in a field's place may be of any type. */
static bool has_destructor(const struct rewrite *rw, const struct body_field *field, bool or_frees)
{
	const struct source_member *member = &rw->type->members[field->member];

	for (u32 i = 0; i < field->nr_members; i++) {
		if (member[i].has_destructor || (or_frees && member[i].owns_memory))
			return true;
	}
	return field->is_generic;
}

/* A destructor may use what another member owns, as a thread does that is joined. */
static void check_destructors(struct rewrite *rw)
{
	vector__for_each(&rw->fields, field) {
		if (!has_destructor(rw, field, false))
			continue;

		vector__for_each(&rw->fields, other) {
			if (fields__swap(field, other) && has_destructor(rw, other, true))
				rewrite__refuse_swap(rw, field, other, field->first,
						     "'%.*s' and '%.*s' would be made and destroyed in another order",
						     FIELD_TEXT(field), FIELD_TEXT(other));
		}
	}
}

bool rewrite__keeps_place(const struct rewrite *rw, const struct body_field *field)
{
	vector__for_each(&rw->fields, other) {
		if (fields__swap(field, other))
			return false;
	}
	return !(field == rw->fields.at && rw->gaps->pad) &&
	       !(field == &rw->fields.at[rw->fields.nr - 1] && rw->gaps[rw->nr_positions].pad);
}

static void count_kept(struct rewrite *rw)
{
	vector__for_each(&rw->fields, field) {
		if (field->rank != field - rw->fields.at ||
		    (field->nr_members && rw->gaps[rw->positions[field->member]].pad))
			return;
		rw->nr_kept += field->is_optional ? 0 : field->nr_members;
	}
}

void rewrite__arrange(struct rewrite *rw)
{
	static void (* const steps[])(struct rewrite *rw) = {
		read_plan, cut_pieces, choose_movers, put_in_order, check_moves, check_destructors,
		count_kept,
	};

	for (size_t i = 0; i < ARRAY_SIZE(steps) && !rewrite__has_stopped(rw); i++)
		steps[i](rw);
}
