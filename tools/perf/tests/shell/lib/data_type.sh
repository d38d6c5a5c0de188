# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For tests of data type profiling.  Most build arm64 code and analyse generated recordings of it,
# on any host, so their descriptions start with "arm64 types: ".  The others say "data types: ".
# Sourcing this file moves the test into an empty directory, $tmp, that goes away on exit.
# A failed assertion lets the test go on, and makes it fail when it exits.
# So does a crash of perf, wherever it is run and whatever becomes of its status.

lib=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# The prefix of the GNU tools: ${cross}gcc, ${cross}g++, ${cross}objcopy, ...
cross=aarch64-linux-gnu-
[ "$(uname -m)" != aarch64 ] || cross=

arm64_gcc() { "${cross}gcc" "$@"; }
arm64_gxx() { "${cross}g++" "$@"; }
arm64_clang() { clang --target=aarch64-linux-gnu "$@"; }
arm64_clangxx() { clang++ --target=aarch64-linux-gnu "$@"; }

skip() {
	echo "Skipped: $*"
	skipped=yes
	exit 2
}

# need_tools TOOL...
need_tools() {
	local tool

	for tool; do
		command -v "$tool" > /dev/null || skip "$tool is missing"
	done
}

# need_feature FEATURE, as "perf version --build-options" names it
need_feature() {
	perf check feature -q "$1" || skip "perf is built without $1"
}

# perf_recording [--pipe] OUTPUT < SCRIPT; see perf_recording.py
perf_recording() {
	python3 "$lib/perf_recording.py" "$@"
}

# The mark is a file, so that a failure in a pipeline or a subshell counts.
fail() {
	printf 'FAILED: %s\n' "$1" >&2
	shift
	[ $# -eq 0 ] || printf '%s\n' "$@" >&2
	touch "$tmp/.failed"
}

# assert_equal WHAT EXPECTED ACTUAL: silence counts only if the last run of perf succeeded
assert_equal() {
	[ "$2" = "$3" ] || fail "$1" "--- expected" "$2" "--- got" "$3"
	[ -n "$2$3" ] || [ "$(< "$watch/status")" = 0 ] || fail "$1: perf failed"
}

# assert_same WHAT OUTPUT OUTPUT: two runs agree, and not just on nothing
assert_same() {
	[ -n "$2" ] || fail "$1: there is no output to compare"
	assert_equal "$@"
}

# assert_match WHAT REGEX TEXT: some line matches the extended regular expression
assert_match() {
	grep -Eq -- "$2" <<< "$3" || fail "$1" "--- expected a line like" "$2" "--- got" "$3"
}

# assert_no_match WHAT REGEX TEXT: there are lines, and none matches
assert_no_match() {
	[ -n "$3" ] || fail "$1: there is no output to search"
	! grep -Eq -- "$2" <<< "$3" || fail "$1" "--- expected no line like" "$2" "--- got" "$3"
}

# assert_refused WHAT REGEX COMMAND...: it fails, and says so on stderr
assert_refused() {
	! "${@:3}" 2> "$watch/refusal" || fail "$1: it succeeds"
	assert_match "$1" "$2" "$(< "$watch/refusal")"
}

# limit_memory GIB: of address space, unless a sanitizer needs more than that to start
limit_memory() {
	if (ulimit -v $(($1 << 20)) && "$real_perf" version) > /dev/null 2>&1; then
		ulimit -v $(($1 << 20))
	fi
}

# Drop comment lines, empty lines and the padding of columns.
squeeze() {
	awk 'NF && $1 !~ /^#/ { $1 = $1; print }'
}

# Put a script in the place of perf, since $(...), pipelines and "!" all hide how it ended.
watch_perf() {
	real_perf=$(command -v perf) || exit 1
	watch=$tmp/.watch
	mkdir "$watch"
	echo 0 > "$watch/status"
	cat > "$watch/perf" <<-END
		#!/bin/sh
		echo running > ${watch@Q}/status
		${real_perf@Q} "\$@"
		status=\$?
		echo \$status > ${watch@Q}/status
		case \$status in
		13[2-79] | 152) echo "signal \$((status - 128)): perf \$*" >> ${watch@Q}/crashes ;;
		esac
		exit \$status
	END
	chmod +x "$watch/perf"
	PATH=$watch:$PATH
}

clean_up() {
	local status=$?

	[ ! -e "$tmp/.watch/crashes" ] || fail "perf crashed" "$(< "$tmp/.watch/crashes")"
	# Status 2 from a command under "set -e" is a failure, not a skip.
	[ $status -ne 2 ] || [ -n "${skipped-}" ] || status=1
	[ ! -e "$tmp/.failed" ] || status=1
	cd /
	rm -rf "$tmp"
	exit $status
}

tmp=$(mktemp -d "${TMPDIR:-/tmp}/perf-test-data-type.XXXXXX") || exit 1
trap clean_up EXIT
trap 'exit 1' INT TERM
cd "$tmp" || exit 1
watch_perf

# Keep out the user's configuration, build id cache and debuginfod servers.
export HOME=$tmp XDG_CACHE_HOME=$tmp/.cache PERF_CONFIG_NOSYSTEM=1 DEBUGINFOD_URLS='' LC_ALL=C
export PYTHONPATH=$lib PYTHONDONTWRITEBYTECODE=1
unset PERF_CONFIG PERF_BUILDID_DIR

need_tools python3 "${cross}gcc"
