/* The cache of first frames: one for each connector. A poster lists every file that went into the
 * show, so one whose content has changed or gone is never loaded. */
#pragma once

#include "assets/library.h"

/* NULL unless there is a fresh one with this key. */
struct asset *posters_load(const char *connector, uint64_t key);

/* Writes it in the background, taking over the frame's pixels. */
struct poster_job *posters_store(const char *connector, uint64_t key, struct image frame,
                                 const struct library *library);

/* Waits for it to be written. Accepts NULL. */
void posters_finish(struct poster_job *job);
