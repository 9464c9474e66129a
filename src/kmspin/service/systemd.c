#include "service/service.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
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

void service_extend_watchdog(int64_t wait_ns) {
    sd_notifyf(0, "EXTEND_TIMEOUT_USEC=%" PRId64, wait_ns / NS_PER_US);
}

/* The name under which the descriptor is stored says how its last owner ended. The next process,
 * which may be another release, reads these names, so they must not change. */
#define DEVICE_IN_USE "card"
#define DEVICE_HANDED_OVER "card-handed-over"

/* Whether the manager has a copy already, as it does after a crash. It would complain about a
 * second copy. */
static bool is_device_kept;

void service_keep_device(int fd) {
    bool was_kept = is_device_kept;
    is_device_kept = fd >= 0;
    if (was_kept && is_device_kept)
        return;
    if (fd >= 0)
        sd_pid_notify_with_fds(0, 0, "FDSTORE=1\nFDPOLL=0\nFDNAME=" DEVICE_IN_USE, &fd, 1);
    else
        sd_notify(0, "FDSTOREREMOVE=1\nFDNAME=" DEVICE_IN_USE);
}

void service_hand_over_device(int fd) {
    service_keep_device(-1);
    sd_pid_notify_with_fds(0, 0, "FDSTORE=1\nFDPOLL=0\nFDNAME=" DEVICE_HANDED_OVER, &fd, 1);
}

int service_inherited_device(bool *is_after_crash) {
    const char *name = getenv("LISTEN_FDNAMES");
    bool was_handed_over = name && strcmp(name, DEVICE_HANDED_OVER) == 0;
    bool has_device = sd_listen_fds(1) > 0;
    if (was_handed_over)
        sd_notify(0, "FDSTOREREMOVE=1\nFDNAME=" DEVICE_HANDED_OVER);
    *is_after_crash = is_device_kept = has_device && !was_handed_over;
    return has_device ? SD_LISTEN_FDS_START : -1;
}
