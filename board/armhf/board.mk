# Any 32-bit ARM board from ARMv7 on.
BOARD_RUNS_ON := 32-bit (armhf) Debian, Armbian or Raspberry Pi OS, on ARMv7 or later
DEBIAN_ARCH := armhf
TRIPLET := arm-linux-gnueabihf
