/* The HTTPS server: from a connection to a route's handler, and back. */
#pragma once

#include <microhttpd.h>

#include "base/error.h"
#include "remote/remote.h"

/* Takes the listening socket, and borrows the other arguments. MHD_stop_daemon() ends serving.
 */
struct MHD_Daemon *server_start(struct remote *remote, int socket_fd, const char *pem,
                                struct error *err);
