#!/bin/sh
# Keeps report.txt up to date, and says so on screen the first time.
set -u
setup=/usr/libexec/kmspin/kmspin-setup

write_report() {
    kmspin report 2>&1 | $setup overwrite /boot/firmware/report.txt
}

sleep 30 # time for the displays and the content to show what is wrong with them
if why=$(write_report 2>&1); then
    $setup say report 30 "The report is in report.txt on the KMSPIN drive. You can switch off." \
        "Put the # back in front of \"report = on\" when you are done."
    while sleep 600; do
        write_report
    done
else
    $setup warn report 30 "$why"
fi
