/* The listening socket, and the link that leads to it. */
#pragma once

#include "base/error.h"

/* place is ADDRESS:PORT, where an empty address means every address. Returns the socket, or -1. */
int address_listen(const char *place, struct error *err);

/* The page's link, as a phone on the same network would reach it. NULL while there is no network.
 * The caller frees it. */
char *address_link(int socket_fd);

#define HTTPS_PORT 443
int address_port(int socket_fd);
