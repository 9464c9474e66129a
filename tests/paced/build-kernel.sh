#!/bin/sh
# Fetches a kernel whose virtual displays have vblanks, and prints its folder. It boots the usual
# guest's disk, which lacks its modules, so its initramfs loads all that are needed. The folder also
# has vkms.ko, a virtual display with YUV planes. Debian does not build that driver, so this script
# does, which needs root.
set -eu
PATH=$PATH:/usr/sbin:/sbin
cache=${XDG_CACHE_HOME:-$HOME/.cache}/kmspin-dev
kernel=$cache/paced-kernel-$(sha256sum <"$0" | cut -c1-12)

if [ ! -d "$kernel" ]; then
    mkdir -p "$cache"
    work=$(mktemp -d "$cache/partial.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    root=$work/root early=$work/initramfs
    "$(dirname "$0")/../../board/extract.sh" "$root" trixie amd64 busybox-static make dash bash sed grep \
        coreutils findutils \
        linux-image-amd64/trixie-backports linux-headers-amd64/trixie-backports \
        linux-source/trixie-backports >&2
    version=$(ls "$root/lib/modules")
    depmod -b "$root" "$version"
    mkdir -p "$work/out" "$early/bin" "$early/dev" "$early/root" "$early/lib"
    cp "$(find "$root" -type f -name 'vmlinuz*' | head -1)" \
        "$work/out/vmlinuz"
    cp "$root/bin/busybox" "$early/bin/"
    tar -xf "$root"/usr/src/linux-source-*.tar.xz -C "$root" --strip-components=4 \
        --wildcards '*/drivers/gpu/drm/vkms'
    ln -sf busybox "$root/usr/bin/awk"
    # shellcheck disable=SC2016 # $1 and $2 belong to the inner shell
    unshare --mount sh -c 'mount --rbind /proc "$1/proc" && mount --rbind /dev "$1/dev" &&
        chroot "$1" make -s -j2 -C "/lib/modules/$2/build" M=/vkms CONFIG_DRM_VKMS=m' \
        sh "$root" "$version" >&2
    cp "$root/vkms/vkms.ko" "$work/out"
    modprobe --dirname "$root" --set-version "$version" --config /dev/null --show-depends --all \
        virtio_pci virtio_blk virtio_console ext4 9p 9pnet_virtio bochs configfs snd-dummy \
        >"$work/modules"
    {
        printf '#!/bin/busybox sh\n/bin/busybox --install -s /bin\nmount -t devtmpfs dev /dev\n'
        awk '$1 == "insmod" && !seen[$2]++ { print $2 }' "$work/modules" | while read -r module; do
            name=$(basename "$module" .xz)
            xz -dcf "$module" >"$early/lib/$name"
            echo "insmod /lib/$name"
        done
        printf 'until mount -t ext4 /dev/vda /root; do sleep 1; done\n'
        printf 'exec switch_root /root /sbin/init\n'
    } >"$early/init"
    chmod +x "$early/init"
    (cd "$early" && find . | cpio --quiet -o -H newc -R 0:0) >"$work/out/initrd.img"
    mv "$work/out" "$kernel"
fi
echo "$kernel"
