/* The control socket's protocol: one packet each way on a local SOCK_SEQPACKET connection. The
 * request is a command's words. The reply starts with "ok " or "error ", and may carry a
 * descriptor. No request names a path. */
#pragma once

#include <sys/un.h>

#include "base/error.h"

#define CONTROL_REQUEST_SIZE 512
#define CONTROL_REPLY_SIZE 65536
#define CONTROL_SERVICE_SOCKET "/run/kmspin/control"
/* The player answers nothing while it draws its first frame, which may take this long on a slow
 * board with no cached shaders. */
#define FIRST_FRAME_WITHIN_S 120
#define CONTROL_ASK_AGAIN "busy" /* the whole text of an error that will soon pass */

/* Where a kmspin started by this user listens. That is $KMSPIN_SOCKET if it is set. Otherwise it is
 * under $XDG_RUNTIME_DIR for an ordinary user, and CONTROL_SERVICE_SOCKET for the service and for
 * root. */
bool control_address(struct sockaddr_un *address, struct error *err);

/* Connects to a stream socket, behind which systemd starts a service for each connection. Returns
 * -1 on failure, and errno then says why. */
int control_connect_stream(const char *path);

/* Never blocks. attachment is a descriptor to pass along, or -1. */
bool control_send(int socket_fd, const char *text, int attachment);
