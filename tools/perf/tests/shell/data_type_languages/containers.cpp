// SPDX-License-Identifier: GPL-2.0
/* The answers hold for libstdc++ and libc++, so a library's own types go by patterns. */
#include <forward_list>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

struct Item { long id, price; };

#ifdef FILL
/* A program makes its nodes somewhere, which is where Clang describes them. */
struct Store {
	std::map<int, Item> by_id;
	std::set<long> ids;
	std::list<Item> list;
	std::forward_list<Item> singly;
	std::unordered_map<int, Item> hashed;
	std::unordered_map<std::string, Item> by_name;
	std::vector<Item> vector;
	std::unique_ptr<Item> unique;
	std::shared_ptr<Item> shared;
};

Store *fill(Item item)
{
	Store *store = new Store;

	store->by_id[1] = store->hashed[1] = store->by_name["one"] = item;
	store->ids.insert(1);
	store->list.push_back(item);
	store->singly.push_front(item);
	return store;
}
#else
template <typename Range, typename Price> static inline long total(const Range &range, Price price)
{
	long sum = 0;

	for (const auto &each : range)
		sum += price(each);
	return sum;
}

#define TOTAL(range, price)	total(range, [](const auto &each) { return price; })

extern "C" {
long in_map(const std::map<int, Item> &map) { return TOTAL(map, each.second.price); }
long in_list(const std::list<Item> &list) { return TOTAL(list, each.price); }
long in_singly(const std::forward_list<Item> &list) { return TOTAL(list, each.price); }
long in_hashed(const std::unordered_map<int, Item> &map) { return TOTAL(map, each.second.price); }
long in_vector(const std::vector<Item> &vector, long i) { return vector[i].price; }
long in_unique(const std::unique_ptr<Item> &item) { return item->price; }
long in_shared(const std::shared_ptr<Item> &item) { return item->price; }
long length(const std::string &text) { return text.size(); }

long by_name(const std::unordered_map<std::string, Item> &map)
{
	return TOTAL(map, each.second.price);
}

long find(const std::map<int, Item> &map, int id)
{
	auto found = map.find(id);

	return found == map.end() ? 0 : found->second.price;
}
}
#endif
