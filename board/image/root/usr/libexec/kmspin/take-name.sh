#!/bin/sh
# Gives the board its name. It answers to NAME.local only once there is a page to find there.
set -eu
cd /run/kmspin-setup
[ ! -e network ] || hostname -F network
[ -e remote ] || exit 0
mkdir -p /run/systemd/resolved.conf.d
printf '[Resolve]\nMulticastDNS=yes\n' >/run/systemd/resolved.conf.d/with-page.conf
