// SPDX-License-Identifier: GPL-2.0
/* The type of each sample, for perf script: as fields, and as the leaf of folded stacks. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <linux/err.h>

#include "util/addr_location.h"
#include "util/auxtrace.h"
#include "util/callchain.h"
#include "util/data.h"
#include "util/data-profile.h"
#include "util/debug.h"
#include "util/env.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/hist.h"
#include "util/map_symbol.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/strbuf.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "../../fields/field.h"
#include "../../evidence/session.h"
#include "../../fields/text.h"
#include "script.h"

int data_script__prepare(struct perf_session *session)
{
	if (!session->itrace_synth_opts->set)
		session->itrace_synth_opts->mem = true;

	/* That finds the files to ask debuginfod for, but would hold up a live pipe. */
	perf_hpp_list.data_type = true;
	if (!perf_data__is_pipe(session->data))
		data_profile__look_ahead(session);
	return data_profile__findnew(session) ? 0 : -ENOMEM;
}

/* @field is left empty if there is none. */
static struct annotated_data_type *find(struct perf_sample *sample, struct addr_location *al,
					u64 *offset, char field[FIELD_NAME_MAX])
{
	struct data_profile *profile = data_profile__of_sample(sample->evsel, al->thread);
	struct map_symbol ms = { .thread = al->thread, .map = al->map, .sym = al->sym };
	struct data_sample s = {
		.raw	= sample,
		.ms	= &ms,
		.ip	= al->addr,
	};

	field[0] = '\0';
	if (!profile)
		pr_warning_once("perf script has no data types for a recording of %s.\n",
				perf_env__arch(evsel__env(sample->evsel)));
	if (!profile || data_profile__add(profile, &s))
		return &unknown_type;

	*offset = s.site->access.offset;
	if (s.site->field)
		strlcpy(field, s.site->field, FIELD_NAME_MAX);
	else if (s.site->adt->type)
		data_profile__field_name(s.site->adt, *offset, field, FIELD_NAME_MAX);
	return s.site->adt;
}

bool data_script__names(struct perf_sample *sample, struct addr_location *al,
			struct data_names *names)
{
	struct perf_session *session = evsel__session(sample->evsel);
	struct annotated_data_type *adt;
	char field[FIELD_NAME_MAX];
	u64 offset = 0;

	if (!session || !session->data_profile)
		return false;

	adt = find(sample, al, &offset, field);
	names->type = adt->self.type_name;
	if (!adt->type)
		return asprintf(&names->typeoff, "%s", names->type) >= 0;
	return asprintf(&names->typeoff, "%s +%#" PRIx64 " (%s)", names->type, offset,
			field[0] ? field : "no field") >= 0;
}

struct stack {
	u64	period;
	char	text[];
};

static size_t stack_hash(long key, void *ctx __maybe_unused)
{
	return str_hash((const char *)key);
}

static bool stack_equal(long key1, long key2, void *ctx __maybe_unused)
{
	return !strcmp((const char *)key1, (const char *)key2);
}

/* A semicolon in a name, as Rust's arrays have, would split it in two. */
static int add_name(struct strbuf *sb, char separator, const char *name)
{
	size_t start = sb->len + 1;
	int err = strbuf_addch(sb, separator) ?: strbuf_addstr(sb, name);

	for (size_t i = start; i < sb->len; i++)
		sb->buf[i] = sb->buf[i] == ';' ? ':' : sb->buf[i];
	return err;
}

static int add_frames(struct strbuf *sb, struct perf_sample *sample, struct addr_location *al,
		      int max_stack)
{
	struct callchain_cursor *cursor = get_tls_callchain_cursor();
	DECLARE_VECTOR(frames, struct symbol *) = {};
	struct callchain_cursor_node *node;
	int err = 0;

	/* A folded stack has one form, whatever call-graph.* in perf config asks of reports. */
	callchain_param.order = ORDER_CALLEE;
	callchain_param.branch_callstack = false;

	if (cursor && symbol_conf.use_callchain && sample->callchain &&
	    !thread__resolve_callchain(al->thread, cursor, sample, NULL, NULL, max_stack)) {
		err = vector__reserve(&frames, cursor->nr);
		callchain_cursor_commit(cursor);
		for (; !err && (node = callchain_cursor_current(cursor));
		     callchain_cursor_advance(cursor))
			frames.at[frames.nr++] = node->ms.sym;
	}

	if (!frames.nr)
		err = err ?: add_name(sb, ';', al->sym ? al->sym->name : "[unknown]");
	while (frames.nr-- && !err) {
		struct symbol *sym = frames.at[frames.nr];

		err = add_name(sb, ';', sym ? sym->name : "[unknown]");
	}
	free(frames.at);
	return err;
}

int data_script__fold(struct hashmap **stacks, struct perf_sample *sample, struct addr_location *al,
		      int max_stack)
{
	struct strbuf sb = STRBUF_INIT;
	char field[FIELD_NAME_MAX];
	u64 offset;
	struct annotated_data_type *adt = find(sample, al, &offset, field);
	struct stack *stack;
	int err;

	if (!*stacks)
		*stacks = hashmap__new(stack_hash, stack_equal, NULL);
	if (IS_ERR(*stacks))
		return PTR_ERR(*stacks);

	err = add_name(&sb, ';', evsel__name(sample->evsel)) ?:
	      add_name(&sb, ';', thread__comm_str(al->thread) ?: "[unknown]") ?:
	      add_frames(&sb, sample, al, max_stack) ?:
	      add_name(&sb, ';', adt->self.type_name) ?:
	      (field[0] ? add_name(&sb, '.', field) : 0);

	if (!err && !hashmap__find(*stacks, sb.buf, &stack)) {
		stack = calloc(1, sizeof(*stack) + sb.len + 1);
		if (stack)
			memcpy(stack->text, sb.buf, sb.len);
		err = stack ? hashmap__add(*stacks, &stack->text[0], stack) : -ENOMEM;
		if (err)
			free(stack);
	}
	if (!err)
		stack->period += sample->period ?: 1;
	strbuf_release(&sb);
	return err;
}

static int stack_cmp(const void *a, const void *b)
{
	return strcmp((*(struct stack * const *)a)->text, (*(struct stack * const *)b)->text);
}

int data_script__print_folded(struct hashmap *stacks, FILE *file)
{
	DECLARE_VECTOR(sorted, struct stack *) = {};
	struct hashmap_entry *entry;
	size_t bucket, skip = 1;

	if (IS_ERR_OR_NULL(stacks))
		return 0;
	if (vector__reserve(&sorted, hashmap__size(stacks)))
		return -ENOMEM;

	hashmap__for_each_entry(stacks, entry, bucket)
		sorted.at[sorted.nr++] = entry->pvalue;
	vector__sort(&sorted, stack_cmp);

	/* The event is the root only if there are several, whose periods do not add up. */
	if (sorted.nr) {
		const char *first = sorted.at[0]->text;
		size_t len = strcspn(first + 1, ";") + 2;

		skip = strncmp(first, sorted.at[sorted.nr - 1]->text, len) ? 1 : len;
	}

	vector__for_each(&sorted, stack) {
		char *text = (*stack)->text + skip;

		data_text__make_printable(text);
		fprintf(file, "%s %" PRIu64 "\n", text, (*stack)->period);
		free(*stack);
	}
	free(sorted.at);
	hashmap__free(stacks);
	return 0;
}
