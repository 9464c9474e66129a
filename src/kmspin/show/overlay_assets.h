/* The flat pictures round the object, and the notice. Each is made once for each size of screen. */
#pragma once

#include "assets/library.h"
#include "scene/scene.h"
#include "show/item.h"
#include "show/screens.h"

/* Zero is none. */
struct overlay_assets {
    struct library_entry *entries[SCREENS_MAX]; /* NULL past the last screen */
    struct {
        int width_px, height_px;
    } screens[SCREENS_MAX];
};

struct overlay_wish {
    enum import_kind kind;
    const char *subject;     /* the text or the path; empty for none */
    const struct item *item; /* NULL for the notice */
    const char *link;        /* the notice's, for a QR code */
};

void overlay_assets_set(struct overlay_assets *overlay, struct library *library,
                        const struct screens *screens, struct overlay_wish wish);
void overlay_assets_clear(struct overlay_assets *overlay, struct library *library);

bool overlay_assets_are_loading(const struct overlay_assets *overlay);

/* None if it is not ready for this screen. A caption that comes in both inks has the light one,
 * unless the dark one is asked for. */
struct overlay overlay_assets_for(const struct overlay_assets *overlay,
                                  const struct viewport *viewport, bool wants_dark_ink);
