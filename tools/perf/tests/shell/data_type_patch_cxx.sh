#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# data types: a patch of C++ keeps its meaning
#
# The comments in the program say what is expected; see lib/forced_layouts.py.

# shellcheck source=lib/data_type.sh
. "$(dirname "$0")/lib/data_type.sh"
need_feature dwarf
need_tools git patch g++

cat > types.h <<'END'
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

struct Noisy {
	explicit Noisy(int n) : n(n) { std::printf("made %d\n", n); }
	~Noisy() { std::printf("gone %d\n", n); }
	int n;
};
inline int serial;
inline int next_serial() { return ++serial; }

namespace db {
// force db::Table: hits_ id name_ cache_ rows_ limit_
class Table {
public:
	Table(std::string name, int limit);
	Table() : id(1), name_("none"), hits_{5} {}
	void show() const { std::printf("%d %s %d %ld\n", id, name_.c_str(), limit_, hits_); }

	int id;

private:
	std::string name_;
	int limit_ = 42;	///< at most so many rows
	mutable int cache_ = 0;
	std::vector<std::pair<int, int>> rows_;

protected:
	long hits_{0};
};
}

// force Reader: twice size
struct Reader {
	int size = 4;
	int twice = size * 2;			// refuses Reader: reads 'size'
};

// force Buffer: end size
struct Buffer {
	explicit Buffer(int n) : size(n), end(size + 1) {}	// refuses Buffer: reads 'size'
	int size, end;
};

// force Method: b a
struct Method {
	Method() : a(1), b(compute()) {}	// refuses Method: may read 'a'
	int compute() const { return a + 1; }
	int a, b;
};

// force Serial: b a
struct Serial {
	int a = next_serial();
	int b = next_serial();			// refuses Serial: the order in which they run
};

// force Moved: text length
struct Moved {
	Moved(std::string s) : length(s.size()), text(std::move(s)) {} // refuses Moved: run
	size_t length;
	std::string text;
};

// force Taken: count size name
struct Taken {
	class Part;
	explicit Taken(const std::string &s) : name(s), size(s.size()), count(2) {}
	Taken(Taken &&other) : name(std::move(other.name)), size(other.size), count(other.count) {}
	std::string name;
	size_t size;
	int count;
};

// force Owner: rows size row
struct Owner {
	explicit Owner(int n) : row(std::make_unique<int>(n)), rows(n), size(n) {}
	std::unique_ptr<int> row;
	std::vector<int> rows;
	int size;
};

// force Guards: second first
struct Guards {
	Noisy first{1};				// refuses Guards: destroyed in another order
	std::unique_ptr<Noisy> second;
};

// force Mixed: count first second +56 spare
struct Mixed {
	Noisy first{3};
	Noisy second{4};
	long count = 7;
	long spare = 8;
};

// force Point: z x y
struct Point { int x, y, z; };

// force Options: level name
struct Options { const char *name = "none"; int level = 1; };

// force Bound: f e d c b a
struct Bound { int a, b, c, d, e, f; };

// force Padded: a b +56 c d e
struct Padded { int a, b, c, d, e; };

// force Counted: reads +56 writes
class Counted { long reads = 0, writes = 0; public: long sum() const { return reads + writes; } };

// force Ranked: minor major
struct Ranked {
	int major, minor;
	auto operator<=>(const Ranked &) const = default;	// refuses Ranked: compares
};

// force Pushed: value key
struct Pushed { int key, value; };

// force Filled: count rows
struct Filled { std::vector<int> rows; int count; };

// force Passed: height width
struct Passed { int width, height; };
int area(const Passed &size);

// force Returned: rest whole
struct Returned { int whole, rest; };

// force Built: right left
struct Built { int left, right; };

// force Pool: limit allocator spare used
struct Allocator {};
struct Pool { long limit, used; [[no_unique_address]] Allocator allocator; long spare; };

// force Shape: #0 sides scale
struct Shape {
	virtual ~Shape() = default;
	virtual int corners() const { return sides; }
	double scale = 1.5;
	int sides = 3;
};

// force Box<int>: count item
template <class T> struct Box {
	Box(T item, int count) : item(item), count(count) {}
	bool pop(T* out) { *out = item; return count; }
	T item;
	int count;
};
END
cat > other.cc <<'END'
#include "types.h"

db::Table::Table(std::string name, int limit)
    : id(2),
      name_(std::move(name)),
      limit_(limit),  // as asked
      hits_(6) {}

int area(const Passed &size) { return size.width * 10 + size.height; }
Returned divide(int n)
{
	return {n / 3, n % 3};			// refuses Returned: this list
}
END
cat > built.cc <<'END'
#include "types.h"

template <class T> T build()
{
	return T{1, 2};				// refuses Built: this list
}
int built() { return build<Built>().left; }
END
cat > prog.cc <<'END'
#include "types.h"

Reader reader; Buffer buffer(1); Method method; Serial serials; Moved moved("m"); Guards guards;
Taken taken("t"); Owner owner(1); const Counted counted; Pool pool; Ranked ranked; Bound bound;

int push(std::vector<Pushed> &all)
{
	all.push_back({1, 2});			// refuses Pushed: this list
	return all[0].key;
}

int main()
{
	Mixed mixed;
	Point p{1, 2, 3}, q = {.x = 4, .z = 6}, all[] = {{7, 8, 9}};
	Options options{.name = "x", .level = 2};
	Padded padded{1, 2, 3, 4, 5};
	auto const &[a, b, c, d, e, f] = bound;	// refuses Bound: structured binding
	auto [v, w, x, y, z] = padded;
	Box<int> box(1, 2);
	Filled filled;

	filled.rows.assign({1, 2});
	db::Table().show();
	db::Table("t", 9).show();
	std::printf("%d %d %d %d %d %d\n", p.x, p.z, q.x, q.z, all[0].y, db::Table().id);
	std::printf("%s %d %d %d\n", options.name, options.level, a + b + c + d, v + w + x * y - z);
	std::printf("%ld %d %d %d\n", mixed.count, Shape().corners(), box.item, box.count);
	std::printf("%d\n", area({3, 4}));	// refuses Passed: this list
}
END
python3 "$lib/forced_layouts.py" 'g++ -g -std=c++20 -Wall -Werror *.cc -o prog' || fail "C++"

assert_match "padding has a name" 'char cache_pad0.56. __attribute__.* = ..;' "$(< types.h)"
assert_match "unless a list would have to skip it" 'long long :64, .*:64;' "$(< types.h)"
assert_equal "each member keeps its access" "$(cat <<'END'
class Table {
public:
	Table(std::string name, int limit);
	Table() : hits_{5}, id(1), name_("none") {}
	void show() const { std::printf("%d %s %d %ld\n", id, name_.c_str(), limit_, hits_); }

protected:
	long hits_{0};
public:
	int id;

private:
	std::string name_;
	mutable int cache_ = 0;
	std::vector<std::pair<int, int>> rows_;
	int limit_ = 42;	///< at most so many rows
};
END
)" "$(sed -n '/^class Table {/,/^};/p' types.h)"
