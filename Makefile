# SPDX-License-Identifier: GPL-2.0
# Documentation/building.md explains these targets; scripts/ does their work.

MAKEFLAGS += --no-print-directory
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

test: lint ## lint, build and run all our tests
	+@$(MAKE) suites

suites: all need-test ## build and run our suites, or those that match SUITES=WORDS
	@scripts/run-suites build/perf $${SUITES:+"$$SUITES"}

lint: source need-lint ## run checkpatch, shellcheck, flake8 and mypy
	@scripts/lint

clean: ## remove what was built, but keep what was downloaded
	rm -rf $(foreach dir,build build/*,$(dir)/obj $(dir)/tree $(dir)/perf)

distclean: ## remove build/
	rm -rf build

help: ## print this
	@awk -F ':.*## ' 'NF == 2 && /^[a-z]/ { printf "  %-14s%s\n", $$1, $$2 }' Makefile
	@echo
	@echo '  KERNEL_SRC=DIR  take Linux 7.3.y from DIR, not from Debian'
	@echo '  NO_SETUP=1      list missing packages, but do not install them'

source: need-build need-libraries
	@scripts/get-source

need-%:
	@scripts/install-packages $*

.PHONY: $(shell sed -n 's/^\([a-z][a-z0-9-]*\):.*/\1/p' Makefile)
