#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64 types: from a type to the code in the TUI, and perf top

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"
need_feature libslang
need_tools tmux

cat > prog.c <<'END'
struct table { long mask, lookups; };
struct other { long value; };
long get_mask(struct table *t) { return t->mask; }
long get_lookups(struct table *t) { return t->lookups; }
void set_lookups(struct table *t) { t->lookups = 0; }
long get_value(struct other *o) { return o->value; }
END
build prog prog.c
perf_recording perf.data <<END
program prog
sample get_mask count=2
sample get_lookups count=6
sample get_value
thread 2000 comm=writer
program prog
sample set_lookups count=2
END

terminal() {
	tmux -S "$tmp/socket" -f /dev/null "$@"
}

# The server ends with its last window, and that with the test.
start() {
	terminal kill-session -t tui 2> /dev/null || true
	terminal has-session -t keep 2> /dev/null ||
		terminal new-session -d -s keep "while [ -d '$tmp' ]; do sleep 1; done"
	terminal new-session -d -s tui -x 120 -y 60 timeout 120 "$@"
}

# after KEYS WHAT REGEX [ABSENT]: the screen comes to match the one, and not the other
after() {
	local screen

	# shellcheck disable=SC2086
	[ -z "$1" ] || terminal send-keys -t tui $1
	for _ in {1..300}; do
		# The last column is a scroll bar.
		screen=$(terminal capture-pane -p -t tui | cut -c1-119 | squeeze)
		if grep -Eq -- "$3" <<< "$screen" && ! grep -Eq -- "${4:-^$}" <<< "$screen"; then
			return
		fi
		sleep 0.1
	done
	fail "$2" "--- expected a line like $3, and none like ${4:-}; got" "$screen"
	exit 1
}

test_drill() {
	start perf report -s type
	after "" "the types" "struct other"
	after Enter "the layout" '^\| 0x8 8 lookups .* 80\.0% 6 2'
	after "" "the advice under it" '^Advice for struct table'
	after Enter "the hottest field's lines" '^75\.0% 6 prog\.c:4$'
	after "" "its functions" '^25\.0% 2 set_lookups$'
	after "" "its threads" '^25\.0% 2 2000:writer$'
	after "Down Enter" "the code" '^100\.00 .*str .*data-type: struct table \+0x8 \(lookups\)'
	after q "back at the field" "^Who touches lookups"
	after q "back at the layout" "^Layout of struct table"
	after / "a search in it" Search
	after "mask Enter n Enter" "the field that was found" '^100\.0% 2 get_mask$'
	after "q q" "back at the types" "struct other"

	start perf report -s typeoff
	after "" "the fields" "value"
	after Enter "a row that is a field" "^Who touches lookups"
}

test_search_and_zoom() {
	start perf report -s "$@"
	after "" "$*: the types" "struct other"
	after / "$*: the search" "type or field"
	after "valu Enter" "$*: a type by its field" "struct other" "struct table"
	after / "$*: the search again" "type or field"
	after Enter "$*: all types" "struct table" "type or field"
	after "Home T" "$*: zoomed in" "Type: struct table" "struct other"
	after Left "$*: zoomed out" "struct other" "Type: struct"
}

# perf top samples this machine, whatever it is.
test_top() {
	cat > spin.c <<-END
		struct wheel { volatile long spoke[64]; };
		__attribute__((noipa)) void turn(struct wheel *w)
		{
			for (;;) {
				_Pragma("GCC unroll 64") for (int i = 0; i < 64; i++)
					w->spoke[i] = i;
			}
		}
		int main(void) { static struct wheel w; turn(&w); }
	END
	need_tools gcc
	gcc -g -O2 spin.c -o spin
	if ! perf record -q -e cpu-clock:u -o probe.data true 2> /dev/null; then
		echo "Not tested: perf top, as nothing may be sampled here"
		return
	fi

	# shellcheck disable=SC2016
	start sh -c './spin & perf top -d 1 -e cpu-clock:u -s type,typeoff -p $!; kill $!'
	after "" "perf top" '% struct wheel struct wheel \+0[x0-9a-f]* \(spoke\)'
	after / "a search in perf top" "type or field"
	after "spoke Enter" "only the wheel" "% struct wheel" 'type or field|% \('
	after Enter "its layout" "^Layout of struct wheel"
	after Enter "who touches the field" "% [0-9]+ turn$"
	after "q q" "back at perf top" "Overhead"
	terminal send-keys -t tui q
}

test_drill
test_search_and_zoom type
test_search_and_zoom typeoff,sym
test_search_and_zoom type,sym -H
test_top
terminal kill-server
