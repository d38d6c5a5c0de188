/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_ARM64_ELF_H
#define __PERF_ARM64_ELF_H

#include "../../binary/arch.h"

extern const struct objfile_arch arm64_objfile;

#endif /* __PERF_ARM64_ELF_H */
