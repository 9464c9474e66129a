#!/bin/sh
# usage: build.sh OUT.img KMSPIN.deb
# Builds a card image from Debian's arm64 packages. It needs no loop device and no binfmt: the
# packages are unpacked, and the few things that their install scripts would do are done here.
# The board's IMAGE_* settings and CARD_MB come in the environment; "make image" sets them.
set -eu
PATH=$PATH:/usr/sbin:/sbin
here=$(cd "$(dirname "$0")" && pwd)
image=$(realpath -m "$1") deb=$2
work=$(mktemp -d "$image.XXXXXX")
trap 'rm -rf "$work"' EXIT
root=$work/root card=$work/card

in_root() {
    program=$1
    shift
    qemu-aarch64 -L "$root" "$root$program" "$@"
}

unpack() {
    depends=$(dpkg-deb --field "$deb" Depends Recommends |
        sed -E 's/[A-Za-z]+: //; s/\([^)]*\)//g; s/\|[^,]*//g; s/,/ /g' | xargs)
    # shellcheck disable=SC2086
    "$here/../extract.sh" "$root" bookworm arm64 base-files dash libc-bin mount systemd \
        systemd-sysv systemd-timesyncd systemd-resolved udev kmod busybox-static tzdata \
        linux-image-arm64 fontconfig fonts-noto-core fonts-wqy-microhei fonts-noto-color-emoji \
        ${IMAGE_FIRMWARE:+raspi-firmware} $depends
    dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink --no-same-owner -C "$root"
    kernel=$(ls "$root/lib/modules")
    depmod -b "$root" "$kernel"
}

