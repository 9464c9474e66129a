# Tests, linters and benchmarks.

PYTHON ?= /usr/bin/python3
PYTEST = $(PYTHON) -B -m pytest -q $(PYTEST_FLAGS)
PLAIN_PYTEST = env KMSPIN_BUILD=$(BUILD) $(PYTEST)
SANITIZED_PYTEST = env KMSPIN_BUILD=$(BUILD)/sanitized $(PYTEST)
ON_ALL_CORES := --numprocesses=$(shell nproc)
SANITIZE := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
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
    $(PLAYER_SOURCES) $(call sources,common/helper kmspin/loader kmspin/clips kmspin/gpu kmspin/render) \
    src/common/control/message.c src/kmspin/cli/offline_show.c src/kmspin/daemon/wall_clock.c)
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

.PHONY: test-programs test-builds test test-all test-boards test-page test-guest test-paced test-images \
    test-debian-12 test-debian-13 test-host-long test-release soak bench lint linters run-linters tidy docs \
    pictures
test-programs: all $(BUILD)/meddle.so $(BUILD)/fail.so $(BUILD)/touch $(BUILD)/settings-doc

test-builds: deps
	+@$(STAGE) build $(SUBMAKE) test-programs
	+@$(STAGE) 'sanitized build' $(SANITIZED) test-programs $(BUILD)/sanitized/unit-tests

# Each test runs once. The sanitizers double the cost of starting a program, so here they watch the
# unit tests and the tests on random input. test-host-long runs the other host tests under them.
test: test-builds
	@$(STAGE) 'sanitized tests' $(SANITIZED_PYTEST) $(ON_ALL_CORES) -m 'unit or random' tests/unit tests/host
	@$(STAGE) 'host tests' $(PLAIN_PYTEST) $(ON_ALL_CORES) -m 'not random' tests/host

# Makes the targets $(1), which run guests, and beside them the targets $(2). A guest needs more than
# one core only now and then, and has to keep time. So the other targets have the lowest priority,
# and their output follows the guests' output.
define beside_guests
@nice -n 19 $(ONE_BY_ONE) --keep-going $(2) >$(BUILD)/beside-guests.log 2>&1 & \
    $(ONE_BY_ONE) --keep-going $(1); guests=$$?; \
    wait $$!; others=$$?; cat $(BUILD)/beside-guests.log; exit $$((guests || others))
endef

test-all: export MARKS := not release
test-all: linters
	@tools/install-deps.sh build test test-all package
	+@$(SUBMAKE) test-programs
	$(call beside_guests,test-guest,test-boards test-page tidy)

# What does not fit in CI's time.
test-release: export MARKS := release
test-release: test-builds
	@tools/install-deps.sh lint test-all package fuzz $(IMAGE_TEST_PACKAGES) $(PACED_TEST_PACKAGES)
	$(call beside_guests,test-guest test-paced test-images,test-boards test-debian-12 test-debian-13 \
	    test-host-long test-fuzz tidy ANALYZER_STEPS=225000)

# Longer random runs, and the host tests that "make test" does not run under the sanitizers.
test-host-long: test-builds
	+@$(SUBMAKE) $(BUILD)/unit-tests
	@STORIES=3000 $(STAGE) 'long unit tests' $(BUILD)/unit-tests 'random_*'
	@FUZZ_FILES=500 STORE_STORIES=30 $(STAGE) 'long sanitized tests' $(SANITIZED_PYTEST) $(ON_ALL_CORES) \
	    -m 'not unsanitized' tests/host

# The README's two commands, on a system that has nothing installed for them. They need root.
test-debian-12: RELEASE := bookworm
test-debian-13: RELEASE := trixie
test-debian-12 test-debian-13: test-debian-%:
	@tools/install-deps.sh bootstrap
	@$(STAGE) 'bare Debian $*' tests/host/in-bare-debian.sh $(RELEASE) 'make run && make test'

# MARKS picks among the tests of the boards and the guest. The other suites run whole.
IMAGE_TEST_PACKAGES := image +qemu-system-arm +ovmf +openssh-client +python3-libfdt +tesseract-ocr \
    +unzip +exfatprogs +ntfs-3g +forensics-samples-files
