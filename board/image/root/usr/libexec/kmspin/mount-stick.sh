#!/bin/sh
# usage: mount-stick.sh NAME FOLDER
# Mounts a stick so that nothing on it can be written or run. It fails for the board's own disk.
# It does not fail with 1, which its unit counts as success.
set -eu
device=/dev/$1 folder=$2
own_disk=$(dirname "$(realpath "/sys/dev/block/$(mountpoint --fs-devno /boot/firmware)")")
case $(realpath "/sys/class/block/$1") in
"$own_disk" | "$own_disk"/*) exit 2 ;;
esac

case $(udevadm info --query=property --property=ID_FS_TYPE --value "$device") in
vfat) types=vfat names=utf8 ;;
exfat) types=exfat names=iocharset=utf8 ;;
*) types=ntfs3,ntfs names=iocharset=utf8 ;; # the driver's name depends on the kernel
esac
mkdir -p "$folder"
blockdev --setro "$device"
mount -t $types -o "ro,nosuid,nodev,noexec,umask=022,$names" "$device" "$folder" && exit
/usr/libexec/kmspin/kmspin-setup warn stick 30 \
    "The USB stick cannot be read. Format it as FAT32, exFAT or NTFS. The show is as it was."
exit 2
