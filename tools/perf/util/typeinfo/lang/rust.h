/* SPDX-License-Identifier: GPL-2.0 */
/* What the files about Rust share. */
#ifndef __PERF_TYPEINFO_RUST_H
#define __PERF_TYPEINFO_RUST_H

#include "quirk.h"

/* The struct of what the closure @function has captured; NULL if it is no closure. */
struct dtype *rust__captures_of(struct dtype *function);

/* rust-name.c and rust-variant.c: for struct language */
void rust__put_name(struct strbuf *text, const char *name);
struct dtype *rust__narrow(struct dtype *type, u64 offset, const struct dtype_clue *clue);

#endif /* __PERF_TYPEINFO_RUST_H */
