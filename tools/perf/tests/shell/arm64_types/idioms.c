// SPDX-License-Identifier: GPL-2.0
/* What the kernel's macros come to. Each compiler makes its own code of them. */
#include "kernel.h"

#define READ_ONCE(x)	(*(__volatile__ typeof(x) *)&(x))

/* The compiler must not see which object the sum is in. */
#define shifted(pointer, offset) ({					\
	unsigned long address;						\
									\
	asm("" : "=r" (address) : "0" (pointer));			\
	(typeof(pointer))(address + (offset));				\
})
#define per_cpu_ptr(pointer, cpu)	shifted(pointer, __per_cpu_offset[cpu])
#define this_cpu_ptr(pointer)		shifted(pointer, system_register(tpidr_el1))
#define current				((struct task_struct *)system_register(sp_el0))
#define system_register(name) ({					\
	unsigned long value;						\
									\
	asm volatile("mrs %0, " #name : "=r" (value));			\
	value;								\
})

struct rb_node {
	unsigned long parent_and_color;
	struct rb_node *right, *left;
};

struct area {
	long start, end;
	struct rb_node node;
	unsigned long flags;
	struct atomic64 users;
};

struct operations {
	struct T *(*find)(struct S *s);
	void *private;
};

struct S own_stats __percpu_data;

static inline struct task_struct *get_current(void)
{
	return current;
}

KEEP long current_task(void)
{
	long sum = get_current()->pid;			/* => task_struct.pid */

	schedule();
	return sum + current->s->d;			/* => task_struct.s, S.d */
}

KEEP void this_cpu(struct percpu_counter *counter)
{
	this_cpu_ptr(&own_stats)->c++;			/* => S.c */
	this_cpu_ptr(&core_stats)->a++;			/* => S.a */
	this_cpu_ptr(counter->stats)->d++;		/* => percpu_counter.stats, S.d */
	++*this_cpu_ptr(counter->counters);		/* => percpu_counter.counters, int */
}

#define OFFSET(cpu)	READ_ONCE(__per_cpu_offset[cpu])

KEEP long all_cpus(struct percpu_counter *counter, int cpus)
{
	long sum = 0;

	for (int cpu = 0; cpu < cpus; cpu++) {
		unsigned long offset = OFFSET(cpu);	/* => unsigned long[] */

		sum += shifted(&own_stats, offset)->c;	/* => S.c */
		schedule();
		sum += shifted(counter->stats, offset)->d; /* => percpu_counter.stats, S.d */
	}
	return sum;
}

KEEP int one_cpu(int cpu)
{
	return per_cpu_ptr(&core_stats, cpu)->c;	/* => S.c, unsigned long[] */
}

/* The array of pages lies below 1 GiB from the top since 6.9, and on its own size before. */
#define LINEAR_SIZE(bits)	((1UL << (bits)) - (1UL << (((bits) > 48 ? 48 : (bits)) - 1)))
#define MAP_NEW(bits, shift)	(-(1UL << 30) - (LINEAR_SIZE(bits) >> (shift)) * 64)
#define MAP_OLD(bits, shift)	(-(1UL << ((bits) - (shift) + 6)))

#define virt_to_page(map, bits, shift, address) \
	((struct page *)(map(bits, shift) + (((address) + (1UL << (bits))) >> (shift)) * 64))
#define pfn_to_page(map, bits, shift, pfn) \
	((struct page *)map(bits, shift) - (memstart_addr >> (shift)) + (pfn))

struct page *a_page;

KEEP void pages_of_addresses(unsigned long a)
{
	virt_to_page(MAP_NEW, 48, 12, a)->flags = 1;	/* => page.flags */
	virt_to_page(MAP_NEW, 39, 12, a)->refcount = 1;	/* => page.refcount */
	virt_to_page(MAP_NEW, 52, 12, a)->memcg = 1;	/* => page.memcg */
	virt_to_page(MAP_NEW, 47, 14, a)->mapcount = 1;	/* => page.mapcount */
	virt_to_page(MAP_NEW, 42, 16, a)->flags = 2;	/* => page.flags */
	virt_to_page(MAP_NEW, 52, 16, a)->refcount = 2;	/* => page.refcount */
}

KEEP void pages_of_addresses_in_6_1(unsigned long a)
{
	virt_to_page(MAP_OLD, 48, 12, a)->flags = 1;	/* => page.flags */
	virt_to_page(MAP_OLD, 39, 12, a)->refcount = 1;	/* => page.refcount */
	virt_to_page(MAP_OLD, 36, 14, a)->memcg = 1;	/* => page.memcg */
	virt_to_page(MAP_OLD, 52, 16, a)->mapcount = 1;	/* => page.mapcount */
}

KEEP long page_of_frame(unsigned long n)
{
	return pfn_to_page(MAP_NEW, 48, 12, n)->flags; /* => page.flags by page_array, long */
}

KEEP long page_of_frame_in_6_1(unsigned long n)
{
	return pfn_to_page(MAP_OLD, 48, 16, n)->refcount; /* => page.refcount, long */
}

static inline unsigned long head_by_pointer(const struct page *page)
{
	unsigned long head = READ_ONCE(page->compound_head);

	return head & 1 ? head - 1 : (unsigned long)page;
}

/* A tail page has the mask that leads to its head. */
static inline unsigned long head_by_mask(const struct page *page)
{
	unsigned long info = READ_ONCE(page->compound_head);

	return (unsigned long)page & (((info & 1) - 1) | info);
}

