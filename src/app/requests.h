/* The service's answers to the control socket. */
#pragma once

#include "control/server.h"

/* A control_handler whose context is a struct player. */
bool requests_handle(void *context, const char *request, struct control_reply *reply);
