/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The record in a file: the key "evidence" of --type-json.  Each table is the names of its
 * columns and an array of rows, so a table or a column that is added needs no code here, and
 * one that a later release adds is passed over.
 */
#ifndef __PERF_DATA_PROFILE_SAVED_H
#define __PERF_DATA_PROFILE_SAVED_H

#include "../evidence.h"
#include "json-in.h"
#include "json-out.h"

/* Raise it when a key goes away or changes its meaning. */
#define DATA_JSON_VERSION	1

/* Equal records give equal bytes.  @evidence must be sorted.  0 or -ENOMEM. */
int evidence__save(const struct evidence *evidence, struct json_out *out);

/*
 * Add the output of --type-json, of any release so far, to @evidence, which is then to be
 * sorted.  After an error it holds a part of the file, and @in->error may say more.
 */
int evidence__load(struct evidence *evidence, struct json_in *in);

#endif /* __PERF_DATA_PROFILE_SAVED_H */
