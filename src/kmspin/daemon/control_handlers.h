/* The service's answers to the control socket. */
#pragma once

#include "control/server.h"

struct control_context {
    struct daemon *daemon; /* borrowed */
    int64_t next_costly_ns;
};

/* A control_handler. Its context is a struct control_context. */
bool control_handle(void *context, const char *text, struct control_reply *reply);
