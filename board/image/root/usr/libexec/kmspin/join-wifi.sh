#!/bin/sh
# Runs wpa_supplicant, and says on screen why it cannot connect. The warnings stop after the first
# connection since the boot: visitors need not hear that the router is off for the night.
set -u
setup=/usr/libexec/kmspin/kmspin-setup
joined=/run/kmspin-setup/wifi-joined refused=/run/kmspin-setup/wifi-refused
PATIENCE_S=60

warn() {
    [ -e $joined ] || $setup warn wifi 60 "$@"
}

find_adapter() {
    for radio in /sys/class/net/*/phy80211; do
        [ ! -e "$radio" ] || { adapter=$(basename "${radio%/*}") && return; }
    done
    return 1
}

waited=0
until find_adapter; do
    [ $((waited += 1)) -ne $PATIENCE_S ] ||
        warn "This board has no Wi-Fi that kmspin can use. Connect a network cable."
    sleep 1
done
udevadm settle # udev may rename the adapter
find_adapter

{
    sleep $PATIENCE_S
    [ -e $refused ] || warn "The Wi-Fi was not found. Check its name and your country in setup.conf," \
        "and that it is in reach. Some boards find only 2.4 GHz networks."
} &

wpa_supplicant -i "$adapter" -c /run/kmspin-setup/wifi | while read -r line; do
    case $line in
    *CTRL-EVENT-CONNECTED*)
        [ -e $joined ] || $setup say wifi 1
        : >$joined
        ;;
    *CTRL-EVENT-SSID-TEMP-DISABLED*reason=WRONG_KEY | *CTRL-EVENT-SSID-TEMP-DISABLED*reason=AUTH_FAILED)
        [ -e $refused ] || warn "The Wi-Fi password is wrong. Check wifi_password in setup.conf."
        : >$refused
        ;;
    esac
    echo "$line"
done
