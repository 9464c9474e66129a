# An x86-64 mini PC with UEFI, and Intel, AMD or virtio graphics. "make boot BOARD=pc" starts its
# image in QEMU.
include board/amd64/board.mk

IMAGE_KERNEL := linux-image-amd64
IMAGE_FIRMWARE := uefi
IMAGE_PACKAGES := shim-signed systemd-boot-efi-amd64-signed firmware-intel-graphics \
    firmware-amd-graphics firmware-realtek firmware-iwlwifi
IMAGE_SERIAL_PORT := ttyS0
IMAGE_WATCHDOG_MODULES := softdog wdat_wdt lpc_ich i2c-i801 iTCO_wdt sp5100_tco i6300esb
IMAGE_BOOT_MODULES := xhci-pci xhci-pci-renesas ehci-pci ahci vmd nvme sdhci-pci sdhci-acpi \
    rtsx_pci rtsx_pci_sdmmc mmc_block virtio_pci virtio_blk virtio_scsi
IMAGE_GPU_MODULES := virtio-gpu
IMAGE_OTHER_MODULES := i915 xe amdgpu radeon virtio-gpu bochs e1000 e1000e igb igc r8169 \
    snd-hda-intel snd-hda-codec-hdmi virtio_net acpi-cpufreq fan efivarfs \
    iwlmvm iwldvm rtw88_8821ce rtw88_8822be rtw88_8822ce rtw89_8852ae rtw89_8852be rtw89_8852ce \
    ccm gcm cmac ctr
