// SPDX-License-Identifier: GPL-2.0
/* The arm64 program that lends its types and variables to the flow fuzzer's words. */
struct link {
	struct link *next, *prev;
};

struct opaque;

struct item {
	long key;
	struct item *parent;
	int count, flags : 3;
	struct link link;
	union {
		struct item *item;
		struct opaque *opaque;
	};
	struct item *(*visit)(struct item *item);
	long values[8];
	char name[];
};

struct slice {
	long nr;
	struct item **items;
};

struct item root;
static struct link buckets[16];
__thread struct slice current;

__attribute__((noipa)) struct item *find(struct link *link, long key)
{
	return key ? (struct item *)((char *)link - __builtin_offsetof(struct item, link)) : &root;
}

__attribute__((section("fuzzed"), noipa))
long subject(struct item *item, struct slice slice, void *any, int kind)
{
	struct link local = { &local, &item->link };
	long sum = current.nr;

	for (long i = 0; i < slice.nr; i++) {
		struct item *each = slice.items[i];

		for (struct link *link = each->link.next; link != &each->link; link = link->next)
			sum += find(link, sum)->values[i & 7];

		switch (kind + each->flags) {
		case 0:
			item = each->visit(item);
			break;
		case 1:
			item = find(&local, each->key);
			break;
		case 2:
			buckets[sum & 15].prev = &each->link;
			break;
		case 3:
			__atomic_fetch_add(&each->count, 1, __ATOMIC_ACQ_REL);
			break;
		case 4:
			sum += ((struct item *)any)->name[i];
			break;
		case 5:
			root.parent = sum & 1 ? each : item->item;
			break;
		case 6:
			current.items[sum] = each;
			break;
		case 7:
			return find(buckets[i].next, i)->count;
		}
	}
	return sum + item->parent->key;
}
