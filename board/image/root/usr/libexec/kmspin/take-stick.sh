#!/bin/sh
# usage: take-stick.sh NAME FOLDER
# Cheap sticks share their makers' serial numbers, and copies share their file systems'.
set -eu
serial=$(udevadm info --query=property --property=ID_SERIAL,ID_FS_UUID "/sys/class/block/$1" | sort)
exec /usr/libexec/kmspin/kmspin-deliver stick "$STATE_DIRECTORY/deliveries" /boot/firmware/kmspin \
    "$CREDENTIALS_DIRECTORY/setup.conf" "$2" "$serial"
