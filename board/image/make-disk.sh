#!/bin/sh
# usage: make-disk.sh WORK
# Puts the four partitions together as WORK/kmspin.img.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$1
DATA_MB=256 # until the first boot, when it grows

mcopy -s -Q -i "$work/drive.vfat" "$work"/boot/* ::
mke2fs -q -t ext4 -m 0 -L kmspin-cache -E nodiscard "$work/cache.ext4" "${CACHE_MB}M" >/dev/null

# The data partition's block size, inodes and journal suit the size that it will grow to. meta_bg
# lets it grow to any size.
mkdir -p "$work/data/remote/deliveries"
echo 1 >"$work/data/layout"
mke2fs -q -t ext4 -m 0 -L kmspin-data -b 4096 -i 32768 -I 256 -J size=32 \
    -O meta_bg,^resize_inode,casefold -d "$work/data" "$work/data.ext4" "${DATA_MB}M" >/dev/null
# Make the deliveries folder ignore letter case, like the FAT drives that content comes from.
debugfs -w -R 'set_inode_field remote/deliveries flags 0x40080000' "$work/data.ext4" 2>/dev/null

genimage --loglevel 0 --config "$here/genimage.cfg" --inputpath "$work" --outputpath "$work" \
    --rootpath "$work/data" --tmppath "$work/tmp"
