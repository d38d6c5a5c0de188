/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ZSTD_FILE_H
#define __PERF_ZSTD_FILE_H

#include <stdbool.h>

int zstd_decompress_to_file(const char *input, int output_fd);
bool zstd_is_compressed(const char *input);

#endif /* __PERF_ZSTD_FILE_H */
