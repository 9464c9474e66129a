/* The sides of a box whose pictures have their own shapes: what to ask the helper for, and how the
 * result rests. */
#pragma once

#include "show/items/live_item.h"

/* The request points into this struct. */
struct shaped_request {
    struct import_request request;
    char overlays[OVERLAY_COUNT * 48];
};

/* The caller fills in the request's subject and root. */
void shaped_faces_request(const struct live_item *live, const char *caption,
                          struct shaped_request *out);

/* Fills in scene->sides, from scene->faces. */
void shaped_faces_compose(const struct viewport *viewport, struct scene *scene);
