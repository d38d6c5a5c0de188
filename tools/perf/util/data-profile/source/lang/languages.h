/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATA_PROFILE_SOURCE_LANGUAGES_H
#define __PERF_DATA_PROFILE_SOURCE_LANGUAGES_H

#include "../rewrite.h"

extern const struct source_language source_c, source_cxx, source_rust, source_go;

#endif /* __PERF_DATA_PROFILE_SOURCE_LANGUAGES_H */
