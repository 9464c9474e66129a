#include "service/service.h"

#include <stdlib.h>
#include <systemd/sd-daemon.h>

#include "base/clock.h"

bool service_is_managed(void) {
    return getenv("NOTIFY_SOCKET") != NULL;
}

void service_ready(void) {
    sd_notify(0, "READY=1");
}

void service_stopping(void) {
    sd_notify(0, "STOPPING=1");
}

void service_status(const char *line) {
    sd_notifyf(0, "STATUS=%s", line);
}

int64_t service_watchdog_ns(void) {
    uint64_t us;
    return sd_watchdog_enabled(0, &us) > 0 ? (int64_t)us * NS_PER_US : 0;
}

void service_feed_watchdog(void) {
    sd_notify(0, "WATCHDOG=1");
}

void service_keep_card(int fd) {
    if (fd >= 0) /* the manager ignores a descriptor that it already holds */
        sd_pid_notify_with_fds(0, 0, "FDSTORE=1\nFDNAME=card\nFDPOLL=0", &fd, 1);
    else
        sd_notify(0, "FDSTOREREMOVE=1\nFDNAME=card");
}

int service_inherited_card(void) {
    return sd_listen_fds(1) > 0 ? SD_LISTEN_FDS_START : -1;
}
