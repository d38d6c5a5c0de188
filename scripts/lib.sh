# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Sourced by the other scripts.
set -euo pipefail

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
scripts=$top/scripts
build=$top/build
pristine=$build/pristine
patches=$top/tools/perf/patches
product=arm64-types
# How the descriptions of our perf test suites start.
# shellcheck disable=SC2034
our_suites=("data types: " "arm64 types: " "arm64 listing: " "arm64 trace: " "x86 types: ")
export -n top scripts build pristine patches product

say() {
	echo "== $*" >&2
}

# One line for each argument.
die() {
	printf '%s\n' "${0##*/}: $1" "${@:2}" >&2
	exit 1
}

host_is_arm64() {
	[ "$(uname -m)" = aarch64 ]
}

is_debian_12() {
	grep -qsx ID=debian /etc/os-release && grep -qx 'VERSION_ID="12"' /etc/os-release
}

kernel_version() {
	cut -d'"' -f2 "$pristine/PERF-VERSION-FILE"
}

# Usage: need_plain_path WHAT PATH
need_plain_path() {
	[[ $2 != *[[:space:]\"\'\\\$\#%:\;,=\&\|\<\>\(\)\*\?\[\`]* ]] ||
		die "perf's makefiles cannot handle the space or special character in" \
		    "$1, '$2'. Choose a path without it."
}

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	else
		sudo "$@"
	fi
}

# Usage: sync_tree FROM TO
# By content, so that make rebuilds only what changed.
sync_tree() {
	mkdir -p "$2"
	rsync -rlpc --delete --exclude=/.pc "$1/" "$2/"
}

llvm_config() {
	if [ -n "${LLVM_CONFIG:-}" ]; then
		echo "$LLVM_CONFIG"
	elif command -v llvm-config-19 >/dev/null; then
		echo llvm-config-19
	else
		echo llvm-config
	fi
}

# Usage: arm64_root DIR PACKAGE...
# Unpack these Debian 12 packages for arm64 into DIR, unless that has been done.
arm64_root() {
	local root=$1

	shift
	[ "$(cat "$root/packages" 2>/dev/null)" != "$*" ] || return 0
	say "Downloading and unpacking arm64 packages into ${root#"$top"/}"
	rm -rf "$root"
	"$scripts/debian_archive.py" "$root.apt" bookworm arm64 root "$root" "$@" ||
		die "could not get Debian's arm64 packages. Check the network and apt's sources."
	echo "$*" >"$root/packages"
}
