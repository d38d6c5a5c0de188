#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# data types: a patch of C keeps its meaning
#
# The comments in the program say what is expected; see lib/forced_layouts.py.

# shellcheck source=lib/data_type.sh
. "$(dirname "$0")/lib/data_type.sh"
need_feature dwarf
need_tools git patch gcc

cat > moves.h <<'END'
#define NAME_SIZE 12
#define GUARDED(lock) __attribute__((unused))
#define BITMAP(name) unsigned long name[2]

/* force conn: pending cursor fd on_close proxied name opened ready closing #8 bits */
struct conn {
	int fd;				/* the socket */
	/* Who is at the other end. */
	char name[NAME_SIZE];
#ifdef PROXY
	int proxied;			/* only behind a proxy */
#else
	int direct;
#endif
	long opened, *cursor;		/* set at accept */
	void (*on_close)(struct conn *, int);
	unsigned ready:1, closing:1;
	union { int error; float rate; };
	BITMAP(bits);

	/* What is left to send. */
	long pending GUARDED(lock);
};

/* force device: +56 hits +56 limit state wanted */
struct device { long hits, limit; enum { DOWN, UP } state, wanted; };

/* force torn: x n y */
struct torn { enum { LEFT, RIGHT } x, y; int n; };	/* refuses torn: cannot be split */

/* force sized: slots kind */
struct sized {
	enum { FEW = 2 } kind;
	int slots[FEW];				/* refuses sized: 'FEW' would pass */
};

/* force totals: static @64 reads writes@64 */
struct totals { long reads, writes; };

/* force cell: static @64 key value */
struct cell { long key, value; };

/* force heap: @64 top end */
struct heap { long top, end; };			/* refuses heap: may be allocated */

/* force packet: length type */
struct packet { char type; int length; } __attribute__((packed)); /* refuses packet: packed */

/* force told: b a */
struct told {
	long a;		/* must be the first member */ /* refuses told: a comment says */
	long b;
};
END
cat > values.h <<'END'
/* force limits: high label low */
struct limits { long low; char label[8]; long high; };
typedef struct limits limits_t;
extern limits_t levels[3];

/* force kept: a +56 b */
struct kept { int a, b; };

/* force flat: n pair */
struct flat { int pair[2]; int n; };

/* force inner: b a */
struct inner { int a, b; };
struct outer { int id; struct inner part; };

/* force made: b a */
struct made { int a, b; };
#define MADE(n) { n, 2 }			/* refuses made: cannot be mended */

/* force link: count next */
struct link { struct link *next; long count; };
END
cat > layouts.h <<'END'
#define ROOM 8
/* force cleared: c b a */
struct cleared { long a, b, c; };
/* force spanned: c b a */
struct spanned { long a, b, c; };
/* force asserted: b a */
struct asserted { long a, b; };
_Static_assert(offsetof(struct asserted, b) == 8, "");	/* refuses asserted: is asserted */
/* force listed: node id */
struct listed { long id; void *node; };
/* force saved: b a */
struct saved { int a, b; };
/* force parsed: b a */
struct parsed { char a, b; };
/* force tagged: n kind */
struct tagged { int kind, n; };
/* force vec: y x */
struct vec { float x, y; };
/* force block: state room */
struct block { char room[ROOM]; long state; };
#define ROOM_OF(state) ((char *)(state) - ROOM)		/* refuses block: may reach 'room' */
/* force blob: len tag links */
struct blob { int tag; size_t len; void *links; };
struct bare { int tag; size_t len; char bytes[]; };
#define BARE_SIZE offsetof(struct bare, bytes)		/* refuses blob: the same members */
/* force halves: hi lo */
struct halves { int lo, hi; };
union word { struct halves parts; char raw[8]; };	/* refuses halves: a union lays */
END
printf '/* force dos: b +8 a */\r\nstruct dos {\r\n    int a; // first\r\n    int b;\r\n};' > dos.h
cat > levels.c <<'END'
#include <stddef.h>
#include "values.h"
struct twice { int a, b; } other;	/* refuses twice: declares it here too */
limits_t levels[3] = { { 1, "one", 2 }, [1] = { 3, "two" }, { .high = 9 } };
END
cat > prog.c <<'END'
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "dos.h"
#include "layouts.h"
#include "moves.h"
#include "values.h"

