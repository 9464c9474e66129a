/* Jobs that need more rights than this service has. systemd does each job when something connects
 * to that job's socket, and reads nothing from the connection. A kmspin-remote that is run by hand
 * reaches no such socket, and so restarts nothing. */
#pragma once

#include <stdbool.h>

#define REPORT_ALLOWED_S 70

/* Returns a descriptor to read the report from, or -1. */
int system_job_report(void);

bool system_job_restart(void);
