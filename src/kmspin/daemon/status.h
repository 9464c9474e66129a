/* What the running service says about itself. */
#pragma once

#include "control/json.h"
#include "daemon/daemon.h"

/* The caller releases the result with json_object_put(). */
json_object *status_describe(const struct daemon *daemon);

/* A one-line summary, for "systemctl status". */
void status_summarise(const struct daemon *daemon, char *out, size_t size);

/* Adds the member "frame_time_ms", which "kmspin bench" also prints. */
void json_set_frame_times(json_object *out, const struct frame_summary *summary);
