#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: recordings and JSON of the first release

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"
# shellcheck source=lib/data_type_kernel_files.sh
. "$lib/data_type_kernel_files.sh"
need_feature bpf
need_tools pahole

# assert_holds WHAT < OLD_JSON: out.json has all its keys and values, and may have more keys
assert_holds() {
	python3 -c 'import json, os, sys
def faults(old, new, path):
    if type(old) is type(new) is dict:
        for key in old:
            yield from faults(old[key], new.get(key, "missing"), f"{path}.{key}")
    elif type(old) is type(new) is list and len(old) == len(new):
        for index, pair in enumerate(zip(old, new)):
            yield from faults(*pair, f"{path}[{index}]")
    elif (type(old), old) != (type(new), new):
        yield f"{path} was {old}, and is {new}"

new = json.loads(open("out.json").read().replace(os.getcwd(), "."))
sys.exit("\n".join(faults(json.load(sys.stdin), new, "")) or None)' || fail "$1"
}

# As its perf record --kcore wrote it: raw BTF, and a module's split from the kernel's.
test_kcore_directory() {
	write_kernel_sources
	build_kernel kernel.o
	{ echo 'version 7.3.0-arm64-types' && kernel_script /lib/modules/driver.ko; } |
		record_with_kcore old/perf.data
	pahole --btf_encode_detached=old/perf.data/kcore_dir/btf.vmlinux vmlinux
	pahole --btf_encode_detached=old/perf.data/kcore_dir/btf.driver \
		--btf_base old/perf.data/kcore_dir/btf.vmlinux driver.ko
	assert_equal "kcore_dir/btf.*" "\
1 struct driver +0x8 (errors)
1 struct mm +0x8 (users)
1 struct task +0 (state)
1 struct task +0x8 (mm)" "$(cd old && rows typeoff | grep struct)"
}

