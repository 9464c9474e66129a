/* The commands' end of the control socket. */
#pragma once

#include "control/message.h"

/* Returns the reply's text, which the caller frees, or NULL. If attachment is not NULL it gets the
 * descriptor that came along, or -1. err->code is EAGAIN if the service says to ask again soon. */
char *control_ask(const char *request, int *attachment, struct error *err);
