#!/bin/sh
# usage: build-deb.sh FOLDER [OPTION...]
# Builds the Debian packages into FOLDER, unless it already has packages that were built from the
# same files with the same settings, compiler and libraries. The options are for dpkg-buildpackage.
# "make deb" runs this. It sets KMSPIN_MAKE and KMSPIN_LIBS for debian/rules, KMSPIN_VERSION, and
# KMSPIN_ROOT to the sysroot, if there is one.
set -eu
mkdir -p "$1"
folder=$(realpath "$1")
shift
inputs="Makefile LICENSE README.md CHANGELOG.md $(echo board/*.sh board/*/board.mk) data debian docs mk
    page shaders_gles src systemd tools"

# The tests of the guest and of the packages may ask at the same time.
exec 9>"$folder/deb.lock"
flock 9

# shellcheck disable=SC2086
digest=$({
    echo "$* $KMSPIN_MAKE $KMSPIN_VERSION"
    # The compiler and the libraries come from this system's packages, or from the sysroot.
    dpkg-query --show 'gcc*' 'g++*' 'binutils*' '*-dev' debhelper libjs-sortable
    [ -z "$KMSPIN_ROOT" ] || find "$KMSPIN_ROOT/usr/include" "$KMSPIN_ROOT/usr/lib" -printf '%p %s %T@\n' | sort
    find $inputs -name node_modules -prune -o -type f -exec sha256sum {} + | sort
} | sha256sum)
if (cd "$folder" && sha256sum --check --status deb.sums) 2>/dev/null &&
    [ "$(cat "$folder/deb.inputs")" = "$digest" ]; then
    exit 0
fi

# The build runs in a copy, because dpkg-buildpackage writes into the source tree and its parent.
rm -rf "$folder/deb" "$folder"/kmspin*.deb
mkdir -p "$folder/deb/kmspin"
# shellcheck disable=SC2086
tar -c --exclude=node_modules $inputs | tar -x -C "$folder/deb/kmspin"
cd "$folder/deb/kmspin"
sed -i "1s/(.*)/($KMSPIN_VERSION)/" debian/changelog
sed -i "s/^VERSION := .*/VERSION := $KMSPIN_VERSION/" Makefile
[ -z "$KMSPIN_ROOT" ] || cp "$KMSPIN_ROOT/shlibs" debian/shlibs.local
env -u MAKEFLAGS -u MAKELEVEL -u BUILD -u CFLAGS DEB_BUILD_OPTIONS='nocheck terse noautodbgsym' \
    dpkg-buildpackage --build=binary --no-sign --no-check-builddeps "$@" >../log 2>&1 ||
    { cat ../log && exit 1; }

cd "$folder"
mv deb/kmspin*.deb .
rm -rf deb
echo "$digest" >deb.inputs
sha256sum kmspin*.deb >deb.sums
