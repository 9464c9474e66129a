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

/* The name under which the card is stored says how its last owner ended. */
#define CARD_IN_USE "card"
#define CARD_HANDED_OVER "card-handed-over"

static bool is_card_kept; /* as after a crash; the manager would complain of a second copy */

void service_keep_card(int fd) {
    bool was_kept = is_card_kept;
    is_card_kept = fd >= 0;
    if (was_kept && is_card_kept)
        return;
    if (fd >= 0)
        sd_pid_notify_with_fds(0, 0, "FDSTORE=1\nFDPOLL=0\nFDNAME=" CARD_IN_USE, &fd, 1);
    else
        sd_notify(0, "FDSTOREREMOVE=1\nFDNAME=" CARD_IN_USE);
}

void service_hand_over_card(int fd) {
    service_keep_card(-1);
    sd_pid_notify_with_fds(0, 0, "FDSTORE=1\nFDPOLL=0\nFDNAME=" CARD_HANDED_OVER, &fd, 1);
}

int service_inherited_card(bool *is_after_crash) {
    const char *name = getenv("LISTEN_FDNAMES");
    bool was_handed_over = name && strcmp(name, CARD_HANDED_OVER) == 0;
    bool has_card = sd_listen_fds(1) > 0;
    if (was_handed_over)
        sd_notify(0, "FDSTOREREMOVE=1\nFDNAME=" CARD_HANDED_OVER);
    *is_after_crash = is_card_kept = has_card && !was_handed_over;
    return has_card ? SD_LISTEN_FDS_START : -1;
}
