/* Every request that is served. docs/api.md describes them. */
#pragma once

#include "remote/request.h"

enum route_kind {
    ROUTE_PLAIN,
    ROUTE_OPEN,   /* it needs no password */
    ROUTE_UPLOAD, /* its body goes to a file */
    ROUTE_BACKUP, /* the same, for a zip that is to be restored */
};

struct route {
    const char *method, *url; /* a '*' at the end stands for any path */
    request_handler *handle;
    enum route_kind kind;
};

/* is_known says whether any method has that URL. */
const struct route *routes_find(const char *method, const char *url, bool *is_known);
