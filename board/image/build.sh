#!/bin/sh
# usage: build.sh OUT.img PACKAGE.deb...
# Builds an SD card image from Debian's packages. It needs no loop device and no binfmt. The board's
# settings come in environment variables, which "make image" sets.
set -eu
umask 022
PATH=$PATH:/usr/sbin:/sbin
here=$(cd "$(dirname "$0")" && pwd)
image=$(realpath -m "$1")
shift
work=$(mktemp -d "$image.XXXXXX")
trap 'rm -rf "$work"' EXIT

# The content comes first, because that step is the most likely to fail.
"$here/add-content.sh" "$work"
"$here/make-root.sh" "$work" "$@"
"$here/make-boot-files.sh" "$work"
"$here/make-disk.sh" "$work"

rm -f "$image.xz"
mv "$work/kmspin.img" "$image"
mv "$work/packages.txt" "${image%.img}-packages.txt"
echo "$image: $(du -m --apparent-size "$image" | cut -f1) MB, of which the system is" \
    "$(du -m "$work/root.squashfs" | cut -f1) MB"
echo "${image%.img}-packages.txt: its packages, versions and licences"
if [ "$COMPRESS" = 1 ]; then
    xz -1 --threads=0 --keep "$image"
    echo "$image.xz: $(du -m "$image.xz" | cut -f1) MB, for Raspberry Pi Imager or Etcher"
fi
