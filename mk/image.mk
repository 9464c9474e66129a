# SD card images, updates and releases.

.PHONY: image update system boot release

# Together with the system, these leave about 2 GB of a card that is sold as 8 GB.
CARD_MB ?= 2304
CACHE_MB ?= 2560
COMPRESS ?= 1
IMAGE_BOARDS = $(patsubst board/%/board.mk,%,$(shell grep -l ^IMAGE_KERNEL board/*/board.mk))
UPDATE_KEY ?= $(or $(XDG_CONFIG_HOME),$(HOME)/.config)/kmspin/update-key.pem
IMAGE_SETTINGS := BOARD DEBIAN_ARCH TRIPLET VERSION UPDATE_KEY CARD_MB CACHE_MB COMPRESS $(addprefix IMAGE_, \
    KERNEL KERNEL_ARGUMENTS PACKAGES FIRMWARE FIRMWARE_FILES DEVICE_TREES CMA_MB SERIAL_PORT \
    WATCHDOG_MODULES BOOT_MODULES GPU_MODULES OTHER_MODULES)
quoted = '$(subst ','\'',$(1))'

# All images of one architecture get the same packages.
IMAGE_DEBS := build/$(DEBIAN_ARCH)-$(SUITE)

# "make image update" makes both from one system. CONTENT is checked by a kmspin for this machine.
image update: system
	@:
system:
	$(if $(IMAGE_KERNEL),,$(error There are images for BOARD= $(IMAGE_BOARDS)))
	$(if $(filter trixie,$(SUITE)),,$(error Images are made from trixie))
	@tools/install-deps.sh bootstrap image $(if $(value CONTENT),build)
	@board/image/find-key.sh $(call quoted,$(UPDATE_KEY))
	$(if $(value CONTENT),@$(SUBMAKE) BOARD= BUILD=build all)
	@$(MAKE) --no-print-directory deb SUITE=$(SUITE) BOARD=$(DEBIAN_ARCH) BUILD=$(IMAGE_DEBS)
	@mkdir -p $(BUILD)
	@$(foreach name,$(IMAGE_SETTINGS),$(name)=$(call quoted,$($(name)))) \
	    CONTENT=$(call quoted,$(value CONTENT)) HOST_KMSPIN=build/kmspin \
	    board/image/build.sh $(BUILD) '$(filter image update,$(MAKECMDGOALS))' $(call debs_in,$(IMAGE_DEBS))

# With no desktop to open a window on, it takes a screenshot.
SCREENSHOT ?= $(if $(DISPLAY)$(WAYLAND_DISPLAY),,$(BUILD)/screen.png)
boot:
	$(if $(filter qemu pc,$(BOARD)),,$(error Only BOARD=qemu and BOARD=pc boot on this machine))
	@test -e $(BUILD)/kmspin.img || $(MAKE) --no-print-directory image COMPRESS=0
	@tools/install-deps.sh +mtools $(if $(filter pc,$(BOARD)),+qemu-system-x86 +ovmf,+qemu-system-arm) \
	    $(if $(SCREENSHOT),,+qemu-system-gui)
	@board/image/boot.sh $(BOARD) $(BUILD)/kmspin.img $(SCREENSHOT)

# Each image is built with its update. The packages are for Debian 12 and later.
RELEASE_IMAGES ?= $(IMAGE_BOARDS)
RELEASE_PACKAGES ?= amd64 arm64 armhf
RELEASE_FOLDER := build/release/$(VERSION)
RELEASE_URL ?= file://$(abspath $(RELEASE_FOLDER))
release:
	@set -e; for board in $(RELEASE_IMAGES); do \
	    $(MAKE) --no-print-directory image update BOARD=$$board COMPRESS=1; done
	@set -e; for board in $(RELEASE_PACKAGES); do $(MAKE) --no-print-directory deb BOARD=$$board; done
	@board/image/gather-release.sh $(RELEASE_FOLDER) $(VERSION) $(call quoted,$(RELEASE_URL)) \
	    '$(RELEASE_IMAGES)' '$(RELEASE_PACKAGES)'
