#!/bin/sh
# usage: extract.sh DIR SUITE ARCH PACKAGE...
# Unpacks Debian packages and all that they depend on into DIR, and leaves the .deb files in
# DIR/var/cache/apt/archives. It runs none of their code, so it needs no emulator and no binfmt,
# and the host's own package database is not touched.
set -eu
dir=$1 suite=$2 arch=$3
shift 3

# A package may be named as NAME/SUITE-backports.
case $* in
*/$suite-backports*)
    add_backports="sed -n '1s/ $suite / $suite-backports /p' \"\$1/etc/apt/sources.list\" \
        >\"\$1/etc/apt/sources.list.d/backports.list\""
    ;;
*) add_backports=true ;;
esac

mkdir -p "$dir"
# The hook's $1 is the new root, expanded by mmdebstrap's shell.
# shellcheck disable=SC2016
mmdebstrap --quiet --mode="$([ "$(id -u)" -eq 0 ] && echo root || echo unshare)" \
    --variant=extract --arch="$arch" --components=main,non-free-firmware --include="$*" \
    --skip=check/qemu,essential/unlink,cleanup/apt/cache \
    --setup-hook='for d in bin sbin lib lib64; do mkdir -p "$1/usr/$d"; ln -s usr/$d "$1/$d"; done' \
    --setup-hook="$add_backports" "$suite" "$dir.tar"
tar -xf "$dir.tar" -C "$dir" --no-same-owner --exclude='./dev/*'
rm "$dir.tar"
