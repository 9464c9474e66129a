# The targets are listed in docs/developing.md.

VERSION := 0.9.0

PREFIX ?= /usr/local
SYSCONFDIR ?= /etc
IMPORT ?= 1
REMOTE ?= $(IMPORT)
VIDEO ?= $(IMPORT)
SYSTEMD ?= 1
UDEV ?= 1
INPUT ?= 1
MAN ?= 1
BUILD ?= build$(if $(BOARD),/$(BOARD))

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:

include mk/cross.mk
include mk/build.mk
include mk/install.mk
include mk/image.mk
include mk/test.mk
include mk/fuzz.mk

# For targets that start from nothing: a second make sees the packages that "deps" has installed.
SUBMAKE = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: deps run clean
deps:
	@tools/install-deps.sh build test

run:
	@tools/install-deps.sh build
	@$(SUBMAKE) all
	@$(BUILD)/kmspin run --no-wait || { \
	    $(BUILD)/kmspin render $(BUILD)/cube.png && \
	    echo "No usable display, for the reason above. The cube is in $(BUILD)/cube.png."; }

clean:
	rm -rf $(BUILD)
