/* Talking to the service manager. Without one, all of this does nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool service_is_managed(void);

void service_ready(void);
void service_stopping(void);

/* The line that "systemctl status" shows. It must hold no line break. */
void service_status(const char *line);

/* How long the manager waits for service_feed_watchdog(), or 0 if it has no watchdog. */
int64_t service_watchdog_ns(void);
void service_feed_watchdog(void);

/* Makes the watchdog wait at least this long from now. This lasts until the watchdog is next
 * fed. */
void service_extend_watchdog(int64_t wait_ns);

/* Leaves a copy of the graphics device's descriptor with the manager, so that the last frame stays
 * on screen if we die. An fd of -1 removes the copy. */
void service_keep_device(int fd);

/* Leaves the descriptor with the manager at a clean exit, so that the next kmspin finds the screen
 * as it is now. */
void service_hand_over_device(int fd);

/* The descriptor that the previous kmspin left with the manager, or -1. */
int service_inherited_device(bool *is_after_crash);
