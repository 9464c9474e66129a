#!/bin/sh
# usage: make-root.sh WORK PACKAGE.deb...
# Makes WORK/root, WORK/packages.txt and WORK/packages-date. Packages are only unpacked, and the few
# things that their install scripts would do are done here.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$1
shift
root=$work/root

in_root() {
    program=$1
    shift
    "qemu-${TRIPLET%%-*}" -L "$root" "$root$program" "$@"
}

unpack() {
    wanted="$(sed 's/#.*//' "$here/packages.list" | xargs) $IMAGE_PACKAGES"
    depends=$(for deb; do dpkg-deb --field "$deb" Depends; done |
        sed -E 's/\([^)]*\)//g; s/\|[^,]*//g; s/,|kmspin[a-z-]*/ /g')
    # shellcheck disable=SC2086
    "$here/../extract.sh" "$root" trixie "$DEBIAN_ARCH" "$IMAGE_KERNEL" $wanted $depends
    # A changelog has the time of its last entry.
    find "$root/usr/share/doc" -type f -name 'changelog.Debian*' -printf '%TF\n' | sort | tail -1 \
        >"$work/packages-date"
    for deb; do
        cp "$deb" "$root/var/cache/apt/archives"
        dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink --no-same-owner -C "$root"
    done
    # shellcheck disable=SC2086
    /usr/bin/python3 -B "$here/packages.py" "$root" "$here/unused.list" 'kmspin*' 'linux-*-[0-9]*' \
        $wanted >"$work/packages.txt"
    rm -r "$root/var/cache/apt" "$root/var/lib/apt"
}

add_files() {
    cp -R --remove-destination "$here/root/." "$root"
    : >"$root/etc/machine-id"
    echo kmspin >"$root/etc/hostname"
    ln -sf /run/systemd/resolve/resolv.conf "$root/etc/resolv.conf"
    ln -s ../proc/self/mounts "$root/etc/mtab"
    rm -rf "$root/etc/kmspin" "$root/etc/dropbear" "$root/etc/kmspin-remote.conf"
    ln -s /boot/firmware/kmspin "$root/etc/kmspin"
    ln -s /var/lib/kmspin/ssh "$root/etc/dropbear"
    (cd "$root" && mkdir -p boot/firmware srv var/cache/kmspin var/tmp var/log)
    mkdir -m 700 "$root/var/cache/private"
    for tool in $(in_root /usr/bin/busybox --list); do
        [ -e "$root/usr/bin/$tool" ] || [ -e "$root/usr/sbin/$tool" ] ||
            ln -sf busybox "$root/usr/bin/$tool"
    done
}

choose_units() {
    units=$root/etc/systemd/system
    ln -s /usr/lib/systemd/system/multi-user.target "$units/default.target"
    mkdir -p "$units/multi-user.target.wants"
    for unit in kmspin kmspin-remote; do
        ln -s "/usr/lib/systemd/system/$unit.service" "$units/multi-user.target.wants/"
    done
    for unit in "$units"/kmspin-*[a-z].service; do
        ln -s "../$(basename "$unit")" "$units/multi-user.target.wants/"
    done
    mkdir -p "$units/sockets.target.wants"
    ln -s ../kmspin-update.socket "$units/sockets.target.wants/"
    for unit in systemd-networkd systemd-resolved systemd-timesyncd; do
        ln -s "/usr/lib/systemd/system/$unit.service" "$units/multi-user.target.wants/"
        mkdir -p "$units/$unit.service.d"
        cp "$here/network-on-request.conf" "$units/$unit.service.d"
    done
    sed 's/#.*//' "$here/masked-units.list" | xargs -n1 | while read -r unit; do
        ln -sf /dev/null "$units/$unit"
    done
}

run_install_steps() {
    # Every account is made locked: there is no password.
    in_root /usr/bin/systemd-sysusers --root="$root" 2>/dev/null
    in_root /usr/sbin/ldconfig -r "$root" -X
    libraries=/usr/lib/$TRIPLET/gdk-pixbuf-2.0
    in_root "$libraries/gdk-pixbuf-query-loaders" "$root$libraries"/*/loaders/*.so |
        sed "s|$root||" >"$(echo "$root$libraries"/2.*)/loaders.cache"
    cat "$root"/usr/share/ca-certificates/mozilla/*.crt >"$root/etc/ssl/certs/ca-certificates.crt"
    for file in regulatory.db regulatory.db.p7s; do
        ln -s "$file-debian" "$root/usr/lib/firmware/$file"
    done
    # A font cache is valid only while its folder's time is unchanged, and squashfs keeps only whole
    # seconds. So drop the fractions before making the cache.
    find "$root/usr/share/fonts" -type d -exec touch -d "@$(date +%s)" {} +
    in_root /usr/bin/fc-cache --system-only --sysroot="$root"
}

unpack "$@"
add_files
choose_units
run_install_steps