struct conn conn = { .fd = 3, .name = "peer", .pending = 9 };
struct device device = { 1, 2, UP, DOWN };
struct torn torn; struct sized sized; struct totals totals; struct heap heap;
struct packet packet; struct told told; struct asserted asserted; union word word;
/* force twice: b a */
struct twice { int a, b; } twice;
struct cell cell; struct block block; struct blob blob;
/* Only after an object is "p" this member. */
struct owner { struct conn *p; };
struct dos dos = { 5, 6 };
struct kept kept = { 7, 8 };
struct flat flat = { 1, 2, 3 };			/* refuses flat: cannot be mended */
struct outer outer = { 1, { 2, 3 } };		/* refuses inner: something that holds it */
struct made made = MADE(1);
struct link tail = { NULL }, head = { &tail };

void *new_cell(void)
{
	return malloc(sizeof(struct cell));	/* refuses cell: allocated here */
}
void clear(struct cleared *p)
{
	memset(p, 0, offsetof(struct cleared, c));	/* refuses cleared: a range */
}
void span(struct spanned *p)
{
	memset(p, 0, (char *)&p->c - (char *)p);	/* refuses spanned: leads to other */
}
struct listed *entry(void *node)
{
	return (struct listed *)((char *)node - offsetof(struct listed, node));
}
void save(struct saved *p, size_t size)
{
	fwrite(p, size, 1, stdout);			/* refuses saved: as bytes */
}
int parse(const char *buffer)
{
	return ((const struct parsed *)buffer)->b;	/* refuses parsed: over the bytes */
}
int kind_of(struct tagged *p)
{
	return *(int *)p;				/* refuses tagged: first member */
}
float axis(struct vec *p, int i)
{
	return (&p->x)[i];				/* refuses vec: leads to other */
}

int main(void)
{
	struct limits own = (struct limits){ 4, "own", 5 };

	for (int i = 0; i < 3; i++)
		printf("%ld %s %ld\n", levels[i].low, levels[i].label, levels[i].high);
	printf("%ld %ld %d %s %ld\n", own.low, own.high, conn.fd, conn.name, conn.pending);
	printf("%ld %ld %d %d %d\n", device.hits, device.limit, device.state, dos.a, dos.b);
	printf("%d %d %d\n", kept.a, kept.b, head.next == &tail);
}
END
python3 "$lib/forced_layouts.py" \
	'gcc -g -DPROXY -Wall -Wno-missing-braces -Werror prog.c levels.c -o prog' || fail "C"

assert_equal "the text moves with its members" "$(cat <<'END'
struct conn {
	/* What is left to send. */
	long pending GUARDED(lock);

	long *cursor;		/* set at accept */
	int fd;				/* the socket */
	void (*on_close)(struct conn *, int);
#ifdef PROXY
	int proxied;			/* only behind a proxy */
#else
	int direct;
#endif
	/* Who is at the other end. */
	char name[NAME_SIZE];
	long opened;		/* set at accept */
	unsigned ready:1, closing:1;
	union { int error; float rate; };
	BITMAP(bits);
};
END
)" "$(sed -n '/^struct conn {/,/^};/p' moves.h)"
assert_match "padding says why" "keeps limit out of the cache line of hits" "$(< moves.h)"
assert_equal "line endings follow the file" 0 "$(head -n -1 dos.h | grep -vc $'\r$')"
gcc -fsyntax-only -w prog.c || fail "the other branch of the #ifdef"

# Source that has changed since the build.
echo 'struct stale { long a, b; } stale; int main(void) {}' > stale.c
gcc -g stale.c -o stale
sed -i 's/a, b/a, c, b/' stale.c
assert_match "another member" "not the source of this build" \
	"$(perf test -w force_layout stale 'stale=b a' 2>&1)"

cp stale.c shallow.txt
python3 -c 'print("(" * 100000)' >> stale.c
assert_match "deep brackets" "nest more than 1000 deep" \
	"$(perf test -w force_layout stale 'stale=b a' 2>&1)"
mv shallow.txt stale.c

if command -v clang > /dev/null && perf check feature -q libLLVM; then
	clang -gdwarf-5 stale.c -o stale
	assert_match "the same checksum" ": patched" \
		"$(perf test -w force_layout stale 'stale=b c a' 2>&1)"
	echo >> stale.c
	assert_match "another checksum" "its checksum differs" \
		"$(perf test -w force_layout stale 'stale=b c a' 2>&1)"
fi
