/* Decides whether the overlays may lie over a full-screen picture or clip, or need a band. */
#pragma once

#include "flat/request.h"
#include "picture/lettering.h"

/* What a picture may fill with this placing. */
struct size band_space(const struct shaped_face_options *options, enum placing placing);

/* Whether an overlay would cover lettering. The picture is in the middle of the screen, where it
 * has the size shown. */
bool band_is_needed(const struct shaped_face_options *options, struct pixel_view view,
                    struct size shown, bool is_document);

/* The band that leaves a picture of this aspect ratio the most space. */
enum placing band_choose(const struct shaped_face_options *options, double aspect);
