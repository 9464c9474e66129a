/* What the running service says about itself. */
#pragma once

#include "app/player.h"
#include "app/report.h"

/* The caller puts the result. */
json_object *status_describe(const struct player *player);

/* One line of it, for "systemctl status". */
void status_summarise(const struct player *player, char *out, size_t size);
