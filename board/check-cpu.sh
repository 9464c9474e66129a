#!/bin/sh
# usage: check-cpu.sh ARCH PROGRAM
# Fails if any part of an ARM program needs a newer CPU than ARCH, such as v6. The linker records
# the newest architecture among all of its inputs, start files included.
set -eu
attributes=$(readelf -A "$2")
found=$(echo "$attributes" | sed -n 's/.*Tag_CPU_arch: //p')
case $found in
"$1" | "$1"K | "$1"KZ)
    echo "$attributes" | grep -Eq 'Thumb-2|VFPv[34]|NEON' || exit 0
    found="$found with Thumb-2, VFPv3 or NEON"
    ;;
esac
echo "$2 is built for '$found' and would crash on an ARM$1 CPU. The compiler's start files or" \
    "the sysroot are for a newer CPU; see docs/cross-compiling.md." >&2
exit 1
