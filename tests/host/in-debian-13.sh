#!/bin/sh
# Runs a command in this folder, inside a Debian 13 that is kept in the user's cache. The folder
# above is there too, for the public samples.
set -eu
packages=$(tools/install-deps.sh --list build test)
root=${XDG_CACHE_HOME:-$HOME/.cache}/kmspin-dev/host-trixie-$(echo "$packages" | cksum | cut -d' ' -f1)

if [ ! -d "$root" ]; then
    mkdir -p "$(dirname "$root")"
    rm -rf "$root.partial"
    mmdebstrap --quiet --variant=apt \
        --include="$packages libheif-plugin-x265 tzdata" trixie "$root.partial"
    mv "$root.partial" "$root"
fi

# The mounts are this command's own, and end with it.
# shellcheck disable=SC2016
exec unshare --mount sh -ec '
    root=$1 above=$(dirname "$PWD")
    shift
    mkdir -p "$root/source"
    mount --rbind "$above" "$root/source"
    mount --rbind /dev "$root/dev"
    mount --rbind /sys "$root/sys"
    mount -t proc proc "$root/proc"
    exec chroot "$root" env -u MAKEFLAGS -C "/source/$(basename "$PWD")" "$@"' sh "$root" "$@"
