/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_KCORE_BTF_H
#define __PERF_KCORE_BTF_H

/* /sys/kernel/btf/NAME becomes kcore_dir/btf.NAME. */
#define BTF_COPY_PREFIX	"btf."

/* Copy the running kernel's BTF, and that of its modules, if it has any. */
void kcore_copy__btf(const char *root_dir, const char *kcore_dir);

#endif /* __PERF_KCORE_BTF_H */
