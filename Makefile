# SPDX-License-Identifier: GPL-2.0
PERF_FLAGS := LLVM_CONFIG=llvm-config-19 CORESIGHT=1 NO_LIBPYTHON=1 NO_LIBPERL=1 \
	      BUILD_BPF_SKEL=0 NO_RUST=1

.PHONY: all
all: build/pristine
	@scripts/lay-tree build/pristine build/tree
	@mkdir -p build/obj
	@$(MAKE) -C build/tree/tools/perf -f Makefile.perf O=$(CURDIR)/build/obj $(PERF_FLAGS) \
		$(CURDIR)/build/obj/perf
	@ln -sf obj/perf build/perf

build/pristine:
	mkdir -p $@
	cd $(KERNEL_SRC) && cp -a --parents Makefile $$(cat tools/perf/MANIFEST) $(CURDIR)/$@