PACED_TEST_PACKAGES := +cpio +kmod +xz-utils
test-boards test-page test-guest test-paced test-images: test-%:
	@tools/install-deps.sh build test test-all $(if $(filter images,$*),$(IMAGE_TEST_PACKAGES)) \
	    $(if $(filter paced,$*),$(PACED_TEST_PACKAGES))
	@$(SUBMAKE) test-programs
	@$(STAGE) '$* tests' $(PLAIN_PYTEST) $(if $(filter boards guest,$*),-m '$(MARKS)') tests/$*

soak:
	@SOAK_FRAMES=100000 SOAK_REPLUGS=500 $(MAKE) test-guest PYTEST_FLAGS='-s -k nothing_grows'

# BENCH names the sections to run; all of them by default.
bench:
	@tools/install-deps.sh build test guest +qemu-user +qemu-system-arm +openssh-client \
	    +chromium +chromium-driver +python3-selenium \
	    +libvips-tools +assimp-utils +time +forensics-samples-files $(PACED_TEST_PACKAGES)
	@$(SUBMAKE) test-programs $(BUILD)/probe.so
	@PYTHONPATH=tests/support KMSPIN_BUILD=$(BUILD) $(PYTHON) -B tests/bench/run.py $(BENCH)

C_FILES := $(sort $(shell find src $(wildcard tests) tools -name '*.[ch]' -o -name '*.cpp'))

lint: linters
	@$(ONE_BY_ONE) tidy

linters:
	@tools/install-deps.sh build test lint
	@$(STAGE) linters $(SUBMAKE) run-linters

# A build that already treats warnings as errors need not be made twice.
STRICT_BUILD := $(if $(WERROR),$(BUILD),$(BUILD)/strict)
run-linters: page/node_modules/.package-lock.json
	clang-format --dry-run -Werror $(C_FILES)
	shellcheck -x .ci/run $(wildcard tools/*.sh tests/*/*.sh board/*.sh board/*/*.sh) \
	    $(wildcard board/image/*/*.sh board/image/root/usr/libexec/kmspin/*.sh) \
	    board/image/init data/kmspin.init data/kmspin.bash $(wildcard debian/kmspin*.p*)
	$(PYTHON) -m flake8 tests board
	$(PYTHON) -m mypy --strict --cache-dir=/dev/null board/image/packages.py
	npm --prefix page run --silent lint
	+@$(SUBMAKE) BUILD=$(STRICT_BUILD) WERROR=1 all
	tools/check-layers.sh $(STRICT_BUILD)/obj

page/node_modules/.package-lock.json: page/package.json page/package-lock.json
	npm --prefix page ci --silent --ignore-scripts --no-audit --no-fund

# The static analyzer gives up on a function after this many steps. Most functions need far fewer, and
# the rest would take four fifths of the time, so only test-release uses clang's default.
ANALYZER_STEPS ?= 20000
TIDY := $(addprefix tidy/,$(filter %.c %.cpp,$(C_FILES)))
tidy:
	@$(STAGE) clang-tidy $(MAKE) --no-print-directory -j$(shell nproc) --silent $(TIDY)

tidy/%: FORCE
	@ANALYZER_STEPS=$(ANALYZER_STEPS) tools/tidy.sh $(DEV_CACHE)/tidy $* \
	    $(if $(filter %.c,$*),$(C_STANDARD),$(CXX_STANDARD)) -Itests $(OUR_CPPFLAGS) \
	    $(filter-out -Werror,$(WARNINGS)) $(CORE_CFLAGS) $(IMPORT_CFLAGS) $(VIDEO_CFLAGS) $(REMOTE_CFLAGS)

# Rewrites the files that are made from the settings table. A test checks that they are current.
docs: $(BUILD)/settings-doc
	$< markdown >docs/settings.md
	$< conf >data/kmspin.conf
	$< scdoc >data/kmspin.conf.5.scd

pictures: all
	@tools/install-deps.sh test test-all package
	PYTHONPATH=tests/support KMSPIN_BUILD=$(BUILD) $(PYTHON) -B tests/gallery.py
