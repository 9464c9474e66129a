/* An overlay, the backdrop or the notice, which is imported once for each size of screen. */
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

/* An overlay that goes with a picture or model. caption matters only for OVERLAY_CAPTION. */
void overlay_assets_set(struct overlay_assets *overlay, struct library *library,
                        const struct screens *screens, const struct item *item,
                        enum overlay_role role, enum placing placing, const char *caption);
void overlay_assets_set_backdrop(struct overlay_assets *overlay, struct library *library,
                                 const struct screens *screens, const struct item *item);
/* link is shown as a QR code beside the text. */
void overlay_assets_set_notice(struct overlay_assets *overlay, struct library *library,
                               const struct screens *screens, bool is_warning, const char *text,
                               const char *link);
void overlay_assets_clear(struct overlay_assets *overlay, struct library *library);

bool overlay_assets_are_loading(const struct overlay_assets *overlay);

/* The text or the path that an overlay is made from, which is empty if the item has no such
 * overlay. */
const char *overlay_subject(const struct item *item, enum overlay_role role, const char *caption);

/* What lies behind the overlays. Either picture may be NULL. */
struct surroundings {
    struct rgb background;
    const struct picture *backdrop, *full_picture;
    struct rect full_rect;
};

/* The result has no picture if the overlay is not ready for this screen. A caption or a logo that
 * comes in two forms is given in the form that shows best in its surroundings, which may be NULL.
 */
struct overlay overlay_assets_for(const struct overlay_assets *overlay,
                                  const struct viewport *viewport,
                                  const struct surroundings *surroundings);
