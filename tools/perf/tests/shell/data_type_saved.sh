#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# data types: views of saved files, good and damaged

set -e
# shellcheck source=lib/data_type_fights.sh
. "$(dirname "$0")/lib/data_type_fights.sh"

fights perf.data together fields=3 tiny=10
perf annotate --type-json saved.json

# Every view that perf annotate has.
views() {
	perf annotate --list-opts | tr ' ' '\n' | grep -- '^--type-' | grep -v source
	echo --data-type
}

# show VIEW OPTION...
show() {
	case $1 in
	--type-json | --type-html | --type-pprof | --type-patch)
		perf annotate --stdio "$1=-" "${@:2}" | cksum ;;
	--type-stat) perf annotate --stdio --data-type "$@" ;;
	*) perf annotate --stdio "$@" | sed "s/ -i 'saved.json'//" ;;
	esac
}

test_views() {
	local view

	for view in $(views); do
		show "$view" -i perf.data > "from-recording$view"
	done
	mv together gone
	for view in $(views); do
		assert_same "$view with no binary" "$(cat "from-recording$view")" \
			"$(show "$view" -i saved.json)"
	done
	mv gone together

	perf annotate --data-type=other --type-json chosen.json
	assert_match "a choice of types leaves the evidence whole" 'struct tiny' \
		"$(perf annotate -i chosen.json --type-layout)"
	assert_refused "a listing" "saved.json is no recording" perf annotate --stdio -i saved.json
	for option in --tid=1001 --cpu=1 --dsos=together --symbol=set --time=0,1; do
		assert_refused "$option" "cannot be applied to saved.json" \
			perf annotate -i saved.json --type-layout "$option"
	done
	assert_refused "another line" "saved.json: it was saved for lines of 64 bytes" \
		perf annotate -i saved.json --type-layout --cache-line-size 128
}

test_forms() {
	local want

	want=$(cksum < saved.json)
	assert_equal "a pipe" "$want" "$(show --type-json -i <(cat saved.json))"
	assert_equal "standard input" "$want" "$(show --type-json -i - < saved.json)"
	# shellcheck disable=SC2002
	assert_equal "a pipe with no -i" "$want" "$(cat saved.json | show --type-json)"
	{ printf '\357\273\277\n' && sed 's/$/\r/' saved.json; } > windows.json
	assert_equal "a BOM and CRLF" "$want" "$(show --type-json -i windows.json)"

	edit_json saved.json later.json '
e["queues"] = {"columns": ["length"], "rows": [[{"any": "thing"}]]}
e["sites"]["columns"].insert(0, "colour")
for row in rows("sites"):
    row.insert(0, [-1.5])'
	assert_equal "sorted keys, and a later release's table and column" "$want" \
		"$(show --type-json -i later.json)"
	assert_equal "no number that a double would round" "" \
		"$(grep -E '[[,][0-9]{17,}' saved.json)"
}

test_names() {
	local latin=$'caf\351' other=$'caf\350'

	echo 'struct cafe { long a; }; long f(struct cafe *p) { return p->a; }' > names.c
	build names names.c
	for name in "$latin" "$other"; do
		LC_ALL=C sed "s/cafe/$name/g" names > "$name"
		perf_recording "$name.data" <<< "program $name"$'\nsample f count=3'
		perf annotate -i "$name.data" --type-json "$name.json"
	done
	assert_same "a name that is not UTF-8" \
		"$(perf annotate -i "$latin.data" --type-layout --data-type="$latin")" \
		"$(perf annotate -i "$latin.json" --type-layout --data-type="$latin")"
	assert_equal "two such names stay apart, in a file that is UTF-8" 2 \
		"$(perf annotate -i "$latin.json" -i "$other.json" --type-json - |
		   python3 -c 'import json
print(len(json.load(open(0, encoding="utf-8"))["types"]))')"
}

# refused WHAT REGEX < FILE
refused() {
	cat > bad.json
	assert_refused "$1" "Cannot read bad.json: .*$2" perf annotate -i bad.json --type-layout
}

# damaged REGEX STATEMENTS
damaged() {
	edit_json saved.json edited.json "$2"
	refused "$2" "$1" < edited.json
}

