/* The table of all requests that are served. docs/api.md describes them. */
#pragma once

#include "remote/change.h"

enum route_kind {
    ROUTE_PLAIN,
    ROUTE_OPEN,   /* needs no password */
    ROUTE_CHANGE, /* runs under the history's lock, on a path that is checked under that lock */
    ROUTE_UPLOAD, /* a change whose body is first received into a hidden file */
    ROUTE_BACKUP, /* receives its body in the same way, but its handler takes the lock itself */
    ROUTE_UPDATE, /* passes its body on to the installer */
};

struct route {
    const char *method, *url; /* a '*' at the end of the URL stands for any path */
    enum route_kind kind;
    request_handler *handle;

    /* For ROUTE_CHANGE and ROUTE_UPLOAD, in place of handle. */
    change_handler *change;
    enum target target;
};

/* Returns NULL if no route fits. is_known then says whether the URL exists with another method. */
const struct route *routes_find(const char *method, const char *url, bool *is_known);

/* Calls the route's handler, once the request's body has arrived. */
void routes_run(const struct route *route, struct request *request);