#define page_head(page)		((struct page *)head_by_pointer(page))
#define masked_head(page)	((struct page *)head_by_mask(page))

KEEP int head_page(struct page *page)
{
	return page_head(page)->refcount;		/* => page.compound_head, page.refcount */
}

KEEP int masked_head_page(struct page *page)
{
	return masked_head(page)->refcount;		/* => page.compound_head, page.refcount */
}

KEEP long folio_of_page(struct page *page)
{
	struct folio *folio = (struct folio *)head_by_pointer(page);

	return folio->order;	/* => page.compound_head | folio+0x8, folio.order */
}

KEEP long folio_of_address(unsigned long a)
{
	struct folio *folio = (struct folio *)head_by_mask(virt_to_page(MAP_NEW, 48, 12, a));

	return folio->mapping->y;	/* => page.compound_head, folio.mapping, T.y */
}

static inline void atomic64_or(long bits, struct atomic64 *v)
{
	asm volatile(".arch_extension lse\n\tstset %1, %0" : "+Q" (v->counter) : "r" (bits));
}

static inline void set_bit(unsigned int bit, unsigned long *word)
{
	atomic64_or(1UL << bit % 64, (struct atomic64 *)(word + bit / 64));
}

static inline void list_unlink(struct list_head *entry)
{
	entry->next = entry;
}

KEEP void owners(struct area *area, struct S *s)
{
	atomic64_or(1, &area->users);			/* => area.users.counter */
	set_bit(3, &area->flags);			/* => area.flags */
	set_bit(1, &current->thread_info.flags);	/* => task_struct.thread_info.flags */
	list_unlink(&s->node);				/* => S.node.next */
}

KEEP void no_owner(struct atomic64 *v)
{
	atomic64_or(1, v);				/* => atomic64.counter */
}

KEEP int container(struct list_head *node)
{
	struct S *s = container_of(node, struct S, node);

	return s->c;					/* => S.c */
}

#define entry_of(link)	container_of(link, struct S, node)

KEEP long list_walk(struct list_head *head)
{
	struct S *s = entry_of(head->next);		/* => list_head.next */
	long sum = 0;

	while (&s->node != head) {
		sum += s->c;				/* => S.c */
		sum += s->t->z;				/* => S.t, T.z */
		s = entry_of(READ_ONCE(s->node.next));	/* => S.node.next */
	}
	return sum;
}

/* Clang may load either child with one instruction, which then has no one field. */
KEEP struct area *tree_walk(struct rb_node *node, long address)
{
	while (node) {
		struct area *area = container_of(node, struct area, node);

		if (address < READ_ONCE(area->start))	/* => area.start */
			node = node->left;		/* => area.node.left | unknown */
		else if (address >= READ_ONCE(area->end)) /* => area.end */
			node = node->right;		/* => ?area.node.right */
		else
			return area;
	}
	return 0;
}

KEEP struct rb_node *uncle(struct rb_node *node)
{
	unsigned long word = node->parent_and_color;	/* => rb_node.parent_and_color */
	struct rb_node *parent = (struct rb_node *)(word & ~3UL);

	return parent->left;				/* => rb_node.left */
}

KEEP int tagged(struct S *s)
{
	return ((struct S *)((unsigned long)s->next & ~1UL))->d; /* => S.next, S.d */
}

KEEP int either(struct S *s, struct S *other, int which)
{
	return (which ? s : other)->c;			/* => S.c */
}

KEEP void typed_by_a_call(void *p)
{
	*(int *)(p + 16) = 1;				/* => S.c */
	consume(p);
}

KEEP void typed_by_a_store(struct S *s, void *p)
{
	*(long *)(p + 8) = 1;				/* => T.y */
	s->t = p;					/* => S.t */
}

struct address {
	short family;
	char data[14];
};

struct address4 {
	short family, port;
	int host;
};

struct address6 {
	short family, port;
	int flow;
};

KEEP int cast_before_the_branch(struct address *(*get)(void), int is_old)
{
	struct address *any = get();
	struct address4 *four = (void *)any;

	schedule();
	struct address6 *six = (void *)any;

	schedule();
	if (is_old)
		return four->port;			/* => unknown */
	schedule();
	return six->flow;				/* => unknown */
}

KEEP int cast_after_the_branch(struct address *any, int is_old)
{
	if (is_old) {
		struct address4 *four = (void *)any;

		schedule();
		return four->port;			/* => address4.port */
	}
	struct address6 *six = (void *)any;

	return six->flow;				/* => address6.flow */
}

struct request {
	long state;
	char private[];
};

KEEP int cast_of_private_data(struct request *(*get)(void))
{
	struct request *request = get();		/* => ?unknown */
	struct address4 *four = (void *)request->private;

	schedule();
	return four->port;				/* => address4.port */
}

KEEP long never_typed(void *p)
{
	return *(long *)(p + 8);			/* => unknown */
}

KEEP long private_data(struct operations *ops)
{
	struct T *t = ops->private;			/* => operations.private */

	return t->z;					/* => T.z */
}

KEEP long checked_call(struct operations *ops, struct S *s)
{
	struct T *(*find)(struct S *s) = ops->find;	/* => operations.find */
	long y = find(s)->y;				/* => T.y, ?unknown */

	return y + s->c;				/* => S.c */
}

KEEP long protected_frame(int i)
{
	struct S local;

	consume(&local);
	return local.v[i];				/* => S.v */
}
