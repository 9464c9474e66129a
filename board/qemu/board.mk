# QEMU's arm64 "virt" machine with virtio-gpu. "make boot BOARD=qemu" starts its image.
include board/arm64/board.mk

IMAGE_KERNEL := linux-image-arm64
IMAGE_FIRMWARE := qemu
IMAGE_SERIAL_PORT := ttyAMA0
IMAGE_WATCHDOG_MODULES := softdog
IMAGE_BOOT_MODULES := virtio_pci virtio_blk xhci-pci
IMAGE_GPU_MODULES := virtio-gpu
IMAGE_OTHER_MODULES := virtio_net
