#!/bin/sh
# usage: load-kernel.sh IMAGE FOLDER [FILE...]
# Does what a Raspberry Pi's firmware would do, for QEMU: copies the kernel, its initramfs, its
# command line and these files off the drive. They are under the os_prefix in system.txt, if there is
# a kernel there.
set -eu
drive=$1@@4M folder=$2
shift 2
prefix=$(mtype -i "$drive" ::system.txt 2>/dev/null | sed -n 's/^os_prefix=//p')
mdir -i "$drive" "::${prefix}vmlinuz" >/dev/null 2>&1 || prefix=
for file in vmlinuz initrd.img cmdline.txt "$@"; do
    mcopy -no -i "$drive" "::$prefix$file" "$folder"
done
