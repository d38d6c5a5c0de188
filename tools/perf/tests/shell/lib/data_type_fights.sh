# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Two builds of a program whose threads fight, and recordings of them.

# shellcheck source-path=SCRIPTDIR/lib source=data_type_views.sh
. "$(dirname "${BASH_SOURCE[0]}")/data_type_views.sh"

cat > prog.c <<'END'
struct S { long w; GAP long r0, r1, r2, r3, r4, r5, r6; };
struct tiny { long read, written; };
struct other { long x; };
#define GET(n) long get##n(struct S *p) { return p->r##n; }
GET(0) GET(1) GET(2) GET(3) GET(4) GET(5) GET(6)
void set(struct S *p, long v) { p->w = v; }
long get_tiny(struct tiny *p) { return p->read; }
void set_tiny(struct tiny *p, long v) { p->written = v; }
long get_other(struct other *p) { return p->x; }
END
build together prog.c -DGAP= -Wl,--build-id=0x1111111111111111
build apart prog.c '-DGAP=char gap[56];' -Wl,--build-id=0x2222222222222222

# fights FILE PROGRAM [NAME=NUMBER]...: in each of its "turns", one thread writes S.w and another
# reads one of "fields" after it, and a third has "others" misses.  They fight over struct tiny
# in every turn that "tiny" divides.  Accesses faster than "least" are dropped.
fights() {
	PYTHONPATH=$lib python3 -B - "$@" <<'END'
import sys
from spe_recording import SpeRecording

path, program, *words = sys.argv[1:]
n = dict(turns=400, fields=1, others=4, tiny=0, least=0)
n.update((name, int(value)) for name, value in (word.split("=") for word in words))
r = SpeRecording(cpus=4)
r.events[0].name = "arm_spe_0//"
r.program(program, build_id="yes")
for tid in 1001, 1002, 1003:
    r.thread(tid, pid=1000)

def exchange(writer, written, reader, read):
    is_fight = written // 64 == read // 64
    cost = dict(weight=90, events="l1d-access,l1d-miss") if is_fight else dict(weight=4)
    if cost["weight"] >= n["least"]:
        r.tid = 1001
        r.store(writer, addr=written, cpu=0, **cost)
        r.tid = 1002
        r.load(reader, addr=read, cpu=1, source="peer" if is_fight else "l1", **cost)

for turn in range(n["turns"]):
    field = turn % n["fields"]
    exchange("set", 0x100000, f"get{field}",
             0x100000 + (8 if program == "together" else 64) + 8 * field)
    if n["tiny"] and not turn % n["tiny"]:
        exchange("set_tiny", 0x180008, "get_tiny", 0x180000)
    r.tid = 1003
    r.load("get_other", addr=0x200000 + 64 * turn, cpu=2, weight=100, count=n["others"],
           events="l1d-miss,llc-miss")
r.write(path)
END
}

# edit_json FROM TO STATEMENTS: they change the document d, whose evidence is e.  rows(TABLE) are
# those of a table, and column(TABLE, NAME) is the index of a cell in them.
edit_json() {
	python3 -c 'import json, sys
d = json.load(open(sys.argv[1]))
e = d.get("evidence")
rows = lambda table: e[table]["rows"]
def column(table, name):
    if name not in e[table]["columns"]:
        e[table]["columns"].append(name)
        for row in rows(table):
            row.append(0)
    return e[table]["columns"].index(name)
exec(sys.argv[3])
json.dump(d, open(sys.argv[2], "w"), sort_keys=True)' "$@"
}
