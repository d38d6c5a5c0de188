/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SOURCE_MD5_H
#define __PERF_DATA_PROFILE_SOURCE_MD5_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C"
#endif
/* Whether @text has another checksum than @hex.  It takes LLVM. */
bool md5__differs(const char *text, const char *hex);

#endif /* __PERF_DATA_PROFILE_SOURCE_MD5_H */
