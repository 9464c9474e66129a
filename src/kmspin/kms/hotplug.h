/* The kernel's events for graphics devices and displays that come and go. */
#pragma once

#include <stdbool.h>

/* Returns NULL where the kernel's events cannot be received, as in some containers. */
struct hotplug *hotplug_create(void);
void hotplug_destroy(struct hotplug *hotplug);

/* When this is readable, call hotplug_drain() and probe again. */
int hotplug_fd(const struct hotplug *hotplug);

/* Reads the waiting events, and returns whether there were any. */
bool hotplug_drain(struct hotplug *hotplug);
