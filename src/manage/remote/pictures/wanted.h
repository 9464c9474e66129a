/* Which picture stands for a file, and what that picture depends on. The results borrow from the
 * listing. */
#pragma once

#include "remote/listing.h"
#include "remote/pictures/thumbnails.h"

/* Models and shaders have to be drawn, as the helper makes no picture of them. */
bool wanted_is_drawn(const char *path);

/* The helper's import of the file's sample, which also finds its problems. */
struct thumbnail_request wanted_import(const struct listing *listing,
                                       const struct listed_file *file);
struct thumbnail_request wanted_thumbnail(const struct listing *listing,
                                          const struct listed_file *file);

/* How a screen of this size shows the picture or model at path, or the first frame if path is
 * empty. */
struct thumbnail_request wanted_preview(const struct listing *listing, const char *path,
                                        int width_px, int height_px);

/* The absolute path of the picture or model with this number, from 1, in a file or a folder.
 * Returns NULL if there is none. */
const char *wanted_page(const struct listing *listing, const char *inner, int64_t page);
