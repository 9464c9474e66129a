#!/bin/sh
# usage: raspberrypi.sh ROOT BOOT KERNEL-ARGUMENTS
# Moves the firmware's files and the device trees to BOOT.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$1 boot=$2

# Prints each property of a device tree on a line of its own, after its node's path.
properties_of() {
    dtc -q -I dtb "$1" | awk '
        / \{$/ { path[depth + 1] = depth++ ? path[depth - 1] $1 "/" : "/"; next }
        /^\t*\};$/ { depth--; next }
        depth && NF { print path[depth], $0 }' | sort
}

# Prints the source of an overlay that changes the device tree $1 into the device tree $2.
overlay_between() {
    properties_of "$1" >"$boot/properties"
    echo '/dts-v1/; /plugin/;'
    properties_of "$2" | comm -13 "$boot/properties" - | while read -r node name _; do
        [ "$node" = / ] || node=${node%/}
        value=$(fdtget -t bx "$2" "$node" "${name%;}" | sed -E 's/\<(.)\>/0\1/g')
        echo "&{$node} { ${name%;} = [$value]; };"
    done
    rm "$boot/properties"
}

for file in $IMAGE_FIRMWARE_FILES; do
    cp "$root/usr/lib/raspi-firmware/$file" "$boot"
    cp "$root/usr/share/doc/raspi-firmware/copyright" "$boot/firmware-licence.txt"
done
rm -rf "$root/usr/lib/raspi-firmware"
cp "$here/config.txt" "$boot"
echo "$3" >"$boot/cmdline.txt"

# Set the size of CMA in the device tree, which also limits the addresses that CMA may use. The
# kernel argument cma= would discard that limit.
find "$root/usr/lib" -name "$IMAGE_DEVICE_TREES" -exec cp {} "$boot" \;
for tree in "$boot"/*.dtb; do
    high=$([ "$(fdtget "$tree" /reserved-memory '#size-cells')" = 1 ] || echo 0)
    # shellcheck disable=SC2086
    fdtput "$tree" /reserved-memory/linux,cma size $high $((IMAGE_CMA_MB << 20))
done

# A Pi 5's firmware always loads the device tree for the original chip. On the later D0 chip it adds
# the overlay bcm2712d0.dtbo, which Debian lacks. Without that overlay the kernel reads the wrong
# registers, and panics.
if [ -e "$boot/bcm2712-d-rpi-5-b.dtb" ]; then
    mkdir "$boot/overlays"
    overlay_between "$boot/bcm2712-rpi-5-b.dtb" "$boot/bcm2712-d-rpi-5-b.dtb" |
        dtc -q -o "$boot/overlays/bcm2712d0.dtbo"
    # The radio's calibration file is named after the board's first "compatible", which the overlay
    # changes. The radio is the same.
    calibration=brcmfmac43455-sdio.raspberrypi,5-model-b
    ln -sf "$calibration.txt" "$root/usr/lib/firmware/brcm/$calibration-d0.txt"
fi
