/* The flat layers of a draw list. */
#pragma once

#include "scene/transition.h"

/* Either picture may be NULL. share is how much of the second there is, from 0 to 1. Returns the
 * new layer, or NULL if there is no backdrop. */
struct backdrop_layer *overlays_add_backdrop(const struct picture *const pictures[2], double share,
                                             const struct viewport *viewport,
                                             struct draw_list *list);

/* Adds the stage's full-screen picture, which must be at rest. */
void overlays_add_flat(const struct stage *stage, const struct viewport *viewport,
                       struct draw_list *list);

/* Adds the overlays of the faces that are in view, and the notice. */
void overlays_add(const struct frame_plan *plan, const struct composition *composition,
                  const struct viewport *viewport, struct draw_list *list);
