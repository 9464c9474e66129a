# Any 64-bit ARM board.
BOARD_RUNS_ON := 64-bit Debian, Armbian or Raspberry Pi OS
DEBIAN_ARCH := arm64
TRIPLET := aarch64-linux-gnu
