#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# data types: each message's remedy is an option that its command has, and works

set -e
# shellcheck source=lib/data_type_views.sh
. "$(dirname "$0")/lib/data_type_views.sh"
need_tools strings

cat > prog.c <<'END'
struct S { long sure, doubtful; char text[]; };
typedef char *handle;
long get(struct S *s) { return s->sure; }
long guessed(handle h) { return ((struct S *)(h - sizeof(struct S)))->doubtful; }
long untyped(long address) { return *(long *)address; }
END
build prog prog.c -Wl,--build-id
build bare prog.c -g0
mkdir -p "root/$PWD" away
build away/vmlinux prog.c -Wl,--build-id,-Ttext=0xffff800080010000,--defsym=_{s,}text=get

# The samples of each recording have no types, for another reason.
sample="count=50 addr=0x1000 data_src=$((2 | 0x42 << 5)) weight=50"
perf_recording lost.data <<< $'program prog build_id=yes\n'"sample get $sample"
perf_recording bare.data <<< $'program bare\n'"sample get $sample"
perf_recording kernel.data <<< $'kernel away/vmlinux build_id=yes\n'"sample get $sample"
cp prog kept
perf_recording untyped.data <<< $'program kept\n'"sample untyped $sample"
perf_recording guessed.data <<< $'program kept\nsample guessed count=50'
mv prog "root/$PWD"
mv away/vmlinux away/moved

# check_options COMMAND < MESSAGES: an option is of the last command in its sentence, or of COMMAND
check_options() {
	python3 -c 'import functools, re, subprocess, sys

@functools.cache
def options(command):
    usage = subprocess.run(["perf", *command.split(), "-h"], capture_output=True, text=True)
    return re.findall(r"^ +(?:(-\w), )?(--[-\w]+)", usage.stdout + usage.stderr, re.M)

for sentence in re.split(r"\.\s|\n", sys.stdin.read()):
    command = sys.argv[1]
    # -g is for the compiler.
    for named, option in re.findall(r"perf ([-\w]+)(?= -)|(?<![^ (])(--[a-z][-\w]+|-[a-fh-z]\b)",
                                    sentence):
        command = named or command
        if option:
            print("has" if any(option in pair for pair in options(command)) else "lacks",
                  command, option)' "$1"
}

test_options_exist() {
	local data command view said

	for command in "report --stdio -s type" "report --stdio --data-type=T" "script -F typeoff" \
		       "annotate --stdio --data-type" "annotate --stdio T --data-type" \
		       "annotate --stdio --data-type --type-source=btf" \
		       "annotate --type-"{"layout --type-sharing --type-advice",summary} \
		       "c2c report --stdio" "diff --data-type"; do
		said=$(for data in lost bare kernel untyped guessed; do
			view="-i $data.data"
			[[ $command != diff* ]] || view="$data.data $data.data"
			# shellcheck disable=SC2086
			perf $command $view 2>&1 || true
		done | check_options "$(grep -o '^c2c report\|^[a-z]*' <<< "$command")" | sort -u)
		assert_no_match "perf $command" '^lacks' "$said"
	done
	assert_equal "the check itself" $'lacks diff --stdio\nhas report -k' \
		"$(check_options diff <<< "Try --stdio, or 'perf report -k FILE'.")"
}

# Few messages come up above, so read the others out of perf itself.
test_all_messages() {
	local texts said

	texts=$(strings "$real_perf")
	said=$(grep -E 'type|debug info|samples' <<< "$texts" | grep -Eo "perf [-a-z]+ -[^'.;,]*" |
		check_options none | sort -u)
	assert_match "there are some" '^has record --data-type$' "$said"
	assert_no_match "a command that a message spells out" '^lacks' "$said"

	said=$(grep -Eo -- '--type-[a-z]+' <<< "$texts" | sort -u)
	assert_same "each option of types is some command's" "$said" \
		"$(for command in annotate diff script; do
			check_options $command <<< "$said"
		done | awk '$1 == "has" { print $3 }' | sort -u)"
}

# follow RECORDING REMEDY: the message names REMEDY
follow() {
	assert_match "$1 has no type at first" '^50 \(unknown\)' "$(rows type -i "$1" 2> said)"
	assert_match "its remedy" "$2" "$(< said)"
}

test_files() {
	follow lost.data "'perf report --symfs DIR'"
	assert_equal "--symfs" "50 struct S" "$(rows type -i lost.data --symfs root)"
	follow kernel.data "'perf report -k FILE'"
	assert_equal "-k" "50 struct S" "$(rows type -i kernel.data -k away/moved)"

	follow lost.data "'perf buildid-cache -a FILE'"
	follow kernel.data "'perf buildid-cache -a FILE'"
	perf buildid-cache -a "root/$PWD/prog,away/moved"
	for data in lost.data kernel.data; do
		assert_equal "the cache" "50 struct S" "$(rows type -i $data)"
		assert_match "in perf diff too" 'struct S' "$(perf diff --data-type $data $data)"
	done
}

test_explanations() {
	assert_match "a view with nothing" "type-stat says why" \
		"$(perf annotate -i untyped.data --type-layout 2>&1)"
	assert_match "added to it" ' 50 : no_var' \
		"$(perf annotate -i untyped.data --type-layout --type-stat 2> /dev/null)"
	assert_match "by itself, on a terminal" ' 50 : no_var' \
		"$(PERF_PAGER="cat" on_terminal -- perf annotate -i untyped.data --type-stat)"

	assert_no_match "with no listing" 'Disassembly' \
		"$(perf annotate -i untyped.data --type-stat)"
	perf annotate -i untyped.data --type-json untyped.json 2> /dev/null
	assert_match "of a saved file" ' 50 : no_var' "$(perf annotate -i untyped.json --type-stat)"

	assert_refused "a type for a function" "write --data-type=S" \
		perf annotate -i guessed.data --stdio --data-type=S S
	assert_match "as a type" "'struct S'" "$(table -i guessed.data --data-type=S)"

	assert_match "guesses" 'annotate.type_guesses=false' "$(table -i guessed.data --type-stat)"
	perf config annotate.type_guesses=false
	assert_equal "are left out" "50 (unknown)" "$(rows type -i guessed.data)"
}

test_summary_is_terse() {
	local samples out

	for samples in 30 3; do
		perf_recording mixed.data <<-END
			program kept
			sample get count=100
			program bare
			sample bare:get count=$samples
		END
		out=$(perf annotate -i mixed.data --type-summary 2> "said$samples")
		assert_match "the summary names the file" "bare \(" "$out"
	done
	assert_match "other views name it" "bare has no debug info" \
		"$(perf annotate -i mixed.data --type-layout 2>&1)"
	assert_equal "a small file gets no message too" "" "$(< said3)"
	assert_match "a large one does" "bare has no debug info" "$(< said30)"
}

test_options_exist
test_all_messages
test_summary_is_terse
test_files
test_explanations
