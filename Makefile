# SPDX-License-Identifier: GPL-2.0
# Documentation/building.md explains these targets; scripts/ does their work.

MAKEFLAGS += --no-print-directory
configs := clang no-libdw no-libllvm no-capstone no-libbpf no-coresight
host_is_arm64 := $(filter aarch64,$(shell uname -m))

all: source ## build build/perf
	@scripts/lay-tree build/tree
	+@scripts/make-perf build

stock: source ## build build/stock/perf, the same source without our changes
	@scripts/lay-tree --stock build/stock/tree
	+@scripts/make-perf build/stock

ifdef host_is_arm64
arm64: all
	@ln -sfn . build/arm64
else
arm64: source need-cross ## cross-build build/arm64/perf
	@scripts/prepare-cross build/arm64
	@scripts/lay-tree build/arm64/tree
	+@scripts/make-perf build/arm64
endif

demo: all ## record a program on this host, patch it as perf advises, and time it
	@scripts/demo

test: lint series need-test ## lint, build and run all our tests
	@scripts/test-scripts
	+@$(MAKE) accuracy
	+@$(MAKE) suites

accuracy: all need-test need-accuracy ## check the answers for a real program, Lua, against bounds
	@scripts/yardstick/yardstick score lua --perf build/perf \
		--at-least judged=4000 --at-least typed=97 --at-least right=97.5 --at-most wrong=0.1

suites: all need-test need-rust ## build and run our suites, or those that match SUITES=WORDS
	@scripts/prepare-rust
	@scripts/run-suites build/perf $${SUITES:+"$$SUITES"}

lint: source need-lint ## check style, line width and layers
	@scripts/lint

test-guest: all arm64 need-test ## run suites and real recordings on arm64, in QEMU if need be
	@scripts/test-guest

sanitize: source need-test need-clang ## run our suites under the sanitizers
	+@scripts/sanitize $${SUITES:+"$$SUITES"}

fuzz: source need-test need-clang ## fuzz our readers and the flow, FUZZ_SECONDS=30 each
	+@scripts/fuzz "$${FUZZ_SECONDS:-30}"

config-check: source need-clang ## build with Clang, and without each optional library
	+@for name in $(configs); do scripts/check-config $$name || exit; done

bench: all stock need-test need-accuracy need-bench ## print accuracy, time and memory
	@scripts/yardstick/bench build/perf build/stock/perf

programs: all need-programs ## time the advice on Redis, memcached and leveldb; keep the host idle
	@scripts/yardstick/programs.py --perf build/perf $${AGAIN:+--again}

series: source need-series ## write the patches for the mailing list to build/series
	@scripts/export-series

series-check: all series ## run checkpatch on each of those, and build perf after each
	@scripts/check-series-calls
	+@scripts/check-series $${SERIES:-}

install: source need-man need-full need-full-libraries ## install perf, helpers, tests and man pages in $DESTDIR$prefix
	+@scripts/install "$${prefix:-/usr/local}"

uninstall: ## remove them
	@scripts/install --remove "$${prefix:-/usr/local}"

deb: source need-man need-deb need-full need-full-libraries ## make Debian packages for this host and for arm64, in build/
	+@scripts/make-deb build $$(dpkg --print-architecture)
ifndef host_is_arm64
	@scripts/install-packages cross
	@scripts/prepare-cross build/arm64
	+@scripts/make-deb build/arm64 arm64
endif

clean: ## remove what was built, but keep what was downloaded
	rm -rf $(foreach dir,build build/* build/*/full,$(dir)/obj $(dir)/tree $(dir)/perf)

distclean: ## remove build/
	rm -rf build

help: ## print this
	@awk -F ':.*## ' 'NF == 2 && /^[a-z]/ { printf "  %-14s%s\n", $$1, $$2 }' Makefile
	@echo
	@echo '  KERNEL_SRC=DIR  take Linux 7.3.y from DIR, not from Debian'
	@echo '  prefix=DIR      where to install; /usr/local by default'
	@echo '  NO_SETUP=1      list missing packages, but do not install them'

source: need-build need-libraries
	@scripts/get-source

need-%:
	@scripts/install-packages $*

.PHONY: $(shell sed -n 's/^\([a-z][a-z0-9-]*\):.*/\1/p' Makefile)
