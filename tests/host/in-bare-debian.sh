#!/bin/sh
# usage: in-bare-debian.sh SUITE SCRIPT
# Runs a shell script in this folder, inside a new Debian that has only apt and make. The folder
# above is there too, for the public samples, but "build" is an empty folder of that Debian's own.
set -eu
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
mmdebstrap --quiet --variant=apt --include=make "$1" "$root"
mkdir -p build "$root/source" "$root/build"

# The mounts are this command's own, and end with it.
# shellcheck disable=SC2016
unshare --mount sh -ec '
    root=$1 here=/source/$(basename "$PWD")
    mount --rbind .. "$root/source"
    mount --bind "$root/build" "$root$here/build"
    mount --rbind /dev "$root/dev"
    [ ! -d /dev/dri ] || mount -t tmpfs none "$root/dev/dri" # or "make run" would never end
    mount --rbind /sys "$root/sys"
    mount -t proc proc "$root/proc"
    exec chroot "$root" env -u MAKEFLAGS -u MAKELEVEL -u WERROR -C "$here" sh -ec "$2"' sh "$root" "$2"
