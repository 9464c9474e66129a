# QEMU's arm64 "virt" machine with virtio-gpu. "make boot BOARD=qemu" starts its image.
include board/arm64/board.mk

IMAGE_BOOT_MODULES := virtio_pci virtio_blk
IMAGE_GPU_MODULES := virtio-gpu
