/* The cache of posters (first frames), with one poster for each connector. A poster lists the
 * files and folders that it was made from, so it is never loaded after its content has changed or
 * gone. */
#pragma once

#include "flat/asset.h"

/* Returns NULL unless there is an up-to-date poster with this key. Reads every file that the
 * poster shows. */
struct asset *poster_cache_load(const char *connector, uint64_t key);

/* Writes the poster in the background. Takes ownership of the frame's pixels and the sources'
 * records. */
struct poster_job *poster_cache_store(const char *connector, uint64_t key, struct image frame,
                                      struct flat_sources sources);

/* Waits until the poster is written. Accepts NULL. */
void poster_cache_finish(struct poster_job *job);
