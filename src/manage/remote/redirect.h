/* Plain HTTP, which only sends a browser on to the page. Browsers try it first for a name that is
 * typed without "https://". */
#pragma once

#include <microhttpd.h>

/* Takes over socket_fd, which listens. page_fd is the page's own socket. Returns NULL on failure.
 */
struct MHD_Daemon *redirect_start(int socket_fd, int page_fd);
