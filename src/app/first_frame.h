/* The picture that goes up before the GL driver has loaded: the show's time 0, from an earlier run.
 */
#pragma once

#include "app/player.h"

/* The painter's offer_poster. */
void first_frame_offer(void *context, const struct kms_route *route,
                       const struct viewport *viewport, poster_fn *show, void *output);

/* Keeps one for each display that had none. Call it between the first frame and the start of the
 * animation, where the time that it takes is not seen. */
void first_frame_keep(struct player *player);