# Between them, these types have every key of version 1 but the candidate, which needs more samples.
test_json() {
	cat > prog.c <<-'END'
		struct queue { long head; int limit; long low, high; unsigned int busy : 8; };
		int hits;
		void reset(struct queue *q) { q->head = 0; }
		int limit(struct queue *q) { return q->limit; }
		long span(struct queue *q) { return q->high - q->low; }
		int read_hits(void) { return hits; }
	END
	build prog prog.c -fno-section-anchors
	python3 "$lib/spe_recording.py" perf.data <<-END
		program prog
		store reset count=4 weight=7 events=
		load limit count=3 weight=210 events=l1d-access,l1d-miss
		load span count=2 weight=5 events=l1d-access
		load read_hits+4 weight=5 events=l1d-access
	END
	perf annotate --type-json out.json
	cat > old.json <<'END'
{"version":1, "cache_line_size":64, "events":[{"name":"memory", "samples":10, "period":10,
"results":{"typed":{"samples":10, "period":10}}}], "types":[{"name":"struct queue",
"id":"ffedf5b41a77a8fd", "size":40, "accesses":[{"event":0, "samples":9, "period":9,
"load":{"samples":5, "period":5}, "store":{"samples":4, "period":4}, "atomic":{"samples":0,
"period":0}, "prefetch":{"samples":0, "period":0}, "covered":{"samples":0, "period":0}, "misses":3,
"samples_with_level":5, "total_latency":668, "samples_with_latency":9, "functions":[{"name":"reset",
"dso":"./prog", "samples":4, "period":4}, {"name":"limit", "dso":"./prog", "samples":3, "period":3},
{"name":"span", "dso":"./prog", "samples":2, "period":2}], "source_lines":[{"file":"./prog.c",
"line":3, "samples":4, "period":4}, {"file":"./prog.c", "line":4, "samples":3, "period":3},
{"file":"./prog.c", "line":5, "samples":2, "period":2}]}], "members":[{"name":"head", "path":"head",
"type":"long int", "depth":1, "offset":0, "size":8, "accesses":[{"event":0, "samples":4, "period":4,
"load":{"samples":0, "period":0}, "store":{"samples":4, "period":4}, "atomic":{"samples":0,
"period":0}, "prefetch":{"samples":0, "period":0}, "covered":{"samples":0, "period":0},
"total_latency":28, "samples_with_latency":4, "functions":[{"name":"reset", "dso":"./prog",
"samples":4, "period":4}], "source_lines":[{"file":"./prog.c", "line":3, "samples":4,
"period":4}]}]}, {"name":"limit", "path":"limit", "type":"int", "depth":1, "offset":8, "size":4,
"accesses":[{"event":0, "samples":3, "period":3, "load":{"samples":3, "period":3},
"store":{"samples":0, "period":0}, "atomic":{"samples":0, "period":0}, "prefetch":{"samples":0,
"period":0}, "covered":{"samples":0, "period":0}, "misses":3, "samples_with_level":3,
"total_latency":630, "samples_with_latency":3, "functions":[{"name":"limit", "dso":"./prog",
"samples":3, "period":3}], "source_lines":[{"file":"./prog.c", "line":4, "samples":3,
"period":3}]}]}, {"name":"low", "path":"low", "type":"long int", "depth":1, "offset":16, "size":8,
"accesses":[{"event":0, "samples":2, "period":2, "load":{"samples":2, "period":2},
"store":{"samples":0, "period":0}, "atomic":{"samples":0, "period":0}, "prefetch":{"samples":0,
"period":0}, "covered":{"samples":0, "period":0}, "misses":0, "samples_with_level":2,
"total_latency":10, "samples_with_latency":2, "functions":[{"name":"span", "dso":"./prog",
"samples":2, "period":2}], "source_lines":[{"file":"./prog.c", "line":5, "samples":2,
"period":2}]}]}, {"name":"high", "path":"high", "type":"long int", "depth":1, "offset":24, "size":8,
"accesses":[{"event":0, "samples":0, "period":0, "load":{"samples":0, "period":0},
"store":{"samples":0, "period":0}, "atomic":{"samples":0, "period":0}, "prefetch":{"samples":0,
"period":0}, "covered":{"samples":2, "period":2}, "functions":[], "source_lines":[]}]},
{"name":"busy", "path":"busy:8", "type":"unsigned int", "depth":1, "offset":32, "size":1,
"bit_offset":0, "bit_size":8, "accesses":[]}], "variables":[], "layouts":[{"event":0,
"holes":[{"offset":12, "size":4}], "padding":[{"offset":33, "size":7}], "cache_lines":[{"line":0,
"samples":9, "period":9}]}]},
{"name":"int", "id":"6f72a6a43f307f7d", "size":4, "accesses":[{"event":0, "samples":1, "period":1,
"load":{"samples":1, "period":1}, "store":{"samples":0, "period":0}, "atomic":{"samples":0,
"period":0}, "prefetch":{"samples":0, "period":0}, "covered":{"samples":0, "period":0}, "misses":0,
"samples_with_level":1, "total_latency":5, "samples_with_latency":1,
"functions":[{"name":"read_hits", "dso":"./prog", "samples":1, "period":1}],
"source_lines":[{"file":"./prog.c", "line":6, "samples":1, "period":1}]}], "members":[],
"variables":[{"name":"hits", "accesses":[{"event":0, "samples":1, "period":1, "load":{"samples":1,
"period":1}, "store":{"samples":0, "period":0}, "atomic":{"samples":0, "period":0},
"prefetch":{"samples":0, "period":0}, "covered":{"samples":0, "period":0}, "misses":0,
"samples_with_level":1, "total_latency":5, "samples_with_latency":1,
"functions":[{"name":"read_hits", "dso":"./prog", "samples":1, "period":1}],
"source_lines":[{"file":"./prog.c", "line":6, "samples":1, "period":1}]}]}], "layouts":[]}]}
END
	assert_holds "version 1" < old.json
	perf annotate -i old.json --type-json out.json
	assert_holds "that file, read back" < old.json

	# With no browser, so that it also runs in the arm64 guest.
	perf annotate --type-html page.html
	assert_equal "a page of it starts" '<!DOCTYPE html>' "$(head -n1 page.html)"
	assert_match "a page of it" 'struct queue' "$(cat page.html)"
}

test_kcore_directory
test_json
