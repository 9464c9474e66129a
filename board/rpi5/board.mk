# Raspberry Pi 5. Debian 13's own kernel has no drivers for its SD card slot, display and USB.
include board/arm64/board.mk
BOARD_FLAGS := -mtune=cortex-a76

IMAGE_KERNEL := linux-image-arm64/trixie-backports
IMAGE_FIRMWARE := raspberrypi
IMAGE_PACKAGES := firmware-brcm80211
IMAGE_DEVICE_TREES := bcm2712-*rpi-5-b.dtb
IMAGE_CMA_MB := 256
IMAGE_SERIAL_PORT := ttyAMA10
IMAGE_WATCHDOG_MODULES := bcm2835_wdt
IMAGE_BOOT_MODULES := pinctrl-brcmstb-bcm2712 gpio-brcmstb gpio-regulator fixed sdhci-brcmstb \
    mmc_block irq-bcm2712-mip rp1-pci clk-rp1 pinctrl-rp1 xhci-plat-hcd dwc3 nvme
IMAGE_GPU_MODULES := v3d vc4
IMAGE_OTHER_MODULES := macb broadcom raspberrypi-cpufreq cpufreq-dt iproc-rng200 \
    brcmfmac brcmfmac-wcc brcmfmac-cyw
