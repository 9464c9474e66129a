#include "fake/manager.h"

#include "daemon/status.h"
#include "service/service.h"

int fake_times_told_ready;

bool service_is_managed(void) {
    return true;
}

void service_ready(void) {
    fake_times_told_ready++;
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

/* The real status_summarise() needs the whole daemon. */
void status_summarise(const struct daemon *, char *out, size_t size) {
    text_format(out, size, "running");
}
