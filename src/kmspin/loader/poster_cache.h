/* The cache of first frames: one for each connector. A poster lists the files and folders that went
 * into it, so one whose content has changed or gone is never loaded. */
#pragma once

#include "flat/asset.h"

/* NULL unless there is a fresh one with this key. It reads all that the poster shows. */
struct asset *poster_cache_load(const char *connector, uint64_t key);

/* Writes it in the background, taking over the frame's pixels and the sources' records. */
struct poster_job *poster_cache_store(const char *connector, uint64_t key, struct image frame,
                                      struct flat_sources sources);

/* Waits for it to be written. Accepts NULL. */
void poster_cache_finish(struct poster_job *job);
