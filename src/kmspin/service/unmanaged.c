/* In place of systemd.c for "make SYSTEMD=0": for systems that have no libsystemd at all. */
#include "service/service.h"

bool service_is_managed(void) {
    return false;
}

void service_ready(void) {
}

void service_stopping(void) {
}

void service_status(const char *) {
}

int64_t service_watchdog_ns(void) {
    return 0;
}

void service_feed_watchdog(void) {
}

void service_extend_watchdog(int64_t) {
}

void service_keep_device(int) {
}

void service_hand_over_device(int) {
}

int service_inherited_device(bool *is_after_crash) {
    *is_after_crash = false;
    return -1;
}
