# Tests, linters and benchmarks.

PYTHON ?= /usr/bin/python3
PYTEST = env KMSPIN_BUILD=$(BUILD) $(PYTHON) -B -m pytest -q $(PYTEST_FLAGS)
ON_ALL_CORES := --numprocesses=$(shell nproc)
SANITIZED_PYTEST = $(subst =$(BUILD),=$(BUILD)/sanitized,$(PYTEST))
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
STAGE := tools/stage.sh
ONE_BY_ONE = $(MAKE) --no-print-directory -j1
SANITIZED = $(SUBMAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' WERROR=1

# What both the unit tests and the whole-frame counts are built on.
PLAYER_SOURCES := $(NAME_SOURCES) $(filter-out %/kms/hotplug.c, \
    $(call sources,$(addprefix common/,base flat settings) $(addprefix kmspin/,assets scene show kms display)))

# The fakes stand in for libdrm, src/kmspin/gpu, the device nodes, the clock and the service manager.
UNIT_SOURCES := $(wildcard tests/unit/*.c tests/fake/*.c) \
    $(filter-out %/base/clock.c %/kms/node.c,$(PLAYER_SOURCES)) \
    $(addprefix src/kmspin/,input/fingers.c render/deform.c render/vertex_layout.c) \
    $(addprefix src/kmspin/daemon/,problem_log.c messages.c manager_report.c) \
    src/manage/remote/rate_limit.c

$(BUILD)/obj/tests/%.o: private OUR_CPPFLAGS += -Itests

$(BUILD)/unit-tests: $(call objects,$(UNIT_SOURCES))
	$(call say,link) $(LINK) -o $@ $^ $$($(PKG_CONFIG) --libs cmocka cglm libxxhash) -lm -ldl

$(BUILD)/meddle.so $(BUILD)/probe.so $(BUILD)/fail.so: $(BUILD)/%.so: tests/support/%.c $(BUILD)/flags
	$(call say,link) $(COMPILE) $(CORE_CFLAGS) -fno-sanitize=all -shared -fPIC -o $@ $< -ldl

$(BUILD)/touch: $(call objects,tests/support/touch.c)
	$(call say,link) $(LINK) -o $@ $^

$(BUILD)/link-shaders: $(call objects,tests/support/link_shaders.c)
	$(call say,link) $(LINK) -o $@ $^ $(CORE_LIBS)

$(BUILD)/shim/whole-frames: $(BUILD)/obj/shaders.o $(call objects,$(wildcard tests/shim/*.c) \
    $(PLAYER_SOURCES) $(call sources,common/helper kmspin/loader kmspin/gpu kmspin/render) \
    src/kmspin/cli/offline_show.c src/kmspin/daemon/wall_clock.c)
	$(call say,link) $(LINK) -rdynamic -o $@ $^ $(CORE_LIBS) -lm -ldl -pthread

# kmspin on a simulated display. Where two objects define a function, the earlier object wins.
test-programs: $(BUILD)/kmspin-simulated
$(BUILD)/kmspin-simulated: $(call objects,tests/support/simulated_display.c src/common/base/clock.c \
    $(addprefix tests/fake/,boards.c cec.c kernel.c libdrm_change.c libdrm_query.c)) \
    $(filter-out %/kms/node.o,$(CORE_OBJECTS))
	$(call say,link) $(LINK) -Wl,--allow-multiple-definition -o $@ $^ $(CORE_LIBS) -lm -ldl -pthread \
	    -Wl,--wrap=kms_node_open,--wrap=kernel_commit,--wrap=drmHandleEvent,--wrap=context_create

$(BUILD)/settings-doc: $(call objects,tools/settings-doc.c $(NAME_SOURCES) $(call sources,common/base common/settings))
	$(call say,link) $(LINK) -o $@ $^ $(CORE_LIBS) -lm -ldl

.PHONY: test-programs test test-all test-sanitized test-boards test-page test-guest test-paced test-images \
    test-debian-12 test-debian-13 test-release soak bench lint run-linters docs pictures
test-programs: all $(BUILD)/meddle.so $(BUILD)/fail.so $(BUILD)/touch $(BUILD)/settings-doc

test: deps
	@$(STAGE) build $(SUBMAKE) test-programs
	@$(STAGE) 'unit build' $(SANITIZED) $(BUILD)/sanitized/unit-tests
	@$(STAGE) 'unit and host tests' $(PYTEST) $(ON_ALL_CORES) tests/unit tests/host

# The guest's disk is made beside the first tests, as that is mostly waiting for the network. The
# boards' tests then take what time the guest leaves. The public samples under the sanitizers are left
# to test-release.
test-all: lint
	@tools/install-deps.sh build test test-all package
	@$(SUBMAKE) test-programs
	@tests/guest/build-root.sh >$(BUILD)/guest.log 2>&1 & \
	    KMSPIN_SAMPLES=none $(ONE_BY_ONE) test-sanitized; status=$$?; wait; exit $$status
	@$(STAGE) 'page tests' $(PYTEST) tests/page
	@$(STAGE) 'boards tests' nice -n 19 $(PYTEST) -m 'not release' tests/boards >$(BUILD)/boards.log 2>&1 & \
	    $(STAGE) 'guest tests' $(PYTEST) -m 'not release' tests/guest; guest=$$?; wait $$!; boards=$$?; \
	    cat $(BUILD)/boards.log; exit $$((guest || boards))

# What does not fit in CI's time.
test-release: deps
	@$(STAGE) 'sanitized build' $(SANITIZED) test-programs $(BUILD)/sanitized/unit-tests
	@STORIES=3000 $(STAGE) 'random unit tests' $(BUILD)/sanitized/unit-tests 'random_*'
	@FUZZ_FILES=500 STORE_STORIES=30 $(ONE_BY_ONE) test-sanitized
	@$(ONE_BY_ONE) test-boards test-guest PYTEST_FLAGS='-m release'
	@$(ONE_BY_ONE) test-debian-12 test-debian-13 test-paced test-images

# The README's two commands, on a system that has nothing installed for them. They need root.
test-debian-12: RELEASE := bookworm
test-debian-13: RELEASE := trixie
test-debian-12 test-debian-13: test-debian-%:
	@tools/install-deps.sh bootstrap
	@$(STAGE) 'bare Debian $*' tests/host/in-bare-debian.sh $(RELEASE) 'make run && make test'

# The whole program under ASan and UBSan, on the same tests.
test-sanitized:
	@$(STAGE) 'sanitized build' $(SANITIZED) test-programs
	@$(STAGE) 'sanitized tests' $(SANITIZED_PYTEST) $(ON_ALL_CORES) -m 'not unsanitized' tests/host

test-boards test-page test-guest test-paced test-images: test-%:
	@tools/install-deps.sh build test test-all \
	    $(if $(filter images,$*),image +qemu-system-arm +ovmf +openssh-client +python3-libfdt \
	        +tesseract-ocr +exfatprogs +ntfs-3g) \
	    $(if $(filter paced,$*),+cpio +kmod +xz-utils)
	@$(SUBMAKE) test-programs
	@$(STAGE) '$* tests' $(PYTEST) tests/$*

soak:
	@SOAK_FRAMES=100000 SOAK_REPLUGS=500 $(MAKE) test-guest PYTEST_FLAGS='-s -k nothing_grows'

# BENCH names the sections to run; all of them by default.
bench:
	@tools/install-deps.sh build test guest +qemu-user +qemu-system-arm +openssh-client \
	    +libvips-tools +assimp-utils +time
	@$(SUBMAKE) test-programs $(BUILD)/probe.so
	@PYTHONPATH=tests/support KMSPIN_BUILD=$(BUILD) $(PYTHON) -B tests/bench/run.py $(BENCH)

C_FILES := $(sort $(shell find src $(wildcard tests) tools -name '*.[ch]' -o -name '*.cpp'))
TIDY = $(patsubst %,$(BUILD)/tidy/%.ok,$(filter %.c %.cpp,$(C_FILES)))

lint:
	@tools/install-deps.sh build test lint
	@$(STAGE) linters $(SUBMAKE) run-linters
	@$(STAGE) clang-tidy $(SUBMAKE) $(TIDY) >/dev/null

run-linters:
	clang-format --dry-run -Werror $(C_FILES)
	shellcheck .ci/run $(wildcard tools/*.sh tests/*/*.sh board/*.sh board/*/*.sh) \
	    $(wildcard board/image/*/*.sh board/image/root/usr/libexec/kmspin/*.sh) \
	    board/image/init data/kmspin.bash $(wildcard debian/kmspin*.p*)
	$(PYTHON) -m flake8 tests board
	$(PYTHON) -m mypy --strict --cache-dir=/dev/null board/image/packages.py
	+@$(SUBMAKE) BUILD=$(BUILD)/strict WERROR=1 all
	tools/check-layers.sh $(BUILD)/strict/obj

$(BUILD)/tidy/%.ok: % $(filter %.h,$(C_FILES)) .clang-tidy
	@out=$$(clang-tidy --quiet $* -- $(if $(filter %.c,$*),$(C_STANDARD),$(CXX_STANDARD)) -Itests \
	    $(OUR_CPPFLAGS) $(WARNINGS) \
	    $(CORE_CFLAGS) $(IMPORT_CFLAGS) $(REMOTE_CFLAGS) 2>&1) || { echo "$$out" >&2; exit 1; }
	@mkdir -p $(@D) && touch $@

# Rewrites the files that are made from the settings table. A test checks that they are current.
docs: $(BUILD)/settings-doc
	$< markdown >docs/settings.md
	$< conf >data/kmspin.conf
	$< scdoc >data/kmspin.conf.5.scd

pictures: all
	@tools/install-deps.sh test test-all package
	PYTHONPATH=tests/support KMSPIN_BUILD=$(BUILD) $(PYTHON) -B tests/gallery.py
