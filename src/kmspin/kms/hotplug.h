/* The kernel's events for graphics devices and displays that come and go. */
#pragma once

#include <stdbool.h>

/* Returns a descriptor to poll, or -1 where the kernel's events cannot be received, as in some
 * containers. */
int hotplug_open(void);

/* Reads the waiting events, and returns whether any of them calls for a new probe. */
bool hotplug_drain(int fd);
