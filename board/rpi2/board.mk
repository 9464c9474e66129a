# Raspberry Pi 2, and later models under a 32-bit system.
include board/armhf/board.mk
BOARD_FLAGS := -mtune=cortex-a7
