#!/bin/sh
# usage: take-stick.sh NAME FOLDER
# Runs kmspin-deliver on the stick that is mounted at FOLDER.
set -eu
# A stick is identified by two numbers, because cheap sticks share a serial number, and cloned
# sticks share a file system UUID.
serial=$(udevadm info --query=property --property=ID_SERIAL,ID_FS_UUID "/sys/class/block/$1" | sort)
# A stick that udev first saw two minutes or more after the boot was plugged in, and not left in.
# Otherwise, wait a moment for any other sticks that were left in. Each stick that has been seen has
# a mount point beside FOLDER.
seen_us=$(udevadm info --query=property --property=USEC_INITIALIZED --value "/sys/class/block/$1")
arrival=late
if [ "${seen_us:-0}" -lt 120000000 ]; then
    sleep 2
    arrival=
    for folder in "${2%/*}"/*; do
        [ "$folder" = "$2" ] || arrival=among-others
    done
fi
exec /usr/libexec/kmspin/kmspin-deliver stick "$STATE_DIRECTORY/deliveries" /boot/firmware/kmspin \
    "$CREDENTIALS_DIRECTORY/setup.conf" "$2" "$serial" $arrival
