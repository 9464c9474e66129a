#!/bin/sh
# usage: boot.sh [--print] IMAGE [SCREENSHOT.png]
# Boots the qemu image, in a window or, given a file name, for long enough to take a screenshot.
# With --print, only prints QEMU's arguments, one to a line.
set -eu
print=false
[ "$1" != --print ] || { print=true && shift; }
image=$1 screenshot=${2:-}

# QEMU stands in for a board's firmware, which would load these from the FAT partition.
files=$image.boot
mkdir -p "$files"
mcopy -no -i "$image@@4M" ::vmlinuz ::initrd.img ::cmdline.txt "$files"

set -- qemu-system-aarch64 -M virt -cpu cortex-a53 -smp 2 -m 1024 \
    -kernel "$files/vmlinuz" -initrd "$files/initrd.img" -append "$(cat "$files/cmdline.txt")" \
    -drive "file=$image,format=raw,if=none,id=card" -device virtio-blk-pci,drive=card \
    -device virtio-gpu-pci,id=gpu,romfile=,xres=800,yres=600
if $print; then
    printf '%s\n' "$@"
elif [ -z "$screenshot" ]; then
    exec "$@" -accel tcg -nic none -device qemu-xhci -device usb-tablet
else
    # Once the corner is no longer black and has stayed so, the cube is up.
    dump=$files/screen.ppm
    rm -f "$dump"
    {
        lit=0 waited=0
        while [ $lit -lt 4 ] && [ $((waited += 1)) -le 300 ]; do
            echo "screendump \"$dump\""
            sleep 1
            [ "$(tail -c 3 "$dump" | tr -d '\0' | wc -c)" -eq 0 ] || lit=$((lit + 1))
        done
        echo "screendump \"$screenshot\" -f png"
        echo quit
    } | "$@" -accel tcg -nic none -display none -serial none -monitor stdio >/dev/null
    echo "The guest's screen is in $screenshot."
    [ "$(tail -c 3 "$dump" | tr -d '\0' | wc -c)" -gt 0 ] || { echo "It stayed black." >&2 && exit 1; }
fi
