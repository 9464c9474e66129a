# A PC, for building against a Debian release other than the host's.
BOARD_RUNS_ON := Debian on a 64-bit PC
DEBIAN_ARCH := amd64
TRIPLET := x86_64-linux-gnu
