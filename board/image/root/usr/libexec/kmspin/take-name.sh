#!/bin/sh
# Sets the host name. The board answers to NAME.local only if its web page is turned on.
set -eu
cd /run/kmspin-setup
[ ! -e network ] || hostname -F network
[ -e remote ] || exit 0
mkdir -p /run/systemd/resolved.conf.d
printf '[Resolve]\nMulticastDNS=yes\n' >/run/systemd/resolved.conf.d/with-page.conf
