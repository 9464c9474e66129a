#!/bin/sh
# usage: make-boot-files.sh WORK
# Moves what the firmware loads from WORK/root to WORK/boot, and packs the rest as
# WORK/root.squashfs.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$1
root=$work/root boot=$work/boot early=$work/initramfs
version=$(ls "$root/usr/lib/modules")
modules=$root/usr/lib/modules/$version

FILE_SYSTEMS="vfat nls_cp437 nls_ascii ext4 squashfs"
USB_DISKS="usb-storage uas sd_mod"
TOUCH_AND_KEYS="evdev usbhid hid-generic hid-multitouch usbtouchscreen"
USB_NETWORK="r8152 asix ax88179_178a cdc_ether cdc_ncm smsc95xx"
FOR_STICKS="nls_utf8 exfat $(find "$modules" -name 'ntfs*.ko*' -printf '%f\n' | cut -d. -f1)"

# Prints the files of the named modules, each after the modules that it depends on. Fails on a name
# that this kernel does not know.
module_files() {
    modprobe --dirname "$root" --set-version "$version" --config /dev/null --show-depends --all \
        "$@" >"$work/modprobe.out"
    awk '$1 == "insmod" && !seen[$2]++ { print $2 }' "$work/modprobe.out"
}

# Puts modules in the initramfs, and names them in a list that init reads.
add_early_modules() {
    list=$1
    shift
    module_files "$@" >"$work/files"
    while read -r file; do
        xz -dcf "$file" >"$early/lib/$(basename "$file" .xz)"
        basename "$file" .xz
    done <"$work/files" >"$early/$list"
}

# shellcheck disable=SC2086
choose_modules() {
    depmod -b "$root" "$version"
    mkdir -p "$early/lib"
    # The watchdog's driver is first: on a Pi it is also what restarts the board after a panic.
    # init stops loading modules as soon as the system's disk appears.
    add_early_modules boot-modules $IMAGE_WATCHDOG_MODULES $FILE_SYSTEMS $IMAGE_BOOT_MODULES \
        $USB_DISKS
    # kmspin.service may use sound devices only if snd is loaded before it starts.
    add_early_modules gpu-modules snd $IMAGE_GPU_MODULES
    module_files $IMAGE_BOOT_MODULES $USB_DISKS snd $IMAGE_GPU_MODULES $IMAGE_OTHER_MODULES \
        $TOUCH_AND_KEYS $USB_NETWORK $FOR_STICKS autofs4 >"$work/files"
    find "$(realpath "$modules")" -name '*.ko*' | sort >"$work/all-files"
    xargs realpath <"$work/files" | sort | comm -23 "$work/all-files" - | xargs rm
    find "$modules" -type d -empty -delete
    # squashfs packs the modules nearly as well as xz, and unpacks them several times as fast.
    find "$modules" -name '*.ko.xz' -exec xz -d {} +
    depmod -b "$root" "$version"
}

kernel_arguments() {
    # The console is tty12, which is never in front, so no text can reach the screen. At loglevel=1
    # the serial port is silent too, except for a kernel panic; loglevel=0 would hide even a panic.
    echo "console=$IMAGE_SERIAL_PORT,115200 console=tty12 quiet loglevel=1 logo.nologo" \
        "vt.global_cursor_default=0 fbcon=font:TER16x32 systemd.show_status=0" \
        "panic=5 oops=panic softlockup_panic=1 hung_task_panic=1${IMAGE_KERNEL_ARGUMENTS:+ }$IMAGE_KERNEL_ARGUMENTS"
}

take_kernel() {
    mkdir -p "$boot"
    find "$root/boot" "$modules" -maxdepth 1 -type f -name 'vmlinuz*' -exec mv {} "$boot/vmlinuz" \;
    "$here/firmware/$IMAGE_FIRMWARE.sh" "$root" "$boot" "$(kernel_arguments)"
    find "$root/boot" -maxdepth 1 ! -type d -delete
    rm -rf "$root"/usr/lib/linux-image-* "$modules/dtb" "$modules/System.map"
}

make_initramfs() {
    mkdir -p "$early/bin" "$early/dev" "$early/proc" "$early/sys" "$early/root" "$early/cache"
    cp "$root/usr/bin/busybox" "$early/bin/"
    install -m 755 "$here/init" "$early/init"
    head -c 96 "$work/root.squashfs" >"$early/superblock"
    (cd "$early" && find . | cpio --quiet -o -H newc -R 0:0) | zstd -q -9 >"$boot/initrd.img"
}

choose_modules
take_kernel
mksquashfs "$root" "$work/root.squashfs" -all-root -comp zstd -Xcompression-level 9 -no-xattrs \
    -quiet -no-progress
make_initramfs
sed 's/$/\r/' "$work/packages.txt" >"$boot/packages.txt"
