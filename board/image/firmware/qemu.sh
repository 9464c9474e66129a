#!/bin/sh
# usage: qemu.sh ROOT BOOT KERNEL-ARGUMENTS
# QEMU has no firmware: boot.sh takes the kernel and its arguments off the drive.
set -eu
echo "$3" >"$2/cmdline.txt"
