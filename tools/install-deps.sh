#!/bin/sh
# Installs the missing Debian packages of the named groups, through sudo if need be. On a system
# without apt, or with --list, it lists them. +NAME stands for one package.
set -eu

packages_of() {
    case $1 in
    libraries)
        echo libc6-dev libegl-dev libgles-dev libgbm-dev libdrm-dev libudev-dev libsystemd-dev \
            libinput-dev libjson-c-dev libpng-dev libcglm-dev libxxhash-dev
        ;;
    decoders)
        echo libgdk-pixbuf-2.0-dev liblcms2-dev libjpeg-dev libexif-dev libwebp-dev libheif-dev \
            librsvg2-dev libpango1.0-dev libdraco-dev libtiff-dev libxml2-dev libzip-dev \
            libpoppler-glib-dev libjxl-dev \
            libmeshoptimizer-dev libfontconfig-dev libqrencode-dev libgif-dev
        ;;
    video)
        echo libavformat-dev libavcodec-dev libswscale-dev libswresample-dev libasound2-dev \
            libseccomp-dev
        ;;
    remote)
        echo libmicrohttpd-dev libgnutls28-dev libcurl4-gnutls-dev libarchive-dev libseccomp-dev
        ;;
    build)
        echo gcc g++ make pkgconf scdoc libegl-mesa0 libgl1-mesa-dri fonts-dejavu-core tzdata libjs-sortable
        packages_of libraries
        packages_of decoders
        packages_of video
        packages_of remote
        ;;
    test)
        echo libcmocka-dev glslang-tools python3-pytest python3-pytest-xdist python3-numpy python3-pil \
            gltfpack draco imagemagick librsvg2-bin zbar-tools libjxl-tools libheif-examples libavif-bin \
            curl openssl jq poppler-utils ffmpeg procps ccache
        # From Debian 13 on, libheif's encoder is a package of its own.
        grep -qs '^12' /etc/debian_version || echo libheif-plugin-x265
        ;;
    bootstrap)
        echo mmdebstrap uidmap dpkg-dev
        ;;
    package)
        echo debhelper scdoc pkgconf
        ;;
    image)
        echo genimage squashfs-tools dosfstools mtools e2fsprogs cpio kmod qemu-user zstd xz-utils \
            device-tree-compiler pax-utils python3-debian jq openssl zip
        ;;
    guest)
        echo qemu-system-x86 genext2fs e2fsprogs dosfstools mtools
        packages_of bootstrap
        ;;
    lint)
        echo clang-format clang-tidy shellcheck python3-flake8 mypy python3-debian
        ;;
    fuzz)
        # llvm has the symbolizer, which puts names and lines into a sanitizer's report.
        echo clang libclang-rt-dev llvm
        ;;
    test-all)
        echo busybox-static musl-tools cpio lintian git systemd qemu-user chromium chromium-driver python3-selenium
        packages_of guest
        ;;
    *)
        echo "$0: no group '$1'" >&2
        exit 2
        ;;
    esac
}

list=false
[ "${1:-}" != --list ] || { list=true && shift; }

wanted=
for group in "$@"; do
    case $group in
    +*) wanted="$wanted ${group#+}" ;;
    *) wanted="$wanted $(packages_of "$group")" ;;
    esac
done

if $list; then
    echo "$wanted" | xargs
    exit 0
elif ! command -v apt-get >/dev/null; then
    echo "This system has no apt. Install its equivalents of these Debian packages:$wanted"
    exit 0
fi

missing=
for package in $wanted; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=
[ "$(id -u)" -eq 0 ] || as_root=sudo
echo "Installing:$missing"
# A third party's broken source should not stop us; a real problem fails the next line too.
$as_root apt-get -qq update || true
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends \
    -o DPkg::Lock::Timeout=600 \
    $missing >/dev/null
