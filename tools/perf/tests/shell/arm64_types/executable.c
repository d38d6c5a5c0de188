// SPDX-License-Identifier: GPL-2.0
/* The TLS model that a shared library cannot have. */
#include "types.h"

__thread __attribute__((tls_model("local-exec"), used)) struct S local_exec;

KEEP void own_thread_local_storage(int n)
{
	local_exec.d = n;				/* => S.d */
}
