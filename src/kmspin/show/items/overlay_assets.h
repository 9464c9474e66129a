/* A caption, backdrop, logo, QR code or notice, which is imported once for each size of screen. */
#pragma once

#include "assets/library.h"
#include "scene/composition.h"
#include "show/playlist/item.h"
#include "show/screens.h"

/* All zeros means no overlay. */
struct overlay_assets {
    struct library_entry *entries[SCREENS_MAX]; /* NULL past the last screen */
    struct {
        int width_px, height_px;
        struct place place;
    } screens[SCREENS_MAX];
};

struct overlay_source {
    enum import_kind kind;
    const char *subject;     /* the text or the path; empty for no overlay */
    const struct item *item; /* NULL for the notice */
    const char *link;        /* shown as a QR code beside the notice */
};

void overlay_assets_set(struct overlay_assets *overlay, struct library *library,
                        const struct screens *screens, struct overlay_source source);
void overlay_assets_clear(struct overlay_assets *overlay, struct library *library);

bool overlay_assets_are_loading(const struct overlay_assets *overlay);

/* The result has no picture if the overlay is not ready for this screen. wants_dark_ink matters
 * only for a caption that was set in both inks. */
struct overlay overlay_assets_for(const struct overlay_assets *overlay,
                                  const struct viewport *viewport, bool wants_dark_ink);
