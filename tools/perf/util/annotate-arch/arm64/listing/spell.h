/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM64_SPELL_H
#define __PERF_ARM64_SPELL_H

#include <stddef.h>
#include "../decode/decode.h"

/*
 * The text of an instruction that compilers emit for ordinary code but that an
 * older library lacks: LSE, RCpc, pointer authentication, BTI.  False for others.
 */
bool a64_spell(u32 word, const struct a64_insn *insn, char *text, size_t size);

#endif /* __PERF_ARM64_SPELL_H */
