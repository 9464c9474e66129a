# Cross builds. A board is a folder in board/ with a board.mk; see docs/cross-compiling.md.

SUITE ?= $(if $(filter image update boot,$(MAKECMDGOALS)),trixie,bookworm)
BOARDS := $(sort $(patsubst board/%/board.mk,%,$(wildcard board/*/board.mk)))
DEV_CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kmspin-dev

ifdef BOARD
ifneq ($(filter $(BOARDS),$(firstword $(BOARD))),$(BOARD))
$(error There is no board '$(BOARD)'. The boards are: $(BOARDS))
endif
include board/$(BOARD)/board.mk

# An SDK's environment names a compiler that knows its own target, flags and sysroot.
ifneq ($(or $(SDKTARGETSYSROOT),$(and $(CROSS_COMPILE),$(filter-out default,$(origin CC)))),)
BOARD_RUNS_ON := the system that this SDK belongs to
else

ifeq ($(origin CC),default)
CC := $(TRIPLET)-gcc
CXX := $(TRIPLET)-g++
TOOLCHAIN := $(if $(filter $(TRIPLET),$(shell gcc -dumpmachine 2>&-)),g++,g++-$(subst _,-,$(TRIPLET)))
endif

ifdef SYSROOT
ROOT := $(abspath $(SYSROOT))
BOARD_RUNS_ON := the system that $(SYSROOT) came from
else
SYSROOT_PACKAGES := $(shell tools/install-deps.sh --list libraries \
    $(if $(filter 1,$(IMPORT)),decoders) $(if $(filter 1,$(VIDEO)),video) $(if $(filter 1,$(REMOTE)),remote))
ROOT := $(DEV_CACHE)/sysroot-$(SUITE)-$(DEBIAN_ARCH)-$(firstword \
    $(shell echo $(SYSROOT_PACKAGES) | cat - board/sysroot.sh | cksum))
BOARD_RUNS_ON := $(BOARD_RUNS_ON); release $(SUITE)
endif

# Debian's cross compilers look in their own copy of libc before the sysroot, for headers and for
# start files. These flags put the sysroot's first. They are expanded late, once it exists.
ROOT_GCC = $(lastword $(sort $(shell ls -d $(ROOT)/usr/lib/gcc/$(TRIPLET)/*/crtbegin.o 2>&-)))
ROOT_CXX = $(shell ls -d $(ROOT)/usr/include/c++/* $(ROOT)/usr/include/$(TRIPLET)/c++/* 2>&-)
# A compiler cannot read the C++ headers of a later one, but its own work with the later library.
OWN_CXX = $(shell $(CXX) -xc++ -E -v /dev/null 2>&1 | grep '^ /[^ ]*/c++/[^ ]*$$')
ROOT_IS_LATER = $(shell ls $(ROOT)/usr/include/c++ 2>&- | awk -v own="$$($(CXX) -dumpversion)" 'int($$0) > int(own)')
ROOT_LIBS := $(addprefix $(ROOT)/,usr/lib/$(TRIPLET) lib/$(TRIPLET) usr/lib lib)
TARGET_FLAGS := $(BOARD_FLAGS) --sysroot=$(ROOT)
TARGET_INCLUDES = -nostdinc $(addprefix -idirafter ,$(shell $(CC) -print-file-name=include) \
    $(ROOT)/usr/include/$(TRIPLET) $(ROOT)/usr/include)
TARGET_CXX_INCLUDES = $(addprefix -isystem ,$(if $(ROOT_IS_LATER),$(OWN_CXX),$(ROOT_CXX)))
TARGET_LDFLAGS = $(foreach dir,$(dir $(ROOT_GCC)) $(ROOT_LIBS),-B$(dir) -L$(dir) -Wl,-rpath-link,$(dir))
PKG_CONFIG := PKG_CONFIG_PATH= PKG_CONFIG_SYSROOT_DIR=$(ROOT) \
    PKG_CONFIG_LIBDIR=$(ROOT)/usr/lib/$(TRIPLET)/pkgconfig:$(ROOT)/usr/lib/pkgconfig:$(ROOT)/usr/share/pkgconfig \
    pkg-config

.PHONY: toolchain
$(BUILD)/flags: toolchain
toolchain:
	@tools/install-deps.sh $(addprefix +,$(TOOLCHAIN) pkgconf libjs-sortable) $(if $(SYSROOT),,bootstrap)
	@$(if $(SYSROOT),test -d $(ROOT)/usr/include || \
	    { echo "SYSROOT=$(SYSROOT) has no usr/include." >&2; exit 1; }, \
	    board/sysroot.sh $(ROOT) $(SUITE) $(DEBIAN_ARCH) $(SYSROOT_PACKAGES))
endif

CHECK_PROGRAM = $(if $(BOARD_CPU_ARCH),&& board/check-cpu.sh $(BOARD_CPU_ARCH) $@)

.PHONY: print-sysroot
print-sysroot:
	@echo $(ROOT)
endif
