# Raspberry Pi Zero and 1: ARMv6. Debian's armhf start files and libraries are ARMv7 and crash
# here, so by default this builds for Debian's armel port. Raspberry Pi OS has its own ARMv6
# hard-float libraries: to build for it, name a copy of its root file system as SYSROOT.
BOARD_CPU_ARCH := v6
ifneq ($(and $(SYSROOT),$(wildcard $(SYSROOT)/usr/lib/arm-linux-gnueabihf)),)
BOARD_RUNS_ON := 32-bit Raspberry Pi OS, on any Raspberry Pi
DEBIAN_ARCH := armhf
TRIPLET := arm-linux-gnueabihf
BOARD_FLAGS := -marm -march=armv6+fp -mtune=arm1176jzf-s -mfloat-abi=hard
else
BOARD_RUNS_ON := Debian armel, on a Raspberry Pi Zero or 1 (not Raspberry Pi OS: see docs/cross-compiling.md)
DEBIAN_ARCH := armel
TRIPLET := arm-linux-gnueabi
BOARD_FLAGS := -marm -march=armv6+fp -mtune=arm1176jzf-s -mfloat-abi=softfp
endif
