/* What the service manager is told, and when: readiness, the watchdog and the status line. */
#pragma once

#include "daemon/daemon.h"

struct manager_report {
    int64_t watchdog_ns;
    int64_t ready_ns; /* the deadline for announcing readiness; NEVER_NS once announced */
    enum display_state announced_state;
    bool is_watchdog_extended;
};

struct manager_report manager_report_create(void);
void manager_report_run(struct manager_report *told, struct daemon *daemon);
int64_t manager_report_wake_ns(const struct manager_report *told);
