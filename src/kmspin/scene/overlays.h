/* The flat layers of a draw list: the backdrop, captions, the logo, the QR code and the notice. */
#pragma once

#include "scene/pose.h"

/* share is how far a slide has come, and poses are those of the two scenes. */
void overlays_build(const struct composition *composition, const struct pose poses[2], double share,
                    int width_px, int height_px, int quarter_turns, struct draw_list *list);
