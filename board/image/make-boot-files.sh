#!/bin/sh
# usage: make-boot-files.sh WORK
# Moves what the firmware loads from WORK/root to WORK/boot, and packs the rest as
# WORK/root.squashfs. It also makes WORK/release.json and WORK/update-initrd.img, for an update.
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

# usage: unpack_module FILE OUT
# Checking a module's signature and its type information (BTF) takes most of its loading time. Only
# Secure Boot requires the signature, so the other boards do without both. objcopy drops the signature.
unpack_module() {
    xz -dcf "$1" >"$2"
    [ "$IMAGE_FIRMWARE" = uefi ] || grep -qs '^CONFIG_MODULE_SIG_FORCE=y' "$root"/boot/config-* ||
        "$TRIPLET-objcopy" --remove-section='.BTF*' "$2"
}

# Names modules in a list that init reads, and puts them in the lib folder beside that list.
add_early_modules() {
    list=$1
    shift
    module_files "$@" >"$work/files"
    while read -r file; do
        unpack_module "$file" "${list%/*}/lib/$(basename "$file" .xz)"
        basename "$file" .xz
    done <"$work/files" >"$list"
}

# shellcheck disable=SC2086
choose_modules() {
    depmod -b "$root" "$version"
    mkdir -p "$early/lib" "$work/for-update/lib"
    # The watchdog's driver is first: on a Pi it is also what restarts the board after a panic.
    # init stops loading modules as soon as the system's disk appears.
    add_early_modules "$early/boot-modules" $IMAGE_WATCHDOG_MODULES $FILE_SYSTEMS \
        $IMAGE_BOOT_MODULES $USB_DISKS
    # kmspin.service may use sound devices only if snd is loaded before it starts.
    add_early_modules "$early/gpu-modules" snd $IMAGE_GPU_MODULES
    add_early_modules "$work/for-update/first-modules" loop
    module_files $IMAGE_BOOT_MODULES $USB_DISKS snd $IMAGE_GPU_MODULES $IMAGE_OTHER_MODULES \
        $TOUCH_AND_KEYS $USB_NETWORK $FOR_STICKS autofs4 >"$work/files"
    find "$(realpath "$modules")" -name '*.ko*' | sort >"$work/all-files"
    xargs realpath <"$work/files" | sort | comm -23 "$work/all-files" - | xargs rm
    find "$modules" -type d -empty -delete
    # squashfs packs the modules nearly as well as xz, and unpacks them several times as fast.
    find "$modules" -name '*.ko.xz' >"$work/files"
    while read -r file; do
        unpack_module "$file" "${file%.xz}"
        rm "$file"
    done <"$work/files"
    depmod -b "$root" "$version"
}

usual_arguments() {
    # The console is tty12, which is never in front, so no text can reach the screen. At loglevel=1
    # the serial port is silent too, except for a kernel panic; loglevel=0 would hide even a panic.
    echo "console=$IMAGE_SERIAL_PORT,115200 console=tty12 quiet loglevel=1 logo.nologo" \
        "vt.global_cursor_default=0 fbcon=font:TER16x32 systemd.show_status=0" \
        "panic=5 oops=panic softlockup_panic=1 hung_task_panic=1"
}

# src/manage/update/state.h describes a release. Its id is the time of the build.
describe_release() {
    built=$(date +%s)
    jq -n --arg id "$(printf %08x "$built")" --argjson built "$built" \
        --arg packages "$(cat "$work/packages-date")" --arg arguments "$(usual_arguments)" \
        '{$id, board: env.BOARD, firmware: env.IMAGE_FIRMWARE, version: env.VERSION, $built, $packages,
          $arguments, more_arguments: env.IMAGE_KERNEL_ARGUMENTS}' >"$work/release.json"
    cp "$work/release.json" "$root/etc/kmspin-release.json"
    openssl pkey -in "$UPDATE_KEY" -pubout -out "$root/etc/kmspin-update.pem"
}

take_kernel() {
    mkdir -p "$boot"
    find "$root/boot" "$modules" -maxdepth 1 -type f -name 'vmlinuz*' -exec mv {} "$boot/vmlinuz" \;
    "$here/firmware/$IMAGE_FIRMWARE.sh" "$root" "$boot" \
        "$(usual_arguments)${IMAGE_KERNEL_ARGUMENTS:+ }$IMAGE_KERNEL_ARGUMENTS"
    find "$root/boot" -maxdepth 1 ! -type d -delete
    rm -rf "$root"/usr/lib/linux-image-* "$modules/dtb" "$modules/System.map"
}

pack_initramfs() {
    (cd "$early" && find . | cpio --quiet -o -H newc -R 0:0) | zstd -q -9
}

make_initramfs() {
    mkdir -p "$early/bin" "$early/dev" "$early/proc" "$early/sys" "$early/root" "$early/cache"
    cp "$root/usr/bin/busybox" "$early/bin/"
    install -m 755 "$here/init" "$early/init"
    head -c 96 "$work/root.squashfs" >"$early/superblock"
    pack_initramfs >"$boot/initrd.img"
}

make_update_initramfs() {
    mkdir "$early/drive" "$early/data"
    cp "$work"/for-update/lib/* "$early/lib"
    sed -i "1r $work/for-update/first-modules" "$early/boot-modules" # after the watchdog
    cp "$here/init-update.sh" "$early/update.sh"
    jq -r .id "$work/release.json" >"$early/update-id"
    pack_initramfs >"$work/update-initrd.img"
}

choose_modules
take_kernel
describe_release
mksquashfs "$root" "$work/root.squashfs" -all-root -comp zstd -Xcompression-level 9 -no-xattrs \
    -quiet -no-progress
make_initramfs
make_update_initramfs
sed 's/$/\r/' "$work/packages.txt" >"$boot/packages.txt"
