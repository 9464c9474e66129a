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

explain_no_adapter() {
    missing=$(dmesg | sed -n 's|.*Direct firmware load for \(brcm/[^ ,]*\.bin\) failed.*|\1|p' | tail -1)
    if [ "$missing" ]; then
        warn "This board's Wi-Fi needs a file that kmspin cannot include: firmware/$missing on the" \
            "KMSPIN drive. README.txt on that drive says where to get it."
    else
        warn "This board has no Wi-Fi that kmspin can use. Connect a network cable."
    fi
}

# A Pi 5's radio takes its address from the calibration file, so all Pi 5s would share one. This
# makes a local address from the board's serial number instead.
give_own_address() {
    grep -qsix "macaddr=$(cat "/sys/class/net/$adapter/address")" /usr/lib/firmware/brcm/*.txt || return
    digits=$({ cat /sys/firmware/devicetree/base/serial-number || cat /etc/machine-id; } | sha256sum)
    ip link set "$adapter" down
    ip link set "$adapter" address "02$(echo "$digits" | cut -c1-10 | sed 's/../:&/g')"
}

waited=0
until find_adapter; do
    [ $((waited += 1)) -ne $PATIENCE_S ] || explain_no_adapter
    sleep 1
done
udevadm settle # udev may rename the adapter
find_adapter
give_own_address
# A radio that saves power sleeps through the questions for NAME.local.
ip link set "$adapter" up
iw dev "$adapter" set power_save off

{
    sleep $PATIENCE_S
    [ -e $refused ] || warn "The Wi-Fi was not found. Check its name and your country in setup.conf," \
        "and that it is in reach. Some boards find only 2.4 GHz networks, and a Raspberry Pi needs WPA2."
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
