#!/bin/sh
# Builds the Debian guest that the KMS tests boot, and prints its folder.
# The result is kept in the user's cache under a digest of this script, so it is
# rebuilt only when the recipe changes. kmspin itself is not in it: each boot
# brings the current build in.
set -eu
PATH=$PATH:/usr/sbin:/sbin

packages="linux-image-amd64 systemd-sysv udev kmod dbus kbd procps qemu-guest-agent
    libgl1-mesa-dri libegl1 libgles2 libgbm1 libinih1 libjson-c5 libpng16-16
    libgdk-pixbuf-2.0-0 liblcms2-2 libexif12 librsvg2-2 libwebpdemux2 libheif1 libinput10
    libdraco7 libzip4 libmeshoptimizer2d libgif7 libqrencode4 libwebpmux3 fonts-dejavu-core tzdata
    libavformat59 libswscale6 libasound2
    libmicrohttpd12 libcurl3-gnutls libarchive13 curl
    kmscube glmark2-es2-drm plymouth strace socat"

cache=${XDG_CACHE_HOME:-$HOME/.cache}/kmspin-dev
guest=$cache/guest-$(sha256sum <"$0" | cut -c1-12)

if [ ! -d "$guest" ]; then
    mkdir -p "$cache"
    work=$(mktemp -d "$cache/partial.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    # The hooks' $1 is the new root, expanded by mmdebstrap's shell.
    # shellcheck disable=SC2016
    mmdebstrap --variant=apt --arch=amd64 --include="$(echo "$packages" | xargs)" \
        --dpkgopt='path-exclude=/usr/share/doc/*' \
        --dpkgopt='path-exclude=/usr/share/locale/*' \
        --dpkgopt='path-exclude=/lib/modules/*/kernel/drivers/net/*' \
        --dpkgopt='path-exclude=/lib/modules/*/kernel/drivers/media/[!cr]*' \
        --dpkgopt='path-exclude=/lib/modules/*/kernel/sound/*' \
        --essential-hook='mkdir -p "$1/etc/initramfs-tools/conf.d"' \
        --essential-hook='echo MODULES=list >"$1/etc/initramfs-tools/conf.d/guest"' \
        --customize-hook='printf "virtio_pci\nvirtio_blk\next4\n" >>"$1/etc/initramfs-tools/modules"' \
        --customize-hook='rm "$1/usr/share/initramfs-tools/hooks/plymouth"' \
        --customize-hook='chroot "$1" update-initramfs -u' \
        --customize-hook='echo guest >"$1/etc/hostname"' \
        --customize-hook='echo "work /mnt 9p trans=virtio,msize=262144 0 0" >"$1/etc/fstab"' \
        --customize-hook='chroot "$1" systemctl mask apt-daily.timer apt-daily-upgrade.timer \
            dpkg-db-backup.timer e2scrub_all.timer e2scrub_reap.service fstrim.timer \
            serial-getty@ttyS0.service' \
        --customize-hook="download /vmlinuz $work/vmlinuz" \
        --customize-hook="download /initrd.img $work/initrd.img" \
        bookworm "$work/root.ext2" >&2
    e2fsck -fy "$work/root.ext2" >/dev/null 2>&1 || [ $? -eq 1 ]
    resize2fs "$work/root.ext2" 2G >&2
    mv "$work" "$guest"
fi
echo "$guest"
