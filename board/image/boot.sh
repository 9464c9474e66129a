#!/bin/sh
# usage: boot.sh [--print] qemu|pc IMAGE [SCREENSHOT.png]
# Boots an image, in a window or, given a file name, for long enough to take a screenshot.
# With --print, only prints QEMU's arguments, one to a line.
set -eu
print=false
[ "$1" != --print ] || { print=true && shift; }
board=$1 image=$2 screenshot=${3:-}
files=$image.boot
mkdir -p "$files"

if [ "$board" = pc ]; then
    # Without a place for its variables, OVMF would write them to the drive.
    cp /usr/share/OVMF/OVMF_VARS_4M.fd "$files/variables.fd"
    # Only one processor. A second processor can run QEMU's stale translation of code that the
    # kernel has just patched, and the boot then panics on an int3.
    set -- qemu-system-x86_64 -M q35 -cpu Nehalem -smp 1 \
        -drive if=pflash,format=raw,readonly=on,file=/usr/share/OVMF/OVMF_CODE_4M.fd \
        -drive "if=pflash,format=raw,file=$files/variables.fd" \
        -device qemu-xhci -device usb-storage,drive=card,bootindex=0 \
        -vga none -device virtio-vga,id=gpu,xres=800,yres=600
else
    # QEMU stands in for a board's firmware, which would load these files from the drive.
    "$(dirname "$0")/load-kernel.sh" "$image" "$files"
    set -- qemu-system-aarch64 -M virt -cpu cortex-a53 -smp 2 \
        -kernel "$files/vmlinuz" -initrd "$files/initrd.img" -append "$(cat "$files/cmdline.txt")" \
        -device qemu-xhci -device virtio-blk-pci,drive=card \
        -device virtio-gpu-pci,id=gpu,romfile=,xres=800,yres=600
fi
set -- "$@" -m 1024 -drive "file=$image,format=raw,if=none,id=card"

# Tests the screen's last pixel, which is black until kmspin draws its background there.
is_lit() {
    [ "$(tail -c 3 "$files/screen.ppm" | tr -d '\0' | wc -c)" -gt 0 ]
}

if $print; then
    printf '%s\n' "$@"
elif [ -z "$screenshot" ]; then
    exec "$@" -accel tcg -nic none -device usb-tablet
else
    : >"$files/screen.ppm"
    {
        lit=0 waited=0
        while [ $lit -lt 4 ] && [ $((waited += 1)) -le 300 ]; do
            echo "screendump \"$files/screen.ppm\""
            sleep 1
            ! is_lit || lit=$((lit + 1))
        done
        echo "screendump \"$screenshot\" -f png"
        echo quit
    } | "$@" -accel tcg -nic none -display none -serial none -monitor stdio >/dev/null
    echo "The guest's screen is in $screenshot."
    is_lit || { echo "It stayed black." >&2 && exit 1; }
fi