test_damage() {
	head -c 3000 saved.json | refused "half a file" "cut short"
	sed '3s/64/6 4/' saved.json | refused "a stray byte" "damaged in line 3"
	cat saved.json saved.json | refused "two in one" "several documents"
	iconv -t UTF-16 saved.json | refused "UTF-16" "UTF-16"
	echo '{"name": "x"}' | refused "other JSON" "not that of --type-json"
	printf '[%.0s' {1..100} | refused "depth" "limit of 64 levels"
	truncate -s 1025M bad.json
	assert_refused "size" "limit of 1024 MiB" perf annotate -i bad.json --type-layout

	damaged "version 2" 'd["version"] = 2'
	damaged "do not add up" 'rows("counts").pop()'
	damaged "do not add up" 'del e["machines"]'
	damaged "row 1 of its sites is too short" 'rows("sites")[0].pop()'
	damaged "counts has a bad site" 'rows("counts")[0][column("counts", "site")] = 999'
	damaged "counts has a bad event" 'rows("counts")[0][column("counts", "event")] = 0'
	damaged "counts has a bad samples" 'rows("counts")[0][column("counts", "samples")] = -1'
	damaged "counts has a bad is_repeat" 'rows("counts")[0][column("counts", "is_repeat")] = 2'
	damaged "sites has a bad width" 'rows("sites")[0][column("sites", "width")] = 1 << 16'
	damaged "knows no kind 'teleport'" 'e["texts"][e["texts"].index("load")] = "teleport"'
	damaged "does not fit its type" 'rows("sites")[0][column("sites", "type")] = 0'
	damaged "declarations has no name" \
		'rows("declarations")[0][column("declarations", "name")] = 0'
	damaged "size of a cache line" 'rows("machines")[0][column("machines", "line_size")] = 48'
	damaged "no power of two" 'rows("types")[0][column("types", "alignment")] = 3'
	damaged "members has a bad type" \
		'rows("type_members")[-1][column("type_members", "type")] = len(rows("types"))'
	damaged "out of order" 'for i, row in enumerate(rows("type_members")):
    row[column("type_members", "offset")] = 99 - i'
}

# Whatever a cell holds, the file is refused or is shown.  The suite fails if perf crashes.
test_random_cells() {
	local file

	mkdir random
	edit_json saved.json /dev/null 'import random
random.seed(1)
tables = [t["rows"] for name, t in sorted(e.items()) if name != "texts" and t["rows"]]
for n in range(60):
    row = random.choice(tables[n % len(tables)])
    cell = random.randrange(len(row))
    before, row[cell] = row[cell], random.choice([0, 1, 2, 255, 2**32 - 1, 2**63, 2**64 - 1])
    json.dump({"version": 1, "evidence": e}, open(f"random/{n}.json", "w"))
    row[cell] = before'
	for file in random/*; do
		perf annotate -i "$file" --type-layout --type-sharing --type-advice \
			--type-json /dev/null --type-pprof random.gz > /dev/null && echo shown
	done > outcomes 2>&1
	assert_match "some are shown" '^shown' "$(cat outcomes)"
	assert_equal "the others are named" 60 "$(grep -c '^shown\|^Cannot read random/' outcomes)"
}

# What the views of earlier releases showed is all that their files have.
test_old_files() {
	local members='import json
d = json.load(open(0))
for t in d["types"]:
    for m in [t] + t["members"] + t["variables"]:
        print(m["name"], m.get("offset"), m.get("size"), m["accesses"])
print(d["events"], d["sharing"])'

	edit_json saved.json old.json 'del d["evidence"]'
	for view in --type-sharing --data-type; do
		assert_same "$view of an old file" "$(cat "from-recording$view")" \
			"$(show "$view" -i old.json)"
	done
	assert_match "its advice" "earlier release" "$(show --type-advice -i old.json 2>&1)"

	cat > shapes.c <<-END
		struct pair { int x, y; };
		struct shapes {
			union { long whole; struct pair halves; };
			struct pair pairs[3];
			unsigned int low : 4, high : 4;
			long a, b;
			char tail[];
		};
		int counter;
		int f1(struct shapes *p) { return p->halves.y; }
		int f2(struct shapes *p) { return p->pairs[2].y; }
		int f3(struct shapes *p) { return p->high; }
		long f4(struct shapes *p) { return p->a - p->b; }
		void f5(struct shapes *p) { p->a = 0; }
		char f6(struct shapes *p) { return p->tail[0]; }
		int f7(void) { return counter; }
	END
	build shapes shapes.c -fno-section-anchors
	record shapes f1 f2 f3 f4 f5 f6 f7+4 f7
	perf annotate --type-json shapes.json
	edit_json shapes.json old-shapes.json 'del d["evidence"]'
	assert_same "unions, arrays, bit fields, pairs and variables" \
		"$(python3 -c "$members" < shapes.json)" \
		"$(perf annotate -i old-shapes.json --type-json - | python3 -c "$members")"

	perf annotate -i old.json -i old-shapes.json --type-json again.json
	assert_equal "once migrated, it stays as it is" "$(cksum < again.json)" \
		"$(show --type-json -i again.json)"
}

test_views
test_forms
test_names
test_damage
test_random_cells
test_old_files
