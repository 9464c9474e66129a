/* A poster is the picture that is shown before the GL driver has loaded. It is the show's frame for
 * time 0, kept from an earlier run. */
#pragma once

#include "daemon/frame.h"

/* Start with a zeroed struct. */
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

/* Stores a poster for each display that had none. Call it between the first frame and the start of
 * the animation, where the delay is not seen. */
void posters_keep(struct posters *posters, struct poster_subject subject,
                  struct frame_drawer *drawer, const struct library *library);

/* Waits for the posters to be written. */
void posters_finish(struct posters *posters);
