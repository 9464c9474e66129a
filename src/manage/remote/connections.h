/* Limits the number of connections. At the limit, a new connection closes an old connection, so
 * that idle clients cannot lock the owner out. */
#pragma once

#include <microhttpd.h>

#include "base/util.h"

#define CONNECTIONS_MAX 96

/* An MHD_NotifyConnectionCallback. */
void connections_note(void *unused, struct MHD_Connection *connection, void **context,
                      enum MHD_ConnectionNotificationCode code);

/* A connection is busy while it serves an authenticated request. */
void connections_set_busy(struct MHD_Connection *connection, bool is_busy);
