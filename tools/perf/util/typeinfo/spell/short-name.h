/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TYPEINFO_SHORT_NAME_H
#define __PERF_TYPEINFO_SHORT_NAME_H

struct dtype;
struct strbuf;

/* Add the short form of the C++ name @name, which is that of @type or of its variable. */
void cxx_name__shorten(struct strbuf *text, const char *name, struct dtype *type);

#endif /* __PERF_TYPEINFO_SHORT_NAME_H */
