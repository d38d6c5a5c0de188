#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: names as programmers write them

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"
need_tools "${cross}g++"

cat > shop.cpp <<-END
	#include <atomic>
	#include <cstdint>
	#include <string>
	#include <vector>

	namespace kv {
	struct Item { long id, price; };
	struct Lock { long owner, waiters; };
	struct Base { long generation; };
	class Server : public Base {
	public:
		long serve(int) const;
		Lock lock;
		std::atomic<long> hits;
		std::string name;
	};
	struct AnInventoryOfWhatIsOnTheShelves;
	template <typename A, typename B> struct Pair { long pad, units; };
	template <typename T> using Twice = Pair<T, T>;
	long Server::serve(int) const { return lock.waiters; }
	}

	std::uint64_t packets_in;
	std::size_t packets_out;

	extern "C" {
	long price(kv::Item *item) { return item->price; }
	long generation(kv::Server *server) { return server->generation; }
	long waiters(kv::Server *server) { return server->lock.waiters; }
	long hits(kv::Server *server) { return *(long *)&server->hits; }
	long length(kv::Server *server) { return server->name.size(); }
	kv::Item *first(std::vector<kv::Item> *items) { return items->data(); }
	long units(kv::Twice<kv::Twice<kv::AnInventoryOfWhatIsOnTheShelves>> *p)
	{ return p->units; }
	char *word(char **words) { return *words; }
	char f(char *text) { return *text; }
	long received() { return packets_in; }
	long sent() { return packets_out; }
	}
END
arm64_gxx -g -O2 -mbranch-protection=none -fno-ipa-icf -fno-pie -fno-section-anchors \
	-static -nostdlib \
	-Wl,-e,0 -o shop shop.cpp

# The types whose tables --data-type=NAMES shows.
chosen() {
	table --data-type="$1" |
		sed -En "s/^Annotate type: '(.*)' in .*\(([0-9]+) samples.*/\2 \1/p" |
		sort -n | paste -sd ';'
}

test_short_names() {
	local vector='struct std::vector<kv::Item, std::allocator<kv::Item> >'

	record shop first generation
	assert_equal "short" "1 std::vector<kv::Item>
2 class kv::Server" "$(rows type)"
	assert_match "-v" "^1 $vector\$" "$(rows type -v 2> /dev/null)"
	assert_equal "JSON" "$vector|std::vector<kv::Item>" \
		"$(perf annotate --type-json - | python3 -c '
import json, sys
print("{name}|{short_name}".format(**json.load(sys.stdin)["types"][1]))')"
	assert_match "a member" '^0 0x20 0x20 std::string name' "$(table --data-type=Server)"

	for name in "$vector" 'std::vector<kv::Item>' 'std::vector< kv::Item >' \
		vector 'std::vec*'; do
		assert_equal "$name" "1 std::vector<kv::Item>" "$(chosen "$name")"
	done
	for name in 'class kv::Server' 'struct kv::Server' kv::Server Server '*Serv?r'; do
		assert_equal "$name" "2 class kv::Server" "$(chosen "$name")"
	done
	assert_equal "a list" "1 std::vector<kv::Item>;2 class kv::Server" \
		"$(chosen "$vector,kv::Server")"

	assert_refused "a slip" "^  class kv::Server" perf annotate --data-type=Servre 2> /dev/null
	assert_refused "one of a list" "No type named 'Item'" perf annotate --data-type=Server,Item
}

test_pointer_is_no_glob() {
	record shop word f
	assert_equal "char*" "1 char*" "$(chosen 'char*')"
	assert_equal "cha*" "1 char*;2 char" "$(chosen 'cha*')"
}

test_parts() {
	record shop generation waiters price
	assert_equal "a member" "2 struct kv::Lock" "$(chosen Lock)"
	assert_equal "a base" "1 struct kv::Base;3 struct kv::Item" "$(chosen Base,Item)"
	assert_match "its table" '^2 0x8 0x8 long int waiters' "$(table --data-type=Lock)"
	assert_match "its layout" '^\| +0x8 +8 +waiters .* 100\.0%' \
		"$(perf annotate --type-layout --data-type=Lock)"
	assert_equal "with its owner" "2 struct kv::Lock;3 class kv::Server" \
		"$(chosen Lock,Server)"
	assert_equal "in a report" "2 [.] waiters
3 [.] price" "$(rows sym --data-type=Lock.waiters,Item)"
}

test_library_types_are_one_field() {
	record shop hits length
	perf annotate --type-layout > closed
	assert_match "an atomic" '^\| +0x18 +8 +hits +std::atomic<long> ' "$(cat closed)"
	assert_match "a string" '^\| +0x20 +32 +name +std::string ' "$(cat closed)"
	assert_match "-v" 'name\._M_string_length ' "$(perf annotate --type-layout -v 2> /dev/null)"
	assert_match "by name" ' _M_string_length ' \
		"$(perf annotate --type-layout --data-type=std::string)"
}

test_scalars() {
	record shop received+4 sent+4
	assert_equal "variables" "1 uint64_t +0 (packets_in)
2 size_t +0 (packets_out)" "$(rows typeoff | sed 's/std:://')"
	assert_equal "typedefs" "3 long unsigned int" "$(rows type)"
	record shop received+4
	assert_match "one typedef" "^1 (std::)?uint64_t\$" "$(rows type)"
}

test_terminal() {
	record shop units
	assert_match "in a file" 'Shelves>> \+0x8 \(units\)' "$(rows typeoff)"
	assert_match "on a terminal" \
		' struct kv::Pair<kv::Pair<\.\.>, kv::Pair<\.\.>> \+0x8 \(units\)' \
		"$(PERF_PAGER="cat" on_terminal -- perf report --stdio -s typeoff)"
}

test_functions() {
	record shop f _ZNK2kv6Server5serveEi
	assert_match "a C name" '^1 \[\.\] f$' "$(rows sym)"
	assert_match "no signature" 'ldr' "$(perf annotate --stdio kv::Server::serve)"
	assert_match "with types" '^2 0x10 0x8 long int waiters' "$(table kv::Server::serve)"
	assert_no_match "half a name" 'ldr' "$(perf annotate --stdio kv::Server::ser 2>&1)"
}

test_short_names
test_pointer_is_no_glob
test_parts
test_library_types_are_one_field
test_scalars
test_terminal
test_functions
