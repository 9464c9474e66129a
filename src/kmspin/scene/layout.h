/* Where the object, the overlays and the notice go on a screen. */
#pragma once

#include "base/text_extent.h"
#include "scene/rect.h"

/* The overlays that go with a picture or a model. */
enum overlay_role {
    OVERLAY_CAPTION,
    OVERLAY_LOGO,
    OVERLAY_QR,
    OVERLAY_PREVIOUS, /* this and the next two are for visitors who may browse */
    OVERLAY_NEXT,
    OVERLAY_HINT,
    OVERLAY_COUNT,
};

/* What an item needs space for. It stays the same whichever of the item's pictures is in view. */
struct layout_needs {
    struct text_extent text;
    double aspect;               /* of the object at its tallest; 0 means 1 */
    double text_size, logo_size; /* multiply the automatic sizes; 0 means 1 */
    bool has_large_type;         /* for a short caption, such as a price */
    bool has_logo, has_qr, has_arrows;
};

struct layout {
    struct rect object;
    struct place overlays[OVERLAY_COUNT]; /* an empty area leaves that overlay out */
    enum text_place text_place;
    int type_px; /* of a caption's body; it is the same for all of an item's captions */
    int hint_type_px;
    int gap_px; /* between the parts, and to the screen's edge */
};

struct layout layout_for(const struct layout_needs *needs, enum placing placing,
                         const struct viewport *viewport);

/* The part of its area that an overlay may cover. text matters only for a caption or the hint. */
struct rect layout_covered_rect(const struct layout *layout, enum overlay_role role,
                                struct text_extent text);

/* Where a full-screen picture goes. It is as large as the object's area allows, and as near to the
 * middle of the screen as that area allows. */
struct rect layout_picture_rect(const struct layout *layout, int width_px, int height_px,
                                const struct viewport *viewport);

struct notice_layout {
    struct place place;
    int type_px;
    int width_px; /* the most that the notice may take of its area's width */
};

struct notice_layout layout_for_notice(const struct viewport *viewport);
