#!/bin/sh
# usage: uefi.sh ROOT BOOT KERNEL-ARGUMENTS
# Moves the boot loader to BOOT. Debian's signed shim starts Debian's signed systemd-boot, so Secure
# Boot may be on or off. shim always looks for grubx64.efi, so systemd-boot is given that name.
set -eu
root=$1 boot=$2

mkdir -p "$boot/EFI/BOOT" "$boot/loader/entries"
mv "$root/usr/lib/shim/shimx64.efi.signed" "$boot/EFI/BOOT/BOOTX64.EFI"
mv "$root/usr/lib/systemd/boot/efi/systemd-bootx64.efi.signed" "$boot/EFI/BOOT/grubx64.efi"
rm -r "$root/usr/lib/shim" "$root/usr/lib/systemd/boot"
printf '%s\r\n' 'default kmspin*' 'timeout menu-disabled' 'editor no' 'auto-entries no' \
    'auto-firmware no' >"$boot/loader/loader.conf"
printf '%s\r\n' 'title kmspin' 'linux /vmlinuz' 'initrd /initrd.img' "options $3" \
    >"$boot/loader/entries/kmspin.conf"
