/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __FUZZER_H
#define __FUZZER_H

#include <assert.h>
#include <stddef.h>
#include <linux/types.h>

/* What libFuzzer calls. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

#endif /* __FUZZER_H */
