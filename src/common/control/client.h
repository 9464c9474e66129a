/* The commands' end of the control socket. */
#pragma once

#include "control/message.h"

/* Returns the reply's text, which the caller frees, or NULL. If attachment is not NULL, it gets the
 * descriptor that came with the reply, or -1. While the service answers that it is busy, this waits
 * and asks again. */
char *control_ask(const char *request, int *attachment, struct error *err);

/* How long a service that has frozen is waited for. Call it before any thread starts. */
void control_set_patience(int seconds);

/* Puts a message on the screen, if kmspin is there to show it. kind is "say", "warn" or "link". */
bool control_show(const char *kind, const char *topic, int seconds, const char *format, ...)
    PRINTF_LIKE(4, 5);
