#!/bin/sh
# Grows the data partition, and then its file system. Growing the partition is one write to one
# sector. Growing the file system is journalled (see mend() in the initramfs). Each step is skipped
# once it is done, so the next boot finishes the work after a power cut.
set -eu
data=/var/lib/kmspin
SPARE_SECTORS=16384

[ "$(findmnt --noheadings --output FSTYPE $data)" = ext4 ] || exit 0
partition=$(realpath "/sys/dev/block/$(mountpoint --fs-devno $data)")
disk=$(dirname "$partition")
number=$(cat "$partition/partition")
start=$(cat "$partition/start") size=$(cat "$partition/size") end=$(cat "$disk/size")
[ "$end" -lt $((1 << 32)) ] || end=$(((1 << 32) - 1)) # as far as an MBR can count

if [ $((end - start - size)) -gt $SPARE_SECTORS ]; then
    echo ",$((end - start))" |
        sfdisk --quiet --no-reread --no-tell-kernel --wipe never -N "$number" "/dev/${disk##*/}"
    partx --update --nr "$number" "/dev/${disk##*/}"
fi
exec /usr/lib/systemd/systemd-growfs $data
