# Coverage-guided fuzzing of our own parsers, with libFuzzer. GCC has no fuzzer, so this one program
# is built with clang. tests/fuzz/run.py lists the options.

CLANG ?= clang
# Tracing each comparison would take over half of the time, and the seeds and dictionaries already
# have the magic numbers. Unlike GCC, clang's pointer check reports NULL + 0, as in an empty GArray.
FUZZ_CFLAGS := $(SANITIZE) -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp \
    -fno-sanitize=pointer-overflow
FUZZ_SOURCES := $(wildcard tests/fuzz/*.c) src/manage/store/ini_editor.c src/kmspin/render/deform.c

# The linker sends calls of these functions to their stand-ins.
FUZZ_WRAPPED = $(shell sed -n 's/.*STANDS_IN_FOR(\([a-z_]*\));$$/\1/p' tests/fuzz/stand_ins.c)

$(call objects,$(wildcard tests/fuzz/*.c)): private LIBRARY_CFLAGS = $(IMPORT_CFLAGS)

$(BUILD)/fuzzer: $(call objects,$(FUZZ_SOURCES)) $(filter-out %/import/main.o,$(IMPORT_OBJECTS)) $(MODULE_OBJECTS)
	$(call say,link) $(LINK) -fsanitize=fuzzer -fsanitize-link-c++-runtime -o $@ $^ \
	    $(FUZZ_WRAPPED:%=-Wl,--wrap=%) $(IMPORT_LIBS)

.PHONY: test-fuzz
test-fuzz:
	@tools/install-deps.sh build test fuzz
	@$(STAGE) 'fuzz build' $(SUBMAKE) BUILD=$(BUILD)/fuzz CC=$(CLANG) CXX=$(CLANG) \
	    CFLAGS='$(FUZZ_CFLAGS)' $(BUILD)/fuzz/fuzzer
	@PYTHONPATH=tests/support:tests/host/importers $(STAGE) fuzzing \
	    $(PYTHON) -B tests/fuzz/run.py $(BUILD)/fuzz/fuzzer $(DEV_CACHE)/fuzz
