#!/bin/sh
# usage: take-stick.sh NAME FOLDER
# Cheap sticks share their makers' serial numbers, and copies share their file systems'.
set -eu
serial=$(udevadm info --query=property --property=ID_SERIAL,ID_FS_UUID "/sys/class/block/$1" | sort)
# A stick that udev first saw two minutes after the start was plugged in, and not left in. Each stick
# that has been seen has a folder beside this one; those that were in at the start get a moment.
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
