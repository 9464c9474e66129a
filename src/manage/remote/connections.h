/* Keeps room for a newcomer, by closing a connection that is doing nothing for the owner. */
#pragma once

#include <microhttpd.h>

#include "base/util.h"

#define CONNECTIONS_MAX 96

/* An MHD_NotifyConnectionCallback. */
void connections_note(void *unused, struct MHD_Connection *connection, void **context,
                      enum MHD_ConnectionNotificationCode code);

/* A busy one is in a request that has given the password. */
void connections_set_busy(struct MHD_Connection *connection, bool is_busy);
