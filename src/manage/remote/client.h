/* What the requests that kmspin-remote makes have in common. */
#pragma once

#include <curl/curl.h>

/* Returns NULL if memory is short. An HTTP error counts as a failure. */
CURL *client_create(const char *link);
