# Raspberry Pi 4 and 400.
include board/arm64/board.mk
BOARD_FLAGS := -mtune=cortex-a72

IMAGE_FIRMWARE := raspberrypi
IMAGE_DEVICE_TREES := broadcom/bcm2711-rpi-*.dtb
IMAGE_BOOT_MODULES := sdhci-iproc mmc_block gpio-raspberrypi-exp gpio-regulator fixed
IMAGE_GPU_MODULES := clk-raspberrypi i2c-brcmstb v3d vc4
IMAGE_KERNEL_ARGUMENTS := cma=256M
