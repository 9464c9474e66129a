/* The flat layers of a draw list. share is how far a slide has come, from 0 to 1. */
#pragma once

#include "scene/pose.h"

/* Returns the new layer, or NULL if there is no backdrop. */
struct backdrop_layer *overlays_add_backdrop(const struct composition *composition, double share,
                                             const struct viewport *viewport,
                                             struct draw_list *list);

/* Adds the captions, the logo, the QR code and the notice. poses has one pose for each scene. */
void overlays_add(const struct composition *composition, const struct pose poses[2], double share,
                  const struct viewport *viewport, struct draw_list *list);
