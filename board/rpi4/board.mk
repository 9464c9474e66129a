# Raspberry Pi 4 and 400.
include board/arm64/board.mk
BOARD_FLAGS := -mtune=cortex-a72

IMAGE_KERNEL := linux-image-arm64
IMAGE_FIRMWARE := raspberrypi
IMAGE_PACKAGES := raspi-firmware firmware-brcm80211
IMAGE_FIRMWARE_FILES := start4.elf fixup4.dat
IMAGE_DEVICE_TREES := bcm2711-rpi-*.dtb
IMAGE_CMA_MB := 256
IMAGE_SERIAL_PORT := ttyS1
IMAGE_WATCHDOG_MODULES := bcm2835_wdt
IMAGE_BOOT_MODULES := gpio-regulator fixed sdhci-iproc mmc_block reset-raspberrypi xhci-pci \
    phy-generic dwc2
IMAGE_GPU_MODULES := v3d vc4
IMAGE_OTHER_MODULES := genet broadcom raspberrypi-cpufreq cpufreq-dt \
    bcm2711_thermal iproc-rng200 leds-gpio \
    brcmfmac brcmfmac-wcc brcmfmac-cyw
