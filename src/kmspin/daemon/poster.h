/* The picture that goes up before the GL driver has loaded: the show's time 0, from an earlier run.
 */
#pragma once

#include "daemon/frame.h"

/* Zero has written none yet. */
struct posters {
    uint64_t program_hash; /* 0 until it is needed */
    struct poster_job *jobs[KMS_ROUTES_MAX];
};

/* What a poster depends on, besides the screen and the files. */
struct poster_subject {
    const struct item_settings *settings;
    const struct content *content;
};

/* For the painter's offer_poster. */
void posters_offer(struct posters *posters, struct poster_subject subject,
                   const struct kms_route *route, const struct viewport *viewport, poster_fn *show,
                   void *output);

/* Keeps one for each display that had none. Call it between the first frame and the start of the
 * animation, where the time that it takes is not seen. */
void posters_keep(struct posters *posters, struct poster_subject subject,
                  struct frame_drawer *drawer, const struct library *library);

/* Waits for them to be written. */
void posters_finish(struct posters *posters);
