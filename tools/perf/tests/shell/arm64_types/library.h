/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LIBRARY_H
#define LIBRARY_H

#include "types.h"

extern struct T elsewhere;
struct T *find_t(long key);
void consume(void *object);

#endif /* LIBRARY_H */
