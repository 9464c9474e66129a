# Raspberry Pi 3 and Zero 2 W.
include board/arm64/board.mk
BOARD_FLAGS := -mtune=cortex-a53

IMAGE_KERNEL := linux-image-arm64
IMAGE_FIRMWARE := raspberrypi
IMAGE_PACKAGES := raspi-firmware firmware-brcm80211
IMAGE_FIRMWARE_FILES := bootcode.bin start.elf fixup.dat
IMAGE_DEVICE_TREES := bcm2837-rpi-*.dtb
IMAGE_CMA_MB := 128
IMAGE_SERIAL_PORT := ttyS1
IMAGE_WATCHDOG_MODULES := bcm2835_wdt
IMAGE_BOOT_MODULES := fixed bcm2835 sdhci-iproc mmc_block phy-generic dwc2 onboard_usb_dev
IMAGE_GPU_MODULES := i2c-bcm2835 vc4
IMAGE_OTHER_MODULES := lan78xx microchip smsc raspberrypi-cpufreq cpufreq-dt \
    bcm2835_thermal bcm2835-rng leds-gpio \
    brcmfmac brcmfmac-wcc brcmfmac-cyw
