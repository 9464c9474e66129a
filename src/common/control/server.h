/* The service's end of the control socket. It never waits for a client. */
#pragma once

#include <poll.h>

#include "control/message.h"

#define CONTROL_CLIENTS_MAX 16
#define CONTROL_POLL_COUNT (CONTROL_CLIENTS_MAX + 1)

struct control_reply {
    char text[CONTROL_REPLY_SIZE - 16]; /* on failure, why */
    int attachment;                     /* -1 to begin with; closed once it is sent */
};

/* request is printable text. Returns whether the command worked. */
typedef bool control_handler(void *context, const char *request, struct control_reply *reply);

/* Only the socket's owner and group, and root, can connect. Fails if another kmspin has the
 * socket. */
struct control_server *control_server_create(control_handler *handle, void *context,
                                             struct error *err);
void control_server_destroy(struct control_server *server);

/* Fills in the descriptors to poll. Accepts a NULL server. */
void control_server_watch(const struct control_server *server,
                          struct pollfd fds[CONTROL_POLL_COUNT]);
/* Acts on the result of the poll, and returns whether a client was served. Accepts a NULL
 * server. */
bool control_server_run(struct control_server *server, const struct pollfd fds[CONTROL_POLL_COUNT]);
