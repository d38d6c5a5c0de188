/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_DECLARE_H
#define __PERF_TYPEINFO_DECLARE_H

#include <stdio.h>
#include <string.h>
#include "../dtype.h"

enum declare_kind {
	DECLARE_NAMED,		/* whatever struct dtype says, if there is no text */
	DECLARE_QUALIFIER,
	DECLARE_POINTER,
	DECLARE_ARRAY,
	DECLARE_FUNCTION,
};

enum {
	DECLARE_CONST		= 1 << 0,
	DECLARE_VOLATILE	= 1 << 1,
	DECLARE_RESTRICT	= 1 << 2,
	DECLARE_ATOMIC		= 1 << 3,
};

/**
 * struct declare_part - one step of a declarator, with what struct dtype drops
 * @text: "size_t", "&", "[2][3]", or what stands for no parameters
 * @ref: its handle; 0 for void
 * @next: the handle of what it qualifies, points to, holds or returns
 * @is_method: a function whose first parameter is "this"
 */
struct declare_part {
	enum declare_kind	kind;
	const char		*text;
	uintptr_t		ref, next;
	unsigned int		qualifiers;
	bool			is_method;
};

/**
 * struct declare_ops - what a provider knows of how the source declares a type
 * @part: fill in @part from part->ref
 * @enumerators: write "A = 0, B = 1"
 * @visit_peers: the aggregates that the code which defines @plain can see
 * @omits_atomic: whether _Atomic is missing from @plain's members; always, if this is NULL
 * @access: "public", "protected" or "private"; optional
 */
struct declare_ops {
	void (*part)(struct typeinfo *info, struct declare_part *part);
	void (*enumerators)(struct dtype *type, FILE *file);
	void (*visit_peers)(struct dtype *plain, void (*visit)(struct dtype *peer, void *ctx),
			    void *ctx);
	bool (*omits_atomic)(struct dtype *plain);
	const char *(*access)(struct dtype *plain, const struct dtype_member *member);
};

extern const struct declare_ops dwarf_declare, btf_declare;

static inline bool declare__is_generic(const struct dtype *plain)
{
	return plain->tag && strchr(plain->tag, '<');
}

bool declare__omits_atomic(struct dtype *plain);
/* NULL in a language that has no such thing. */
const char *declare__access(struct dtype *plain, const struct dtype_member *member);

/* Write a name from a binary, so that it stays on its line. */
void declare__name(FILE *file, const char *name);

/*
 * Write the member at @index as its language declares it, after one tab and
 * with no newline at the end; of a base class, only the name.  If not 0,
 * @alignment replaces its own.  False if the result may not compile to the same
 * layout.
 */
bool declare__member(FILE *file, struct dtype *plain, u32 index, u32 alignment);

#endif /* __PERF_TYPEINFO_DECLARE_H */
