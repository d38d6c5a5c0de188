/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TYPES_H
#define TYPES_H

struct list_head {
	struct list_head *next, *prev;
};

struct T {
	long x, y, z;
};

struct S {
	long a;			/*  0 */
	struct S *next;		/*  8 */
	int c, d;		/* 16, 20 */
	struct list_head node;	/* 24 */
	struct T *t;		/* 40 */
	long v[8];		/* 48, up to 112 */
};

#define container_of(pointer, type, member) \
	((type *)((char *)(pointer) - __builtin_offsetof(type, member)))

/* A function that stays one, and that the compiler and linker keep. */
#define KEEP	__attribute__((noinline, used))

#endif /* TYPES_H */
