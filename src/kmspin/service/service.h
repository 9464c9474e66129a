/* Talking to the service manager. Without one, all of this does nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool service_is_managed(void);

void service_ready(void);
void service_stopping(void);

/* The line that "systemctl status" shows. It must hold no line break. */
void service_status(const char *line);

/* How long the manager waits for service_feed_watchdog(); 0 if it does not. */
int64_t service_watchdog_ns(void);
void service_feed_watchdog(void);

/* Has it wait at least this long from now, until it is next fed. */
void service_extend_watchdog(int64_t wait_ns);

/* Leaves a copy of the graphics device's descriptor with the manager, so that the last frame stays
 * on screen if we die. -1 takes it back. */
void service_keep_device(int fd);

/* The same at a clean exit, for a successor that is to find the screen as it is. */
void service_hand_over_device(int fd);

/* The graphics device that a predecessor left there, or -1. */
int service_inherited_device(bool *is_after_crash);
