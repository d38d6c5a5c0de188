# SPDX-License-Identifier: GPL-2.0
# Run by scripts/fuzz in build/fuzz. The linker drops what a fuzzer cannot reach,
# so that little of perf is needed.
here  := $(dir $(MAKEFILE_LIST))
tools := tree/tools
util  := $(tools)/perf/util
arch  := $(if $(CROSS),x86,arm64)

CC       := clang-19
CPPFLAGS := -MMD -D_GNU_SOURCE -DHAVE_LIBELF_SUPPORT -DHAVE_LIBDW_SUPPORT \
	    $(addprefix -I$(tools)/,perf/util/include perf/arch/$(arch)/include include \
	      arch/$(arch)/include/uapi include/uapi arch/$(arch)/include \
	      perf/util perf lib lib/perf/include)
CFLAGS   := -g -O1 -fno-strict-aliasing -funsigned-char -ffunction-sections -fdata-sections \
	    -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
LDFLAGS  := -fuse-ld=lld -Wl,--gc-sections

objects = $(patsubst %.c,obj/%.o,$(wildcard $(1)))

arm64   := $(util)/annotate-arch/arm64
parser  := $(call objects,$(arm64)/listing/operands.c $(tools)/lib/ctype.c)
decoder := $(call objects,$(arm64)/decode/*.c $(arm64)/listing/spell.c $(tools)/lib/vsprintf.c)
tracker := $(call objects,$(arm64)/*.c $(arm64)/flow/*.c \
			  $(addprefix $(util)/,binary/*.c data-access/*.c) \
			  $(addprefix $(util)/,typeinfo/*.c typeinfo/*/*.c) \
			  $(addprefix $(util)/,typeflow/*.c typeflow/*/*.c) \
			  $(addprefix $(util)/,build-id.c hashmap.c mutex.c strbuf.c util.c) \
			  $(addprefix $(tools)/lib/,bitmap.c find_bit.c hweight.c rbtree.c) \
			  $(addprefix $(tools)/lib/,string.c zalloc.c))
tracker := $(filter-out obj/$(util)/typeinfo/btf/%,$(tracker))

profile := $(util)/data-profile
record  := $(call objects,$(addprefix $(profile)/,advice/*.c diff/*.c fields/*.c sharing/*.c) \
			  $(addprefix $(profile)/evidence/,*.c saved/*.c) \
			  $(addprefix $(profile)/input/,count.c sampler.c))

operands: obj/operands.o $(parser)
decoder: obj/decoder.o $(parser) $(decoder)
# The tracker also names kcore, dsos and the like, which it never uses on one file.
dwarf flow json: LDFLAGS += -no-pie -Wl,--unresolved-symbols=ignore-all
flow: obj/flow.o obj/host.o $(parser) $(decoder) $(tracker) | subject
dwarf: obj/dwarf.o obj/host.o $(parser) $(decoder) $(tracker) | dwarf-subject
# Loops over no members add 0 to NULL, which Clang alone calls an overflow.
$(record): CFLAGS += -fno-sanitize=pointer-overflow
json: obj/json.o obj/host.o $(parser) $(decoder) $(tracker) $(record)

decoder operands flow dwarf json:
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -ldw -lelf -o $@

subject: $(here)subject.c
	$(CROSS)gcc -g -O2 -fPIC -shared -march=armv8.1-a $< -o $@

# Between them, its units have both versions of lists, indexed forms, and type units.
dwarf-subject: $(here)subject.c $(here)classes.cc
	mkdir -p obj
	$(CROSS)gcc -gdwarf-5 -O2 -fPIC -march=armv8.1-a -c $< -o obj/gcc-5.o
	$(CC) --target=aarch64-linux-gnu -gdwarf-5 -O2 -fPIC -std=c++17 -ffunction-sections \
		-DNAMESPACE=five -c $(word 2,$^) -o obj/clang-5.o
	$(CROSS)g++ -gdwarf-4 -fdebug-types-section -O2 -fPIC -std=c++17 \
		-DNAMESPACE=four -c $(word 2,$^) -o obj/gcc-4.o
	$(CROSS)gcc -shared -nostdlib obj/gcc-5.o obj/clang-5.o obj/gcc-4.o -o $@

vpath %.c $(here)
obj/%.o: %.c
	mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

-include $(shell find . -path './obj/*.d')
