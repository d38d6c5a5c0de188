// SPDX-License-Identifier: GPL-2.0
/* Objects that share a stack slot, or have no variable. Each function touches only these. */
struct Text {
	const char *data;
	long length, room;

	Text(const char *start, long size) : data(start), length(size) {}
	~Text();
};

struct Builder { long owner, base, added; };
struct Handle { int *pointer; long *count; long get() const { return *count; } };
struct Stats { long requests, bytes; };
struct Server { long mask; Handle config; long started, stopped, total; Stats stats[4]; };

void announce(const Text &text) noexcept;
void apply(Builder *builder) noexcept;

extern "C" void temporary_alone(const char *start)
{
	announce(Text(start, 5));			// => Text.data, ?Text.length
}

extern "C" void temporary_before_variable(const char *start, long owner)
{
	announce(Text(start, 5));			// => Text.data, ?Text.length

	Builder builder;

	builder.added = owner;				// => Builder.added
	apply(&builder);
}

extern "C" void array_after_member(Server *server, int worker)
{
	long bytes = server->config.get();		// => Server.config.count, long

	server->stats[worker].bytes += bytes;		// => Server.stats.bytes
}

void may_throw();

extern "C" void landing_pad(Builder **builder)
{
	void *untyped = *builder;			// => Builder*

	try {
		may_throw();
	} catch (...) {
		((long *)untyped)[2] = 1;		// => Builder.added
	}
}

struct Link {
	Link *next, *prev;
};

struct Node : Link {
	long payload[4];
};

struct Ring {
	long size;
	Link head;
	long turns;
};

void fix(Node *node) noexcept;

extern "C" void head_cast_to_node()
{
	Ring ring;

	ring.head.prev = nullptr;			// => Ring.head.prev
	fix(static_cast<Node *>(&ring.head));
}

extern "C" void behind_head(Ring *ring)
{
	Node *end = static_cast<Node *>(&ring->head);

	fix(end);
	ring->turns++;					// => Ring.turns
	fix(end);
}
