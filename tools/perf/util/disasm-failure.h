/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_UTIL_DISASM_FAILURE_H
#define __PERF_UTIL_DISASM_FAILURE_H

struct addr_location;
struct annotate_args;

/*
 * Note why no disassembler could list a function of @filename.  @errors has what
 * each of options->disassemblers returned.  Returns the code to pass on.
 */
int disasm_failure__note(struct annotate_args *args, const char *filename, const int *errors);
int disasm_failure__note_compressed(struct annotate_args *args, const char *filename);
/* This thread's last note. */
const char *disasm_failure__message(void);

/* For a sample with no symbol: say once if that is so for all of its arm64 file. */
void disasm_failure__warn_no_symbols(struct addr_location *al);

#endif /* __PERF_UTIL_DISASM_FAILURE_H */
