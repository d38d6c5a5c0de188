// SPDX-License-Identifier: GPL-2.0
/* What program.c calls, and the part of libc that compilers do. */
#include "library.h"

__attribute__((used)) struct T elsewhere;
__attribute__((used)) void *(*hook)(const void *argument);

KEEP struct T *find_t(long key)
{
	return hook((void *)key);
}

KEEP void consume(void *object)
{
	hook(object);
}

KEEP void *__tls_get_addr(void *index)
{
	return hook(index);
}

KEEP long __getauxval(long key)
{
	return (long)hook((void *)key);
}
