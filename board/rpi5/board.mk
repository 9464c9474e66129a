# Raspberry Pi 5. Debian 12's kernel does not boot it, so there is no card image.
include board/arm64/board.mk
BOARD_FLAGS := -mtune=cortex-a76
