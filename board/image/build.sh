#!/bin/sh
# usage: build.sh FOLDER 'image|update...' PACKAGE.deb...
# Builds a system from Debian's packages, and makes an SD card image of it, or an update, or both.
# It needs no loop device and no binfmt. The board's settings come in environment variables, which
# "make image" and "make update" set.
set -eu
umask 022
PATH=$PATH:/usr/sbin:/sbin
here=$(cd "$(dirname "$0")" && pwd)
out=$(realpath "$1") wanted=$2
shift 2
work=$(mktemp -d "$out/work.XXXXXX")
trap 'rm -rf "$work"' EXIT

is_wanted() {
    case " $wanted " in *" $1 "*) ;; *) return 1 ;; esac
}

megabytes() {
    echo "$(du -m --apparent-size "$1" | cut -f1) MB"
}

finish_image() {
    image=$out/kmspin.img
    "$here/make-disk.sh" "$work"
    rm -f "$image.xz"
    mv "$work/kmspin.img" "$image"
    echo "$image: $(megabytes "$image"), of which the system is $(megabytes "$work/root.squashfs")"
    [ "$COMPRESS" = 1 ] || return 0
    xz -1 --threads=0 --keep "$image"
    echo "$image.xz: $(megabytes "$image.xz"), for Raspberry Pi Imager or Etcher"
}

finish_update() {
    "$here/make-update.sh" "$work"
    mv "$work/kmspin.update" "$work/kmspin-first-update.zip" "$out"
    echo "$out/kmspin.update: $(megabytes "$out/kmspin.update"), signed with $UPDATE_KEY"
    echo "$out/kmspin-first-update.zip: the same system, for a card from before version 0.8"
}

# The content comes first, because that step is the most likely to fail.
! is_wanted image || "$here/add-content.sh" "$work"
"$here/make-root.sh" "$work" "$@"
"$here/make-boot-files.sh" "$work"
! is_wanted image || finish_image
! is_wanted update || finish_update
mv "$work/packages.txt" "$out/kmspin-packages.txt"
echo "$out/kmspin-packages.txt: the system's packages, versions and licences"
