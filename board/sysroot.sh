#!/bin/sh
# usage: sysroot.sh DIR SUITE ARCH PACKAGE...
# Makes a sysroot to compile against, unless DIR is there already.
set -eu
dir=$1 suite=$2 arch=$3
shift 3
[ ! -d "$dir" ] || exit 0

case $suite in
bookworm) cxx=libstdc++-12-dev ;;
trixie) cxx=libstdc++-14-dev ;;
*) echo "SUITE is bookworm or trixie, not '$suite'." >&2 && exit 2 ;;
esac

echo "Fetching a $suite $arch sysroot into $dir"
mkdir -p "$(dirname "$dir")"
work=$(mktemp -d "$dir.XXXXXX")
trap 'rm -rf "$work"' EXIT
root=$work/root
# With cmocka and Mesa, so that the tests can run under qemu-user too.
"$(dirname "$0")/extract.sh" "$root" "$suite" "$arch" "$cxx" libcmocka-dev libgl1-mesa-dri "$@"

# What dpkg-shlibdeps needs to name the packages that a program depends on.
for deb in "$root"/var/cache/apt/archives/*.deb; do
    dpkg-deb --info "$deb" shlibs 2>/dev/null || true
done >"$root/shlibs"
rm -rf "${root:?}/var" "$root/usr/share/doc" "$root/usr/share/locale" "$root/usr/share/man"

# An absolute link would lead out of the sysroot, to the host's library.
find "$root" -type l -lname '/*' | while read -r link; do
    ln -sfnr "$root$(readlink "$link")" "$link"
done
mv "$root" "$dir"
