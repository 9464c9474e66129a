# Raspberry Pi 3 and Zero 2 W.
include board/arm64/board.mk
BOARD_FLAGS := -mtune=cortex-a53

IMAGE_FIRMWARE := raspberrypi
IMAGE_DEVICE_TREES := broadcom/bcm2837-rpi-*.dtb
IMAGE_BOOT_MODULES := bcm2835 bcm2835-dma sdhci-iproc pwrseq_simple mmc_block
IMAGE_GPU_MODULES := clk-raspberrypi i2c-bcm2835 vc4
IMAGE_KERNEL_ARGUMENTS := cma=128M
