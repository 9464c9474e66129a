/* What the running service says about itself. */
#pragma once

#include "control/json.h"
#include "daemon/daemon.h"

/* The caller puts the result. */
json_object *status_describe(const struct daemon *daemon);

/* One line of it, for "systemctl status". */
void status_summarise(const struct daemon *daemon, char *out, size_t size);

/* Adds "frame_time_ms", as "kmspin bench" has it too. */
void json_set_frame_times(json_object *out, const struct frame_summary *summary);