configure() {
    cp -R "$here/root/." "$root"
    : >"$root/etc/machine-id"
    echo kmspin >"$root/etc/hostname"
    # shellcheck disable=SC2086
    printf '%s\n' $IMAGE_GPU_MODULES >"$root/etc/modules-load.d/gpu.conf"
    ln -sf /run/systemd/resolve/resolv.conf "$root/etc/resolv.conf"
    ln -s ../proc/self/mounts "$root/etc/mtab"
    rm -r "$root/etc/kmspin"
    ln -s /boot/firmware/kmspin "$root/etc/kmspin"

    units=$root/etc/systemd/system
    ln -s /lib/systemd/system/multi-user.target "$units/default.target"
    mkdir -p "$units/multi-user.target.wants"
    for unit in kmspin systemd-networkd systemd-resolved systemd-timesyncd; do
        ln -s "/lib/systemd/system/$unit.service" "$units/multi-user.target.wants/"
    done
    for unit in systemd-networkd.service systemd-networkd.socket systemd-resolved.service \
        systemd-timesyncd.service; do
        mkdir -p "$units/$unit.d"
        printf '[Unit]\nConditionPathExistsGlob=/boot/firmware/network-time*\n' \
            >"$units/$unit.d/on-request.conf"
    done
    # Nobody logs in, and no key on a keyboard should do anything.
    for unit in getty.target getty@.service serial-getty@.service systemd-logind.service \
        ctrl-alt-del.target dbus.socket dbus.service timers.target systemd-firstboot.service \
        systemd-remount-fs.service systemd-random-seed.service systemd-sysusers.service; do
        ln -sf /dev/null "$units/$unit"
    done

    # Every account is made locked: there is no password.
    printf 'g kvm - -\ng sgx - -\n' >"$root/usr/lib/sysusers.d/udev-groups.conf"
    in_root /bin/systemd-sysusers --root="$root" 2>/dev/null
    in_root /sbin/ldconfig -r "$root" -X
    libraries=/usr/lib/aarch64-linux-gnu/gdk-pixbuf-2.0
    in_root "$libraries/gdk-pixbuf-query-loaders" "$root$libraries"/*/loaders/*.so |
        sed "s|$root||" >"$(echo "$root$libraries"/2.*)/loaders.cache"
    in_root /usr/bin/fc-cache --system-only --sysroot="$root"
}

make_initramfs() {
    early=$work/initramfs
    mkdir -p "$early/bin" "$early/dev" "$early/proc" "$early/root" "$early/lib"
    cp "$root/bin/busybox" "$early/bin/"
    install -m 755 "$here/init" "$early/init"
    # shellcheck disable=SC2086
    modprobe --dirname "$root" --set-version "$kernel" --config /dev/null --show-depends --all \
        $IMAGE_BOOT_MODULES squashfs vfat nls_cp437 nls_ascii nls_utf8 crc32c_generic ext4 \
        >"$work/modules"
    awk '$1 == "insmod" && !seen[$2]++ { print $2 }' "$work/modules" | while read -r module; do
        cp "$module" "$early/lib/"
        basename "$module"
    done >"$early/modules"
    (cd "$early" && find . | cpio --quiet -o -H newc -R 0:0) | gzip >"$card/initrd.img"
}

fill_card() {
    mkdir -p "$card/kmspin"
    cp "$root/boot/vmlinuz-$kernel" "$card/vmlinuz"
    make_initramfs
    # Windows line ends, for Notepad.
    sed 's/$/\r/' "$here/../../data/kmspin.conf" >"$card/kmspin/kmspin.conf"
    sed 's/$/\r/' "$here/README.txt" >"$card/README.txt"
    volume=$(od -An -N4 -tx4 /dev/urandom | tr -d ' ' | tr a-f A-F)
    # The console is a terminal that is never in front, so no text can reach the screen.
    echo "kmspin_card=$(echo "$volume" | sed 's/..../&-/') console=tty12 quiet loglevel=0" \
        "logo.nologo vt.global_cursor_default=0 systemd.show_status=0" \
        "panic=5 $IMAGE_KERNEL_ARGUMENTS" >"$card/cmdline.txt"
    if [ -n "$IMAGE_FIRMWARE" ]; then
        cp "$root"/usr/lib/raspi-firmware/* "$here/config.txt" "$card/"
        cp "$root/usr/share/doc/raspi-firmware/copyright" "$card/firmware-licence.txt"
        # shellcheck disable=SC2086
        cp "$root/usr/lib/linux-image-$kernel"/$IMAGE_DEVICE_TREES "$card/"
    fi
}

trim() {
    # The licences stay.
    find "$root/usr/share/doc" -type f ! -name copyright -delete
    (
        cd "$root"
        rm -rf boot/* var/cache/apt var/lib/apt usr/lib/linux-image-* usr/lib/raspi-firmware \
            usr/share/man usr/share/info usr/share/locale usr/share/perl* usr/lib/*/perl*
        cd "lib/modules/$kernel/kernel"
        rm -rf drivers/gpu/drm/amd drivers/gpu/drm/nouveau drivers/gpu/drm/radeon \
            drivers/infiniband drivers/net/wireless drivers/scsi drivers/media/dvb* drivers/staging \
            drivers/net/ethernet/mellanox fs/[b-z]* net/netfilter
    )
    depmod -b "$root" "$kernel"
    (cd "$root" && mkdir -p boot/firmware srv var/cache/kmspin var/cache/private var/tmp var/log)
}

assemble() {
    mksquashfs "$root" "$work/root.squashfs" -all-root -comp zstd -Xcompression-level 9 -no-xattrs \
        -quiet -no-progress
    mke2fs -q -t ext4 -m 0 -L kmspin-cache "$work/cache.ext4" "${CACHE_MB}M" >/dev/null
    mkfs.vfat -C -F 32 -n KMSPIN -i "$volume" "$work/card.vfat" $((CARD_MB * 1024)) >/dev/null
    mcopy -s -i "$work/card.vfat" "$card"/* ::
    genimage --loglevel 0 --config "$here/genimage.cfg" --inputpath "$work" --outputpath "$work" \
        --rootpath "$card" --tmppath "$work/tmp"
    mv "$work/kmspin.img" "$image"
}

report() {
    echo "$image: $(du -m --apparent-size "$image" | cut -f1) MB"
    echo "  FAT partition: $CARD_MB MB, of which $(du -sm "$card" | cut -f1) MB is boot files"
    echo "  cache partition: $CACHE_MB MB, empty"
    echo "  root: $(du -m "$work/root.squashfs" | cut -f1) MB, from $(du -sm "$root" | cut -f1) MB;" \
        "the largest parts, in MB:"
    (cd "$root" && du -sm usr/lib/aarch64-linux-gnu/* usr/lib/modules usr/share/* usr/bin) |
        sort -rn | head -8 | sed 's/^/    /'
}

unpack
configure
fill_card
trim
assemble
report
