// SPDX-License-Identifier: GPL-2.0
/* The C++ of the program whose debug info the DWARF fuzzer starts from. */
namespace NAMESPACE {
struct Base {
	virtual long size() const;
	long id;
};

struct Shared {
	int users;
};

template <typename T, int N> struct Table : Base, virtual Shared {
	struct Slot {
		T *value;
		unsigned used : 1;
	};
	enum class Kind : char { small, large } kind;
	static inline long made;
	Slot slots[N];
	long Base::*chosen;
};

struct Elsewhere;
Table<Elsewhere, 3> table;

long Base::size() const
{
	return id;
}

long count(Table<Base, 2> &from, Elsewhere *other)
{
	auto weigh = [&from](int i) {
		return from.slots[i].used ? from.slots[i].value->size() : 0;
	};

	table.slots[from.users].value = other;
	return weigh(0) + weigh(from.users) + from.made++ + from.*from.chosen;
}
}
