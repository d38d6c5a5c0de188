// SPDX-License-Identifier: GPL-2.0
/* The checksum that DWARF 5 has of a source file. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/MD5.h>

#include "md5.h"

bool md5__differs(const char *text, const char *hex)
{
	llvm::MD5 md5;

	md5.update(text);
	return !md5.final().digest().equals_insensitive(hex);
}
